"""The built-in corpus, and its record in golden/corpus.txt.

scripts/golden runs this file; with `record` it first writes the record anew.
"""

import hashlib
import json
import os
import re
from collections import Counter, defaultdict

import pytest
from harness import ROOT, Tool

GOLDEN = ROOT / "golden/corpus.txt"
HEADER = """\
# For each built-in case: the SHA-256 of each kernel as bytecode, then for each mutator its
# detected, equivalent and waived mutants. `scripts/golden check` compares; `record` rewrites.
"""
KINDS = {"killed": 0, "trapped": 0, "equivalent": 1, "waived": 2}


@pytest.fixture(scope="module")
def shared_tool(tmp_path_factory):
    return Tool(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def run(shared_tool):
    return shared_tool("--all", "--no-cache")


@pytest.fixture(scope="module")
def mutants(run):
    return run.mutants()


def bytecode_hash(tool, kernel):
    tool("convert", kernel, "-o", "kernel.tileirbc")
    return hashlib.sha256((tool.folder / "kernel.tileirbc").read_bytes()).hexdigest()[:32]


def describe(tool, case):
    lines = [case["name"]]
    for path in (file["path"] for file in case["files"] if file["path"].endswith(".mlir")):
        lines.append(f"  {os.path.basename(path)} {bytecode_hash(tool, path)}")
    counts = defaultdict(Counter)
    for mutant in case["mutants"]:
        if mutant["status"] in KINDS:
            counts[mutant["id"].split("/")[1]][KINDS[mutant["status"]]] += 1
    lines += [
        f"  {name} {count[0]} {count[1]} {count[2]}" for name, count in sorted(counts.items())
    ]
    return "".join(f"{line}\n" for line in lines)


def test_the_verdicts_are_those_on_record(shared_tool, run):
    cases = json.loads((run.folder / "receipt.json").read_text())["cases"]
    found = "\n".join([HEADER, *(describe(shared_tool, case) for case in cases)])
    if os.environ.get("TILEREF_RECORD"):
        GOLDEN.write_text(found)
    assert found.split("\n\n") == GOLDEN.read_text().split("\n\n")


def test_the_corpus_is_large_and_barely_waived(run):
    summary = run.report["summary"]
    live = summary["killed"] + summary["trapped"] + summary["waived"]
    assert run.report["certified"]
    assert live >= 6000
    assert summary["waived"] <= 0.02 * live


def test_no_original_does_harm(run):
    assert [case["warnings"] for case in run.report["cases"] if case["warnings"]] == []


def test_every_mutator_that_is_not_opt_in_is_detected_somewhere(shared_tool, mutants):
    lines = shared_tool("mutators").out.splitlines()
    wanted = {line.split()[0] for line in lines if "(opt-in)" not in line}
    assert wanted - {m["mutator"] for m in mutants if m["status"] in ("killed", "trapped")} == set()


def test_every_built_in_reference_has_a_case(run):
    tables = "".join(path.read_text() for path in (ROOT / "refs").glob("*.c"))
    references = set(re.findall(r'\{"(\w+)", \w+\}', tables))
    assert len(references) >= 157
    assert references - {case["reference"] for case in run.report["cases"]} == set()


def test_every_kill_can_be_verified_and_replayed(shared_tool, run):
    assert "the run is certified" in shared_tool("verify", run.folder, "--replay").out
