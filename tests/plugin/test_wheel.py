"""The wheel that pip makes from a git URL, installed with its sources gone and used from outside.

Its object files are those of the checkout's build, and its requirements are copied from the tests'
own environment. With TILEREF_TEST_INSTALL=1 a second environment borrows nothing: there
`pip install git+...` downloads and compiles as it does for a user.
"""

import importlib.metadata
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import github
import pytest
from harness import BUILD, ROOT, hide_checkout, needs, nvidia_tool, run, wait_until
from packaging.requirements import Requirement
from project import IMPORTS, KERNELS

WORKFLOW = "github-pytest.yml"
OFFLINE = {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "PIP_NO_INDEX": "1",
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of build isolation
    "PIP_NO_CACHE_DIR": "1",
    "TILEREF_BUILD": str(BUILD),
    "CMAKE_C_COMPILER_LAUNCHER": str(Path(__file__).with_name("reuse-object")),
}
ROUTES = ["wheel", "git"] if os.environ.get("TILEREF_TEST_INSTALL") else ["wheel"]
# It says which Python runs it, and then waits if it is told to.
REFERENCE = """\
import os, pathlib, sys, time
import numpy as np

def softmax(x):
    pathlib.Path("python").write_text(sys.executable)
    time.sleep(int(os.environ.get("WAIT", 0)))
    e = np.exp(x - x.max(initial=-np.inf), dtype=float)
    return e / e.sum()
"""


def pip_install(python, *words, **variables):
    command = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    run(*command, *words, env=os.environ | variables)


def packages_of(prefix):
    return Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))


def copy_installed(requirements, folder, extra=""):
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            distribution = importlib.metadata.distribution(requirement.name)
            for file in distribution.files:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                if file.parts[0] != ".." and file.locate().exists():
                    shutil.copy2(file.locate(), folder / file)
            copy_installed(distribution.requires or [], folder)


def commit_sources(folder):
    """Returns the git URL of a copy of the checkout as it stands."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "build-*", "tests"))
    shutil.copy(ROOT / ".gitignore", folder)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *words)
    return folder.as_uri()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The pull-request recipe makes it, in a folder with a space in its name."""
    folder = tmp_path_factory.mktemp("wheel")
    (folder / "pip works").mkdir()
    settings = {"TILEREF_URL": commit_sources(folder / "sources"), "TILEREF_REF": "main"}
    settings |= {"RUNNER_TEMP": str(folder), "TMPDIR": str(folder / "pip works")}
    step = github.run_step(WORKFLOW, "Build the wheel", env=os.environ | OFFLINE | settings)
    assert step.returncode == 0
    shutil.rmtree(folder / "sources")
    [path] = (folder / "wheel").iterdir()
    return path


@pytest.fixture(scope="module", params=ROUTES)
def prefix(request, wheel, tmp_path_factory):
    """A fresh virtual environment, which no test activates."""
    folder = tmp_path_factory.mktemp(request.param)
    prefix = folder / "my environment"
    venv.create(prefix, symlinks=True)
    if request.param == "git":
        url = commit_sources(folder / "sources")
        pip_install(prefix / "bin/python", f"tileref[cutile] @ git+{url}", "numpy")
        shutil.rmtree(folder / "sources")
        return prefix
    [information] = [each for each in zipfile.Path(wheel).iterdir() if "dist-info" in each.name]
    requirements = importlib.metadata.PathDistribution(information).requires
    copy_installed([*requirements, "numpy"], packages_of(prefix), "cutile")
    settings = {"RUNNER_TEMP": str(wheel.parents[1]), "PIP_PYTHON": str(prefix / "bin/python")}
    step = github.run_step(WORKFLOW, "Install the wheel", env=os.environ | OFFLINE | settings)
    assert step.returncode == 0
    return prefix


@pytest.fixture
def outside(tmp_path):
    """The options of a process with no Python on its PATH, in a folder with the softmax example."""
    shutil.copytree(ROOT / "examples/softmax", tmp_path, dirs_exist_ok=True)
    (tmp_path / "refs.py").write_text(REFERENCE)
    case = (tmp_path / "weak.yaml").read_text()
    case = re.sub("(?m)^reference:.*", 'reference: {python: "refs.py:softmax"}', case)
    (tmp_path / "python.yaml").write_text(case)
    variables = {"PATH": "/nonexistent", "HOME": str(tmp_path), "TILEREF_LIBCUDA": "/nonexistent"}
    return {"cwd": tmp_path, "env": variables}


def test_the_corpus_runs_and_verifies_with_the_checkout_out_of_reach(request, prefix, outside):
    program = [*hide_checkout(), prefix / "bin/tileref-mutate"]
    is_whole = request.node.callspec.params["prefix"] == "git"
    done = run(*program, "--all", *([] if is_whole else ["--mutator", "store-dropped"]), **outside)
    assert ("certified (score" if is_whole else "no survivor in this part") in done.stdout
    cases = json.loads((outside["cwd"] / "reports/latest/report.json").read_text())["cases"]
    assert len(cases) == len(list(ROOT.glob("kernels/**/*.yaml")))
    assert all(case["file"].startswith(f"{prefix}/") for case in cases)
    run(*program, "verify", "reports/latest", **outside)


