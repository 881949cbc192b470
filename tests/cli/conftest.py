"""Fixtures for tests of the command line. $TILEREF_BUILD names the build folder."""

import pytest
from harness import BUILD, Tool, nvidia_tool


@pytest.fixture
def tool(tmp_path):
    """The program, in an empty folder with an empty cache, on a machine with no GPU."""
    return Tool(tmp_path)


@pytest.fixture
def tileiras():
    return nvidia_tool("tileiras")


@pytest.fixture
def gpu(tool):
    """The same with doubles of tileiras and of the driver, and the softmax example."""
    tool.environment["TILEREF_TILEIRAS"] = str(BUILD / "doubles/tileiras")
    tool.environment["TILEREF_LIBCUDA"] = str(BUILD / "doubles/libcuda.so")
    tool.copy_example("softmax")
    return tool
