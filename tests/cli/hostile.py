"""A case whose names, comments and reasons hold markup, quotes and control characters."""

import json

MARKUP = "</script><img src=x onerror=alert(1)> \"q\" 'a' & | `b` [c](http://d) {0} @e ]]>"
REASON = f"{MARKUP} \x1b[31m\x07\nsecond line"
NAME = "<b>é & 'w'"
INPUT = '<i>"small"'
FOLDER = "my $(dir) <é>"
CASE = f"{FOLDER}/weak.yaml"


def write_case(tool):
    """Returns the id of the one waived mutant."""
    tool.copy_example("softmax")
    (tool.folder / FOLDER).mkdir()
    kernel = (tool.folder / "softmax.mlir").read_text()
    tool.write(f"{FOLDER}/softmax.mlir", kernel.replace("\n", f"  // {MARKUP} \x1b[2J\n"))
    text = (tool.folder / "weak.yaml").read_text().replace("small,", f"{json.dumps(INPUT)},")
    text += f"name: {json.dumps(NAME)}\n"
    tool.write(CASE, text)
    (waived,) = tool("list", CASE, "--mutator", "store-mask-dropped").out.splitlines()
    tool.write(CASE, f"{text}waivers: {json.dumps([{'mutant': waived, 'reason': REASON}])}\n")
    return waived
