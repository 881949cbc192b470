import compileall

import pytest
from project import ROOT, Project


@pytest.fixture(scope="session")
def compiled_plugin():
    """The runs write no bytecode, and would each compile the plugin again."""
    pytest.importorskip("cuda.tile")
    compileall.compile_dir(ROOT / "python", quiet=1)


@pytest.fixture
def project(tmp_path, compiled_plugin):
    return Project(tmp_path)
