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
    name: str
    file: str
    text: str
    replacement: str
    test: str


def parse(paragraph):
    pairs = (line.split(":", 1) for line in paragraph.splitlines())
    fields = {key: value.strip() for key, value in pairs}
    return Fault(replacement=fields.pop("with"), **fields)


def load():
    tables = sorted(Path(__file__).parent.glob("*.txt"))
    paragraphs = [each for table in tables for each in table.read_text().split("\n\n")]
    return [parse(paragraph) for paragraph in paragraphs if not paragraph.startswith("#")]
