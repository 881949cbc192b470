"""A saved case answers to pytest's ids, and pytest to a saved case's."""

import shutil

import pytest
from project import KERNELS, Project

# The tests are blind. Only the second specialisation has a float to narrow.
TESTS = """
def test_integers():
    run(np.arange(20, dtype=np.int32), np.empty(20, np.int32))

def test_floats():
    run(np.arange(20, dtype=np.float32), np.empty(20, np.float32))
"""
MUTATORS = ("store-dropped", "result-narrowed")
NARROWED = ("--backend=cpu", *(f"--mutator={mutator}" for mutator in MUTATORS))
BAD_USAGE = 1


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    pytest.importorskip("cuda.tile")
    project = Project(tmp_path_factory.mktemp("aliases"))
    project.tests(TESTS)
    run = project.mutate(options=["--tileref-save-cases=saved"])
    shutil.copy(project.folder / "reports/latest/report.json", project.folder / "pytest.json")
    return project, run


@pytest.fixture
def project(first_run):
    """With a fresh copy of the cases."""
    project = first_run[0]
    shutil.copytree(project.folder / "saved", project.folder / "cases", dirs_exist_ok=True)
    return project


@pytest.fixture
def dropped(first_run):
    """A mutant of both specialisations, which both cases kill."""
    return first_run[1].only("store-dropped")


@pytest.fixture
def narrowed(first_run):
    """A mutant of the second specialisation alone, which its case does not kill."""
    return first_run[1].only("result-narrowed")


def waive(project, case, mutant):
    with (project.folder / f"cases/{case}.yaml").open("a") as file:
        file.write(f"waivers: [{{mutant: {mutant}, reason: small whole numbers}}]\n")


def verify(project):
    """Requires that `verify` accepts the latest run."""
    folder = project.folder / "reports"
    shutil.copytree(folder / "latest", folder / "kept", dirs_exist_ok=True)
    assert project.tool("verify", "reports/kept").code == 0


def test_a_mutant_has_an_alias_in_each_specialisation_that_has_it(project, dropped, narrowed):
    assert [alias.split("/")[0] for alias in dropped["aliases"]] == ["double", "double-2"]
    assert [alias.split("/")[0] for alias in narrowed["aliases"]] == ["double-2"]
    assert {m["id"]: m["aliases"] for m in project.tool("cases", *NARROWED).mutants()} == {
        alias: [mutant["id"]] for mutant in (dropped, narrowed) for alias in mutant["aliases"]
    }


def test_pytests_id_selects_its_mutant_in_every_case(project, dropped, narrowed):
    for mutant in (dropped, narrowed):
        run = project.tool("cases", "--backend=cpu", "--mutant", mutant["id"])
        assert sorted(each["id"] for each in run.mutants()) == sorted(mutant["aliases"])
        verify(project)


def test_show_takes_pytests_id(project, narrowed):
    shown = [
        project.tool("show", "cases/double-2.yaml", name)
        for name in (narrowed["id"], *narrowed["aliases"])
    ]
    assert shown[0] == shown[1] and narrowed["description"] in shown[0].text
    assert project.tool("show", "cases/double.yaml", narrowed["id"]).code == BAD_USAGE


def test_a_case_takes_pytests_id_as_a_waiver(project, narrowed):
    waive(project, "double-2", narrowed["id"])
    run = project.tool("cases", *NARROWED)
    assert run.code == 0 and run.only("result-narrowed")["status"] == "waived"
    verify(project)


def test_a_waiver_by_pytests_id_goes_stale_when_the_case_kills_it(project, dropped):
    waive(project, "double", dropped["id"])
    run = project.tool("cases/double.yaml", *NARROWED)
    assert run.code == 2 and f"the waiver of {dropped['id']} is stale: the mutant is" in run.text
    verify(project)


def test_a_run_narrowed_to_one_id_checks_a_waiver_by_the_other(project, dropped):
    own = dropped["aliases"][0]
    waive(project, "double", dropped["id"])
    run = project.tool("cases/double.yaml", "--backend=cpu", "--mutant", own)
    assert run.code == 2 and f"the waiver of {dropped['id']} is stale" in run.text
    verify(project)


def test_pytests_report_is_a_baseline_for_every_specialisation(project, dropped, narrowed):
    run = project.tool("cases", *NARROWED, "--baseline=pytest.json")
    assert run.only("result-narrowed")["status"] == "survived" and run.code == 0
    assert f"fixed: {dropped['id']}" in run.text and "0 new, 1 fixed, 1 still there" in run.text
    verify(project)
    whole = project.tool("cases", "--backend=cpu", "--baseline=pytest.json")
    assert f"fixed: {dropped['id']}" in whole.text and f"fixed: {narrowed['id']}" not in whole.text


