"""The recipes for case files. A stand-in for sbatch runs each job at once."""

import subprocess

import github
import pytest
from harness import BUILD, PROGRAM, ROOT, run

SBATCH = """#!/usr/bin/env bash
last=0
while [[ $1 == --* ]]; do
    case $1 in
    --array=0-*) last=${1#*=0-} is_array=1 ;;
    --output=*) output=${1#*=} ;;
    esac
    shift
done
[ "$is_array" ] || exec bash "$@" >"$output" 2>&1
for task in $(seq 0 "$last" | grep -vx "${LOST_TASK:-none}"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=$((last + 1)) \\
        bash "$@" >"${output/\\%a/$task}" 2>&1
done
echo 1
"""


@pytest.fixture
def submit(tool):
    tool.copy_example("softmax")
    (tool.folder / tool.write("bin/sbatch", SBATCH)).chmod(0o755)
    path = f"{tool.folder}/bin:{BUILD}:{tool.environment['PATH']}"

    def submit(*words, **settings):
        return subprocess.run(
            [ROOT / "examples/ci/slurm-array", "merged reports", *words],
            cwd=tool.folder,
            env={**tool.environment, "PATH": path, **settings},
            capture_output=True,
            encoding="utf-8",
        )

    return submit


def test_the_array_gives_the_report_and_the_status_of_one_run(tool, submit):
    whole = tool("weak.yaml", "strong.yaml", status=2)
    assert submit("weak.yaml", "strong.yaml", SHARDS="3").returncode == 2
    merged = tool.folder / "merged reports/report.json"
    assert merged.read_bytes() == (whole.folder / "report.json").read_bytes()


def test_a_baseline_or_a_score_goes_to_the_merge(tool, submit):
    tool("weak.yaml", "--out", "old", status=2)
    assert submit("weak.yaml", MERGE_OPTIONS="--baseline old/report.json").returncode == 0
    assert submit("weak.yaml", MERGE_OPTIONS="--min-score 10").returncode == 0
    assert submit("weak.yaml", MERGE_OPTIONS="--min-score 99").returncode == 2


def test_an_earlier_run_does_not_stand_in_for_a_lost_task(submit):
    assert submit("strong.yaml").returncode == 0
    lost = submit("strong.yaml", LOST_TASK="2")
    assert lost.returncode == 1
    assert "missing" in lost.stdout


def test_githubs_shards_leave_the_verdict_and_the_annotations_to_the_merge(tool):
    def step(name, **settings):
        settings |= {"CASES": "weak.yaml", "BASELINE": "absent.json", "MIN_SCORE": ""}
        settings = tool.environment | settings | {"GITHUB_STEP_SUMMARY": "page.md"}
        return github.run_step("github-actions.yml", name, cwd=tool.folder, env=settings)

    tool.copy_example("softmax")
    for folder in ("tileref/bin", "artifacts/tool"):
        (tool.folder / folder).mkdir(parents=True)
    (tool.folder / "tileref/bin/tileref-mutate").symlink_to(PROGRAM)
    for archive in ("tileref.tar", "artifacts/tool/tileref.tar"):
        run("tar", "-cf", archive, "tileref", cwd=tool.folder)
    for shard in range(2):
        assert step("Judge one share", SHARD=f"{shard}/2").returncode == 0
        (tool.folder / "shard").rename(tool.folder / f"artifacts/shard-{shard}")
    assert step("Merge").returncode == 2
    found = github.commands(step("Annotate the lines and write the job summary").stdout)
    assert {(each.name, each.properties["file"]) for each in found} == {("warning", "softmax.mlir")}
    assert "not certified" in (tool.folder / "page.md").read_text()
