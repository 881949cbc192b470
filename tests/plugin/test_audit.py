"""`--tileref-audit`: its remedies hold, and its patch does what the findings say."""

import subprocess
import tomllib

import pytest

KERNELS = """\
import cuda.tile as ct
import numpy as np


@ct.kernel
def scale(x, out, factor: float):
    row = ct.bid(0)
    values = ct.load(x, (row, 0), (1, 16), padding_mode=ct.PaddingMode.ZERO)
    ct.store(out, (row, 0), ct.maximum(values, 0.0) * factor + ct.sum(values))


@ct.kernel
def centre(x, out):
    values = ct.load(x, (ct.bid(0), 0), (1, 8))
    ct.store(out, (ct.bid(0), 0), values - ct.sum(values) / 8)


def run(x, factor, copies=False):
    x = np.ascontiguousarray(x) if copies else x
    out = np.empty(x.shape, x.dtype)
    ct.launch(None, (len(x),), scale, (x, out, factor))
    return out


def centred(x):
    out = np.zeros(x.shape, x.dtype)
    ct.launch(None, (len(x),), centre, (x, out))
    return out
"""
WEAK = """\
# Größen, die zu glatt sind
import numpy as np
import pytest

from kernels import run


@pytest.mark.parametrize("n, label", [(16, 'a "b"\\n$(c)')])
def test_größe(n, label):
    x = np.random.default_rng(0).random((4, n), np.float32)
    expected = np.maximum(x, 0) * 3.0 + x.sum(1, keepdims=True)
    np.testing.assert_allclose(run(x, 3.0{more}), expected, rtol=0.1, atol=0.1)"""
PATCH = "reports/latest/audit.patch"


@pytest.fixture
def project(project):
    project.write("kernels.py", KERNELS)
    return project


def audit(project, *mutators, jobs=1, options=()):
    return project.mutate(*mutators, options=["--tileref-audit", *options], jobs=jobs)


def apply_patch(project):
    subprocess.run(["git", "apply", PATCH], cwd=project.folder, check=True)


def required(project, kernel):
    settings = tomllib.loads((project.folder / "pyproject.toml").read_text())
    return settings["tool"]["tileref"]["kernels"][kernel]["require"]


def test_the_patch_closes_what_the_findings_say_in_a_file_as_windows_saves_it(project):
    file = project.folder / "test_it.py"
    file.write_text(WEAK.format(more=""), encoding="utf-8-sig", newline="\r\n")
    old = file.read_bytes()
    before = audit(project)
    patch = (project.folder / PATCH).read_bytes()
    survivors = [m["id"] for m in before.mutants() if m["status"] == "survived"]
    findings = before.report["findings"]
    assert sorted(id for each in findings for id in each["mutants"]) == sorted(survivors)
    assert len(findings) <= 7 < len(survivors)

    audit(project, jobs=4, options=["--tileref-no-cache"])
    assert (project.folder / PATCH).read_bytes() == patch

    apply_patch(project)
    new = file.read_bytes()
    assert new.startswith(old) and new.count(b"\n") == new.count(b"\r\n")
    assert b"tileref" not in new
    after = project.mutate()
    assert after.code == 0 and after.report["certified"] and "waived" not in after.statuses()
    assert not (project.folder / PATCH).exists()
    statuses = {mutant["id"]: mutant["status"] for mutant in after.mutants()}
    verified = [id for each in findings if each["verified"] for id in each["mutants"]]
    assert len(verified) > 5 and {statuses[id] for id in verified} <= {"killed", "trapped"}
    # The wrapper hands a view of x on, so that is a gap and no ground for a contract.
    assert "contiguous(x)" not in patch.decode()


def test_what_the_wrapper_guarantees_is_offered_as_a_contract_and_proves_nothing_yet(project):
    project.write("test_it.py", WEAK.format(more=", copies=True"))
    (project.folder / "old").mkdir()
    project.write("old/kernels.py", KERNELS)
    before = audit(project, "stride-as-extent")
    [finding] = before.report["findings"]
    assert finding["kind"] == "contract" and not finding["verified"]
    assert before.statuses() == {"survived"}
    apply_patch(project)
    assert "contiguous(x)" in required(project, f"{project.folder.name}.kernels.scale")
    assert project.mutate("stride-as-extent").statuses() == {"equivalent"}


