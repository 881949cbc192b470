"""The text of audit.patch: git applies it, and it changes nothing but what it adds."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from project import ROOT

sys.path.insert(0, str(ROOT / "python"))

from tileref.audit import dead_code, declaration, diff
from tileref.audit.source import Edit, Source

NAMES = ["plain.py", 'a "b" $(c)\tdé.py']


def applied(folder, name, old, patch):
    if old is not None:
        (folder / name).write_bytes(old)
    subprocess.run(["git", "apply"], input=patch, cwd=folder, check=True)
    return (folder / name).read_bytes()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("old", "insertions", "new"),
    [
        (b"a\nb", {2: b"c\n"}, b"a\nb\nc\n"),
        (b"a\r\n\x0c\r\n", {0: b"--- x\n", 2: b"@@\n"}, b"--- x\r\na\r\n\x0c\r\n@@\r\n"),
        (b"a\n" * 20, {1: b"b\n", 19: b"c\n"}, b"a\nb\n" + b"a\n" * 18 + b"c\na\n"),
    ],
)
def test_lines_are_added_with_the_ends_that_the_file_has(tmp_path, name, old, insertions, new):
    assert applied(tmp_path, name, old, diff.adding(Path(name), old, insertions)) == new


@pytest.mark.parametrize("old", [None, b"a", b"a\nb\nc\n"])
def test_a_file_is_made_or_rewritten(tmp_path, old):
    patch = diff.between(Path(NAMES[1]), old, b"b\nd")
    assert applied(tmp_path, NAMES[1], old, patch) == b"b\nd"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("", []),
        ('[project]\r\nname = "é"', []),
        ('# require = ["no"]\n[tool.tileref.kernels."f.k"]\nreadonly = ["x"]\n', []),
        ('[other]\nrequire = []\n[tool.tileref.kernels."f.k"]\nrequire = [\n  "n",\n]\n', ["n"]),
    ],
)
def test_a_declaration_joins_what_is_there(text, kept):
    new = declaration.declare(text, "f.k", {"require": ["é > 0"], "readonly": []})
    assert tomllib.loads(new)["tool"]["tileref"]["kernels"]["f.k"]["require"] == ["é > 0", *kept]
    assert set(text.splitlines()) <= set(new.splitlines())


def test_a_declaration_is_refused_where_it_has_no_room():
    with pytest.raises(ValueError, match="inline table"):
        declaration.declare("[tool]\ntileref = {budget = 1}\n", "k", {"require": ["n"]})


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("# why|step = x.max()|tol = step / 2|y = 1", "y = 1"),
        ("if x:|  tol, low = 1, 2|elif y:|  tol = low = 3|else:|  tol = 4", None),
        ("if x:|  tol = 1|elif y:|  tol = 2", ""),
        ("if x:|  tol = 1|  y = 2|else:|  tol = 3", "if x:|  y = 2|else:|  tol = 3"),
        ("if x:|  y = 2|elif z:|  tol = 3", None),
        ("with a:|  step = 1|  tol = step / 2", "with a:|  step = 1"),
        ("if x:|  step = 1|  tol = step|else:|  step = 2|  tol = step", ""),
        ("tol = 1|if x:|  tol *= 2", None),
        ("error = compare(x, y)|tol = 2 * error", "error = compare(x, y)"),
        ("tol = 1|print(tol)", None),
        ("tol = 1; y = 2", None),
        ("tol, y = run()", None),
        ("global tol|tol = 1", None),
    ],
)
def test_what_only_a_replaced_tolerance_read_is_left_out(tmp_path, body, left):
    def function(body, tolerance):
        lines = filter(None, [*body.split("|"), f"check(atol={tolerance})"])
        return "def test():\n" + "".join(f"  {line}\n" for line in lines)

    text = function(body, "tol")
    (tmp_path / "test.py").write_text(text)
    source = Source(tmp_path / "test.py")
    edits = [Edit(text.rindex("tol"), text.rindex(")"), "1e-5")]
    edits += dead_code.removals(source, source.tree.body[0], edits)
    assert source.cut(0, len(text), edits) == function(body if left is None else left, "1e-5")