def test_pytest_takes_a_saved_cases_id_as_a_waiver(project, dropped, narrowed):
    gone = "double-2/store-dropped/000000"
    waivers = [dropped["aliases"][0], narrowed["aliases"][0], gone]
    setting = "tileref_waivers=" + "\n".join(f"{name} nobody looks" for name in waivers)
    run = project.mutate(*MUTATORS, options=["--override-ini", setting])
    assert [mutant["status"] for mutant in run.mutants()] == ["waived", "waived"]
    assert run.text.count("is stale") == 1 and f"the waiver of {gone} is stale" in run.text


@pytest.mark.parametrize("text", [f"# A new first line\n{KERNELS}", ""])
def test_aliases_and_receipts_outlast_an_edit_of_the_python_file(project, narrowed, text):
    waive(project, "double-2", narrowed["id"])
    before = project.tool("cases", *NARROWED)
    project.write("kernels.py", text)
    try:
        verify(project)
        after = project.tool("cases", "--no-cache", *NARROWED)
    finally:
        project.write("kernels.py", KERNELS)
    # The source no longer fits the bytecode, so it is not quoted.
    unquoted = [
        {k: v for k, v in m.items() if k not in ("before", "after")} for m in before.mutants()
    ]
    assert after.code == 0 and after.mutants() == unquoted != before.mutants()


def test_one_alias_cannot_name_two_mutants(project, dropped):
    case = project.folder / "cases/double.yaml"
    text = case.read_text() + f"  constant-perturbed/000000: {dropped['id']}\n"
    case.write_text(text)
    run = project.tool("cases/double.yaml", *NARROWED)
    assert run.code == BAD_USAGE and "already the alias of another mutant" in run.text
    assert f"double.yaml:{len(text.splitlines())}:" in run.text


TWIN_LINES = """
import cuda.tile as ct, numpy as np

@ct.kernel
def größe(out, FIRST: ct.Constant[bool]):
    if FIRST:
        ct.store(out, (0,), ct.ones((4,), ct.int32))
    else:
        ct.store(out, (0,), ct.ones((4,), ct.int32))

def test_both():
    for first in (False, True):
        ct.launch(None, (1,), größe, (np.empty(4, np.int32), first))
"""


def test_lines_that_look_alike_keep_their_own_ids_in_each_specialisation(tmp_path):
    pytest.importorskip("cuda.tile")
    project = Project(tmp_path)
    project.write("test_it.py", TWIN_LINES)
    project.pytest("--tileref-save-cases=cases", "--tileref-mutator=grid-*")
    lines = {m["id"]: m["location"]["line"] for m in project.mutate("store-dropped").mutants()}
    saved = project.tool("cases", "--backend=cpu", "--mutator=store-dropped").mutants()
    assert sorted(lines.values()) == [7, 9]
    assert {mutant["aliases"][0]: mutant["location"]["line"] for mutant in saved} == lines


def test_each_narrower_type_is_a_mutant_and_their_one_old_id_waives_both(tmp_path):
    project = Project(tmp_path)
    tests = """
        @pytest.mark.parametrize("dtype", {})
        def test_it(dtype):
            x = np.linspace(1, 2, 16, dtype=dtype)
            out = np.zeros_like(x)
            run(x, out)
            np.testing.assert_allclose(out, 2 * x, rtol={})
    """
    project.tests(tests.format('"f"', 1))
    old = project.mutate("result-narrowed").only("result-narrowed")["id"]

    def judge(types, tolerance):
        project.tests(tests.format(types, tolerance))
        mutants = project.mutate("result-narrowed").mutants()
        return {each["description"].split()[-1]: (each["status"], each["id"]) for each in mutants}

    apart = judge('"ef"', 1e-2)
    assert {name: status for name, (status, _) in apart.items()} == {
        "bfloat16": "survived",
        "float8_e4m3fn": "killed",
    }
    assert old not in (id for _, id in apart.values())
    project.write("pytest.ini", f"[pytest]\ntileref_waivers = {old} nothing is checked")
    assert judge('"fe"', 1) == {name: ("waived", id) for name, (_, id) in apart.items()}
    project.tests(tests.format('"fe"', 1e-2))
    for shard in ("0/1", "0/2", "1/2"):
        run = project.mutate("result-narrowed", options=[f"--tileref-shard={shard}"])
        assert run.mutants() and "the waiver of" not in run.text
    project.write("pytest.ini", f"[pytest]\ntileref_waivers = {apart['bfloat16'][1]} too fine")
    assert judge('"f"', 1e-2) == {"bfloat16": ("waived", old)}
