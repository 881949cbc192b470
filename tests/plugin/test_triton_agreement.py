"""The import of each of Triton's ops, against the answers that Triton gave on a GPU."""

import re

from project import ROOT

AGREEMENT = ROOT / "tests/triton/agreement.py"
MAPPED = set(re.findall(r'^TRITON_OP\("(.*?)"', (ROOT / "src/triton/ops.def").read_text(), re.M))


def ops_that_agree(project, release, *options, passes=""):
    folder = project.folder / f"{release}{passes}"
    folder.mkdir()
    before = dict(project.environment)
    project.use_triton(release)
    project.environment |= {"TTIR_FOLDER": str(folder), "TTIR_PASSES": passes}
    run = project.pytest("--tileref-interpret", "--tileref-arch=sm_90", AGREEMENT, *options)
    project.environment = before
    assert run.code == 0 and "skipped" not in run.text
    return {op for file in folder.iterdir() for op in re.findall(r"\w+\.[\w.]+", file.read_text())}


def test_every_mapped_op_agrees_in_the_oldest_release_or_the_newest(project):
    checked = ops_that_agree(project, "3.6") | ops_that_agree(project, "3.9")
    checked |= ops_that_agree(project, "3.9", "-k", "not (int or float)", passes="yes")
    assert len(MAPPED) > 90 and MAPPED - checked == set()
