"""Today's plugin takes the settings, the report and the shards of a project on release 0.2."""

import json
import shutil
from pathlib import Path

import pytest
from project import Project
from stored import statuses

OLD = Path(__file__).parent / "release-0.2"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    shutil.copytree(OLD, tmp_path, dirs_exist_ok=True)
    return project


def test_its_contract_and_waivers_hold_and_its_report_is_a_baseline(project):
    then = statuses(json.loads((OLD / "run/report.json").read_text()))
    run = project.mutate(options=["--tileref-baseline=run/report.json"])
    assert {"survived", "waived", "equivalent"} <= set(then.values())
    assert then.items() <= statuses(run.report).items()
    assert run.report["against_baseline"]["fixed"] == []


def test_its_shards_merge_into_the_whole_run(project):
    merged = project.tool("merge", "shard-0", "shard-1", "--out", "reports/latest").report
    assert statuses(merged) == statuses(json.loads((OLD / "run/report.json").read_text()))
