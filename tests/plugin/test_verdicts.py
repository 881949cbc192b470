"""A failure is a kill only if the mutant caused it, and a pass counts only if the mutant ran."""

CHECKED = """
def check(size, dtype=np.float32):
    x, out = np.arange(1, size + 1, dtype=dtype), np.empty(size, dtype)
    run(x, out)
    assert (out == 2 * x).all()
"""


def test_sites_merge_across_tests_and_specialisations(project):
    project.tests(f"""{CHECKED}
def test_dear():
    __import__("time").sleep(0.2)
    check(16, np.int32)

def test_cheap():
    check(16)

def test_two_blocks():
    __import__("time").sleep(0.05)
    check(32, np.float16)

def test_broken():
    check(16)
    assert False
""")
    run = project.mutate("store-dropped", "block-id-zero")
    assert run.only("store-dropped", 7)["killed_by"] == ["test_it.py::test_cheap"]
    killers = [mutant["killed_by"] for mutant in run.mutants("block-id-zero")]
    assert killers and all(names == ["test_it.py::test_two_blocks"] for names in killers)
    assert "left out: test_it.py::test_broken: it does not pass" in run.text


def test_a_freed_output_does_not_hide_a_dropped_store(project):
    project.tests("""
        X = np.arange(1, 101, dtype=np.float32)
        EXPECTED = (2 * X).tolist()

        def test_double():
            np.multiply(X, 2)  # NumPy hands this block out again
            out = np.empty_like(X)
            run(X, out)
            assert out.tolist() == EXPECTED
    """)
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "killed"


def test_a_flaky_test_kills_nothing(project):
    project.tests("""
        import itertools
        RUNS = itertools.count()

        def test_every_other_time():
            run(np.ones(16, np.float32), np.empty(16, np.float32))
            assert next(RUNS) % 2 == 0

        def test_blind():
            run(np.ones(16, np.float32), np.empty(16, np.float32))
    """)
    run = project.mutate("store-*")
    assert {mutant["status"] for mutant in run.mutants()} == {"survived"}
    assert "left out: test_it.py::test_every_other_time: it also fails with no mutant" in run.text


def test_damage_to_shared_data_is_not_charged_to_later_mutants(project):
    project.tests("""
        X = np.arange(1, 17, dtype=np.float32) / 7

        def test_double():
            out = np.empty_like(X)
            run(X, out)
            np.testing.assert_allclose(out, np.arange(1, 17) * 2 / 7, atol=0.1)
    """)
    run = project.mutate("input-clobbered", "result-narrowed", "view-extent-rounded-up")
    assert {mutant["status"] for mutant in run.mutants()} == {"survived"}
    assert run.only("input-clobbered")["reason"] == "input-changed"


def test_damage_to_shared_data_does_not_blind_a_test(project):
    project.tests("""
        X = np.arange(1, 17, dtype=np.float32)

        def test_double():
            expected, out = 2 * X, np.empty_like(X)
            run(X, out)
            np.testing.assert_allclose(out, expected)  # which takes a NaN for a NaN
    """)
    run = project.mutate("args-swapped", "store-dropped")
    assert [mutant["status"] for mutant in run.mutants()] == ["killed", "killed"]


def test_a_mutant_that_did_not_run_is_no_survivor(project):
    project.tests("""
        import functools

        @functools.cache
        def doubled():
            out = np.empty(16, np.float32)
            run(np.ones(16, np.float32), out)
            return out

        def test_cached():
            assert (doubled() == 2).all()
    """)
    run = project.mutate("store-dropped")
    assert run.code == 1 and run.only("store-dropped")["status"] == "skipped"
    assert "test_it.py::test_cached" in run.left_out()


def test_what_only_a_memory_checker_sees_is_trapped_and_counted_apart(project):
    project.tests(f"{CHECKED}\ndef test_ragged():\n    check(20)")
    run = project.mutate("view-extent-rounded-up")
    found = {mutant["location"]["line"]: mutant for mutant in run.mutants()}
    assert (found[6]["status"], found[6]["reason"]) == ("trapped", "stray-read")
    assert (found[7]["status"], found[7]["reason"]) == ("trapped", "stray-write")
    assert found[7]["evidence"] == "a store outside out"
    assert found[7]["killed_by"] == ["test_it.py::test_ragged"]
    assert run.report["trapped_only_by_interpreter"] == 2


def test_harm_that_the_original_does_too_traps_no_mutant(project):
    project.tests("""
        @ct.kernel
        def last(x, out):
            ct.store(out, (0,), ct.load(x, (ct.bid(0),), (16,)) * 2.0)

        def test_shape():
            out = np.zeros(16, np.float32)
            ct.launch(None, (2,), last, (np.arange(32, dtype=np.float32), out))
    """)
    run = project.mutate("float-op-replaced")
    assert {mutant["status"] for mutant in run.mutants()} == {"survived"}
    [warning] = run.report["cases"][0]["warnings"]
    assert "race in the original on input 'test_it.py::test_shape'" in warning["message"]
    assert run.text.count("race in the original") == 1


def test_a_store_of_the_original_beside_its_array_traps_no_mutant(project):
    project.tests("""
        @ct.kernel
        def spill(out):
            ct.scatter(out, ct.arange(16, dtype=ct.int32), 2.0, check_bounds=False)

        def test_nothing():
            ct.launch(None, (1,), spill, (np.zeros(32, np.float32)[:12],))
    """)
    run = project.mutate("store-dropped", "constant-perturbed")
    assert {mutant["status"] for mutant in run.mutants()} == {"survived"}
    assert "stray-write in the original" in run.text


