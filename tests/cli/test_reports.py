"""Every format gives the same verdicts, and users' text stays text in each."""

import json
import re
import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

import hostile
import jsonschema
import pytest
import report_forms
from markdown_it import MarkdownIt

STRYKER = {
    **{"killed": "Killed", "trapped": "Killed", "survived": "Survived"},
    **{"equivalent": "Ignored", "duplicate": "Ignored", "waived": "Ignored"},
}


@pytest.fixture
def run(tool):
    hostile.write_case(tool)
    return tool(hostile.CASE, "loop_count", status=2)


def load(run, name):
    return json.loads((run.folder / name).read_text())


def verdicts(run):
    return {mutant["id"]: mutant["status"] for mutant in run.mutants()}


def survivors(run):
    return {id for id, status in verdicts(run).items() if status == "survived"}


def test_the_summary_counts_every_status(run):
    statuses = list(verdicts(run).values())
    names = [*STRYKER, "invalid", "skipped"]
    counts = {name: statuses.count(name) for name in names}
    assert run.report["summary"] == {"cases": 2, "mutants": len(statuses), **counts}
    assert min(counts[name] for name in ("killed", "trapped", "survived", "waived")) > 0


def test_junit_has_a_test_for_each_mutant(run):
    root = ElementTree.parse(run.folder / "junit.xml").getroot()
    tests = {test.get("name"): test for test in root.iter("testcase")}
    stated = {name: test.find("properties/property").get("value") for name, test in tests.items()}
    assert stated == verdicts(run)
    failed = {name for name, test in tests.items() if test.find("failure") is not None}
    assert failed == survivors(run)
    assert (root.get("tests"), root.get("failures")) == (str(len(tests)), str(len(failed)))
    assert any(hostile.MARKUP in skipped.get("message") for skipped in root.iter("skipped"))


def test_sarif_puts_each_survivor_on_its_line(run):
    (log,) = load(run, "report.sarif")["runs"]
    places = {}
    for result in log["results"]:
        physical = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"[\w/.%-]+", physical["artifactLocation"]["uri"], re.ASCII)
        places[result["properties"]["mutant"]] = {
            "file": unquote(physical["artifactLocation"]["uri"]),
            "line": physical["region"]["startLine"],
            "column": physical["region"]["startColumn"],
        }
    assert places == {m["id"]: m["location"] for m in run.mutants() if m["status"] == "survived"}
    rules = {rule["id"] for rule in log["tool"]["driver"]["rules"]}
    assert rules == {result["ruleId"] for result in log["results"]}


def test_sarif_gives_every_result_a_baseline_state_or_none(tool):
    tool.copy_example("softmax")
    tool("weak.yaml", "--out", "before", status=2)
    tool.edit("weak.yaml", "grid:", "waivers: [{mutant: weak/a/0, reason: gone}]\ngrid:")
    (log,) = load(tool("weak.yaml", "--baseline", "before", status=2), "report.sarif")["runs"]
    assert {result.get("baselineState") for result in log["results"]} == {"unchanged", "new"}


def test_sarif_gives_a_file_uri_in_its_canonical_form(tool):
    tool.copy_example("softmax")
    (tool.folder / "below").mkdir()
    (log,) = load(tool(f"{tool.folder}/below/..//weak.yaml", status=2), "report.sarif")["runs"]
    artifact = log["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]
    assert artifact["uri"] == (tool.folder / "softmax.mlir").resolve().as_uri()


def results(run):
    return load(run, "report.sarif")["runs"][0]["results"]


def uris(run):
    places = [result["locations"][0]["physicalLocation"] for result in results(run)]
    return {place["artifactLocation"]["uri"] for place in places}


def test_sarif_gives_paths_from_the_root_of_the_repository(tool):
    tool.write(".git", "gitdir: elsewhere")
    root = tool.folder
    tool.folder = root / "my kernels/softmax"
    tool.copy_example("softmax")
    expected = {"my%20kernels/softmax/softmax.mlir"}
    for path in ("weak.yaml", "../softmax/./weak.yaml", tool.folder / "weak.yaml"):
        assert uris(tool(path, status=2)) == expected
    tool("weak.yaml", "--shard", "0/1", "--out", root / "shard", status=2)
    shutil.rmtree(tool.folder)
    tool.folder = root
    assert uris(tool("merge", "shard", "--out", "merged", status=2)) == expected


def test_sarif_fingerprints_are_distinct_and_outlast_moved_lines(tool):
    def fingerprints():
        found = results(tool("weak.yaml", "--tolerance", "1e-2,1e-2", status=2))
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in found]

    tool.copy_example("softmax")
    waivers = "waivers: [{mutant: weak/a/0, reason: gone}, {mutant: weak/a/1, reason: gone}]"
    tool.edit("weak.yaml", "grid:", f"{waivers}\ngrid:")
    before = fingerprints()
    assert len(set(before)) == len(before) > 3
    tool.edit("softmax.mlir", "cuda_tile.module", "\n\ncuda_tile.module")
    tool.edit("weak.yaml", "waivers:", "\n\nwaivers:")
    assert fingerprints() == before


