"""A program that was compiled against the headers of release 0.1 works with today's library."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT

OLD = Path(__file__).parent / "release-0.1/c-api"
COMPILER = os.environ.get("CC", "cc")
# Only the library makes these, and their header says that fields may be added at the end.
EXTENSIBLE = ("tileref_buffer", "tileref_call")


def output(*command, source=None):
    return subprocess.check_output(command, input=source, text=True)


def old_header(name):
    return re.sub(r"//.*", "", (OLD / "tileref" / name).read_text())


def layout_expressions(header):
    """C expressions for each constant, each struct's size, and each field's offset and size."""
    for body in re.findall(r"^enum [\w ]*\{(.*?)\};", header, re.M | re.S):
        yield from re.findall(r"TILEREF_\w+", body)
    for name, body in re.findall(r"^struct (\w+) \{(.*?)\};", header, re.M | re.S):
        if name not in EXTENSIBLE:
            yield f"sizeof(struct {name})"
        for field in re.findall(r"(\w+)(?:\)\(.*\)|\[\w+\])?;", body):
            yield f"offsetof(struct {name}, {field})"
            yield f"sizeof(((struct {name} *)0)->{field})"


def prototypes():
    return re.findall(r"^\w[\w *]*\btileref_\w+\([^;]*\);", old_header("tileref.h"), re.M)


def compile_against_today(header, lines):
    source = "\n".join([f"#include <tileref/{header}>", *lines])
    output(COMPILER, "-I", ROOT / "include", "-fsyntax-only", "-xc", "-", source=source)


@pytest.mark.parametrize(("header", "count"), [("tileref.h", 152), ("reference.h", 42)])
def test_structs_and_constants_are_as_they_were(header, count, tmp_path):
    expressions = list(layout_expressions(old_header(header)))
    assert len(expressions) == count
    prints = "".join(f'printf("%ld ", (long)({each}));' for each in expressions)
    source = f"#include <stdio.h>\n#include <tileref/{header}>\nint main(void) {{ {prints} }}"
    output(COMPILER, "-I", OLD, "-o", tmp_path / "layout", "-xc", "-", source=source)
    pairs = zip(expressions, output(tmp_path / "layout").split(), strict=True)
    compile_against_today(header, [f'_Static_assert({e} == {v}, "{e} was {v}");' for e, v in pairs])


def test_every_function_is_still_exported_with_its_type():
    names = {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes()}
    assert len(names) == 20
    assert names <= set(output("nm", "-D", "--defined-only", BUILD / "libtileref.so").split())
    compile_against_today("tileref.h", prototypes())


def test_one_file_may_still_include_both_headers():
    compile_against_today("tileref.h", ["#include <tileref/reference.h>"])


def test_the_example_still_finds_what_it_found(tmp_path):
    findings = output(BUILD / "saxpy-0.1", OLD / "saxpy.tileirbc", tmp_path)
    [case] = json.loads((tmp_path / "report.json").read_text())["cases"]
    then = dict(line.split() for line in (OLD / "verdicts.txt").read_text().splitlines())
    assert {mutant["id"]: mutant["status"] for mutant in case["mutants"]} == then
    assert "alpha is always 2" in findings
