"""The tables that scripts/tables makes from the code."""

import re
import shutil

import pytest
from tables import GENERATORS, ROOT, SECTION, outdated_pages, pages, references


@pytest.fixture
def checkout(tmp_path):
    for folder in ("docs", "mutators", "python", "refs", "src/cli"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_every_page_is_up_to_date():
    assert list(outdated_pages(ROOT)) == [], "run scripts/tables"


def test_each_table_is_on_one_page():
    used = [match[2] for page in pages(ROOT) for match in SECTION.finditer(page.read_text())]
    assert sorted(used) == sorted(GENERATORS)


def test_every_name_that_a_case_may_give_as_its_reference_is_listed():
    sources = "".join(path.read_text() for path in (ROOT / "refs").glob("*.c"))
    names = re.findall(r'\{"(\w+)", \w+\}', sources)
    page = references(ROOT)
    assert len(names) > 100
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("source", "old", "new", "row"),
    [
        (
            "mutators/catalogue.def",
            'ALWAYS,\n      "every lane loads"',
            'PIN(SIGNED_ZERO),\n      "all (a | b), " "load"',
            "| boundary | `load-mask-dropped` (pin `signed-zero`), `store-mask-dropped`, ",
        ),
        (
            "src/cli/options.def",
            '"every built-in case"',
            '"all (a | b), " "cases"',
            r"| `--all` | all (a \| b), cases |",
        ),
        ("src/cli/options.def", '"--jobs"', '"--threads"', "| `--threads N`, `-j` |"),
        ("python/tileref/plugin.py", '"SECONDS"', '"TIME"', "| `--tileref-budget=TIME` | skip"),
        (
            "refs/matrix.c",
            " x[n] -> y[m]\n// a x.\n",
            "\n// x[n]\n// -> y[m]\n// a * x,\n// twice.\n",
            r"| `matvec` | `a[m, n], x[n] -> y[m]` | a \* x, twice. |",
        ),
    ],
)
def test_a_change_to_the_code_outdates_its_page(checkout, source, old, new, row):
    edit(checkout / source, old, new)
    [text] = outdated_pages(checkout).values()
    assert row in text


def test_a_reference_with_no_comment_is_refused(checkout):
    edit(checkout / "refs/matrix.c", "REFERENCE(matvec)", "\nREFERENCE(matvec)")
    with pytest.raises(ValueError, match=r"matrix\.c"):
        outdated_pages(checkout)
