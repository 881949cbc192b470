"""Contracts in pyproject.toml: checked on every launch, used by proofs, and saved."""

import json

import pytest

USAGE_ERROR = 4
KERNELS = """\
import cuda.tile as ct


@ct.kernel
def double(x, out, eps, TILE: ct.Constant[int]):
    at = ct.bid(0), ct.arange(TILE, dtype=ct.int32)
    ct.scatter(out, at, ct.gather(x, at) * 2 + eps)


@ct.kernel
def idle(x):
    pass


def run(x, out, blocks=None):
    tile = 1 << (x.shape[1] - 1).bit_length()
    ct.launch(0, (blocks or x.shape[0],), double, (x, out, 1e-5, tile))
"""
TESTS = """
    @pytest.mark.parametrize("shape", [(3, 5), (2, 13)])
    def test_double(shape):
        x, out = np.arange(np.prod(shape), dtype="f4").reshape(shape), np.zeros(shape, "f4")
        expected = x * 2 + np.float32(1e-5)
        run(x, out)
        np.testing.assert_array_equal(out, expected)
"""
CONTRACT = """\
[tool.tileref.kernels.idle]
require = ["grid[0] == x.shape[0]"]
[tool.tileref.kernels."kernels.double"]
require = [
    "grid[0] == x.shape[0]",
    "out.shape == x.shape",
    "contiguous(x) and TILE >= x.shape[-1] and eps >= 1e-5",
]
readonly = ["x"]
"""
MUTATORS = "mask-term-dropped", "stride-as-extent", "input-clobbered"


@pytest.fixture
def project(project):
    project.write("kernels.py", KERNELS)
    project.write("pyproject.toml", CONTRACT)
    project.tests(TESTS)
    return project


def ids(run, status):
    return {mutant["id"] for mutant in run.mutants() if mutant["status"] == status}


def test_a_contract_proves_and_traps_what_survived_without_it_and_the_caches_notice(project):
    project.write("pyproject.toml", "[tool.tileref]")
    before = project.mutate(*MUTATORS)
    project.write("pyproject.toml", CONTRACT)
    after = project.mutate(*MUTATORS)
    proved = ids(after, "equivalent") - ids(before, "equivalent")
    assert {each.split("/")[1] for each in proved} == {"mask-term-dropped", "stride-as-extent"}
    for mutant in after.mutants():
        assert ("the contract" in mutant.get("assumes", [])) == (mutant["id"] in proved)
    assert before.only("input-clobbered")["status"] == "survived"
    assert "x, which the contract makes readonly" in after.only("input-clobbered")["evidence"]


@pytest.mark.parametrize("on_gpu", [False, True])
def test_a_launch_that_breaks_a_contract_fails_even_a_test_that_hides_it(project, on_gpu):
    if on_gpu:
        project.use_doubles()
    wrap = "from pretend_gpu import DeviceArray as wrap" if on_gpu else "wrap = np.asarray"
    project.tests(f"""
        {wrap}

        def zeros(*shape):
            return np.zeros(shape, "f4")

        def test_kept():
            run(wrap(zeros(1, 8)[:, :5]), wrap(zeros(1, 5)))

        def test_grid():
            with pytest.raises(BaseException):
                run(wrap(zeros(4, 5)), wrap(zeros(4, 5)), blocks=3)

        @pytest.mark.xfail
        def test_view():
            run(wrap(zeros(4, 8)[:, :5]), wrap(zeros(4, 5)))
    """)
    run = project.pytest("--tileref-interpret")
    assert run.code == 1 and "2 failed, 1 passed" in run.text
    assert (
        "pyproject.toml:5: a launch breaks 'grid[0] == x.shape[0]': grid is (3, 1, 1), "
        "x.shape is (4, 5) (the contract of double)"
    ) in run.text
    assert "pyproject.toml:7: " in run.text and "x.strides is (8, 1), TILE is 8" in run.text


def test_a_mutant_that_leads_a_test_to_break_the_contract_is_killed(project):
    project.tests("""
        def test_twice():
            x, out = np.ones((2, 4), "f4"), np.zeros((2, 4), "f4")
            run(x, out)
            run(x, out, blocks=2 if out.min() > 2 else 1)
    """)
    run = project.mutate("store-dropped")
    mutant = run.only("store-dropped")
    assert mutant["status"] == "killed"
    assert "a launch breaks 'grid[0] == x.shape[0]': grid is (1, 1, 1)" in mutant["evidence"]

    project.write("pyproject.toml", '[tool.tileref.kernels.double]\nreadonly = ["x"]')
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "survived"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("out.shape ==", "out.shape =", "6: expected an operator at '= x.shape'"),
        ("out.shape ==", "oot.shape ==", "6: in 'oot.shape == x.shape', the kernel takes no"),
        ('["x"]', '["out"]', "9: 'out' cannot be readonly"),
        ("idle", "idel", "1: no test launches a kernel 'idel', and no file defines one; did you"),
    ],
)
def test_a_bad_contract_ends_the_run_at_its_line_with_crlf_and_a_byte_order_mark(
    project, old, new, message
):
    text = CONTRACT.replace(old, new)
    (project.folder / "pyproject.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    # pytest refuses the mark itself, unless it is told to read another file.
    run = project.pytest("--tileref-interpret", "-c", "pytest.ini")
    assert run.code == USAGE_ERROR and f"pyproject.toml:{message}" in run.text


def test_a_saved_case_has_the_contract_as_its_domain(project):
    assert project.pytest("--tileref-save-cases=cases").code == 0
    case = project.folder / "cases/double.yaml"
    project.tool(case, "--mutator=mask-term-dropped", "--out=saved")
    [report] = json.loads((project.folder / "saved/report.json").read_text())["cases"]
    rows = [m for m in report["mutants"] if ".shape[0]" in m["description"]]
    assert rows and all("the case's domain" in mutant["assumes"] for mutant in rows)
    case.write_text(case.read_text().replace("blocks_x: 3", "blocks_x: 2"))
    assert "requires blocks_x == x_shape0" in project.tool(case).text


@pytest.mark.parametrize("required, status", [("x", "equivalent"), ("out", "survived")])
def test_contiguity_is_used_where_a_stride_is_a_product_of_sizes(project, required, status):
    kernels = """
        import cuda.tile as ct

        @ct.kernel
        def double(x, out):
            tile = ct.load(x, (ct.bid(0), 0, 0, 0), (1, 4, 4, 4))
            ct.store(out, (ct.bid(0), 0, 0, 0), tile * 2)

        def run(x, out):
            ct.launch(0, (len(x),), double, (x, out))
    """
    project.write("kernels.py", kernels)
    contract = f'[tool.tileref.kernels.double]\nrequire = ["contiguous({required})"]'
    project.write("pyproject.toml", contract)
    project.tests("""
        def test_double():
            x = np.arange(54, dtype="f4").reshape(2, 3, 3, 3)
            out = np.zeros_like(x)
            run(x, out)
            np.testing.assert_array_equal(out, x * 2)
    """)
    mutants = project.mutate("stride-as-extent").mutants()
    assert [m["status"] for m in mutants if m["description"].startswith("x is")] == [status]
