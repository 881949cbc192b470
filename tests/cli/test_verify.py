"""`verify` accepts a true report, and finds each kind of tampering.

A forger here also mends the receipt's hash of report.json, so each test must be failed by the check
that it names, and not by that hash.
"""

import json

import pytest
import xxhash

STATUSES = ("killed", "trapped", "survived", "equivalent", "duplicate", "waived")


class Forger:
    def __init__(self, tool, *cases, status=2):
        self.tool = tool
        self.folder = tool(*cases, status=status).folder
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
        mutants = [m for case in self.report["cases"] for m in case["mutants"]]
        survivors = {m["id"] for m in mutants if m["status"] == "survived"}
        for finding in self.report["findings"]:
            finding["mutants"] = [id for id in finding["mutants"] if id in survivors]
        counts = {status: statuses.count(status) for status in STATUSES}
        for document in (self.report, self.receipt):
            document["summary"].update(counts, mutants=len(statuses), cases=len(document["cases"]))
        detected = counts["killed"] + counts["trapped"]
        self.report["score"] = (
            100 * detected / max(1, detected + counts["survived"] + counts["waived"])
        )

    def blame_another_build(self):
        self.receipt["tool"] = {"version": "0.0.9", "hash": "0" * 32}

    def save(self):
        text = json.dumps(self.report).encode()
        (self.folder / "report.json").write_bytes(text)
        self.receipt["reports"]["report.json"] = xxhash.xxh3_128_hexdigest(text)
        (self.folder / "receipt.json").write_text(json.dumps(self.receipt))


@pytest.fixture
def forger(tool):
    tool.copy_example("softmax")
    return Forger(tool, "weak.yaml", "relu")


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
    return "is repeated"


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


def delete_a_report(f):
    (f.folder / "junit.xml").unlink()
    return "junit.xml is missing"


def rewrite_a_report_and_drop_its_hash(f):
    (f.folder / "report.html").write_text("certified")
    del f.receipt["reports"]["report.html"]
    return "does not vouch for report.html"


def hide_an_omission(f):
    f.receipt["left_out"] = [{"name": "other.json", "cause": "why", "fails": False}]
    return "differ in what was left out"


def certify_a_case_despite_an_omission(f):
    f.report["left_out"] = f.receipt["left_out"] = [{"name": "a", "cause": "b", "fails": False}]
    return "relu is said to be certified"


def hide_an_overridden_tolerance(f):
    f.receipt["scope"]["options"] = ["--tolerance", "1e-2,1e-2"]
    return "not among the omissions"


def hide_an_unfinished_case(f):
    f.relabel("survived", status="skipped", reason="budget")
    return "weak was not judged"


def claim_a_gpu(f):
    f.report["backend"] = "cuda"
    return "different backends"


def make_a_mutant_its_own_keeper(f):
    f.relabel("survived", status="duplicate", reason=f.first("survived")[0]["id"])
    return "is not a duplicate of"


def make_up_a_kill(f):
    for document, mutant in zip((f.report, f.receipt), f.first("killed"), strict=True):
        document["cases"][0]["mutants"].append(mutant | {"id": "weak/store-dropped/000000"})
    f.recount()
    return "is not a mutant of the case"


def make_up_a_status(f):
    f.relabel("survived", status="pardoned")
    return "has no known status"


def rename_an_input(f):
    f.receipt["cases"][1]["inputs"][0]["name"] = "imagined"
    return "is not the one judged"


def change_a_built_in_kernels_hash(f):
    f.receipt["cases"][1]["files"][1]["hash"] = "0" * 32
    return "relu.mlir is not the file that was judged"


def leave_a_survivor_out_of_the_findings(f):
    f.report["findings"][0]["mutants"].pop()
    return "is in no finding"


def put_a_survivor_in_two_findings(f):
    f.report["findings"][0]["mutants"].append(f.report["findings"][1]["mutants"][0])
    return "is in another too"


WRONG_FOR_ANY_BUILD = [
    *(leave_a_survivor_out_of_the_findings, put_a_survivor_in_two_findings),
    *(change_a_status_in_the_report, inflate_a_count, inflate_the_score, claim_a_certificate),
    *(claim_a_certificate_for_a_case, repeat_a_kill, drop_a_case, judge_nothing),
    *(call_a_survivor_waived, claim_a_kill_with_no_evidence, claim_a_kill_by_an_unknown_input),
    *(edit_the_kernel, edit_the_case, edit_the_summary, claim_a_gpu),
    *(make_a_mutant_its_own_keeper, make_up_a_status, rename_an_input),
    *(delete_a_report, rewrite_a_report_and_drop_its_hash, hide_an_omission),
    *(certify_a_case_despite_an_omission, hide_an_overridden_tolerance, hide_an_unfinished_case),
]
# Another build could have written each of these honestly.
UNCHECKED_FOR_ANOTHER_BUILD = {
    claim_the_whole_corpus: "built-in cases",
    change_a_built_in_kernels_hash: "built-in cases",
    change_an_inputs_hash: "inputs",
    change_an_expected_outputs_hash: "inputs",
    drop_a_survivor: "that no mutant was left out",
    make_up_a_kill: "that no mutant was left out",
    change_a_mutants_hash: "the code of mutants",
    call_a_survivor_equivalent: "proofs",
    call_a_survivor_a_duplicate: "proofs",
}


