"""The archive, the .deb and `cmake --install`, used from outside the checkout."""

import json
import re
import shutil

import pytest
from harness import BUILD, ROOT, Tool, hide_checkout, needs, run

pytestmark = pytest.mark.skipif(
    re.search(r"^TILEREF_SANITIZE:STRING=.", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    is not None,
    reason="a sanitized build is not for installing",
)


def cpack(generator, folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    cpack("TGZ", folder)
    (archive,) = folder.glob("*.tar.gz")
    (folder / "moved").mkdir()
    run("tar", "-xf", archive, "-C", folder / "moved", "--strip-components=1")
    return folder / "moved"


@pytest.fixture
def outside(tmp_path):
    """The options of a process that runs in an empty folder, with no setting of the tool's."""
    environment = Tool(tmp_path).environment
    for name in ("TILEREF_CORPUS", "TILEREF_TILEIRAS"):
        environment.pop(name, None)
    return {"cwd": tmp_path, "env": environment}


def test_every_case_runs_with_the_checkout_out_of_reach(prefix, outside):
    hidden = hide_checkout()
    run(*hidden, prefix / "bin/tileref-mutate", "--all", "--mutator", "store-dropped", **outside)
    cases = json.loads((outside["cwd"] / "reports/latest/report.json").read_text())["cases"]
    assert len(cases) == len(list(ROOT.glob("kernels/**/*.yaml")))
    assert {case["baseline"] for case in cases} == {"accepted"}
    assert all(case["file"].startswith(f"{prefix}/share/") for case in cases)


def test_without_its_own_corpus_the_program_does_not_turn_to_the_checkout(prefix, outside):
    shutil.copytree(prefix / "bin", outside["cwd"] / "bin")
    refused = run("bin/tileref-mutate", "--all", status=3, **outside)
    assert "the built-in cases are not installed" in refused.stderr


def test_no_installed_file_names_the_checkout_or_the_build(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert prefix / "bin/tileref-mutate" in files
    for folder in (ROOT, BUILD):
        assert [path for path in files if f"{folder}/".encode() in path.read_bytes()] == []


def test_the_program_needs_only_the_c_library(prefix):
    needed = re.findall(
        r"NEEDED +(\S+)", run("objdump", "-p", prefix / "bin/tileref-mutate").stdout
    )
    assert "libc.so.6" in needed
    assert [name for name in needed if not re.match(r"lib(c|m|dl|pthread)\.|ld-", name)] == []


def test_a_pip_installed_tileiras_is_found(prefix, outside, tileiras):
    # The wheels are in the environment whose python3 is on the PATH.
    del outside["env"]["TILEREF_PYTHON"]
    outside["env"]["PATH"] = str(tileiras.parents[6] / "bin")
    assert re.search(
        r"ok +tileiras .*13\.", run(prefix / "bin/tileref-mutate", "doctor", **outside).stdout
    )
    outside["env"]["PATH"] = "/nonexistent"
    assert re.search(
        "missing +tileiras .*pip install",
        run(prefix / "bin/tileref-mutate", "doctor", **outside).stdout,
    )


@pytest.mark.parametrize("way, tool_needed", [(0, "make"), (1, "pkg-config")])
def test_the_reference_library_builds_and_certifies(prefix, outside, way, tool_needed):
    needs(tool_needed)
    folder = outside["cwd"]
    example = prefix / "share/tileref-mutate/examples/reference-library"
    shutil.copytree(example, folder, dirs_exist_ok=True)
    commands = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)[way]
    outside["env"]["PREFIX"] = str(prefix)
    run("bash", "-e", "-c", commands, **outside)
    (path,) = folder.glob("**/reports/latest/report.json")
    report = json.loads(path.read_text())
    assert report["certified"]
    assert {case["name"] for case in report["cases"]} == {"strided", "aliased"}


def test_the_man_page_has_every_command_and_option(prefix, tool):
    page = (prefix / "share/man/man1/tileref-mutate.1").read_text().replace("\\-", "-")
    options = re.findall(
        r'(?m)^CLI_OPTION.\w+, "(--[a-z-]+)"', (ROOT / "src/cli/options.def").read_text()
    )
    commands = re.findall(r"^  ([a-z]+) ", tool("--help").out, re.MULTILINE)
    assert "init" in commands
    assert [name for name in commands if f'.SS "{name}' not in page] == []
    missing = [name for name in options if not re.search(rf"\\fB(-., )?{name}\b", page)]
    assert options and not missing
    assert "\\fB130\\fR\n\\&interrupted" in page


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("au", ["audit"]),
        ("--min", ["--min-score"]),
        ("verify --r", ["--replay"]),
        ("list --r", []),
        ("--backend c", ["cuda", "cpu"]),
        ("--mutator softmax-no-max", ["softmax-no-max-subtract"]),
        ("--out au", []),
    ],
)
def test_completion_knows_commands_options_and_values(prefix, outside, typed, offered):
    script = """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _tileref_mutate "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    completion = prefix / "share/bash-completion/completions/tileref-mutate"
    words = [prefix / "bin/tileref-mutate", *typed.split()]
    assert run("bash", "-c", script, completion, *words, **outside).stdout.split() == offered


def test_each_linked_library_has_its_notice(prefix):
    needs("dpkg-query")
    notices = prefix / "share/doc/tileref-mutate/notices"
    holders = {"mlir": "LLVM", "llvm": "LLVM", "xxhash": "Yann Collet", "jansson": "Lehtinen"}
    holders |= {"libyaml": "Simonov", "gcc-runtime": "RUNTIME LIBRARY EXCEPTION"}
    for name, holder in holders.items():
        assert holder in (notices / f"{name}.txt").read_text()
    assert "Version 2.0" in (notices / "common-licenses/Apache-2.0").read_text()


def listing(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_cmake_install_gives_the_files_of_the_archive(prefix, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path)
    assert listing(tmp_path) == listing(prefix)


def test_the_deb_depends_only_on_the_c_library(prefix, outside):
    needs("dpkg-deb")
    folder = outside["cwd"]
    cpack("DEB", folder)
    (package,) = folder.glob("*.deb")
    assert re.fullmatch(r"libc6 \(.*\)\n", run("dpkg-deb", "--field", package, "Depends").stdout)
    run("dpkg-deb", "--extract", package, folder / "root")
    assert listing(folder / "root/usr") == listing(prefix)
    assert run("root/usr/bin/tileref-mutate", "list", "softmax", **outside).stdout


HOST = """#include <stdio.h>
#include <tileref/tileref.h>
int main(void) { return puts(tileref_version()) < 0; }
"""
HOST_PROJECT = """cmake_minimum_required(VERSION 3.22)
project(host C)
find_package(tileref REQUIRED)
add_executable(host host.c)
target_link_libraries(host tileref::tileref)
"""


@pytest.mark.parametrize(
    "commands, tool_needed",
    [
        ('cmake -S . -B . -DCMAKE_PREFIX_PATH="$0" && cmake --build .', "make"),
        (
            'export PKG_CONFIG_PATH="$0/lib/pkgconfig"\n'
            'cc host.c $(pkg-config --cflags --libs tileref) -Wl,-rpath,"$0/lib" -o host',
            "pkg-config",
        ),
    ],
    ids=["cmake", "pkg-config"],
)
def test_a_program_links_the_installed_library(prefix, outside, tool, commands, tool_needed):
    needs(tool_needed)
    tool.write("host.c", HOST)
    tool.write("CMakeLists.txt", HOST_PROJECT)
    run("bash", "-c", commands, prefix, **outside)
    assert run("./host", **outside).stdout.split() == tool("--version").out.split()[1:]
