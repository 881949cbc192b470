"""The options that say which mutants are judged, and what passes."""

import json
import shutil

import pytest
from harness import commit_all, git
from project import KERNELS, Project

USAGE_ERROR = 4
KERNEL = """\
import cuda.tile as ct


def scale(tile):
    return tile * 3


@ct.kernel
def double(x, out, TILE: ct.Constant[int]):
    '''# tileref: waive nothing'''
    tile = ct.load(x, (ct.bid(0),), (TILE,))
    tile = scale(
        tile,
    )
    for _ in range(2):
        tile = tile + tile
    ct.store(out, (ct.bid(0),), tile)
"""
TESTS = """
def test_loosely():
    run(np.ones(16, np.float32), out := np.zeros(16, np.float32))
    assert out[0] == 12

@pytest.mark.xfail
def test_failing():
    run(np.ones(16, np.float32), np.zeros(16, np.float32))
    assert False
"""


def fill(project):
    project.write("kernels.py", KERNEL + KERNELS[KERNELS.index("\n\ndef run") :])
    project.tests(TESTS)
    return project


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    pytest.importorskip("cuda.tile")
    return fill(Project(tmp_path_factory.mktemp("whole"))).mutate()


@pytest.fixture
def project(project):
    return fill(project)


def edit(project, old, new, name="kernels.py"):
    text = (project.folder / name).read_text()
    assert old in text
    project.write(name, text.replace(old, new, 1))


def verdicts(mutants):
    return sorted((m["id"], m["status"], m["reason"]) for m in mutants)


def stale(run):
    remarks = [each for case in run.report["cases"] for each in case["stale_waivers"]]
    return sorted((each["location"]["file"], each["location"]["line"]) for each in remarks)


def test_named_mutants_get_the_verdicts_of_the_whole_run(project, whole):
    wanted = list({mutant["status"]: mutant for mutant in whole.mutants()}.values())
    assert {"killed", "survived", "duplicate"} <= {mutant["status"] for mutant in wanted}
    names = [wanted[0]["aliases"][0], *(mutant["id"] for mutant in wanted[1:])]
    run = project.mutate(options=[f"--tileref-mutant={name}" for name in names])
    assert verdicts(run.mutants()) == verdicts(wanted) and run.report["narrowed"]


def test_an_id_of_nothing_is_bad_usage(project, whole):
    name = whole.only("store-dropped")["id"]
    run = project.mutate(options=["--tileref-mutant", name[:-1]])
    assert run.code == USAGE_ERROR and f"did you mean '{name}'?" in run.text and not run.report


def test_kernels_that_share_a_name_answer_to_their_ids_when_alone(project):
    for package in "ab":
        (project.folder / package).mkdir()
        project.write(f"{package}/kernels.py", KERNELS)
        project.write(
            f"test_{package}.py",
            f"import numpy as np\nfrom {package}.kernels import run\n"
            "def test_blind(): run(np.ones(16), np.ones(16))",
        )
    (project.folder / "test_it.py").unlink()
    (project.folder / "kernels.py").unlink()
    first, second = (m["id"] for m in project.mutate("store-dropped").mutants())
    assert second == first.replace("kernels.double", "kernels.double.2")
    project.write("pytest.ini", f"[pytest]\ntileref_waivers =\n {second} second\n {first} first")
    run = project.mutate(options=["test_b.py", "--tileref-mutant", second])
    assert run.code == 0 and run.only("store-dropped")["reason"] == "second"


def test_a_baseline_among_the_old_reports_and_a_minimum_score_excuse_survivors(project, whole):
    (project.folder / "out").mkdir()
    project.write("out/report.json", json.dumps(whole.report))
    run = project.mutate(options=["--tileref-out=out", "--tileref-baseline=out/report.json"])
    assert run.code == 0 and "against the baseline: 0 new, 0 fixed" in run.text
    score = whole.report["score"]
    assert whole.code == 1
    assert project.mutate(options=[f"--tileref-min-score={score - 0.01}%"]).code == 0
    assert project.mutate(options=[f"--tileref-min-score={score + 0.01}"]).code == 1


