"""Arrays on a GPU, with the doubles of the driver and of tileiras."""

import re

import pytest
from project import BUILD

TOTAL = """
from pretend_gpu import DeviceArray

@ct.kernel
def total(x, out):
    i, result = 0, ct.zeros((1,), ct.int32)
    while i != x.shape[0]:
        result += ct.gather(x, i, check_bounds=False)
        i += 1
    ct.store(out, (0,), result)

def test_total():
    out = np.empty(1, np.int32)
    x = np.arange(1, 10, dtype=np.int32)
    ct.launch(0, (1,), total, (DeviceArray(x), DeviceArray(out)))
    assert out[0] == 45
"""


@pytest.fixture
def project(project):
    project.use_doubles()
    return project


def test_the_device_gives_the_verdicts_of_the_interpreter(project):
    test = """
        from pretend_gpu import DeviceArray

        def test_ragged():
            x, out = np.arange(1, 41, dtype=np.float32) / 7, np.empty(40, np.float32)
            run({0}(x), {0}(out))
            np.testing.assert_allclose(out, 2 * np.arange(1, 41) / 7, atol=0.1)
    """
    runs = []
    for wrapper in ("DeviceArray", ""):
        project.tests(test.format(wrapper))
        runs.append(project.mutate())
    assert [run.report["backend"] for run in runs] == ["cuda", "cpu"]
    device, host = ({m["id"]: (m["status"], m["reason"]) for m in run.mutants()} for run in runs)
    assert device == host
    assert {"mismatch", "stray-write", "stray-read", "within-tolerance"} <= {
        reason for _, reason in device.values()
    }


def test_a_loop_that_would_not_end_runs_out_of_fuel(project):
    project.tests(TOTAL)
    run = project.mutate("operand-dropped")
    endless = [m for m in run.mutants() if m["reason"] == "timeout"]
    assert endless and all(m["evidence"] == "a loop ran out of fuel" for m in endless)


def test_a_fault_ends_a_worker_and_not_the_run(project):
    project.tests("""
        from pretend_gpu import DeviceArray

        @ct.kernel
        def double(x, out, far: int):
            i = ct.arange(16, dtype=ct.int32) + (far - far // 1000 * 1000)
            ct.scatter(out, i, 2 * ct.gather(x, i, check_bounds=False), check_bounds=False)

        def test_double():
            x, out = np.arange(16, dtype=np.int32), np.empty(16, np.int32)
            ct.launch(0, (1,), double, (DeviceArray(x), DeviceArray(out), 100_000_000))
            assert (out == 2 * x).all()
    """)
    run = project.mutate("operand-dropped", "store-dropped")
    assert any(
        m.get("evidence") == "CUDA_ERROR_ILLEGAL_ADDRESS" for m in run.mutants("operand-dropped")
    )
    assert run.only("store-dropped")["status"] == "killed"
    assert run.report["summary"]["skipped"] == 0


def test_a_failed_assertion_is_named_and_does_not_trap(project):
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.tests(
        TOTAL.replace("    ct.store(", '    ct.assert_(result > 0, "empty")\n    ct.store(')
    )
    mutant = project.mutate("assert-inverted").only("assert-inverted")
    assert (mutant["status"], mutant["reason"], mutant["evidence"]) == (
        "trapped",
        "assert",
        "empty",
    )
    assert "trap " not in (project.folder / "log").read_text()


def test_an_array_is_used_on_the_gpu_that_holds_it(project):
    project.environment |= {"DOUBLE_GPUS": "2", "DOUBLE_LOG": str(project.folder / "log")}
    project.tests("""
        import ctypes, os
        from pretend_gpu import DeviceArray

        MEMORY = np.ones((2, 16), np.float32)
        driver = ctypes.CDLL(os.environ["TILEREF_LIBCUDA"])
        driver.double_move_to_second_gpu(MEMORY.ctypes, ctypes.c_size_t(MEMORY.nbytes))

        @ct.kernel
        def double(x, out, unused):
            ct.store(out, (0,), 2 * ct.load(x, (0,), (16,)))

        def test_double():
            x, out = MEMORY
            out[:] = 0
            empty = DeviceArray(np.empty(0, np.float32))
            empty.__cuda_array_interface__["data"] = (0, False)
            ct.launch(0, (1,), double, (DeviceArray(x), DeviceArray(out), empty))
            assert (out == 2).all()
    """)
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "killed"
    log = (project.folder / "log").read_text().splitlines()
    assert {line for line in log if line.startswith("launch")} == {"launch 1"}


def test_a_launch_on_the_device_can_be_saved(project):
    project.tests(TOTAL)
    assert project.pytest("--tileref-save-cases=cases").code == 0
    numpy = pytest.importorskip("numpy")
    assert numpy.load(project.folder / "cases/total.out.after.npy").tolist() == [45]


def compiles(project):
    return (project.folder / "log").read_text().count("compile ")


