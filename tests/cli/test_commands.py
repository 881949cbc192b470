"""The command line itself, and the commands that give no verdict."""

import re
import statistics

import numpy as np
import pytest
from harness import ROOT


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ((), "name a case, or give --all"),
        (("sofmax",), "did you mean 'softmax'?"),
        (("relu", "--mutator", "store-droped"), "did you mean 'store-dropped'?"),
        (("relu", "--mutant", "relu/store-dropped/000000"), "there is no mutant"),
        (("relu", "--input", "nowhere"), "no input is called 'nowhere'"),
        (("relu", "--backned", "cpu"), "did you mean '--backend'?"),
        (("relu", "--backend", "tpu"), "--backend takes auto|cuda|cpu|both"),
        (("relu", "--shard", "3/3"), "--shard takes K/N"),
        (("relu", "-j", "0"), "--jobs takes N"),
        (("relu", "--tolerance", "1e-3"), "--tolerance takes RTOL,ATOL"),
        (("relu", "--min-score", "nan"), "--min-score takes PERCENT"),
        (("relu", "--out"), "--out needs a value"),
        (("relu", "--write"), "--write does not apply"),
        (("convert", "a.mlir"), "usage: tileref-mutate convert IN -o OUT"),
        ((".",), "holds no .yaml case file"),
    ],
)
def test_bad_usage_is_exit_1_with_the_cause(tool, words, complaint):
    run = tool(*words, status=1)
    assert complaint in run.err
    assert run.out == ""


def test_a_bad_kernel_is_reported_at_its_line(tool):
    tool.copy_example("softmax")
    tool.edit("softmax.mlir", "%e = exp %d", "%e = exp %nothing")
    assert re.search(r"softmax.mlir:20:\d+: error: .*%nothing", tool("weak.yaml", status=1).err)


def test_two_cases_of_one_name_are_refused(tool):
    tool.copy_example("matmul")
    assert "is also called 'matmul'" in tool("matmul", "matmul.yaml", status=1).err


def test_help_names_every_command_and_the_docs_every_option(tool):
    commands = re.findall(r"^  ([a-z]+) ", tool("--help").out, re.MULTILINE)
    assert {"list", "show", "audit", "exec", "convert", "compile", "merge"} <= set(commands)
    manual = (ROOT / "docs/reference/commands.md").read_text()
    for command in commands:
        assert f"`{command}" in manual
        for option in re.findall(r"--[a-z-]+", tool(command, "--help").out):
            assert option in manual


def test_version(tool):
    assert re.fullmatch(r"tileref-mutate \d+\.\d+\.\d+\n", tool("--version").out)


def test_the_catalogue_has_a_line_for_each_mutator(tool):
    names = [line.split()[0] for line in tool("mutators").out.splitlines()]
    assert len(set(names)) == len(names) == 101


def test_list_gives_the_ids_of_the_report(tool):
    assert tool("list", "matmul").out.split() == [m["id"] for m in tool("matmul").mutants()]


def test_show_gives_the_line_and_the_diff(tool):
    (mutant,) = tool("list", "rainbow", "--mutator", "shri-always-logical").out.split()
    out = tool("show", "rainbow", mutant).out
    assert re.search(r"rainbow.mlir:\d+:\d+: note: ", out)
    changed = [line for line in out.splitlines() if re.match("[-+] ", line)]
    assert [line.split()[0:1] + line.split()[6:7] for line in changed] == [
        ["-", "signed"],
        ["+", "unsigned"],
    ]


def test_commands_that_only_read_never_run_a_reference(tool):
    tool.copy_example("softmax")
    tool.write("spy.py", "open('ran', 'w')\n\ndef softmax(x):\n    return x\n")
    tool.edit("weak.yaml", "reference: softmax", 'reference: {python: "spy.py:softmax"}')
    tool("show", "weak.yaml", tool("list", "weak.yaml").out.split()[0])
    assert not list(tool.folder.rglob("ran"))
    tool("weak.yaml", status=4)
    assert list(tool.folder.rglob("ran"))


