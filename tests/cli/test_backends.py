"""The cuda backend from the command line, on doubles of tileiras and of the driver."""

import shutil

from harness import FIRST_CASES, ROOT

# The lanes past n are unspecified, and only the select keeps them out of the sum.
MASKED_SUM = """\
      %lane = iota : tile<128xi32>
      %n1 = reshape %n : tile<i32> -> tile<1xi32>
      %ns = broadcast %n1 : tile<1xi32> -> tile<128xi32>
      %live = cmpi less_than %lane, %ns, signed : tile<128xi32> -> tile<128xi1>
      %kept = select %live, %value, %zeros : tile<128xi1>, tile<128xf64>
      %next = addf %partial, %kept"""
# For tileiras to give in place of a mutant of softmax. The last two parameters are those of fuel.
IMPOSTOR = """\
cuda_tile.module @m {{
  entry @softmax(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %fuel: tile<i64>,
                 %ran_out: tile<ptr<i32>>) {{
    %flag = constant <i32: {ran_out}> : tile<i32>
    %distance = constant <i32: {distance}> : tile<i32>
    %at = offset %ran_out, %distance : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %written = store_ptr_tko weak %at, %flag : tile<ptr<i32>>, tile<i32> -> token
    return
  }}
}}
"""


def detected(run):
    return {m["id"] for m in run.mutants() if m["status"] in ("killed", "trapped")}


def test_the_backends_agree_and_the_report_names_the_device(gpu):
    run = gpu(*FIRST_CASES, "--backend", "both")
    assert run.report["disagreements"] == 0
    assert run.report["device"]["gpu"] in (run.folder / "summary.md").read_text()
    assert all(m["backends"]["cuda"] == m["status"] for m in run.mutants())
    assert ("trapped", "timeout") in {(m["status"], m["reason"]) for m in run.mutants()}
    gpu("verify", run.folder, "--replay")


def test_auto_takes_a_gpu_and_its_survivors_are_diagnosed(gpu):
    run = gpu("weak.yaml", status=2)
    assert run.report["backend"] == "cuda"
    (mutant,) = run.mutants("softmax-no-max-subtract")
    assert (mutant["status"], mutant["reason"]) == ("survived", "within-tolerance")


def test_the_interpreter_traps_a_stray_read_that_the_gpu_let_through(gpu):
    run = gpu("masked_vadd", "--backend", "cuda", "--mutator", "load-mask-dropped")
    assert {(m["status"], m["reason"]) for m in run.mutants()} == {("trapped", "stray-read")}


def test_schemata_change_no_verdict(gpu):
    words = ("weak.yaml", "matmul", "loop_count", "--backend", "cuda")
    together = detected(gpu(*words, status=2))
    assert together == detected(gpu(*words, "--no-schemata", "--no-cache", status=2)) != set()


def test_a_survivor_of_a_schema_is_compiled_again_alone(gpu):
    gpu.environment["DOUBLE_LOG"] = str(gpu.folder / "log")
    words = ("--mutator", "store-dropped", "--mutator", "softmax-no-max-subtract")
    run = gpu("weak.yaml", *words, "--backend", "cuda", status=2)
    assert sorted(mutant["status"] for mutant in run.mutants()) == ["killed", "survived"]
    # The original, the schema and the survivor.
    assert (gpu.folder / "log").read_text().count("compile ") == 3


def test_a_sequence_compiles_each_kernel_as_written_and_as_one_schema(gpu):
    gpu.environment["DOUBLE_LOG"] = str(gpu.folder / "log")
    run = gpu("attention", "row_softmax", "--backend", "both", "--no-cache", "-j", 4)
    assert run.report["disagreements"] == 0
    events = (gpu.folder / "log").read_text().splitlines()
    assert events.count("--opt-level=3 0") == 3
    assert events.count("--opt-level=0 0") == 4