def test_mutants_share_a_schema_and_a_survivor_is_not_compiled_again(project):
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.tests(TOTAL)
    run = project.mutate(options=["--tileref-no-cache"], jobs=2)
    assert len(run.mutants()) > 15 and {"killed", "survived"} <= run.statuses()
    assert compiles(project) == 3  # the original, a schema of no mutants, and one of them all


@pytest.mark.parametrize(("size", "is_alone"), [(1 << 10, False), (1 << 23, True)])
def test_a_mutant_that_multiplies_the_work_of_a_large_launch_leaves_its_schema(
    project, size, is_alone
):
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.tests(f"""
        from pretend_gpu import DeviceArray

        @ct.kernel
        def double(x, out):
            for i in range(ct.cdiv(min(x.shape[0], 128), 64)):
                ct.store(out, (i % 2,), 2 * ct.load(x, (i % 2,), (64,)))

        def test_double():
            x, out = np.ones({size}, np.float32), np.empty({size}, np.float32)
            ct.launch(0, (1,), double, (DeviceArray(x), DeviceArray(out)))
            assert (out[:128] == 2).all()
    """)
    run = project.mutate("operand-dropped", jobs=2)
    [slow] = [m for m in run.mutants() if m["after"] == "min(x.shape[0], 128)"]
    assert slow["status"] == "survived"
    assert (compiles(project) > 3) == is_alone
    alone = project.mutate("operand-dropped", options=["--tileref-no-schemata"])
    assert [m["reason"] for m in alone.mutants()] == [m["reason"] for m in run.mutants()]


@pytest.mark.parametrize(("chosen", "early"), [("UNUSED", 2), ("CUDA_VISIBLE_DEVICES", 0)])
def test_workers_start_cuda_before_a_job_unless_a_test_chose_the_gpus(project, chosen, early):
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.tests(f"""
        import os
        from pretend_gpu import DeviceArray

        RUNS = []

        def test_double():
            log = os.environ["DOUBLE_LOG"]
            if not RUNS and os.path.exists(log) and f"worker {{os.getpid()}}\\n" in open(log):
                open(f"early-{{os.getpid()}}", "w").close()
            RUNS.append(1)
            os.environ["{chosen}"] = "7"
            run(DeviceArray(np.ones(16)), DeviceArray(out := np.zeros(16)))
            assert (out == 2).all()
    """)
    assert project.mutate(jobs=2).only("store-dropped")["status"] == "killed"
    assert len(list(project.folder.glob("early-*"))) == early


def test_mutants_that_the_cache_was_expected_to_settle_still_share_a_schema(project):
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.tests(TOTAL)
    project.mutate("store-dropped")
    before = compiles(project)
    run = project.mutate()
    assert len(run.mutants()) > 15 and run.report["summary"]["skipped"] == 0
    assert compiles(project) == before + 1


def test_a_rerun_that_differs_at_the_end_of_a_large_array_is_left_out(project):
    project.tests("""
        import os
        from pretend_gpu import DeviceArray

        def test_it():
            x = np.ones((1 << 20) + 1, np.float32)
            x[-1] = os.getpid()
            run(DeviceArray(x), DeviceArray(np.empty_like(x)), 4096)
    """)
    assert "other bytes" in project.mutate("store-dropped").left_out()["test_it.py::test_it"]


WEAK = """
    from pretend_gpu import DeviceArray

    @pytest.mark.parametrize("n", [{n}])
    def test_it(n):
        x, out = np.random.default_rng(0).random(n, np.float32), np.zeros(n, np.float32)
        run(DeviceArray(x), DeviceArray(out), {tile})
        np.testing.assert_allclose(out, 2 * x, atol=0.1)
"""


def audited(project, *mutators):
    """The run, and the compiles of its audit alone."""
    project.environment["DOUBLE_LOG"] = str(project.folder / "log")
    project.mutate(*mutators)
    before = compiles(project)
    run = project.mutate(*mutators, options=["--tileref-audit"], jobs=2)
    return run, compiles(project) - before


def test_an_audit_compiles_only_what_its_patch_needs(project):
    project.tests(WEAK.format(n=1 << 12, tile="1 << n.bit_length() - 3"))
    run, count = audited(project)
    assert any(each["verified"] for each in run.report["findings"])
    closed = int(re.search(r"to close (\d+)", run.text)[1])
    rows = (project.folder / "reports/latest/audit.patch").read_text().count("pytest.param(")
    assert 0 < count <= closed + rows
    assert project.shell("git apply reports/latest/audit.patch; pytest --tileref-mutate").report
    assert "failed" not in project.pytest().text


def test_an_audit_of_a_case_that_stays_large_compiles_in_proportion_to_the_mutants(project):
    project.tests(WEAK.format(n=1 << 11, tile="n").replace("(n, np", "(n << 9, np"))
    run, count = audited(project, "result-narrowed", "store-accumulates")
    assert "survived" in run.statuses()
    assert count <= 4 + 3 * len(run.mutants())


