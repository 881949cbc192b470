"""Globs and comments cover the survivors that they match, and nothing else."""

import pytest

EXP = "%e = exp %d : tile<128xf32>"  # line 20 of softmax.mlir
MUTATOR = "softmax-no-max-subtract"


@pytest.fixture
def softmax(tool):
    tool.copy_example("softmax")
    return tool


def comment(tool, text, code=EXP):
    tool.edit("softmax.mlir", code, f"{code}  // {text}")


def glob(tool, pattern, case="weak.yaml"):
    """Returns its line."""
    text = (tool.folder / case).read_text()
    tool.write(case, f'{text}waivers:\n  - {{mutant: "{pattern}", reason: it is fine}}\n')
    return text.count("\n") + 2


def statuses(run):
    return {mutant["id"]: mutant["status"] for mutant in run.mutants()}


def stale(run):
    remarks = [each for case in run.report["cases"] for each in case["stale_waivers"]]
    return [(each["location"]["file"], each["location"]["line"]) for each in remarks]


def test_a_glob_changes_only_survivors(softmax):
    before = statuses(softmax("weak.yaml", status=2))
    assert {"survived", "killed", "duplicate"} <= set(before.values())
    glob(softmax, "weak/*")
    run = softmax("weak.yaml")
    assert statuses(run) == {k: v.replace("survived", "waived") for k, v in before.items()}
    assert run.report["certified"] and run.report["cases"][0]["notes"] == []
    softmax("verify", "reports/latest")
    assert "it is fine" not in run.out
    verbose = softmax("weak.yaml", "--verbose").out
    assert verbose.count("reason: it is fine") == list(before.values()).count("survived")
    assert "\n-    %e = exp %d" in verbose


def test_a_glob_that_matches_no_survivor_is_stale_in_a_whole_run(softmax):
    line = glob(softmax, "strong/store-*", "strong.yaml")
    run = softmax("strong.yaml", status=2)
    assert stale(run) == [("strong.yaml", line)] and "matches no survivor" in run.out
    softmax("verify", "reports/latest")
    assert stale(softmax("strong.yaml", "--mutator", "store-*")) == []
    assert stale(softmax("strong.yaml", "--budget", "0", "--no-cache", status=2)) == []


def test_a_comment_covers_its_own_statement_and_changes_no_id(softmax):
    before = softmax("weak.yaml", status=2)
    comment(
        softmax, "tileref: waive softmax-* small logits // tileref: waive token-edge-cut opt-in"
    )
    run = softmax("weak.yaml", status=2)
    [mutant] = run.mutants(MUTATOR)
    assert (mutant["status"], mutant["reason"]) == ("waived", "small logits")
    assert statuses(run) == statuses(before) | {mutant["id"]: "waived"} and stale(run) == []
    softmax("verify", "reports/latest")


@pytest.mark.parametrize("code", ["%y = divf %e, %sb : tile<128xf32>", "return\n  }"])
def test_a_comment_on_another_line_is_stale(softmax, code):
    comment(softmax, f"tileref: waive {MUTATOR} small logits", code)
    run = softmax("weak.yaml", status=2)
    assert run.statuses(MUTATOR) == {"survived"}
    assert stale(run) == [("softmax.mlir", 28 if "divf" in code else 34)]


def test_a_comment_is_stale_only_if_no_case_needs_it(softmax):
    comment(softmax, f"tileref: waive {MUTATOR} small logits")
    assert stale(softmax("strong.yaml", status=2)) == [("softmax.mlir", 20)]
    softmax("verify", "reports/latest")
    run = softmax("strong.yaml", "weak.yaml", status=2)
    assert stale(run) == [] and run.report["cases"][0]["certified"]
    softmax("verify", "reports/latest")


@pytest.mark.parametrize("cases", [["strong.yaml"], ["weak.yaml"], ["strong.yaml", "weak.yaml"]])
def test_shards_leave_it_to_the_merge(softmax, cases):
    comment(softmax, f"tileref: waive {MUTATOR} small logits")
    for k in range(2):
        assert stale(softmax(*cases, "--shard", f"{k}/2", "--out", f"s{k}", status=None)) == []
    merged = softmax("merge", "s0", "s1", "--out", "merged", status=2)
    assert merged.report == softmax(*cases, status=2).report
    assert bool(stale(merged)) == (cases == ["strong.yaml"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{EXP} // tileref: waive {MUTATOR}  ", "a waiver must give a reason"),
        (f"{EXP} // tileref: waive store-droped fine", "did you mean 'store-dropped'"),
        (f"{EXP} // tileref: wave * fine", "must read 'tileref: waive MUTATOR-GLOB reason'"),
        (f"// tileref: waive * fine\n{EXP}", "goes at the end of the line of code"),
    ],
)
def test_a_bad_comment_is_an_error_at_its_line(softmax, text, cause):
    softmax.edit("softmax.mlir", EXP, text)
    error = softmax("weak.yaml", status=1).err
    assert "softmax.mlir:20:" in error and cause in error


def test_a_string_and_a_line_that_was_commented_out_hold_no_waiver(softmax):
    printing = '%p = print_tko "// tileref: waive nothing" -> token'
    softmax.edit("softmax.mlir", EXP, f"{EXP}\n{printing}\n// {EXP} // tileref: waive nothing")
    softmax("list", "weak.yaml")


def test_the_cache_and_verify_see_a_comment_in_the_source_of_bytecode(tool):
    tool.copy_example("cutile")
    tool.edit("saxpy.yaml", "rtol: 1e-6, atol: 1e-5", "rtol: 1e-2, atol: 1e-1")
    code = "ct.load(y, at, (TILE,)))"
    assert tool("saxpy.yaml", status=2).statuses("result-narrowed") == {"survived"}
    # The second is another kernel's, so this case cannot know that it is stale.
    tool.edit("elementwise.py", code, f"{code}  # tileref: waive *-narrowed fine")
    tool.edit("elementwise.py", "x * x * x", "x * x * x  # tileref: waive * fine")
    run = tool("saxpy.yaml", status=None)
    assert run.statuses("result-narrowed") == {"waived"} and stale(run) == []
    tool("verify", "reports/latest")
    tool.edit("elementwise.py", "  # tileref: waive *-narrowed fine", "")
    tool("verify", "reports/latest", status=2)
    assert tool("saxpy.yaml", status=2).statuses("result-narrowed") == {"survived"}
