"""Findings of a case file: what they say, and that every report agrees with them."""

import json
import re

import pytest


@pytest.fixture
def softmax(tool):
    tool.copy_example("softmax")
    return tool


def by_kind(run):
    return {finding["kind"]: finding for finding in run.report["findings"]}


def survivors(run):
    return sorted(m["id"] for m in run.mutants() if m["status"] == "survived")


def test_each_remedy_kills_the_survivors_of_its_finding(softmax):
    run = softmax("weak.yaml", status=2)
    found = by_kind(run)
    assert list(found) == ["tolerance", "partial-tile", "overflow"]
    assert sorted(id for each in found.values() for id in each["mutants"]) == survivors(run)
    assert not any(each["verified"] for each in found.values())
    [tolerance] = re.findall(r"tolerance: {.*}", found["tolerance"]["remedy"])
    [n] = re.findall(r"n = (\d+)", found["partial-tile"]["remedy"])
    assert "near -1000" in found["partial-tile"]["remedy"]
    ragged = [{"params": {"n": int(n)}, "data": {"x": {"uniform": [-1001, -1000]}}}]
    peaks = [{"data": {"x": {"values": row}}} for row in ([1000] + [0] * 127, [0] * 127 + [1000])]

    def with_inputs(inputs):
        lines = [json.dumps({"name": f"new{i}", **each}) for i, each in enumerate(inputs)]
        return "inputs:", "\n  - ".join(["inputs:", *lines])

    remedies = {
        "tolerance": ("tolerance: {rtol: 1e-2, atol: 1e-4}", tolerance),
        "partial-tile": with_inputs(ragged),
        "overflow": with_inputs(peaks),
    }
    text = (softmax.folder / "weak.yaml").read_text()
    for kind, (old, new) in remedies.items():
        softmax.write("weak.yaml", text.replace(old, new))
        assert not set(found[kind]["mutants"]) & set(survivors(softmax("weak.yaml", status=2)))


def test_a_suggested_size_lies_in_the_domain(softmax):
    softmax.edit("weak.yaml", "n: [1, 128],", 'n: [110, 128], require: ["n % 4 == 0"],')
    remedy = by_kind(softmax("weak.yaml", status=2))["partial-tile"]["remedy"]
    assert int(re.search(r"n = (\d+)", remedy)[1]) in (112, 116, 120, 124)


def test_no_tolerance_below_rounding_is_suggested(softmax):
    softmax.edit("weak.yaml", "uniform: [0, 1]", "values: [0, -30]")
    softmax.edit("weak.yaml", "{n: 128}", "{n: 2}")
    run = softmax("weak.yaml", "--mutator", "math-fn-replaced", status=2)
    assert [m["reason"] for m in run.mutants()] == ["within-tolerance"]
    assert list(by_kind(run)) == ["values"]


def test_the_terminal_the_summary_and_sarif_lead_with_them(softmax):
    run = softmax("weak.yaml", status=2)
    findings = run.report["findings"]
    assert re.findall(r": gap: (.*) \(\d+ survivors", run.out) == [f["title"] for f in findings]
    assert "warning: survived" not in run.out
    summary = (run.folder / "summary.md").read_text()
    assert summary.index(findings[1]["title"]) < summary.index("### Survivors")
    results = json.loads((run.folder / "report.sarif").read_text())["runs"][0]["results"]
    assert sorted(each["properties"]["mutant"] for each in results) == survivors(run)
    assert [each["properties"]["finding"] for each in results[:3]] == findings
    assert results[1]["message"]["text"].startswith(findings[1]["title"])
    assert findings[1]["remedy"] in (run.folder / "annotations.txt").read_text()
    verbose = softmax("weak.yaml", "--verbose", status=2)
    assert verbose.report == run.report
    assert re.findall(r"  id: (\S+)", verbose.out) == [id for f in findings for id in f["mutants"]]


def test_a_finding_is_at_a_survivor_that_the_baseline_lacks(softmax):
    softmax("weak.yaml", "--out", "old", status=2)
    old = json.loads((softmax.folder / "old/report.json").read_text())
    last = old["findings"][1]["mutants"][-1]
    next(m for m in old["cases"][0]["mutants"] if m["id"] == last)["status"] = "killed"
    softmax.write("old/report.json", json.dumps(old))
    run = softmax("weak.yaml", "--baseline", "old", status=2)
    assert by_kind(run)["partial-tile"]["mutants"][0] == last
    assert re.findall(r": (gap|note): .*, (\w+) new\)", run.out) == [
        ("note", "none"),
        ("gap", "1"),
        ("note", "none"),
    ]
    assert "overflow" not in (run.folder / "summary.md").read_text()


def test_the_seventh_finding_is_the_rest(softmax):
    run = softmax("weak.yaml", "--shard", "0/1", "--out", "shard", status=2)
    shard = json.loads((run.folder / "shard.json").read_text())
    for i, mutant in enumerate(shard["cases"][0]["mutants"]):
        mutant |= {"need": {}, "advice": f"advice {i}"}
    softmax.write("shard/shard.json", json.dumps(shard))
    merged = softmax("merge", "shard", "--out", "merged", status=2)
    findings = merged.report["findings"]
    assert [each["kind"] for each in findings] == ["other"] * 6 + ["rest"]
    assert sorted(id for each in findings for id in each["mutants"]) == survivors(merged)
    assert findings[-1]["remedy"].count("advice") == len(survivors(merged)) - 6


def test_an_audit_groups_by_the_input_that_kills_and_says_what_it_ran(softmax):
    out = softmax("audit", "weak.yaml").out
    verified = re.findall(r"fix, verified: add the input '(.*)'", out)
    assert sorted(verified) == sorted(re.findall(r"# kills .*\n  - {name: ([\w-]+)", out)) != []
    assert re.search(r"\n  fix: .*set rtol to", out)