def test_convert_goes_to_bytecode_and_back(tool):
    tool.copy_example("matmul")
    tool("convert", "matmul.mlir", "-o", "a.tileirbc", "--bytecode-version", "13.1")
    first = (tool.folder / "a.tileirbc").read_bytes()
    assert first.startswith(b"\x7fTileIR\0\x0d\x01")
    tool("convert", "a.tileirbc", "-o", "b.mlir")
    tool("convert", "b.mlir", "-o", "b.tileirbc", "--bytecode-version", "13.1")
    assert (tool.folder / "b.tileirbc").read_bytes() == first
    assert (
        "13.9" in tool("convert", "b.mlir", "-o", "c", "--bytecode-version", "13.9", status=1).err
    )
    assert not (tool.folder / "c").exists()


def test_exec_reads_and_writes_npy(tool):
    tool.copy_example("softmax")
    x = np.linspace(-3, 3, 128, dtype=np.float32)
    np.save(tool.folder / "x.npy", x)
    tool.edit("weak.yaml", "{uniform: [0, 1]}", "{npy: x.npy}")
    tool("exec", "weak.yaml", "--out", "got")
    got = np.load(tool.folder / "got/small/out.npy")
    assert got.dtype == np.float32
    np.testing.assert_allclose(got, np.exp(x) / np.exp(x).sum(), rtol=1e-5)


def test_a_python_kernel_is_reported_at_its_python_lines(tool):
    tool.copy_example("cutile")
    run = tool("hash32.yaml", "--mutator", "shri-always-logical")
    lines = (tool.folder / "kernels.py").read_text().splitlines()
    for mutant in run.mutants():
        assert mutant["status"] == "killed"
        assert ">> bits" in lines[mutant["location"]["line"] - 1]
        assert "_fold(" in lines[mutant["called_from"][0]["line"] - 1]
    # Three of the four shifts are copies of one in the helper, and their own ids are aliases.
    assert sorted(len(mutant["aliases"]) for mutant in run.mutants()) == [0, 3]


def test_doctor_says_what_is_missing(tool):
    out = tool("doctor").out
    assert re.search(r"^missing +GPU .*no-driver.so", out, re.MULTILINE)
    assert re.search(r"^ok +corpus ", out, re.MULTILINE)


def test_the_usual_test_misses_what_the_weak_example_misses(tool):
    tool.copy_example("softmax")
    rows = re.findall(r"\| (\w+) +\| +(\d+) \| +(\d+) \|", tool("usual", "strong.yaml").out)
    counts = {name: (int(detected), int(missed)) for name, detected, missed in rows}
    summary = tool("strong.yaml").report["summary"]
    assert counts["all"][0] == summary["killed"] + summary["trapped"]
    weak = tool("weak.yaml", "--tolerance", "1e-2,1e-2", status=2).mutants()
    for name in ("boundary", "precision"):
        assert counts[name][1] == sum(
            m["class"] == name and m["status"] == "survived" for m in weak
        )


def test_exec_writes_what_the_kernel_printed(tool):
    tool.write(
        "hello.mlir",
        """cuda_tile.module @hello { entry @hello(%n: tile<i32>) {
             %t = print_tko "n = %d\\n", %n : tile<i32> -> token
           } }""",
    )
    tool.write(
        "hello.yaml",
        """{version: 1, kernel: hello.mlir, params: {n: 7}, args: [{name: n, type: i32}], grid: [1],
            inputs: [{name: seven, expect: {stdout: "something else"}}]}""",
    )
    tool("exec", "hello.yaml", "--out", "got")
    assert (tool.folder / "got/seven/stdout.txt").read_text() == "n = 7\n"


def test_a_cutile_kernel_gets_a_few_dozen_live_mutants_and_no_invalid_one(tool):
    cases = tool(ROOT / "examples/cutile", status=None).report["cases"]
    statuses = [[mutant["status"] for mutant in case["mutants"]] for case in cases]
    assert len(cases) >= 18
    assert {case["baseline"] for case in cases} == {"accepted"}
    assert not any("invalid" in each for each in statuses)
    live = [sum(status not in ("equivalent", "duplicate") for status in each) for each in statuses]
    assert 20 <= statistics.median(live) <= 60