def test_whole_tiles_in_every_test_prove_nothing_of_ragged_sizes(project):
    project.tests(f"{CHECKED}\ndef test_whole():\n    check(32)")
    mutant = project.mutate("view-extent-rounded-up").only("view-extent-rounded-up", 7)
    assert (mutant["status"], mutant["reason"]) == ("survived", "not-infected")


def test_a_proof_or_a_duplicate_must_hold_in_every_specialisation(project):
    project.tests("""
        @ct.kernel
        def clip(out, A: ct.Constant[int], B: ct.Constant[int]):
            i = ct.arange(16, dtype=ct.int32)
            ct.store(out, (0,), ct.minimum(i, A) + ct.minimum(i, B))

        # Only the second has limits that any lane reaches.
        @pytest.mark.parametrize(("a", "b"), [(20, 21), (3, 5), (22, 23)])
        def test_clip(a, b):
            i, out = np.arange(16), np.empty(16, np.int32)
            ct.launch(None, (1,), clip, (out, a, b))
            assert (out == np.minimum(i, a) + np.minimum(i, b)).all()
    """)
    mutants = project.mutate("operand-dropped").mutants()
    assert {mutant["status"] for mutant in mutants} == {"killed"}
    assert sum(m["killed_by"] == ["test_it.py::test_clip[3-5]"] for m in mutants) >= 2


def test_that_holds_where_no_launch_would_refute_the_proof(project):
    project.tests("""
        @ct.kernel
        def clip(x, A: ct.Constant[int], B: ct.Constant[int]):
            i = ct.load(x, (0,), (16,)) & 15
            ct.store(x, (0,), ct.minimum(i, A) + ct.minimum(i, B))

        # Only the second has limits that data could reach, and these zeros do not.
        @pytest.mark.parametrize(("a", "b"), [(20, 21), (3, 5), (22, 23)])
        def test_blind(a, b):
            ct.launch(None, (1,), clip, (np.zeros(16, np.int32), a, b))
    """)
    mutants = project.mutate("operand-dropped").mutants(line=7)
    assert len(mutants) >= 2 and {mutant["status"] for mutant in mutants} == {"survived"}


def test_a_read_beside_a_view_of_a_larger_array_is_stray(project):
    project.tests("def test_blind():\n    run(np.ones(64)[:20], np.ones(20))")
    assert (
        project.mutate("view-extent-rounded-up").only("view-extent-rounded-up", 6)["reason"]
        == "stray-read"
    )


def test_a_long_loop_earns_its_mutants_more_fuel(project):
    project.tests("""
        @ct.kernel
        def count(out, n: int):
            total = ct.zeros((1,), ct.int32)
            for i in range(n):
                total += i
            ct.store(out, (0,), total)

        def test_blind():
            ct.launch(None, (1,), count, (np.empty(1, np.int32), 2000))
    """)
    assert project.mutate("loop-extra-trip").only("loop-extra-trip")["status"] == "survived"


def test_a_large_size_in_every_test_proves_nothing_of_smaller_sizes(project):
    project.tests("""
        @ct.kernel
        def count(out):
            ct.store(out, (0,), ct.full((4,), max(out.shape[0], 2), ct.int32))

        def test_blind():
            ct.launch(None, (1,), count, (np.empty(4, np.int32),))
    """)
    assert {mutant["status"] for mutant in project.mutate("operand-dropped").mutants()} == {
        "survived"
    }


def test_a_frozen_scalar_has_one_value_in_every_process(project):
    project.tests("""
        @ct.kernel
        def fill(out, value: int):
            ct.store(out, (0,), ct.full((4,), value, ct.int32))

        def test_first_and_blind():
            __import__("time").sleep(0.1)
            ct.launch(None, (1,), fill, (np.empty(4, np.int32), 1))

        def test_cheapest():
            out = np.empty(4, np.int32)
            ct.launch(None, (1,), fill, (out, 2))
            assert (out == 2).all()
    """)
    mutant = project.mutate("scalar-frozen").only("scalar-frozen")
    assert mutant["killed_by"] == ["test_it.py::test_cheapest"]


def test_a_worker_that_dies_gives_no_verdict(project):
    project.tests("""
        def test_double():
            out = np.zeros(16)
            run(np.ones(16), out)
            if not out.any():
                __import__("os")._exit(3)
    """)
    mutant = project.mutate("store-dropped").only("store-dropped")
    assert mutant["status"] == "skipped" and "the worker process died" in mutant["evidence"]


def test_a_lack_of_memory_is_no_kill(project):
    project.tests("""
        def test_double():
            run(np.ones(16), out := np.zeros(16))
            if not out.any():
                raise MemoryError
    """)
    mutant = project.mutate("store-dropped").only("store-dropped")
    assert mutant["status"] == "skipped" and "out of memory" in mutant["evidence"]


def test_a_worker_gives_back_a_large_array_that_is_freed_below_another(project):
    project.tests("""
        import mmap
        from pathlib import Path

        def resident_megabytes():
            return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE >> 20

        def test_it():
            first, second = np.ones(64 << 20, np.uint8), np.ones(64 << 20, np.uint8)
            before = resident_megabytes()
            del first
            assert before - resident_megabytes() > 48
            run(np.ones(16), out := np.zeros(16))
            assert (out == 2).all()
    """)
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "killed"
