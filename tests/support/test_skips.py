"""A skip reaches CTest as a skip, and hides no failure."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RUN_TEST = Path(__file__).with_name("run-test")
ENDINGS = [(["pass"], 0), (["skip"], 77), (["pass", "skip"], 77), (["fail", "skip"], 1)]
CMOCKA_HEADERS = ("setjmp.h", "stdarg.h", "stddef.h", "stdint.h", "cmocka.h")


def status_of(*command):
    return subprocess.run([RUN_TEST, *command], capture_output=True).returncode


@pytest.mark.parametrize(("endings", "status"), ENDINGS)
def test_a_pytest_file(tmp_path, endings, status):
    bodies = {"pass": "pass", "skip": "pytest.skip()", "fail": "pytest.fail()"}
    path = tmp_path / "test_it.py"
    path.write_text("import pytest\n" + "".join(f"def test_{e}(): {bodies[e]}\n" for e in endings))
    assert status_of(sys.executable, "-m", "pytest", "-q", "-rfEs", path) == status


@pytest.mark.parametrize(("endings", "status"), ENDINGS)
def test_a_cmocka_program(tmp_path, endings, status):
    bodies = {"pass": "", "skip": "skip();", "fail": "fail();"}
    lines = [f"#include <{header}>" for header in CMOCKA_HEADERS]
    lines += [f"static void test_{e}(void **state) {{ {bodies[e]} }}" for e in endings]
    lines += ["const struct CMUnitTest tests[] = {"]
    lines += [f"cmocka_unit_test(test_{e})," for e in endings]
    lines += ["};", "int main(void) { return cmocka_run_group_tests(tests, NULL, NULL); }"]
    command = [os.environ.get("CC", "cc"), "-xc", "-", "-lcmocka", "-o", tmp_path / "it"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
    assert status_of(tmp_path / "it") == status
