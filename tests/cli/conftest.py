"""Fixtures for tests of the command line. $TILEREF_BUILD names the build folder."""

import pytest
from harness import Tool, nvidia_tool


@pytest.fixture
def tool(tmp_path):
    """The program, in an empty folder with an empty cache, on a machine with no GPU."""
    return Tool(tmp_path)


@pytest.fixture
def tileiras():
    return nvidia_tool("tileiras")
