"""examples/triton-project, as the guide to Triton takes it from weak tests to a patch."""

import re

from project import ROOT

GUIDE = (ROOT / "docs/guides/triton.md").read_text()


def test_a_patch_closes_what_weak_tests_leave(project):
    project.use_triton()
    project.environment["EXAMPLES"] = str(ROOT / "examples")
    [(audit, shown), (apply, closed)] = re.findall(
        r"```sh\n(.*?)```.*?```text\n(.*?)```", GUIDE, re.S
    )
    weak = project.shell(audit)
    assert [line for line in shown.splitlines() if line not in weak.text] == []
    assert weak.only("shri-always-logical")["status"] == "survived"
    assert weak.only("softmax-no-max-subtract")["status"] == "survived"
    assert not re.search(r"%\w|_tko|\bct\.|gather|scatter|block id|token", weak.text)
    assert {case["translated_from"] for case in weak.report["cases"]} == {"triton"}
    assert "as Tile IR" in (project.folder / "reports/latest/summary.md").read_text()

    patched = project.shell(apply)
    assert "failed" not in patched.text and patched.report["summary"]["waived"] == 0
    assert patched.code == 0 and closed.strip() in patched.text
    assert patched.only("shri-always-logical")["status"] == "killed"
    assert patched.only("softmax-no-max-subtract")["status"] == "killed"
