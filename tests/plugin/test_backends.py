"""--tileref-backend, --tileref-arch and the autotuner, as far as they need no PyTorch."""

ON_HOST = """
    def test_host():
        out = np.zeros(4, "f")
        run(np.ones(4, "f"), out)
        assert (out == 2).all()
"""
ON_BOTH = f"""{ON_HOST}
    def test_device():
        from pretend_gpu import DeviceArray
        run(DeviceArray(np.ones(4, "f")), DeviceArray(np.zeros(4, "f")))
"""


def test_cuda_stops_before_any_test_without_a_gpu(project):
    project.environment["TILEREF_LIBCUDA"] = str(project.folder / "missing.so")
    project.tests(ON_HOST)
    run = project.pytest("--tileref-interpret", "--tileref-backend=cuda")
    assert run.code == 4 and "--tileref-backend=cuda: no usable GPU" in run.text
    assert "passed" not in run.text and "failed" not in run.text


def test_each_backend_keeps_to_its_own_arrays(project):
    project.use_doubles()
    project.tests(ON_BOTH)
    run = project.pytest("--tileref-interpret", "--tileref-backend=cuda")
    assert "1 failed, 1 passed" in run.text and "test_host - ValueError: with" in run.text
    run = project.pytest("--tileref-interpret", "--tileref-backend=cpu", "-rs")
    assert "1 passed, 1 skipped" in run.text and "only PyTorch's arrays on a GPU" in run.text


def test_kernels_are_exported_for_the_architecture(project):
    project.tests("""
        @ct.kernel
        def narrow(x):
            ct.store(x, (0,), ct.load(x, (0,), (1,)).astype(ct.float8_e4m3fn).astype(ct.float32))

        def test_it():
            x = np.array([17], "f")
            ct.launch(0, (1,), narrow, (x,))
            assert x[0] == 16
    """)
    assert project.pytest("--tileref-interpret").code == 0
    run = project.pytest("--tileref-interpret", "--tileref-arch=sm_80")
    assert run.code == 1 and "not supported on sm_80" in run.text


def test_the_autotuner_takes_the_first_valid_configuration(project):
    project.tests("""
        from cuda.tile.tune import exhaustive_search
        from kernels import double

        def tune(tiles, x, out):
            grid = lambda tile: (ct.cdiv(len(x), tile),)
            return exhaustive_search(tiles, 0, grid, double, lambda tile: (x, out, tile))

        @pytest.mark.parametrize("size", [20, 40])
        def test_it(size):
            x, out = np.ones(size, "f"), np.zeros(size, "f")
            result = tune([12, 16, 32], x, out)
            assert result.best.config == 16 and [each[0] for each in result.failures] == [12]
            run(x, out, result.best.config)
            assert (out == 2).all()

        @pytest.mark.parametrize(("tiles", "message"), [([], "empty"), ([12], "No valid config")])
        def test_none(tiles, message):
            with pytest.raises(ValueError, match=message):
                tune(tiles, np.ones(4, "f"), np.ones(4, "f"))
    """)
    run = project.mutate("store-dropped")
    assert run.code == 0 and "4 passed" in run.text and run.statuses() == {"killed"}
    assert run.text.count("took the first valid configuration of double\n") == 1


def test_only_a_missing_gpu_in_another_library_skips(project):
    project.tests("""
        class CUDARuntimeError(RuntimeError):
            __module__ = "cupy_backends.cuda.api.runtime"

        @pytest.mark.parametrize("status", ["InsufficientDriver", "InvalidValue"])
        def test_it(status):
            raise CUDARuntimeError(f"cudaError{status}: as CuPy words it")
    """)
    run = project.pytest("--tileref-interpret", "-rsf")
    assert "1 failed, 1 skipped" in run.text and "CuPy needs a real GPU" in run.text
    assert "FAILED test_it.py::test_it[InvalidValue]" in run.text