@pytest.mark.parametrize("tamper", [*WRONG_FOR_ANY_BUILD, *UNCHECKED_FOR_ANOTHER_BUILD])
def test_tampering_is_found(forger, tamper):
    complaint = tamper(forger)
    forger.save()
    out = forger.tool("verify", forger.folder, status=2).out
    assert complaint in out
    assert "could not check" not in out


@pytest.mark.parametrize("tamper", WRONG_FOR_ANY_BUILD)
def test_tampering_is_found_in_another_builds_receipt(forger, tamper):
    complaint = tamper(forger)
    forger.blame_another_build()
    forger.save()
    out = forger.tool("verify", forger.folder, status=2).out
    assert any("error:" in line and complaint in line for line in out.splitlines())


@pytest.mark.parametrize(("change", "what"), UNCHECKED_FOR_ANOTHER_BUILD.items())
def test_what_another_build_may_do_differently_is_named_as_unchecked(forger, change, what):
    detail = change(forger)
    forger.blame_another_build()
    forger.save()
    out = forger.tool("verify", forger.folder, "--replay").out
    assert "of release 0.0.9" in out
    assert out.count("could not check") == out.count(f"could not check {what}") == 1
    assert detail in out
    assert "consistent as far as it could be checked" in out


def test_another_builds_kill_is_refuted_by_a_replay_of_the_same_mutant_only(forger):
    in_receipt = forger.first("survived")[1]
    forger.relabel("survived", status="killed", killed_by=["small"], evidence="got 1, want 2")
    forger.blame_another_build()
    forger.save()
    assert "input 'small' accepts" in forger.tool("verify", forger.folder, "--replay", status=2).out
    in_receipt["hash"] = "0" * 32
    forger.save()
    assert "could not check kills" in forger.tool("verify", forger.folder, "--replay").out


@pytest.mark.parametrize("mutant", ["killed", "absent"])
@pytest.mark.parametrize("is_of_another_build", [False, True])
def test_a_stale_waiver_cannot_be_hidden(tool, mutant, is_of_another_build):
    tool.copy_example("softmax")
    killed = tool("strong.yaml").mutants("store-dropped")[0]["id"]
    id = killed if mutant == "killed" else "strong/store-dropped/000000"
    tool.edit("strong.yaml", "grid:", f"waivers: [{{mutant: {id}, reason: why}}]\ngrid:")
    forger = Forger(tool, "strong.yaml")
    tool("verify", forger.folder)
    forger.report["cases"][0].update(stale_waivers=[], certified=True)
    forger.report["certified"] = forger.receipt["certified"] = True
    if is_of_another_build:
        forger.blame_another_build()
    forger.save()
    assert "strong is said to be certified" in tool("verify", forger.folder, status=2).out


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


def test_a_run_of_one_opt_in_mutant_is_held_to_it(tool):
    [id, *_] = tool("list", "axpy", "--mutator", "token-edge-cut").out.split()
    for words in (("--mutator", "token-edge-cut"), ("--mutant", id)):
        tool("axpy", *words, status=None)
        tool("verify", "reports/latest")


@pytest.mark.parametrize("name", ["report.json", "receipt.json"])
def test_a_deleted_document_is_a_difference(forger, name):
    (forger.folder / name).unlink()
    assert f"{name} is missing" in forger.tool("verify", forger.folder, status=2).out


def test_a_certificate_of_the_first_release_under_another_tolerance_is_not_upheld(tool):
    tool.copy_example("softmax")
    forger = Forger(tool, "strong.yaml", status=0)
    del forger.report["left_out"], forger.receipt["left_out"]
    forger.receipt["scope"]["options"] = ["--tolerance", "1e-5,1e-7"]
    forger.blame_another_build()
    forger.save()
    out = tool("verify", forger.folder).out
    assert "overridden by 1e-5,1e-7" in out
    assert "the run is not certified" in out


def test_a_receipt_in_a_later_format_is_a_bad_file(forger):
    forger.receipt["version"] = 2
    forger.save()
    assert "reads version 1 only" in forger.tool("verify", forger.folder, status=1).err


def test_a_damaged_receipt_is_a_bad_file(forger):
    (forger.folder / "receipt.json").write_text('{"version": 1,\n "cases": [')
    assert "receipt.json:2:" in forger.tool("verify", forger.folder, status=1).err
