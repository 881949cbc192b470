"""The commands of the guides, run as they are written, do what the pages say."""

import re
import subprocess
import sys

from harness import BUILD, ROOT


def test_the_guide_to_case_files_ends_with_a_certified_case(tool):
    page = (ROOT / "docs/guides/case-files.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```(?:[^`]|`(?!``))*(?:```text\n(.*?)```)?", page, re.DOTALL)
    assert len(steps) == 4
    environment = {
        **tool.environment,
        "EXAMPLES": str(ROOT / "examples"),
        "PATH": f"{BUILD}:{tool.environment['PATH']}",
    }
    for commands, shown in steps:
        done = subprocess.run(
            ["bash", "-e", "-c", commands],
            cwd=tool.folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert [line for line in shown.splitlines() if line not in done.stdout] == []
    assert "certified (score 100.0%)" in shown


def test_the_export_from_cutile_python_gives_a_kernel_that_init_reads(tool):
    page = (ROOT / "docs/guides/getting-bytecode.md").read_text()
    tool.write("export.py", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    subprocess.run([sys.executable, "export.py"], cwd=tool.folder, check=True)
    assert 'grid: ["cdiv(n, 64)"]' in tool("init", "double.tileirbc").out
