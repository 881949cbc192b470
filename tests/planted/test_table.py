"""The table still fits the code. scripts/plant-faults makes the full run."""

import faults
import pytest

FAULTS = faults.load()


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_text_occurs_once_and_the_test_exists(fault):
    assert (faults.ROOT / fault.file).read_text().count(fault.text) == 1
    assert fault.replacement != fault.text
    assert fault.test.partition(" ")[2] in faults.source_of(fault.test).read_text()


@pytest.mark.parametrize(
    "area",
    [
        *("src/case/", "src/result/", "src/prove/", "src/numeric/"),
        *("src/engine/table.c", "src/engine/verdict.c", "src/engine/schedule/schedule.c"),
        *(f"src/exec/gpu/{part}" for part in ("device/", "instrument/", "schema/", "resident.c")),
        *("src/launch/", "src/api/", "python/tileref/"),
    ],
)
def test_each_area_has_faults(area):
    assert any(fault.file.startswith(area) for fault in FAULTS)
