"""The plugin's verdict is that of an ordinary run in which the kernel's source has the fault.

A seed gives a file of tests for several kernels, which share generators and differ in where their
data, outputs and launches come from. TILEREF_TEST_FILES sets how many files are tried.
"""

import os
import random
import re

import pytest

KERNELS = 12
LINES = ["v = ct.load(x, (ct.bid(0),), (4,))", "v = ct.minimum(v, 1.5)", "v = ct.abs(v)"]
LINES += ["ct.store(out, (ct.bid(0),), v)"]
# The mutator, the line and a part of the description; and that line with the fault.
FAULTS = {
    ("block-id-zero", 0, ""): "v = ct.load(x, (0,), (4,))",
    ("operand-dropped", 1, "left"): "pass",
    ("unary-dropped", 2, ""): "pass",
    ("store-dropped", 3, ""): "pass",
    (
        "store-accumulates",
        3,
        "",
    ): "ct.store(out, (ct.bid(0),), v + ct.load(out, (ct.bid(0),), (4,)))",
}

HEADER = """
import os, random, unittest
import cuda.tile as ct, numpy as np, pytest
from kernels import *

{seeding}
RNG, PYTHON = np.random.default_rng({seed}), random.Random({seed})
# An ordinary run leaves this to the allocator, and the plugin gives zeros.
empty = np.zeros if "ORDINARY" in os.environ else np.empty

@pytest.fixture(scope="module")
def rng():
    return np.random.default_rng({seed} + 1)

def launch(kernel, x, out):
    before = x.copy()
    ct.launch(None, (ct.cdiv(len(x), 4),), kernel, (x, out[: len(x)]))
    return out[: len(x)].copy(), np.abs(np.minimum(before, 1.5))
"""
DATA = [
    "np.random.randn({n})",
    "RNG.normal(size={n})",
    "rng.normal(size={n})",
    "np.array([random.gauss(0, 1) for _ in range({n})])",
    "np.array([PYTHON.uniform(-0.2, 1.6) for _ in range({n})])",
    "np.random.default_rng({n}).random({n}) * 1.6",
    "np.zeros({n})",
    "X{k}[:{n}]",
]
OUTPUTS = ["np.zeros(8)", "empty(8)", "np.full(8, 0.01)", "OUT{k}"]
CHECKS = [
    "assert (got == want).all()",
    "np.testing.assert_allclose(got, want, atol=0.3)",
    "assert got[0] == want[0]",
    "assert not (got < 0).any()",
    "assert got.shape == want.shape",
]
SHARED = "@pytest.fixture(scope='{scope}')\ndef made{k}(rng):\n    return {launch}\n"
TESTS = [
    "def test_{k}_{t}(rng):\n    got, want = {launch}\n    {check}",
    "@pytest.mark.parametrize('turn', [0, 1])\n"
    "def test_{k}_{t}(rng, turn):\n    got, want = {launch}\n    {check}",
    "@pytest.mark.xfail\ndef test_{k}_{t}(rng):\n    got, want = {launch}\n    {check}",
    "def test_{k}_{t}(made{k}):\n    got, want = made{k}\n    {check}",
    "def test_{k}_{t}(request):\n    got, want = request.getfixturevalue('made{k}')\n    {check}",
    "class Test{k}x{t}:\n    @pytest.fixture\n    def made{k}(self, made{k}):\n"
    "        return made{k}\n    def test_{k}_{t}(self, made{k}):\n"
    "        got, want = made{k}\n        {check}",
    "class Test{k}x{t}(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls):\n"
    "        cls.rng = np.random.default_rng({k})\n    def test_{k}_a(self):\n"
    "        self.rng.random()\n    def test_{k}_{t}(self):\n        rng = self.rng\n"
    "        got, want = {launch}\n        {check}",
]


def generate(seed):
    pick = random.Random(seed)

    def launch(k):
        data = pick.choice(DATA).format(n=pick.choice([3, 4, 8]), k=k)
        return f"launch(kernel{k}, {data}, {pick.choice(OUTPUTS).format(k=k)})"

    parts, tests = [], []
    for k in range(KERNELS):
        parts.append(f"X{k}, OUT{k} = np.random.randn(8), np.zeros(8)")
        scope = pick.choice(["function", "module"])
        parts.append(SHARED.format(scope=scope, k=k, launch=launch(k)))
        for t in range(pick.randint(1, 3)):
            tests.append(
                pick.choice(TESTS).format(k=k, t=t, launch=launch(k), check=pick.choice(CHECKS))
            )
    pick.shuffle(tests)
    seeding = pick.choice(["", f"np.random.seed({seed + 1}); random.seed({seed + 1})"])
    return "\n\n".join([HEADER.format(seed=seed, seeding=seeding), *parts, *tests]) + "\n"


def write_kernels(project, lines):
    body = "".join(f"    {line}\n" for line in lines)
    kernels = (f"@ct.kernel\ndef kernel{k}(x, out):\n{body}" for k in range(KERNELS))
    project.write("kernels.py", "import cuda.tile as ct\n" + "".join(kernels))


def find(case, k, mutator, line, words):
    line += 4 + k * (2 + len(LINES))
    [mutant] = [
        mutant
        for mutant in case["mutants"]
        if (mutant["mutator"], mutant["location"]["line"]) == (mutator, line)
        and words in mutant["description"]
    ]
    return mutant


@pytest.mark.parametrize("seed", range(int(os.environ.get("TILEREF_TEST_FILES", 2))))
def test_a_mutant_is_killed_if_and_only_if_an_ordinary_run_fails_with_it(project, seed):
    project.write("test_it.py", generate(seed))
    write_kernels(project, LINES)
    run = project.mutate(*{mutator for mutator, _, _ in FAULTS}, jobs=2)
    assert not run.left_out()
    cases = {case["name"]: case for case in run.report["cases"]}

    project.environment["ORDINARY"] = "1"
    project.write("conftest.py", "import random, numpy\nrandom.seed(0)\nnumpy.random.seed(0)")
    verdicts, expected = {}, {}
    for fault, text in FAULTS.items():
        write_kernels(project, [text if i == fault[1] else line for i, line in enumerate(LINES)])
        ordinary = project.pytest("--tileref-interpret", "--tb=no", "-rfE")
        failures = re.findall(r"^(?:FAILED|ERROR) (\S+::test_(\d+)_\S+)", ordinary.text, re.M)
        for k in range(KERNELS):
            mutant = find(cases[f"kernel{k}"], k, *fault)
            failed = {name for name, number in failures if int(number) == k}
            is_killed = mutant["status"] == "killed" and "poison" not in mutant["evidence"]
            assert mutant["status"] in ("killed", "survived")
            assert not is_killed or set(mutant["killed_by"]) <= failed, mutant["id"]
            verdicts[mutant["id"]], expected[mutant["id"]] = is_killed, bool(failed)
    assert verdicts == expected and set(expected.values()) == {False, True}