def test_sarif_keeps_the_most_serious_of_more_results_than_github_shows(tool):
    tool.copy_example("softmax")
    words = ("--mutator", "softmax-no-max-subtract", "--shard", "0/1")
    shard = load(tool("weak.yaml", *words, "--out", "shard", status=2), "shard.json")
    (case,) = shard["cases"]
    (survivor,) = case["mutants"]
    generic = survivor | {"mutator": "result-narrowed"}
    mutants = [*[generic] * 5000, survivor, generic | {"disagrees": True}]
    case["mutants"] = [each | {"ordinal": i, "id": f"weak/{i}"} for i, each in enumerate(mutants)]
    case["mutant_total"] = len(mutants)
    tool.write("shard/shard.json", json.dumps(shard))
    (log,) = load(tool("merge", "shard", "--out", "merged", status=5), "report.sarif")["runs"]
    ids = [result["properties"]["mutant"] for result in log["results"]]
    assert (len(ids), ids[:3]) == (5000, ["weak/5001", "weak/5000", "weak/0"])
    (notification,) = log["invocations"][0]["toolExecutionNotifications"]
    assert "5000 most serious of 5002" in notification["message"]["text"]


def test_sarif_has_the_form_that_its_standard_requires(run, tool):
    jsonschema.validate(load(run, "report.sarif"), report_forms.SARIF)
    tool.copy_example("cutile")
    tool.edit("saxpy.yaml", "grid:", "waivers: [{mutant: saxpy/a/0, reason: gone}]\ngrid:")
    loose = ("saxpy.yaml", "softmax.yaml", "--tolerance", "1,1e30", "--baseline", run.folder)
    log = load(tool(*loose, "--out", "loose", status=2), "report.sarif")
    jsonschema.validate(log, report_forms.SARIF)
    assert {result["level"] for result in log["runs"][0]["results"]} == {"warning", "error"}


def test_the_stryker_report_has_the_same_ids(run):
    report = load(run, "mutation.json")
    mutants = {m["id"]: m for file in report["files"].values() for m in file["mutants"]}
    tests = {test["id"] for file in report["testFiles"].values() for test in file["tests"]}
    assert mutants.keys() == verdicts(run).keys()
    for mutant in run.mutants():
        theirs = mutants[mutant["id"]]
        is_timeout = (mutant["status"], mutant["reason"]) == ("trapped", "timeout")
        assert theirs["status"] == ("Timeout" if is_timeout else STRYKER[mutant["status"]])
        assert theirs["statusReason"] == f"{mutant['status']}: {mutant['reason']}"
        assert set(theirs["killedBy"]) <= tests
    assert "Timeout" in {mutant["status"] for mutant in mutants.values()}


def test_the_stryker_report_has_the_form_that_its_viewers_require(run):
    jsonschema.validate(load(run, "mutation.json"), report_forms.STRYKER)


def test_the_receipt_has_the_same_verdicts(run):
    cases = load(run, "receipt.json")["cases"]
    assert {m["id"]: m["status"] for case in cases for m in case["mutants"]} == verdicts(run)


def test_the_markdown_summary_lists_the_survivors_as_text(run):
    tokens = MarkdownIt("commonmark").enable("table").parse((run.folder / "summary.md").read_text())
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for parts in inline for part in parts} <= {"text", "code_inline", "softbreak"}
    cells = {"".join(part.content for part in parts) for parts in inline}
    assert survivors(run) <= cells


def test_the_markdown_summary_escapes_only_what_could_be_markup(tool):
    tool.copy_example("softmax")
    tool.edit("weak.yaml", "version: 1\n", "version: 1\nname: row_max _a_ www.b.c\n")
    run = tool("weak.yaml", "--mutator", "softmax-no-max-subtract", status=2)
    assert "row_max &#95;a&#95; www&#46;b.c" in (run.folder / "summary.md").read_text()


def test_the_markdown_summary_fits_a_comment_however_many_survive(tool):
    run = tool("--all", "--mutator", "result-narrowed", "--tolerance", "1,1e30", status=2)
    summary = (run.folder / "summary.md").read_text()
    assert f"the other {len(survivors(run)) - 25}." in summary
    assert len(summary) < 65536


def test_the_terminal_gets_no_control_character(run):
    assert hostile.MARKUP[:20] in run.out
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", run.out + run.err)


def test_a_rejected_original_shows_in_every_format(tool):
    tool.copy_example("softmax")
    tool.edit("weak.yaml", "reference: softmax", "reference: relu")
    run = tool("weak.yaml", status=4)
    for name in ("junit.xml", "report.sarif", "summary.md", "report.html"):
        assert "the original fails on input" in (run.folder / name).read_text()


def test_a_baseline_lets_old_survivors_pass_and_lists_the_fixed(tool):
    tool.copy_example("softmax")
    before = tool("weak.yaml", "--out", "old", status=2)
    assert "0 new, 0 fixed" in tool("weak.yaml", "--baseline", "old/report.json").out
    tool.edit("weak.yaml", "inputs:\n", "inputs:\n  - {name: ragged, params: {n: 77}}\n")
    after = tool("weak.yaml", "--baseline", "old")
    changes = after.report["against_baseline"]
    assert changes["new"] == []
    assert set(changes["still_there"]) == survivors(after)
    assert set(changes["fixed"]) == survivors(before) - survivors(after) != set()


def test_a_new_survivor_fails_against_a_baseline(tool):
    tool.copy_example("softmax")
    tool("strong.yaml", "--out", "old")
    tool.edit("strong.yaml", "{100: 500}", "{100: 5}")
    run = tool("strong.yaml", "--baseline", "old", status=2)
    assert set(run.report["against_baseline"]["new"]) == survivors(run) != set()


def test_a_failed_write_leaves_no_half_file(tool):
    tool.copy_example("softmax")
    tool("strong.yaml")
    tool.file_size_limit = 4096
    run = tool("weak.yaml", status=3)
    assert "cannot write" in run.err
    assert list(run.folder.iterdir()) == []