def test_shards_from_other_checkouts_merge_into_the_whole_run(project, tmp_path_factory):
    edit(project, "@pytest.mark.xfail\ndef test_failing", "def failing", "test_it.py")
    project.write(
        "pyproject.toml",
        """
        [tool.tileref]
        waivers = [
            "double/*-narrowed/* coarse",
            "double/store-dropped/* stale",
            "double/store-dropped/000000 gone",
            "other/store-dropped/000000 gone",
        ]
        """,
    )
    edit(project, "tile * 3", "tile * 3  # tileref: waive store-* stale")
    other = Project(tmp_path_factory.mktemp("other"))
    shutil.copytree(project.folder, other.folder, dirs_exist_ok=True)
    whole = project.mutate()
    assert stale(whole) == [("kernels.py", 5), ("pyproject.toml", 5), ("pyproject.toml", 6)]
    assert "pyproject.toml:7" in whole.left_out()["other/store-dropped/000000"]
    assert {m["reason"] for m in whole.mutants("result-narrowed")} == {"coarse"}

    def shard(checkout, k):
        out = project.folder / f"s{k}"
        return checkout.mutate(options=[f"--tileref-shard={k}/2", f"--tileref-out={out}"])

    assert all(
        "matches no survivor" not in each.text for each in [shard(project, 0), shard(other, 1)]
    )
    merged = project.tool("merge", "s0", "s1", "--out", "reports/latest")
    assert merged.code == 2 and merged.report == whole.report
    edit(other, "== 12", ">= 12", "test_it.py")
    shard(other, 1)
    assert "different runs" in project.tool("merge", "s0", "s1", "--out", "merged").text


def test_since_picks_a_changed_line_and_all_that_a_changed_call_inlines(project, whole):
    commit_all(project.folder)
    since = ["--tileref-since", "HEAD"]
    run = project.mutate(options=since)
    assert run.code == 0 and "no mutant lies on a line that has changed" in run.text
    edit(project, "        tile,\n", "        tile\n")
    helper = whole.mutants(line=5)
    assert verdicts(project.mutate(options=since).mutants()) == verdicts(helper) != []
    git(project.folder, "checkout", "-q", "kernels.py")
    edit(project, "range(2):", "range(2):  # twice")
    loop = whole.mutants(line=15)
    assert verdicts(project.mutate(options=since).mutants()) == verdicts(loop) != []


def test_a_comment_waives_survivors_and_changes_no_id(project, whole):
    edit(project, "tile + tile", "tile + tile  # tileref: waive * it's (nearly) fine")
    run = project.mutate(options=["-vv"])

    def expected(mutant):
        is_covered = mutant["status"] == "survived" and mutant["location"]["line"] == 16
        return mutant["id"], mutant["aliases"], "waived" if is_covered else mutant["status"]

    found = [(mutant["id"], mutant["aliases"], mutant["status"]) for mutant in run.mutants()]
    assert found == list(map(expected, whole.mutants()))
    assert "reason: it's (nearly) fine" in run.text and "\n@@ " in run.text
    assert "\n@@ " not in whole.text


def test_a_bad_comment_is_an_error_at_its_line(project):
    edit(project, "tile * 3", "tile * 3  # tileref: waive store-droped fine")
    run = project.mutate()
    assert run.code == USAGE_ERROR and "kernels.py:5: no mutator is called" in run.text


def test_a_mutant_of_an_opt_in_mutator_runs_when_it_is_named(project):
    store = "ct.store(out, (ct.bid(0),), tile)"
    edit(project, store, f"{store}; {store}")
    mutant = project.mutate("token-edge-cut").mutants()[-1]
    run = project.mutate(options=["--tileref-mutant", mutant["id"]])
    assert verdicts(run.mutants()) == verdicts([mutant]) and mutant["status"] != "skipped"


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--tileref-since=--all", "--tileref-since: the repository in"),
        ("--tileref-shard=2/2", "--tileref-shard: it takes K/N"),
        ("--tileref-jobs=1025", "--tileref-jobs: it takes at most 1024"),
        ("--tileref-min-score=101", "--tileref-min-score: it takes a percentage"),
        ("--tileref-baseline=absent.json", "--tileref-baseline: absent.json"),
    ],
)
def test_a_bad_value_is_refused_before_any_test_runs(project, option, message):
    commit_all(project.folder)
    run = project.mutate(options=[option])
    assert run.code == USAGE_ERROR and message in run.text and "passed" not in run.text
