"""The faults to plant: the paragraphs of the .txt files in this folder.

name: what the program then gets wrong
file: where the fault goes
text: what it replaces, which is in that file exactly once
with: the replacement, which may be empty
test: the CTest test that must fail; of a pytest file, one function may follow after a space
"""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Fault:
    table: str  # the .txt file's stem
    name: str
    file: str
    text: str
    replacement: str
    test: str


def source_of(test):
    """The C program or the pytest file that CTest calls FOLDER/NAME."""
    folder, stem = test.partition(" ")[0].split("/")
    program = ROOT / "tests" / folder / f"{stem}_test.c"
    return program if program.exists() else program.with_name(f"test_{stem}.py")


def parse(table, paragraph):
    pairs = (line.split(":", 1) for line in paragraph.splitlines())
    fields = {key: value.strip() for key, value in pairs}
    return Fault(table, replacement=fields.pop("with"), **fields)


def load():
    return [
        parse(table.stem, paragraph)
        for table in sorted(Path(__file__).parent.glob("*.txt"))
        for paragraph in table.read_text().split("\n\n")
        if not paragraph.startswith("#")
    ]
