"""`ct.launch` on arrays in host memory. Each project's own assertions must hold."""

import re

import pytest


def test_launches_keep_strides_storage_and_types(project):
    project.tests("""
        import dataclasses
        from cuda.tile import launch

        @ct.kernel
        def copy(x, out):
            ct.store(out, (0, 0), ct.load(x, (0, 0), (4, 8)))

        @ct.kernel
        def mix(arrays, pair, flag: bool, big: ct.ScalarInt64, out):
            total = ct.zeros((4,), ct.int64) + big + pair[1]
            for i in range(len(arrays)):
                total += ct.load(arrays[i], (0,), (4,))
            if flag:
                ct.store(out, (0,), total + ct.load(pair[0], (0,), (4,)))

        def test_strides():
            x, whole = np.arange(15.0).reshape(5, 3), np.zeros((7, 12))
            launch(None, (1,), copy, (x.T, whole[1:7:2, 1:11:2]))
            expected = np.zeros((7, 12))
            expected[1:7:2, 1:11:2] = x.T
            assert (whole == expected).all()

        def test_in_place():
            x = np.arange(20, dtype=np.int16)
            run(x, x)
            assert x.tolist() == list(range(0, 40, 2))

        def test_interleaved():
            x = np.arange(8, dtype=np.float16)
            run(x[::2], x[1::2])
            assert x.tolist() == [0, 0, 2, 4, 4, 8, 6, 12]

        def test_broadcast():
            out = np.zeros(5, np.uint8)
            run(np.broadcast_to(np.uint8(100), 5), out)
            assert out.tolist() == [200] * 5

        def test_empty():
            launch(None, (1,), copy, (np.zeros((0, 3)), np.zeros((0, 3))))

        def test_lists_tuples_and_scalars():
            x, out = np.arange(4, dtype=np.int32), np.zeros(4, np.int64)
            launch(None, (1,), mix, ([x, 10 * x], (100 * x, -3), True, 1 << 40, out))
            assert out.tolist() == [(1 << 40) - 3 + 111 * i for i in range(4)]

        @dataclasses.dataclass(frozen=True)
        class Target:
            array: object
            value: float

        @ct.kernel
        def fill(target):
            ct.store(target.array, (0,), ct.full((4,), target.value, ct.float32))

        def test_dataclass():
            out = np.zeros(4, np.float32)
            launch(None, (1,), fill, (Target(out, -np.inf),))
            assert np.isneginf(out).all()

        @ct.kernel
        def greet():
            ct.printf("block %d\\n", ct.bid(0))

        def test_no_arguments(capsys):
            launch(None, (2,), greet, ())
            assert capsys.readouterr().out == "block 0\\nblock 1\\n"

        def test_bad_arguments():
            x = np.zeros(4, np.float32)
            with pytest.raises(TypeError, match="negative stride"):
                run(x[::-1], x)
            with pytest.raises(TypeError, match="no type 'complex64'"):
                run(x.astype(np.complex64), x)
            with pytest.raises(TypeError, match="takes 2 arguments, not 1"):
                launch(None, (1,), copy, (x,))
    """)
    assert "9 passed" in project.pytest("--tileref-interpret").text


def test_a_kernel_that_goes_wrong_harms_nothing(project):
    project.tests("""
        @ct.kernel
        def poke(out, index: int):
            ct.assert_(index != 1, "not one")
            ct.printf("at %d\\n", index)
            ct.scatter(out, index, 7, check_bounds=False)

        def test_in_the_allocation(capsys):
            whole = np.zeros(8, np.int32)
            ct.launch(None, (1,), poke, (whole[:4], 5))
            assert whole.tolist() == [0, 0, 0, 0, 0, 7, 0, 0]
            assert capsys.readouterr().out == "at 5\\n"

        def test_outside_it():
            memory = np.zeros(8, np.int32)
            ct.launch(None, (1,), poke, (np.frombuffer(memory.data, np.int32, 4), 5))
            assert not memory.any()

        def test_read_only():
            constant = bytes(16)
            ct.launch(None, (1,), poke, (np.frombuffer(constant, np.int32), 0))
            assert not any(constant)

        @pytest.mark.parametrize(("index", "cause"), [(1 << 28, "past the end"), (1, "not one")])
        def test_ends_badly(index, cause):
            with pytest.raises(RuntimeError, match=cause):
                ct.launch(None, (1,), poke, (np.zeros(4, np.int32), index))
    """)
    text = project.pytest("--tileref-interpret").text
    assert "5 passed" in text
    assert "stray-write in the original: store 8 bytes past the end of out" in text