def test_with_no_schemata_none_is_compiled_or_taken_from_the_cache(project):
    log = project.folder / "log"
    project.environment["DOUBLE_LOG"] = str(log)
    project.tests(TOTAL)
    together = project.mutate("store-*")
    ran = sum(
        mutant["status"] in ("killed", "trapped", "survived") for mutant in together.mutants()
    )
    assert ran > 1 and compiles(project) == 3
    for options, originals in (([], 0), (["--tileref-no-cache"], 1)):
        log.write_text("")
        alone = project.mutate("store-*", options=["--tileref-no-schemata", *options])
        assert compiles(project) == ran + originals
        assert alone.report["cases"] == together.report["cases"]


def test_a_schema_that_fails_the_original_kills_nothing(project):
    project.tests("""
        from pretend_gpu import DeviceArray

        def test_double():
            run(DeviceArray(np.ones(16)), DeviceArray(out := np.zeros(16)))
            assert (out == 2).all()
    """)
    # A compiler that subtracts in the place of adding, in schemata, which alone have -O0.
    project.write(
        "tileiras",
        f"""\
        #!/bin/sh
        if [ "$2" = --opt-level=0 ]; then
            {BUILD}/tileref-mutate convert "$5" -o "$5.mlir" && grep -q addf "$5.mlir" &&
                sed -i s/addf/subf/ "$5.mlir" &&
                {BUILD}/tileref-mutate convert "$5.mlir" -o "$5" && touch {project.folder}/wrong
        fi
        exec {BUILD}/doubles/tileiras "$@"
        """,
    )
    (project.folder / "tileiras").chmod(0o755)
    project.environment["TILEREF_TILEIRAS"] = str(project.folder / "tileiras")
    run = project.mutate("store-*", options=["--tileref-no-cache"])
    assert (project.folder / "wrong").exists()
    assert run.only("store-dropped")["status"] == "killed"
    assert run.only("store-accumulates")["status"] == "survived"


def test_a_survivor_of_a_large_launch_gets_a_real_diagnosis(project):
    project.tests("""
        from pretend_gpu import DeviceArray

        def test_whole_tiles():
            x, out = np.ones(1 << 19, np.float32), np.empty(1 << 19, np.float32)
            run(DeviceArray(x), DeviceArray(out), 4096)

        def test_ragged():
            x, out = np.ones(600_001, np.int32), np.empty(600_001, np.int32)
            run(DeviceArray(x), DeviceArray(out), 4096)
    """)
    whole = project.mutate("view-extent-rounded-up", options=["-kwhole"]).mutants(line=6)[0]
    assert whole["reason"] == "not-infected" and "first and last blocks" in whole["diagnosis"]
    ragged = project.mutate("view-extent-rounded-up", options=["-kragged"]).mutants(line=6)[0]
    assert (ragged["status"], ragged["reason"]) == ("trapped", "stray-read")


def test_reruns_take_what_the_autotuner_chose_in_the_ordinary_run(project):
    # It stands for a search whose timings differ from process to process.
    project.write(
        "fickle.py",
        """
        import os
        from cuda.tile import tune

        def search(space, *given, **options):
            is_first = not os.path.exists("searched")
            print(file=open("searched", "a"))
            timed = [
                tune.Measurement(config=each, mean_us=1, num_samples=5, error_margin_us=0)
                for each in space
            ]
            return tune.TuningResult(best=timed[1 if is_first else 2], successes=timed, failures=())

        tune.exhaustive_search = search
        """,
    )
    project.environment["PYTEST_PLUGINS"] += ",fickle"
    project.tests("""
        from cuda.tile import tune
        from kernels import double
        from pretend_gpu import DeviceArray

        CHOSEN = []

        @pytest.mark.parametrize("size", [32, 64])
        def test_double(size):
            x, out = DeviceArray(np.ones(size)), DeviceArray(np.zeros(size))
            if not CHOSEN:
                grid, arguments = lambda tile: (size // tile,), lambda tile: (x, out, tile)
                result = tune.exhaustive_search([8, 16, 32], 0, grid, double, arguments)
                CHOSEN.append(result.best.config)
            run(x, out, CHOSEN[0])
            assert size == 32 or (out.values == 2).all()
    """)
    run = project.mutate("store-*", jobs=2)
    assert run.only("store-dropped")["status"] == "killed" and not run.left_out()
    assert (project.folder / "searched").read_text() == "\n"
    # The next search finds another best, which would be another kernel.
    assert "\n0 runs of tests" in project.mutate("store-*", jobs=2).text
    assert (project.folder / "searched").read_text() == "\n\n"


def test_a_mutant_does_not_start_on_what_the_original_left(project):
    project.tests("""
        from pretend_gpu import DeviceArray

        def test_second_launch():
            for size in (16, 32):
                out = np.zeros(size)
                run(DeviceArray(np.ones(size)), DeviceArray(out))
            assert (out == 2).all()
    """)
    assert project.mutate("store-dropped").statuses() == {"killed"}
