"""Findings of a pytest run, and its page."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright
from project import Project

KERNELS = """\
import cuda.tile as ct


@ct.kernel
def grouped(x, out, m: int, T: ct.Constant[int]):
    rows, cols = ct.cdiv(m, T), ct.cdiv(x.shape[1], T)
    top = ct.bid(0) // (4 * cols) * 4
    height = min(rows - top, 4)
    at = (top + ct.bid(0) % height, ct.bid(0) % (4 * cols) // height)
    ct.store(out, at, ct.load(x, at, (T, T)))


@ct.kernel
def weighted_sum(x, weight, out, T: ct.Constant[int]):
    total = ct.zeros((T,), ct.float32)
    for k in range(ct.cdiv(x.shape[1], T)):
        lanes = k * T + ct.arange(T, dtype=ct.int32)
        total = total + ct.gather(x, (ct.bid(0), lanes)) * ct.gather(weight, lanes)
    ct.scatter(out, ct.bid(0), ct.sum(total))


def run(x, weight, out):
    ct.launch(0, (len(x),), weighted_sum, (x, weight, out, 16))
"""
TESTS = """
from kernels import grouped

def test_grouped():
    x = np.random.default_rng(0).normal(size=(16, 24)).astype("f")
    out = np.zeros_like(x)
    ct.launch(0, (6,), grouped, (x, out, 16, 8))
    assert (out == x).all()

@pytest.mark.parametrize("n", {sizes})
def test_sum(n):
    x, weight = np.random.default_rng(0).random((3, n), "f"), {weight}
    out = np.zeros(3, "f")
    run(x, weight, out)
    np.testing.assert_allclose(out, x @ weight, {tolerance})
"""
MUTATORS = (
    *("signedness-flipped", "block-id-zero", "operand-dropped", "mask-term-dropped"),
    *("loop-carry-dropped", "result-narrowed"),
)


def mutate(project, options=(), **blanks):
    project.write("kernels.py", KERNELS)
    usual = {"sizes": [16], "weight": 'np.ones(n, "f")', "tolerance": "rtol=0.01"}
    project.tests(TESTS.format(**usual | blanks))
    return project.mutate(*MUTATORS, options=options)


def findings_of(run, kernel):
    return {each["kind"]: each for each in run.report["findings"] if each["case"] == kernel}


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("weak"))
    return project, mutate(project, ["--tileref-min-score", "99"])


def test_block_index_arithmetic_wants_sizes_and_never_values(weak):
    _, run = weak
    found = findings_of(run, "grouped")
    assert list(found) == ["sizes", "negative-index"]
    assert "x.shape is (16, 24); the grid is (6, 1, 1)" in found["sizes"]["remedy"]
    advice = [m.get("advice", "") for m in run.mutants() if m["id"].startswith("grouped/")]
    assert not any("values" in each for each in advice)


def test_following_the_remedies_leaves_only_what_was_to_review(weak, project):
    _, run = weak
    found = findings_of(run, "weighted_sum")
    assert list(found) == [
        "tolerance",
        "partial-tile",
        "one-trip",
        "constant-array",
        "idle-bound",
        "no-effect",
    ]
    assert found["tolerance"]["title"].startswith("test_sum[16] passes when out is off by")
    assert found["constant-array"]["title"] == "in every test, weight holds only 1"
    remedies = found["partial-tile"]["remedy"] + found["one-trip"]["remedy"]
    sizes = [int(size) for size in re.findall(r"x.shape\[1\] = (\d+)", remedies)]
    tolerance = ", ".join(re.findall(r"[ra]tol=[\d.e-]+", found["tolerance"]["remedy"]))
    weight = 'np.random.default_rng(1).random(n, "f")'
    after = mutate(project, ["-k", "sum"], sizes=sizes, weight=weight, tolerance=tolerance)
    assert "2 passed" in after.text
    left = [m["id"] for m in after.mutants() if m["status"] == "survived"]
    assert set(left) == {*found["idle-bound"]["mutants"], *found["no-effect"]["mutants"]}


def test_the_page_folds_the_source_and_reruns_a_mutant_under_pytest(weak):
    project, run = weak
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    [mutant] = findings_of(run, "weighted_sum")["tolerance"]["mutants"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{(project.folder / 'reports/latest/report.html').as_uri()}#search={mutant}")
        expect(page.locator("#focus-facts")).to_have_text("kernels.py · 1 test")
        expect(page.locator("#plot circle")).to_have_count(1)
        bar, dot = page.locator("#plot .limit"), page.locator("#plot circle")
        expect(bar).to_have_text("rtol=0.01")
        hundredth = page.locator("#plot g", has_text="1e-2").locator("line")
        assert bar.get_attribute("y1") == hundredth.get_attribute("y1")
        assert float(dot.get_attribute("cy")) > float(bar.get_attribute("y1"))
        expect(page.locator("#tolerances li")).to_have_text(
            "rtol=0.01 at test_it.py:17, in test_sum[16]"
        )
        other_kernel = page.locator("#sources").get_by_text("def grouped")
        expect(other_kernel).to_be_hidden()
        page.locator("#sources .fold").first.click()
        expect(other_kernel).to_be_visible()
        command = page.inner_text(".command")
    assert "min-score" not in command and "99" not in command.split()
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=project.folder,
        env=os.environ | project.environment,
        capture_output=True,
        text=True,
    )
    assert f"id: {mutant}" in done.stdout and "1 mutant: 1 survived" in done.stdout
    assert (project.folder / "reports/latest/report.html").exists()
