"""Faults of a case's original, and the limit on its work."""

import json
from xml.etree import ElementTree

import pytest

# Every block stores the same value to one element, so the answer is right.
KERNEL = """\
cuda_tile.module @m {
  entry @clash(%out: tile<ptr<i32>>, %index: tile<i32>) {
    %seven = constant <i32: 7> : tile<i32>
    %at = offset %out, %index : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %stored = store_ptr_tko weak %at, %seven : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
"""
CASE = """\
version: 1
kernel: clash.mlir
params: {index: 0, blocks: 1}
args:
  - {name: out, type: i32, shape: [1], role: out}
  - {name: index, type: i32}
grid: [blocks]
inputs:
  - {name: one, expect: {out: {values: [7]}}}
  - {name: two, params: {blocks: 2}, expect: {out: {values: [7]}}}
  - {name: three, params: {blocks: 3}, expect: {out: {values: [7]}}}
"""
WORDS = ("clash.yaml", "--backend", "cpu", "--mutator", "store-dropped")


@pytest.fixture(autouse=True)
def case(tool):
    tool.write("clash.mlir", KERNEL)
    tool.write("clash.yaml", CASE)


def test_a_race_is_one_defect_that_fails_only_a_strict_run(tool):
    run = tool(*WORDS)
    [defect] = defects = run.report["defects"]
    assert (defect["kind"], defect["certain"], defect["case"]) == ("race", True, "clash")
    assert (defect["location"]["line"], defect["input"]) == (5, "two")
    assert run.out.startswith("clash.mlir:5:") and run.out.count("race in the original") == 1
    assert "  seen on input 'two' of clash\n" in run.out
    assert len(run.report["cases"][0]["warnings"]) == 1

    cached = tool(*WORDS, "--strict", status=4)
    assert cached.report["defects"] == defects
    assert ElementTree.parse(cached.folder / "junit.xml").getroot()[0].get("errors") == "1"
    [result] = json.loads((cached.folder / "report.sarif").read_text())["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("race", "error")
    tool("verify", cached.folder)
    tool(*WORDS, "--strict", "--input", "one")


def test_shards_keep_it(tool):
    for shard in "01":
        tool(*WORDS, "--shard", f"{shard}/2", "--out", shard)
    merged = tool("merge", "0", "1", "--out", "whole", "--strict", status=4)
    assert [defect["input"] for defect in merged.report["defects"]] == ["two"]


def test_a_stray_write_is_named_at_its_store(tool):
    tool.edit("clash.yaml", "index: 0", "index: 1")
    defect = tool(*WORDS, status=4).report["defects"][0]
    assert (defect["kind"], defect["location"]["line"]) == ("stray-write", 5)


def test_the_limit_on_work_can_be_set_and_lifted(tool):
    tool(*WORDS, "--work-limit", "0")
    assert "--work-limit=0 lifts the limit" in tool(*WORDS, "--work-limit", "1", status=4).out
    assert "--work-limit takes LANES" in tool(*WORDS, "--work-limit", "0.5", status=1).err
