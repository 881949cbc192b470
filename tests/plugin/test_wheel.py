"""The plugin as pip installs it, with the checkout that it came from gone."""

import os
import shutil
import subprocess
import sys

import pytest
from project import ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("TILEREF_TEST_WHEEL"), reason="it is slow; set TILEREF_TEST_WHEEL=1"
)


def run(*command, **options):
    subprocess.run(command, check=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_plugin_judges_the_example(tmp_path, source):
    clone, example, programs = tmp_path / "clone", tmp_path / "example", tmp_path / "venv/bin"
    run("git", "clone", "--quiet", ROOT, clone)
    run(sys.executable, "-m", "venv", programs.parent)
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        [requirement] = tmp_path.glob("tileref-*.whl")
    run(programs / "pip", "install", requirement, "numpy")
    shutil.move(clone / "examples/pytest-project", example)
    shutil.rmtree(clone)

    def mutate(tests):
        command = [programs / "pytest", "--tileref-mutate", tests]
        environment = {"PATH": os.defpath, "HOME": str(tmp_path)}
        return subprocess.run(command, cwd=example, env=environment, capture_output=True, text=True)

    weak, strong = mutate("test_weak.py"), mutate("test_strong.py")
    assert weak.returncode == 1 and "[softmax-no-max-subtract]" in weak.stdout, weak.stdout
    assert strong.returncode == 0 and "\ncertified" in strong.stdout, strong.stdout