def test_a_size_is_fixed_by_contract_only_where_the_kernel_is_wrong_with_another(project):
    centres = """

from kernels import centred

def test_centred():
    x = np.random.default_rng(0).random((4, 8), np.float32)
    np.testing.assert_allclose(centred(x), x - x.mean(1, keepdims=True), atol=1e-5)
"""
    project.write("test_it.py", WEAK.format(more="") + centres)
    run = audit(project, "view-extent-rounded-up")
    [offer] = [each for each in run.report["findings"] if each["kind"] == "contract"]
    assert "The kernel is wrong on a variant that breaks this" in offer["remedy"]
    assert {id.split("/")[0] for id in offer["mutants"]} == {"centre"}
    apply_patch(project)
    assert "x.shape[1] == 8" in required(project, "centre")
    assert "kernels.scale" not in (project.folder / "pyproject.toml").read_text()


def test_a_defect_that_the_test_already_shows_does_not_stop_the_audit(project):
    project.write("kernels.py", KERNELS.replace(", padding_mode=ct.PaddingMode.ZERO", ""))
    project.write("test_it.py", WEAK.format(more="").replace("[(16,", "[(9,"))
    run = audit(project, "stride-as-extent")
    assert [each["kind"] for each in run.report["defects"]] == ["undetermined-lanes"]
    assert any(each["verified"] for each in run.report["findings"])


def test_a_test_that_checks_nothing_gets_no_verified_remedy(project):
    project.tests("""
        def test_it():
            run(np.random.default_rng(0).random((4, 16), np.float32), 3.0)
    """)
    run = audit(project, "store-dropped")
    [finding] = run.report["findings"]
    assert not finding["verified"] and "there is no audit.patch" in run.text


def test_an_audit_needs_mutants(project):
    run = project.pytest("--tileref-audit")
    assert run.code == 4 and "--tileref-audit needs --tileref-mutate" in run.text


def test_a_tolerance_in_a_variable_is_never_loosened(project):
    project.tests("""
        def test_it():
            atol = 1e-3
            x = np.random.default_rng(0).random((4, 16), np.float32)
            expected = np.maximum(x, 0) * 3.0 + x.sum(1, keepdims=True)
            with open("tolerances", "a") as log:
                print(atol, file=log)
            np.testing.assert_allclose(run(x, 3.0), expected, atol=atol)
    """)
    assert any(each["verified"] for each in audit(project, "stride-as-extent").report["findings"])
    assert set((project.folder / "tolerances").read_text().split()) == {"0.001"}


def test_a_large_case_does_not_spend_the_whole_search_on_its_data(project):
    kernels = """
        import cuda.tile as ct

        @ct.kernel
        def shift(x, out, by: int):
            values = ct.load(x, (ct.bid(0),), (1 << 16,))
            ct.store(out, (ct.bid(0),), values + max(by, 1))

        def run(x, out, by):
            ct.launch(None, (len(x) >> 16,), shift, (x, out, by))
    """
    project.write("kernels.py", kernels)
    project.tests("""
        @pytest.mark.parametrize("by", [2])
        def test_it(by):
            x = np.random.default_rng(0).random(1 << 19, np.float32)
            out = np.zeros_like(x)
            run(x, out, by)
            np.testing.assert_allclose(out, x + max(by, 1), rtol=1e-6)
    """)
    [finding] = audit(project, "signedness-flipped").report["findings"]
    assert finding["verified"] and "by=-1" in finding["remedy"]


