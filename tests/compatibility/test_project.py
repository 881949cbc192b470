"""Today's plugin takes a pytest project that release 0.1 certified."""

import shutil

from project import Project


def test_a_project_keeps_its_ids_and_its_waivers_still_hold(old):
    project = Project(old.folder)
    shutil.copytree(old.folder / "project", old.folder, dirs_exist_ok=True)
    then = dict(line.split() for line in (old.folder / "verdicts.txt").read_text().splitlines())
    run = project.pytest("--tileref-mutate", "--tileref-jobs=1", "test_scale.py")
    now = {mutant["id"]: mutant["status"] for mutant in run.mutants()}
    assert run.code == 0
    assert run.report["certified"]
    # It reads past the end of x, which counts as detected wherever the interpreter's view does.
    stray = "scale/view-extent-rounded-up/d857b8"
    assert now.pop(stray) in (then.pop(stray), "trapped")
    assert now == then
