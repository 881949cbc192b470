"""The table still fits the code. scripts/plant-faults makes the full run."""

import faults
import pytest

FAULTS = faults.load()


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_text_occurs_once_and_the_test_exists(fault):
    assert (faults.ROOT / fault.file).read_text().count(fault.text) == 1
    assert fault.replacement != fault.text
    name, _, function = fault.test.partition(" ")
    folder, stem = name.split("/")
    source = f"test_{stem}.py" if folder == "cli" else f"{stem}_test.c"
    assert function in (faults.ROOT / "tests" / folder / source).read_text()


def test_no_table_has_been_lost():
    assert {fault.file.split("/")[1] for fault in FAULTS} >= {"case", "result", "prove", "numeric"}
