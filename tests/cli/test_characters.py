"""An excerpt cannot show an invisible character or a look-alike, so the message names it."""

import pytest

NO_BREAK = "a no-break space (U+00A0)"
KERNEL = "entry @k(%n: tile<i32>) {\n  %sum = addi %n, %n : tile<i32>\n}\n"
CASE = """version: 1
kernel: k.mlir
params:
  n: 8
  m: 2 * n  # a comment\u00a0may hold anything
args:
  - {name: n, type: i32}
grid: [1]
inputs: [{name: one}]
"""


@pytest.mark.parametrize(
    "old, new, place, name",
    [
        ("= addi", "=\u00a0addi", "2:9", NO_BREAK),
        ("  %sum", "\u3000%sum", "2:1", "an ideographic space (U+3000)"),
        ("addi", "add\u200bi", "2:10", "a zero-width space (U+200B)"),
        ("addi", "\u0430ddi", "2:10", "a Cyrillic letter (U+0430)"),
        ("%n, %n", "%n, %\tn", "2:19", "a tab (U+0009)"),
        ("%n, %n", "%n, %\u00adn", "2:19", "a soft hyphen (U+00AD)"),
        ("}\n", "}\n\ufeff", "4:1", "a byte order mark (U+FEFF)"),
        ("%n, %n", "%n\u00e9 %n", "2:17", "'\u00e9' (U+00E9)"),
    ],
)
def test_in_tile_ir_text(tool, old, new, place, name):
    tool.write("k.mlir", KERNEL.replace(old, new))
    heading = tool("convert", "k.mlir", "-o", "k.tileirbc", status=1).err.splitlines()[0]
    assert heading.startswith(f"k.mlir:{place}: error") and heading.count(name) == 1, heading


def test_in_the_generic_form(tool):
    tool("convert", tool.write("k.mlir", KERNEL), "--generic", "-o", "generic.mlir")
    tool.edit("generic.mlir", "%0 =", "%0\u00a0=")
    assert NO_BREAK in tool("convert", "generic.mlir", "-o", "k.tileirbc", status=1).err


def test_a_byte_that_is_no_character(tool):
    (tool.folder / "k.mlir").write_bytes(KERNEL.replace("= addi", "=\u00a0addi").encode("latin-1"))
    error = tool("convert", "k.mlir", "-o", "k.tileirbc", status=1).err
    assert "found the byte 0xA0, which is not UTF-8" in error


@pytest.mark.parametrize("start, ending", [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    "old, new, words",
    [
        ("  n: 8", "\tn: 8", "a tab (U+0009) here"),
        ("  m: 2", "\tm: 2", "a tab (U+0009) here"),
        ("n: 8", "n:\u00a08", f"{NO_BREAK} at line 4, column 5"),
        ("kernel: k", "kernel:\u00a0k", f"{NO_BREAK} at line 2, column 8"),
        ("grid: [1]", "grid:\u00a0[1]", f"{NO_BREAK} at line 8, column 6"),
        ("  n: 8", "\u00a0\u00a0n: 8", NO_BREAK),
        ("grid:", "gr\u200bid:", "a zero-width space (U+200B)"),
        ("i32", "\u201ci32\u201d", "a curly quote (U+201C)"),
        ("n: 8", "n: \x0c8", "a control character (U+000C) here"),
        ("2 * n", "2\u00a0* n", f"found {NO_BREAK}"),
        ("2 * n", "2 \u00d7 n", "found a multiplication sign (U+00D7)"),
        ("2 * n", "\u22122 * n", "found a typographic minus sign (U+2212)"),
    ],
)
def test_in_a_case_file(tool, start, ending, old, new, words):
    tool.write("k.mlir", KERNEL)
    text = start + CASE.replace(old, new).replace("\n", ending)
    (tool.folder / "k.yaml").write_bytes(text.encode())
    heading = tool("list", "k.yaml", status=1).err.splitlines()[0]
    assert heading.startswith("k.yaml:") and words in heading, heading
    assert heading.count("(U+") == 1, heading


@pytest.mark.parametrize(
    "name, text",
    [
        ("k.yaml", CASE.replace("args:", "  o: [\nargs:")),
        ("k.mlir", KERNEL.replace("addi ", "addj\t")),
    ],
)
def test_a_character_that_did_no_harm_is_not_blamed(tool, name, text):
    tool.write("k.mlir", KERNEL)
    tool.write("k.yaml", CASE)
    tool.write(name, text)
    error = tool("list", "k.yaml", status=1).err
    assert error.startswith(name) and "(U+" not in error
