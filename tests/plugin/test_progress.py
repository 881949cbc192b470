import contextlib
import os
import pty
import re
import subprocess
import sys

import pytest
from project import ROOT


def test_the_time_left_comes_from_what_was_judged_and_ends_with_the_budget(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "python"), *sys.path])
    progress = pytest.importorskip("tileref.progress")
    counts = progress.Progress(total=100, done=30, recalled=20, detected=25, survived=4)
    text = "30/100 mutants: 25 detected, 4 survived; about "
    assert progress.describe(counts, 10, 600) == text + "1:10 left"
    assert progress.describe(counts, 10, 5) == text + "0:05 left"
    counts.recalled = 30
    assert "left" not in progress.describe(counts, 10, 600)


def test_a_terminal_gets_a_bar_and_a_log_plain_lines(project):
    project.tests("def test_blind():\n    run(np.ones(16), np.ones(16))")
    project.write("conftest.py", "import tileref.progress\ntileref.progress.LOG_SECONDS = 0")
    options = ["--tileref-mutate", "--tileref-mutator=store-*", "--tileref-no-cache"]
    log = project.pytest(*options).text
    assert "\ntileref-mutate: 0/2 mutants: 0 detected" in log and "\033" not in log

    ours, theirs = pty.openpty()
    environment = os.environ | project.environment
    command = project.command(*options)
    with subprocess.Popen(command, cwd=project.folder, env=environment, stdout=theirs):
        os.close(theirs)
        shown = ""
        with contextlib.suppress(OSError):  # its end is closed
            while True:
                shown += os.read(ours, 1 << 16).decode(errors="replace")
    assert re.search(r"\r\033\[K\[\.{24}\] 0/2 mutants", shown)