def test_the_plugin_runs_with_the_checkout_out_of_reach(prefix, outside):
    (outside["cwd"] / "kernels.py").write_text(KERNELS)
    command = [*hide_checkout(), prefix / "bin/python", "-m", "pytest", "--tileref-mutate"]
    command += ["--tileref-mutator=store-dropped"]
    for value, status, verdict in ((0, 1, "1 survived"), (3, 0, "1 killed")):
        (outside["cwd"] / f"test_{value}.py").write_text(
            f"{IMPORTS}def test_it():\n"
            "    out = np.zeros(16, np.float32)\n"
            f"    run(np.full(16, {value}, np.float32), out)\n"
            f"    assert (out == {2 * value}).all()\n"
        )
        assert verdict in run(*command, f"test_{value}.py", status=status, **outside).stdout


def test_references_use_the_environments_python_unless_another_is_named(prefix, outside):
    for named, used in (("", prefix / "bin/python"), (sys.executable, sys.executable)):
        outside["env"]["TILEREF_PYTHON"] = named
        run(prefix / "bin/tileref-mutate", "python.yaml", status=2, **outside)
        assert (outside["cwd"] / "python").read_text() == str(used)


def test_a_signal_reaches_the_program_itself(prefix, outside):
    outside["env"]["WAIT"] = "600"
    with subprocess.Popen([prefix / "bin/tileref-mutate", "python.yaml"], **outside) as process:
        wait_until((outside["cwd"] / "python").exists)
        process.terminate()
        assert process.wait(timeout=30) == 130
    assert json.loads((outside["cwd"] / "reports/latest/report.json").read_text())["interrupted"]


def test_a_closed_pipe_ends_the_program_in_silence(prefix, outside):
    reader, writer = os.pipe()
    os.close(reader)
    command = [prefix / "bin/tileref-mutate", "mutators"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, **outside)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_user_installation_finds_its_corpus_and_its_tileiras(wheel, outside):
    home, python = outside["cwd"], outside["cwd"] / "system/bin/python"
    venv.create(home / "system", symlinks=True, system_site_packages=True)
    pip_install(python, "--user", "--no-deps", wheel, **OFFLINE, HOME=str(home))
    packages = packages_of(home / ".local")
    (packages / "nvidia").symlink_to(nvidia_tool("tileiras").parents[2])
    # Another Python for references does not hide it.
    outside["env"]["TILEREF_PYTHON"] = "/nonexistent"
    found = run(home / ".local/bin/tileref-mutate", "doctor", **outside).stdout
    assert re.search(r"ok +corpus +\d+ cases in \.local/lib/", found)
    assert re.search(r"ok +tileiras .*13\.", found)


def test_a_target_folder_serves_from_the_python_path(wheel, outside):
    target = outside["cwd"] / "my packages"
    pip_install(sys.executable, "--target", target, "--no-deps", wheel, **OFFLINE)
    outside["env"]["PYTHONPATH"] = str(target)
    for command in ([target / "bin/tileref-mutate"], [sys.executable, "-m", "tileref"]):
        assert "my packages/tileref/share/" in run(*command, "doctor", **outside).stdout
    (target / "tileref/bin/tileref-mutate").chmod(0o644)
    refused = run(*command, "--version", status=3, **outside)
    assert re.fullmatch(r"tileref-mutate: error: cannot run .*Permission denied\n", refused.stderr)


def test_the_tag_is_true_of_both_binaries(wheel, prefix):
    assert wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl")
    for name in ("bin/tileref-mutate", "libtileref.so"):
        headers = run("objdump", "-p", packages_of(prefix) / "tileref" / name).stdout
        needed = re.findall(r"NEEDED +(\S+)", headers)
        assert "libc.so.6" in needed and not re.search("RPATH|RUNPATH", headers)
        assert [each for each in needed if not re.match(r"lib(c|m|dl|pthread)\.|ld-", each)] == []


def test_the_notices_of_linked_libraries_travel(prefix):
    needs("dpkg-query")
    notices = packages_of(prefix) / "tileref/notices"
    assert "Yann Collet" in (notices / "xxhash.txt").read_text()
    run("diff", "--recursive", BUILD / "notices", notices)


def test_without_its_libraries_pip_names_the_packages_that_the_pages_install(tmp_path):
    nowhere = f"-DCMAKE_FIND_ROOT_PATH={tmp_path} -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"
    variables = OFFLINE | {"CMAKE_ARGS": f"{nowhere} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"}
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT]
    refused = run(*command, status=1, cwd=tmp_path, env=os.environ | variables).stderr
    assert "MLIR 19 or later" in refused and "sudo apt install g++" in refused
    [packages] = re.findall(r"sudo apt install (lib.*)", refused)
    assert f"install -y {packages}\n" in github.script(WORKFLOW, "Install what the build needs")
    for page in ("README.md", "docs/guides/install.md"):
        assert f"sudo apt install g++ {packages}\n" in (ROOT / page).read_text()