def test_two_kernels_that_need_the_same_case_share_its_row(project):
    third = """

@ct.kernel
def clamp(out, n: int):
    ct.store(out, (0,), ct.full((1,), max(n, 1), ct.int32))
"""
    project.write("kernels.py", KERNELS + third)
    project.tests("""
        from kernels import centred, clamp, ct

        @pytest.mark.parametrize("n", [2])
        def test_it(n):
            x, out = np.random.default_rng(0).random((4, 8), np.float32), np.zeros(1, "i4")
            expected = x - x.mean(1, keepdims=True) + x * 3.0 + x.sum(1, keepdims=True)
            np.testing.assert_allclose(centred(x.copy()) + run(x, 3.0), expected, atol=0.1)
            ct.launch(None, (1,), clamp, (out, n))
            assert out[0] == max(n, 1)
    """)
    run = audit(project, "input-clobbered", "result-narrowed", "signedness-flipped")
    verified = [id for each in run.report["findings"] if each["verified"] for id in each["mutants"]]
    assert {id.split("/")[0] for id in verified} == {"scale", "centre", "clamp"}
    patch = (project.folder / PATCH).read_text()
    assert "x_before" in patch and patch.count("pytest.param(") == 2


# Blocks visit the tiles eight rows at a time, as those of a matrix product do.
GROUPED = """
    import cuda.tile as ct

    @ct.kernel
    def double(x, out, TILE: ct.Constant[int]):
        rows, columns = ct.cdiv(x.shape[0], TILE), ct.cdiv(x.shape[1], TILE)
        first = ct.bid(0) // (8 * columns) * 8
        height = min(rows - first, 8)
        place = first + ct.bid(0) % height, ct.bid(0) % (8 * columns) // height
        ct.store(out, place, 2 * ct.load(x, place, (TILE, TILE)))

    def run(x, out):
        blocks = ct.cdiv(x.shape[0], 256) * ct.cdiv(x.shape[1], 256)
        ct.launch(0, (blocks,), double, (x, out, 256))
"""


@pytest.mark.parametrize("is_on_device", [False, True])
def test_sizes_go_past_a_group_of_tiles_however_small_the_test_is(project, is_on_device):
    project.write("kernels.py", GROUPED)
    if is_on_device:
        project.use_doubles()
    project.tests(f"""
        {"from pretend_gpu import DeviceArray as place" if is_on_device else "place = np.asarray"}

        @pytest.mark.parametrize("m, n", [(8, 8)])
        def test_it(m, n):
            x, out = np.arange(1, m * n + 1, dtype="f4").reshape(m, n), np.zeros((m, n), "f4")
            run(place(x), place(out))
            assert (out == 2 * x).all()
    """)

    def without_first(run):
        [mutant] = [m for m in run.mutants(line=8) if m["after"] == "rows"]
        return mutant["status"]

    assert without_first(audit(project, "operand-dropped")) == "survived"
    apply_patch(project)
    assert without_first(project.mutate("operand-dropped")) in ("killed", "trapped")


def test_a_wider_type_shows_the_rounding_that_a_narrow_output_hides(project):
    kernels = """
        import cuda.tile as ct

        @ct.kernel
        def total(x, out):
            values = ct.load(x, (ct.bid(0), 0), (1, 16)).astype(ct.float32)
            ct.store(out, (ct.bid(0),), (ct.sum(values, axis=1) / 3).astype(out.dtype))

        def run(x, out):
            ct.launch(None, (len(x),), total, (x, out))
    """
    project.write("kernels.py", kernels)
    project.tests("""
        @pytest.mark.parametrize("dtype", [np.float16])
        def test_it(dtype):
            x = np.random.default_rng(0).random((4, 16)).astype(dtype)
            run(x, out := np.zeros(len(x), dtype))
            np.testing.assert_allclose(out, x.astype(float).sum(1) / 3, rtol=0.01)
    """)
    [finding] = audit(project, "accumulator-narrowed").report["findings"]
    assert finding["verified"] and "dtype=np.float32 and rtol=1e-5" in finding["remedy"]
    apply_patch(project)
    assert project.mutate("accumulator-narrowed").statuses() == {"killed"}