def test_a_wrong_reference_is_exit_4_on_the_gpu_too(gpu):
    gpu.edit("weak.yaml", "reference: softmax", "reference: relu")
    assert "on the GPU: mismatch: out[0]" in gpu("weak.yaml", "--backend", "cuda", status=4).out


def test_a_filled_cache_serves_a_host_with_no_compiler(gpu):
    gpu("compile", "weak.yaml", "loop_count", "--arch", "sm_90")
    gpu.environment["TILEREF_TILEIRAS"] = str(gpu.folder / "no-tileiras")
    assert (
        gpu("weak.yaml", "loop_count", "--backend", "cuda", status=2).report["summary"]["skipped"]
        == 0
    )
    assert "tileiras" in gpu("relu", "--backend", "cuda", status=3).err


def test_exec_gives_the_same_files_on_both(gpu):
    for backend in ("cpu", "cuda"):
        gpu("exec", "strong.yaml", "--backend", backend, "--out", backend)
    files = [gpu.folder / backend / "ragged/out.npy" for backend in ("cpu", "cuda")]
    assert files[0].read_bytes() == files[1].read_bytes()


def test_a_kill_that_rests_on_an_unspecified_lane_is_no_disagreement(gpu):
    kernel = (ROOT / "kernels/reduction/reduce_sum.mlir").read_text()
    gpu.write("reduce_sum.mlir", kernel.replace(" padding_value = zero,", ""))
    gpu.edit("reduce_sum.mlir", "      %next = addf %partial, %value", MASKED_SUM)
    case = (ROOT / "kernels/reduction/reduce_sum.yaml").read_text()
    gpu.write("sum.yaml", case[: case.index("inputs:")] + "inputs: [{name: a, params: {n: 9}}]\n")
    forced = gpu("sum.yaml", "--backend", "both", "--mutator", "select-forced").mutants()[0]
    assert forced["backends"] == {"cpu": "killed", "cuda": "trapped"}
    assert "unspecified lane" in forced["evidence"]


def test_a_compiler_that_loses_the_change_is_a_disagreement(gpu):
    gpu("convert", "softmax.mlir", "-o", "original.tileirbc")
    gpu.environment["DOUBLE_INSTEAD"] = str(gpu.folder / "original.tileirbc")
    words = ("strong.yaml", "--mutator", "store-dropped", "--no-schemata", "--min-score", "0")
    run = gpu(*words, "--backend", "both", status=5)
    (mutant,) = run.mutants()
    assert (mutant["status"], mutant["backends"]) == (
        "survived",
        {"cpu": "killed", "cuda": "survived"},
    )
    assert "killed on the interpreter, survived on the GPU" in run.out


def survivor_miscompiled(gpu, ran_out=0, distance=0):
    gpu("compile", "weak.yaml", "--mutator", "mma-*")
    gpu.write("i.mlir", IMPOSTOR.format(ran_out=ran_out, distance=distance))
    gpu("convert", "i.mlir", "-o", "i.tileirbc")
    gpu.environment["DOUBLE_INSTEAD"] = str(gpu.folder / "i.tileirbc")
    return ("weak.yaml", "--mutator", "softmax-no-max-subtract", "--no-schemata", "--backend")


def test_a_kill_on_the_gpu_alone_does_not_stand(gpu):
    (mutant,) = gpu(*survivor_miscompiled(gpu), "both", status=5).mutants()
    assert mutant["backends"] == {"cpu": "survived", "cuda": "killed"}
    assert mutant["status"] == "survived"


def test_a_timeout_on_the_gpu_alone_does_not_count(gpu):
    (mutant,) = gpu(*survivor_miscompiled(gpu, ran_out=1), "cuda", status=2).mutants()
    assert mutant["status"] == "survived"
    assert mutant["judged_on_interpreter"] == "it ran out of fuel only on the GPU"


def test_a_fault_on_the_gpu_alone_does_not_count(gpu):
    words = survivor_miscompiled(gpu, distance=2**30)
    (mutant,) = gpu(*words, "cuda", status=2).mutants()
    assert (mutant["status"], mutant["reason"]) == ("skipped", "machine")
    (mutant,) = gpu(*words, "both", status=5).mutants()
    assert mutant["backends"] == {"cpu": "survived", "cuda": "trapped"}


