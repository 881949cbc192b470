import shutil
from pathlib import Path

import pytest
from harness import Tool

collect_ignore_glob = ["release-*"]


@pytest.fixture
def old(tmp_path):
    """Today's program, in a copy of the folder in which release 0.1 ran."""
    shutil.copytree(Path(__file__).parent / "release-0.1", tmp_path, dirs_exist_ok=True)
    return Tool(tmp_path)
