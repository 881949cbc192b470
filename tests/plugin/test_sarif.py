import json

from project import Project


def test_paths_start_at_the_repositorys_root_wherever_pytest_does(project):
    project.write(".git", "gitdir: elsewhere")
    (project.folder / "ops").mkdir()
    inner = Project(project.folder / "ops")
    inner.tests(
        """
        def test_zeros():
            out = np.zeros(16, np.float32)
            run(np.zeros(16, np.float32), out)
            assert not out.any()
        """
    )
    for start, options in ((inner, []), (project, ["ops"])):
        assert start.mutate("store-dropped", options=options).only("store-dropped")
        log = json.loads((start.folder / "reports/latest/report.sarif").read_text())
        [result] = [each for each in log["runs"][0]["results"] if each["ruleId"] == "store-dropped"]
        assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {
            "uri": "ops/kernels.py"
        }