def test_a_saved_launch_is_a_case_that_the_tool_judges(project):
    numpy = pytest.importorskip("numpy")
    project.tests("""
        def test_double():
            run(np.arange(40, dtype=np.float32)[::2], np.empty(20, np.float32))
    """)
    assert project.pytest("--tileref-save-cases=cases").code == 0
    assert numpy.load(project.folder / "cases/double.out.after.npy").tolist() == [*range(0, 80, 4)]
    run = project.tool("cases/double.yaml", "--backend=cpu", "--mutator=store-dropped")
    assert run.code == 0 and "1 killed" in run.text


def test_a_saved_case_keeps_the_names_of_the_arguments(project):
    long = "long" * 20
    project.tests(f"""
        import dataclasses

        @dataclasses.dataclass(frozen=True)
        class Pair:
            größe: object

        @ct.kernel
        def names(X, x, X_shape0, null, true, pair, pair_0, data, λ, min, OR, require, {long}):
            total = X_shape0 + pair[0] + pair_0 + λ + min + OR + require + {long}
            total += ct.load(X, 0, 4) + ct.load(null, 0, 4) + ct.load(true, 0, 4)
            ct.store(x, 0, total + ct.load(data.größe, 0, 4))

        def test_names():
            a, out = np.ones(4, "f"), np.zeros(4, "f")
            ct.launch(0, (1,), names, (a, out, 1, a, a, (2,), 3, Pair(a), 4.0, 5, 6, 7.0, 8))
            assert (out == 40).all()

        @ct.kernel
        def wild(out):
            ct.scatter(out, 5, 7, check_bounds=False)

        def test_wild():
            ct.launch(0, (1,), wild, (np.zeros(8, "i")[:4],))
    """)
    saved = project.pytest("--tileref-save-cases=cases")
    assert saved.code == 0 and "wild was not saved: a case would reject the original" in saved.text
    text = (project.folder / "cases/names.yaml").read_text()
    expected = "X x X_shape0 'null' true_ pair_0_ pair_0 data_größe λ min OR require"
    assert re.findall(r"{name: (.*?),", text) == [*expected.split(), long]
    assert project.tool("cases", "--backend=cpu", "--mutator=store-dropped").code == 0


def test_a_saved_output_starts_as_poison_only_if_the_launch_writes_all_of_it(project):
    project.tests("""
        @ct.kernel
        def fill(out):
            ct.store(out, (0,), ct.arange(4, dtype=out.dtype))

        def test_whole():
            ct.launch(None, (1,), fill, (np.empty(3, np.int8),))

        def test_part():
            ct.launch(None, (1,), fill, (np.empty(5, np.int32),))
    """)
    assert project.pytest("--tileref-save-cases=cases").code == 0
    assert "role: out" in (project.folder / "cases/fill.yaml").read_text()
    assert "role: inout" in (project.folder / "cases/fill-2.yaml").read_text()
    run = project.tool("cases", "--backend=cpu", "--mutator=store-dropped")
    assert run.code == 0 and run.report["summary"]["killed"] == 2


def test_the_maximum_of_nans_is_a_nan_as_on_a_gpu(project):
    project.tests("""
        @ct.kernel
        def top(x, out, n: ct.Constant[int]):
            ct.store(out, (0,), ct.max(ct.load(x, (0,), (n,)), keepdims=True))

        @pytest.mark.parametrize("n", [8, 64])
        def test_all_nan(n):
            out = np.zeros(1, np.float32)
            ct.launch(None, (1,), top, (np.full(n, np.nan, np.float32), out, n))
            assert np.isnan(out[0])
    """)
    assert project.pytest("--tileref-interpret").code == 0


def test_a_grid_that_no_gpu_launches_fails_its_test(project):
    project.tests("""
        from kernels import double

        def test_tall():
            ct.launch(None, (1, 70000), double, (np.ones(16), np.ones(16), 16))
    """)
    run = project.pytest("--tileref-interpret")
    assert run.code == 1 and "limit of 65535 blocks" in run.text
