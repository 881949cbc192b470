import pytest
from project import Project


@pytest.fixture
def project(tmp_path):
    pytest.importorskip("cuda.tile")
    return Project(tmp_path)
