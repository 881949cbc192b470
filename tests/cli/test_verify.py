"""`verify` accepts a true report, and finds each kind of tampering.

A forger here also mends the receipt's hash of report.json, so each test must be failed by the check
that it names, and not by that hash.
"""

import json

import pytest
import xxhash

STATUSES = ("killed", "trapped", "survived", "equivalent", "duplicate", "waived")


class Forger:
    def __init__(self, tool):
        self.tool = tool
        self.folder = tool("weak.yaml", "relu", status=2).folder
        self.report = json.loads((self.folder / "report.json").read_text())
        self.receipt = json.loads((self.folder / "receipt.json").read_text())

    def first(self, status):
        """The first such mutant of the first case, in the report and in the receipt."""
        documents = (self.report, self.receipt)
        pairs = zip(*(document["cases"][0]["mutants"] for document in documents), strict=True)
        return next(pair for pair in pairs if pair[0]["status"] == status)

    def relabel(self, was, **fields):
        for mutant in self.first(was):
            mutant.update(fields)
        self.recount()

    def recount(self):
        statuses = [m["status"] for case in self.report["cases"] for m in case["mutants"]]
        counts = {status: statuses.count(status) for status in STATUSES}
        for document in (self.report, self.receipt):
            document["summary"].update(counts, mutants=len(statuses), cases=len(document["cases"]))
        detected = counts["killed"] + counts["trapped"]
        self.report["score"] = (
            100 * detected / max(1, detected + counts["survived"] + counts["waived"])
        )

    def save(self):
        text = json.dumps(self.report).encode()
        (self.folder / "report.json").write_bytes(text)
        self.receipt["reports"]["report.json"] = xxhash.xxh3_128_hexdigest(text)
        (self.folder / "receipt.json").write_text(json.dumps(self.receipt))


@pytest.fixture
def forger(tool):
    tool.copy_example("softmax")
    return Forger(tool)


def change_a_status_in_the_report(f):
    f.first("survived")[0]["status"] = "killed"
    return "in the receipt, but the report has"


def inflate_a_count(f):
    f.report["summary"]["killed"] += 1
    return "summary has"


def inflate_the_score(f):
    f.report["score"] = 99.9
    return "score is 99.9"


def claim_a_certificate(f):
    f.report["certified"] = f.receipt["certified"] = True
    return "the run is said to be certified"


def claim_a_certificate_for_a_case(f):
    f.report["cases"][0]["certified"] = True
    return "weak is said to be certified"


def drop_a_survivor(f):
    for document, mutant in zip((f.report, f.receipt), f.first("survived"), strict=True):
        document["cases"][0]["mutants"].remove(mutant)
    f.recount()
    return "is missing from the receipt"


def repeat_a_kill(f):
    for document, mutant in zip((f.report, f.receipt), f.first("killed"), strict=True):
        document["cases"][0]["mutants"].append(mutant)
    f.recount()
    return "or is repeated"


def drop_a_case(f):
    del f.report["cases"][0], f.receipt["cases"][0]
    f.recount()
    return "the run had 2 cases"


def judge_nothing(f):
    f.report["cases"] = f.receipt["cases"] = []
    f.receipt["scope"]["cases"] = 0
    f.recount()
    return "judged no mutant"


def claim_the_whole_corpus(f):
    f.receipt["scope"]["all"] = True
    return "the run is of --all, but lacks"


def call_a_survivor_equivalent(f):
    f.relabel("survived", status="equivalent", reason="ranges")
    return "has no proof"


def call_a_survivor_a_duplicate(f):
    f.relabel("survived", status="duplicate", reason=f.first("killed")[0]["id"])
    return "is not a duplicate of"


def call_a_survivor_waived(f):
    f.relabel("survived", status="waived", reason="trust me")
    return "has no waiver"


def claim_a_kill_with_no_evidence(f):
    f.relabel("survived", status="killed", reason="mismatch")
    return "no input or no evidence"


def claim_a_kill_by_an_unknown_input(f):
    f.relabel("killed", killed_by=["imagined"])
    return "an input that was not run"


def change_a_mutants_hash(f):
    f.first("killed")[1]["hash"] = "0" * 32
    return "is not the mutant that was judged"


def change_an_inputs_hash(f):
    f.receipt["cases"][0]["inputs"][0]["hash"] = "0" * 32
    return "is not the one judged"


def change_an_expected_outputs_hash(f):
    f.receipt["cases"][0]["inputs"][0]["expected"] = "0" * 32
    return "is not the one judged"


def edit_the_kernel(f):
    f.tool.edit("softmax.mlir", "%y = divf", "%y = mulf")
    return "softmax.mlir is not the file that was judged"


def edit_the_case(f):
    f.tool.edit("weak.yaml", "rtol: 1e-2", "rtol: 1e-5")
    return "weak.yaml is not the file that was judged"


def edit_the_summary(f):
    (f.folder / "summary.md").write_text("## tileref-mutate: certified\n")
    return "summary.md has changed"


def claim_a_gpu(f):
    f.report["backend"] = "cuda"
    return "different backends"


@pytest.mark.parametrize(
    "tamper",
    [
        *(change_a_status_in_the_report, inflate_a_count, inflate_the_score, claim_a_certificate),
        *(claim_a_certificate_for_a_case, drop_a_survivor, repeat_a_kill, drop_a_case),
        *(judge_nothing, claim_the_whole_corpus, call_a_survivor_equivalent),
        *(call_a_survivor_a_duplicate, call_a_survivor_waived, claim_a_kill_with_no_evidence),
        *(claim_a_kill_by_an_unknown_input, change_a_mutants_hash, change_an_inputs_hash),
        *(change_an_expected_outputs_hash, edit_the_kernel, edit_the_case, edit_the_summary),
        claim_a_gpu,
    ],
)
def test_tampering_is_found(forger, tamper):
    complaint = tamper(forger)
    forger.save()
    assert complaint in forger.tool("verify", forger.folder, status=2).out


def test_a_true_report_is_consistent_even_once_rewritten(forger):
    forger.recount()
    forger.save()
    out = forger.tool("verify", forger.folder, "--replay").out
    summary = forger.report["summary"]
    assert f"{summary['killed'] + summary['trapped']} kills replayed" in out
    assert "not certified" in out
    assert "not a signature" in out


def test_only_a_replay_finds_a_well_forged_kill(forger):
    evidence = "out[0]: got 1, want 2"
    forger.relabel("survived", status="killed", killed_by=["small"], evidence=evidence)
    forger.save()
    forger.tool("verify", forger.folder)
    assert "input 'small' accepts" in forger.tool("verify", forger.folder, "--replay", status=2).out


def test_a_narrowed_run_is_held_to_its_own_part(tool):
    words = ("--mutator", "store-*", "--input", "ragged-blocks", "--tolerance", "1e-3,0")
    tool("relu", "masked_vadd", *words)
    tool("verify", "reports/latest", "--replay")


def test_a_damaged_receipt_is_a_bad_file(forger):
    (forger.folder / "receipt.json").write_text('{"version": 1,\n "cases": [')
    assert "receipt.json:2:" in forger.tool("verify", forger.folder, status=1).err