def test_an_original_that_a_failing_gpu_rejected_is_tried_again_later(gpu):
    words = ("strong.yaml", "--backend", "cuda", "--mutator", "store-dropped")
    gpu.environment["DOUBLE_TROUBLE"] = "glitch"
    gpu(*words, status=4)
    del gpu.environment["DOUBLE_TROUBLE"]
    gpu(*words)


def test_the_verdicts_of_one_backend_do_not_serve_for_both(gpu):
    words = ("strong.yaml", "--mutator", "store-dropped", "--backend")
    gpu(*words, "cuda")
    assert "(cached)" not in gpu(*words, "both").err


def trouble_after_the_original(gpu, trouble):
    """The original comes from the cache, so only the mutant meets the trouble."""
    gpu("compile", "strong.yaml", "--mutator", "mma-*")
    gpu.environment["DOUBLE_TROUBLE"] = trouble
    return ("strong.yaml", "--backend", "cuda", "--mutator", "math-fn-replaced", "--no-schemata")


def test_a_mutant_that_tileiras_refuses_is_judged_on_the_interpreter(gpu):
    (mutant,) = gpu(*trouble_after_the_original(gpu, "refuse")).mutants()
    assert mutant["status"] == "killed"
    assert "failed to compile" in mutant["judged_on_interpreter"]


def test_a_compiler_that_crashes_gives_no_verdict_and_is_tried_again_later(gpu):
    words = trouble_after_the_original(gpu, "crash")
    assert gpu(*words, "--min-score", "0", status=2).statuses("math-fn-replaced") == {"skipped"}
    del gpu.environment["DOUBLE_TROUBLE"]
    assert gpu(*words).statuses("math-fn-replaced") == {"killed"}


def test_a_case_that_the_gpu_cannot_run_is_passed_over_only_under_all(gpu):
    (gpu.folder / "corpus").mkdir()
    for name in ("strong.yaml", "softmax.mlir"):
        shutil.copy(gpu.folder / name, gpu.folder / "corpus")
    gpu.environment.update(TILEREF_CORPUS="corpus", DOUBLE_TROUBLE="unsupported")
    assert gpu("--all", "--no-cache", status=2).report["cases"][0]["baseline"] == "unsupported"
    del gpu.environment["DOUBLE_TROUBLE"]
    gpu("compile", "--all")
    for name in ("relu.yaml", "relu.mlir"):
        shutil.copy(ROOT / "kernels/elementwise" / name, gpu.folder / "corpus")
    gpu.environment["DOUBLE_TROUBLE"] = "unsupported"
    report = gpu("--all").report
    assert [(case["baseline"], case["certified"]) for case in report["cases"]] == [
        ("unsupported", False),
        ("accepted", True),
    ]
    assert report["certified"]
    gpu("corpus", status=2)


def test_only_an_older_tileiras_gets_the_hint_that_saves_padding(gpu):
    def cubins(release):
        gpu.environment["DOUBLE_RELEASE"] = release
        before = set(gpu.folder.glob("cache/cubins/*"))
        gpu("compile", "k.yaml", "--mutator", "padding-*", "--no-schemata", "--arch", "sm_90")
        return [path.read_bytes() for path in set(gpu.folder.glob("cache/cubins/*")) - before]

    gpu.write("k.yaml", (ROOT / "kernels/matrix/matmul_bt.yaml").read_text())
    gpu.write("matmul_bt.mlir", (ROOT / "kernels/matrix/matmul_bt.mlir").read_text())
    old, new = cubins("4"), cubins("5")
    assert any(b"allow_tma" in cubin for cubin in old)
    assert not any(b"allow_tma" in cubin for cubin in new)
    # Even the original is compiled again. The one other entry is the compiler's version.
    assert len(new) == len(old) - 1
