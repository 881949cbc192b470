"""The plugin beside real PyTorch, which scripts/setup installs with a Python of its own."""

import pytest
from project import ROOT

PYTHON = ROOT / ".tools/torch/bin/python"


@pytest.fixture
def project(project):
    if not (ROOT / ".tools/torch/installed.txt").exists():
        pytest.skip("PyTorch is missing: scripts/setup installs it only if there is micromamba")
    project.python = PYTHON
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