def test_a_defect_that_another_case_shows_does_not_keep_a_large_one_large(project):
    # The search for defects in a large launch passes over its third block.
    kernels = """
        import cuda.tile as ct

        @ct.kernel
        def total(x, out):
            row = ct.bid(0)
            values = ct.load(x, (row, 0), (1, 1024), padding_mode=ct.PaddingMode.ZERO)
            if row == 2:
                values = ct.load(x, (row, 0), (1, 1024))
            ct.store(out, (row,), ct.sum(values, axis=1))

        def run(x):
            ct.launch(None, (len(x),), total, (x, out := x[:, 0].copy()))
            return out
    """
    project.write("kernels.py", kernels)
    project.tests("""
        def test_small():
            run(np.ones((3, 1000), np.float32))

        @pytest.mark.parametrize("rows", [700])
        def test_large(rows):
            x = np.random.default_rng(0).random((rows, 1000), np.float32)
            np.testing.assert_allclose(run(x), x.sum(1), rtol=0.1)
    """)
    run = audit(project, "result-narrowed")
    assert [each["kind"] for each in run.report["defects"]] == ["undetermined-lanes"]
    [finding] = run.report["findings"]
    assert finding["verified"] and "rows=5" in finding["remedy"]


def test_a_result_that_rounds_the_other_way_does_not_rule_a_variant_out(project):
    project.write("kernels.py", GROUPED)
    project.tests("""
        @pytest.mark.parametrize("m, n", [(8, 8)])
        def test_it(m, n):
            x, out = np.ones((m, n), np.float16), np.zeros((m, n), np.float16)
            run(x, out)
            expected = 2 * x.astype(float)
            expected[256:] += 2**-9
            np.testing.assert_allclose(out, expected, rtol=1.5e-3)
    """)
    findings = audit(project, "operand-dropped").report["findings"]
    assert any("m=2049" in each["remedy"] for each in findings)


IN_A_CLASS = """\
try:
    import numpy as np
    from pytest import mark
finally:
    from kernels import run


class TestScale:
    is_strict = False

    @mark.parametrize("kind", [np.float32])
    def test_it(self, kind):
        x = np.random.default_rng(0).random((4, 16), kind)
        assert not self.is_strict or (x >= 0).all()
        expected = np.maximum(x, 0) * 3.0 + x.sum(1, keepdims=True)
        np.testing.assert_allclose(run(x, 3.0), expected, rtol=1e-4, atol=1e-4)
"""


@pytest.mark.parametrize("ending", ["", "SINGLE = np.float32\nimport pytest\n"])
def test_a_new_method_uses_no_name_that_is_defined_below_its_class(project, ending):
    project.write("test_it.py", IN_A_CLASS + ending)
    audit(project, "operand-dropped")
    apply_patch(project)
    run = project.pytest("--tileref-interpret", "-k", "edges")
    assert run.code == 0 and " passed" in run.text


def test_no_method_is_added_to_a_class_whose_heirs_would_run_it_unverified(project):
    project.write("test_it.py", IN_A_CLASS + "class TestHeir(TestScale):\n    is_strict = True\n")
    assert "the audit can vary no test of scale" in audit(project, "operand-dropped").text


def test_names_stay_text_in_the_findings_and_in_the_command(project):
    unescaped = "disable_test_id_escaping_and_forfeit_all_rights_to_community_support"
    project.write("pytest.ini", f"[pytest]\n{unescaped} = true")
    project.write("test_it.py", WEAK.format(more="").replace("$(c)", "::error::\\x1b[2J"))
    run = audit(project, "operand-dropped", options=["--tileref-out=-o"])
    assert "\x1b" not in run.text and "::error::" in run.text
    assert all("test_größe[" in line for line in run.text.splitlines() if "::error::" in line)
    [command] = [line.partition(": ")[2] for line in run.text.splitlines() if "to close" in line]
    assert project.shell(command).code == 0


def test_the_tolerance_of_a_quantiser_is_not_tightened(project):
    project.tests("""
        @ct.kernel
        def levels(x, out):
            ct.store(out, (0,), ct.floor(ct.load(x, (0,), (16,)) * 100) * 0.01)

        def test_it():
            x = np.random.default_rng(0).random(16, np.float32)
            out = np.empty_like(x)
            ct.launch(None, (1,), levels, (x, out))
            np.testing.assert_allclose(out, np.floor(x * 100) * 0.01, atol=0.011)
    """)
    run = audit(project, "result-narrowed")
    assert run.statuses() == {"survived"}
    assert not any("atol" in each["remedy"] for each in run.report["findings"] if each["verified"])
