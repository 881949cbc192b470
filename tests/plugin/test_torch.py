"""The plugin beside real PyTorch, which scripts/setup installs with a Python of its own."""

import pytest
from project import ROOT

# A double of a release of Triton that is too old for the plugin.
TRITON = """
    __version__ = "3.5.1"
    from types import SimpleNamespace

    class JITFunction:
        __name__ = "add"

        def run(self, *arguments):
            return "ran"

    runtime = SimpleNamespace(JITFunction=JITFunction, Autotuner=type("", (JITFunction,), {}))
    nvidia = SimpleNamespace(driver=type("Driver", (), {"is_active": lambda: True}))
    backends = SimpleNamespace(backends={"nvidia": nvidia})
"""


@pytest.fixture
def project(project):
    project.use_torch()
    return project


def test_pytorch_works_as_it_does_without_the_plugin(project):
    run = project.pytest("--tileref-interpret", ROOT / "tests/plugin/with_torch")
    assert run.code == 0 and "skipped" not in run.text


def test_mutants_are_judged_on_tensors_from_torchscript(project):
    project.write("conftest.py", "import torch")
    project.tests("""
        import torch

        @torch.jit.script
        def like(x):
            return torch.empty_like(x)

        def test_it():
            with torch.device("meta"):
                assert torch.empty(4).is_meta
            x = torch.arange(1.0, 41)
            out = like(x)
            run(x, out)
            assert out.equal(2 * x)
    """)
    run = project.mutate("store-dropped")
    assert run.code == 0 and run.only("store-dropped")["status"] == "killed"


def test_mutants_are_judged_on_cuda_tensors_of_the_chosen_architecture(project):
    project.write("triton.py", TRITON)
    project.write("child.py", "import torch\ndef allocate(rank): torch.ones(1).cuda()")
    project.tests("""
        import os, torch, triton
        from child import allocate

        GENERATOR = torch.Generator("cuda")

        @pytest.mark.skipif(torch.cuda.get_device_capability() != (9, 0), reason="not Hopper")
        @pytest.mark.parametrize("generator", [None, GENERATOR])
        def test_it(generator):
            assert os.environ["CUDA_VISIBLE_DEVICES"] == ""
            x = torch.randn(40, device="cuda", generator=generator)
            out = torch.empty_like(x)
            run(x, out)
            assert out.is_cuda and out.equal(2 * x)

        def test_graph():
            with torch.cuda.graph(torch.cuda.CUDAGraph()):
                pass

        def test_triton():
            kernel = triton.runtime.JITFunction()
            assert kernel.run(torch.ones(1)) == "ran" and not triton.nvidia.driver.is_active()
            kernel.run(torch.ones(1).cuda())

        def test_spawn():
            torch.multiprocessing.spawn(allocate)

        def test_driver():
            torch.cuda.cudart()

        def test_operator():
            x = torch.ones(1, 1, 4, 4, device="cuda")
            torch.cudnn_grid_sampler(x, x)

        def test_half():
            torch.cdist(*torch.ones(2, 3, 3, device="cuda").half())
    """)
    run = project.mutate("store-dropped", options=["--tileref-backend=cpu", "--tileref-arch=sm_90"])
    assert run.code == 0 and run.only("store-dropped")["status"] == "killed"
    assert "2 passed, 6 skipped" in run.text and "emulated on the CPU, as on sm_90" in run.text
    assert run.left_out() == {
        "test_it.py::test_graph": "CUDA graphs need a real GPU",
        "test_it.py::test_triton": "the Triton kernel add needs a real GPU, or Triton 3.6",
        "test_it.py::test_spawn": "A spawned process needs a real GPU",
        "test_it.py::test_driver": "torch.cuda.cudart needs a real GPU",
        "test_it.py::test_operator": "PyTorch has no CPU kernel for aten::cudnn_grid_sampler",
        "test_it.py::test_half": "PyTorch has no CPU kernel for cdist on Half",
    }
