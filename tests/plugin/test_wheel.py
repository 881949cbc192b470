"""The plugin as pip builds and installs it, with the sources that it came from gone."""

import os
import shutil
import subprocess
import sys

from project import ROOT

# Optimising would make the build several times slower, and the wheel's layout no different.
PIP_WHEEL = ("wheel", "--no-build-isolation", "--config-settings=cmake.build-type=None")


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", *words, "--no-deps", "--no-index"], check=True)


def test_the_installed_plugin_judges_the_example(tmp_path):
    sources, example, site = tmp_path / "sources", tmp_path / "example", tmp_path / "site"
    shutil.copytree(ROOT, sources, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
    pip(*PIP_WHEEL, "--wheel-dir", tmp_path, sources)
    [wheel] = tmp_path.glob("tileref-*-py3-none-*.whl")
    pip("install", "--target", site, wheel)
    shutil.move(sources / "examples/pytest-project", example)
    shutil.rmtree(sources)

    def mutate(tests):
        command = [sys.executable, "-m", "pytest", "--tileref-mutate", "-k", "softmax", tests]
        environment = {"PATH": os.defpath, "HOME": str(tmp_path), "PYTHONPATH": str(site)}
        return subprocess.run(command, cwd=example, env=environment, capture_output=True, text=True)

    weak, strong = mutate("test_weak.py"), mutate("test_strong.py")
    assert weak.returncode == 1 and "[softmax-no-max-subtract]" in weak.stdout, weak.stdout
    assert strong.returncode == 0 and " killed" in strong.stdout, strong.stdout
