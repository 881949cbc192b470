"""The plugin takes and refuses the launches that cuTile does, by whatever name it is reached."""

import re

import pytest
from project import ROOT


def test_every_decision_is_that_of_cutiles_own_launch(project):
    project.use_doubles()
    del project.environment["PYTEST_PLUGINS"]
    run = project.pytest(ROOT / "tests/plugin/launches.py")
    assert run.code == 0 and int(re.search(r"(\d+) passed", run.text)[1]) > 150


def test_launches_on_the_host_obey_the_same_rules(project):
    project.tests("""
        import enum, ml_dtypes
        from kernels import double

        class Mode(enum.IntEnum):
            TWO = 2

        class OnlyDlpack:
            def __init__(self, values):
                self.__dlpack__ = values.__dlpack__

        @ct.kernel
        def scaled(x, out, scale: ct.Constant):
            ct.store(out, (0, 0), (ct.load(x, (0, 0), (4, 4)) * scale).astype(out.dtype))

        @pytest.mark.parametrize("scale", [np.float64(2), Mode.TWO])
        @pytest.mark.parametrize("wrap", [np.asarray, OnlyDlpack])
        def test_taken(wrap, scale):
            x, out = np.arange(12.0).reshape(3, 4).T[1:], np.zeros((3, 3))
            values = wrap(x), wrap(out), scale
            ct.launch(0, (), scaled, values, programmatic_dependent_launch=True)
            assert (out == 2 * x).all()

        @ct.kernel
        def greet(name: ct.Constant):
            ct.printf("hello\\n")

        def test_only_a_constant(capsys):
            ct.launch(None, (1,), greet, ("world",))
            assert capsys.readouterr().out == "hello\\n"

        X = np.ones(16, np.float32)

        @pytest.mark.parametrize(("error", "cause", "given"), [
            (TypeError, "grid must be a tuple, not 'list'", (None, [2.5], double, [X, X, 16])),
            (TypeError, "must be of type int, not 'float'", (None, (2.5,), double, (X, X, 16))),
            (TypeError, "in a tuple, not 'list'", (None, (1,), double, [X, X, 16])),
            (TypeError, "'out' is not a ct.Constant", (None, (1,), double, (X, None, 16))),
            (TypeError, "a stream is an int", ("default", (1,), double, (X, X, 16))),
            (TypeError, "no type 'float4_e2m1fn'",
                (None, (1,), double, (X.astype(ml_dtypes.float4_e2m1fn), X, 16))),
            (ValueError, "limit of 65535 blocks", (None, (1, 65536), double, (X, X, 16))),
            (RuntimeError, "no blocks", (None, (0,), double, (X, X, 16))),
        ])
        def test_refused(error, cause, given):
            with pytest.raises(error, match=cause):
                ct.launch(*given)
            assert (X == 1).all()
    """)
    assert "13 passed" in project.pytest("--tileref-interpret").text


def test_launch_is_replaced_under_every_name(project):
    project.write("early.py", "from cuda.tile import launch as go")
    project.tests("""
        import early
        from cuda.tile._cext import launch
        from kernels import double

        @pytest.mark.parametrize("way", [early.go, launch])
        def test_it(way):
            x = np.ones(3)
            way(None, (1,), double, (x, x, 16))
            assert x.tolist() == [2, 2, 2]
    """)
    assert "2 passed" in project.pytest("-p", "early", "--tileref-interpret").text


@pytest.mark.parametrize("cutile_takes_it", [False, True])
def test_on_a_gpu_cutile_has_the_last_word(project, cutile_takes_it):
    project.use_doubles()
    project.tests(f"""
        import contextlib
        from kernels import double
        from pretend_gpu import DeviceArray

        def test_it():
            x, out = np.ones(16, np.float32), np.zeros(16, np.float32)
            run(DeviceArray(x), DeviceArray(out))
            assert (out == 2).all()
            # The double of cuTile's launch takes any grid, and no keyword.
            options = {{}} if {cutile_takes_it} else {{"nonsense": 1}}
            with contextlib.nullcontext() if {cutile_takes_it} else pytest.raises(TypeError):
                ct.launch(0, [1], double, (DeviceArray(x), DeviceArray(x), 16), **options)
            assert (x == 1 + {cutile_takes_it}).all()
    """)
    run = project.mutate("store-dropped")
    assert "1 passed" in run.text
    assert ("a grid must be a tuple" in run.text) == cutile_takes_it
