"""A rerun sees what the test saw in the ordinary run, or it does not judge."""

import pytest

EXACT = """
def check(x, out=None):
    out = np.zeros_like(x) if out is None else out
    run(x, out)
    np.testing.assert_array_equal(out, 2 * x)
"""


def test_each_test_gets_its_own_data_from_every_kind_of_generator(project):
    project.write("helpers.py", "import numpy as np\nSHARED = {'rng': [np.random.default_rng()]}")
    project.tests("""
        import random
        from helpers import SHARED

        random.seed(42)
        LEGACY, PYTHON = np.random.RandomState(1), random.Random(2)

        def draw(rng=np.random.default_rng(3)):
            return rng.random()

        @pytest.fixture(scope="module")
        def rng():
            return np.random.default_rng(4)

        @pytest.fixture(scope="module")
        def drawn(rng):
            return rng.random() + np.random.random()

        class TestBlind:
            own = np.random.default_rng(5)

            @pytest.mark.parametrize("turn", range(3))
            def test_it(self, rng, drawn, turn):
                x = [np.random.random(), random.random(), LEGACY.rand(), PYTHON.random(), draw()]
                x += [SHARED["rng"][0].random(), rng.random(), drawn, self.own.random()]
                run(np.array(x), np.zeros(9))
                with open(f"seen{turn}", "a") as file:
                    print(x, file=file)
    """)
    run = project.mutate("store-dropped", jobs=2)
    assert run.statuses() == {"survived"} and not run.left_out()
    seen = [(project.folder / f"seen{turn}").read_text().splitlines() for turn in range(3)]
    assert all(len(lines) > 2 and len(set(lines)) == 1 for lines in seen)
    assert len({lines[0] for lines in seen}) == 3


def test_unseeded_tests_repeat_and_a_seed_at_import_holds(project):
    project.tests("""
        import random
        random.seed(42)

        def test_blind():
            run(np.ones(16), np.zeros(16))
            print("drew", np.random.random(), random.random())
    """)
    drawn = [project.mutate("store-dropped", options=["-s"]).text for _ in range(2)]
    [first], [second] = ([x for x in text.splitlines() if "drew" in x] for text in drawn)
    assert first == second and first.endswith(" 0.6394267984578837")


def test_a_test_whose_data_does_not_repeat_does_not_judge(project):
    project.tests(f"""{EXACT}
COUNT = __import__("itertools").count(1)

def test_entropy():
    check(np.random.default_rng().random(16))

def test_between_the_elements():
    x = np.random.default_rng().random((16, 2))
    x[:, 0] = 1
    run(x[:, 0], np.random.default_rng().random(16))

def test_strided():
    check(np.random.default_rng().random((16, 2))[:, 0])

def test_counter():
    run(np.full(16, float(next(COUNT))), np.zeros(16))
""")
    run = project.mutate("store-dropped")
    assert run.statuses() == {"survived"}
    left_out = run.left_out()
    assert [name.rpartition("_")[2] for name in left_out] == ["counter", "entropy", "strided"]
    assert all("other bytes than the ordinary run" in cause for cause in left_out.values())


def test_a_result_that_is_kept_from_run_to_run_makes_no_survivor(project):
    project.tests(f"""{EXACT}
@__import__("functools").cache
def check_once():
    check(np.ones(16))

def test_both():
    run(np.zeros(16), np.zeros(16))
    check_once()
""")
    run = project.mutate("store-dropped")
    assert run.statuses() == {"skipped"} and "test_it.py::test_both" in run.left_out()


@pytest.mark.parametrize("holder", ["OUT", "functools.cache(lambda: np.zeros(16))"])
def test_a_control_leaves_no_answer_in_an_output_that_outlasts_it(project, holder):
    project.tests(f"""{EXACT}
import functools
OUT = np.zeros(16)
holder = {holder}

def test_double():
    check(np.ones(16), holder() if callable(holder) else holder)
""")
    assert project.mutate("store-dropped").statuses() == {"killed"}


def test_a_shared_output_holds_what_the_mutant_left_in_an_earlier_test(project):
    project.tests(f"""{EXACT}
X, OUT = np.zeros(16), np.zeros(16)

def test_prepare():
    X[:] = 3

def test_blind():
    run(X, OUT)

def test_values():
    assert X.all()
    check(X, OUT)
""")
    run = project.mutate("store-dropped", "store-accumulates")
    assert [mutant["killed_by"] for mutant in run.mutants()] == [["test_it.py::test_values"]] * 2


def test_a_shared_fixture_launches_once_on_a_shared_output(project):
    project.tests("""
        OUT = np.zeros(16)

        @pytest.fixture(scope="module")
        def out():
            run(np.ones(16), OUT)
            return OUT

        @pytest.mark.parametrize("turn", range(6))
        def test_values(out, turn):
            assert (out == 2).all()
    """)
    run = project.mutate("store-accumulates")
    assert run.statuses() == {"survived"} and not run.left_out()


@pytest.mark.parametrize(
    "user",
    [
        "def test_values(out): compare(out)",
        "def test_values(request): compare(request.getfixturevalue('out'))",
        "def test_values(indirect): compare(indirect)",
        "class TestIt:\n    @pytest.fixture\n    def out(self, out): return out.copy()\n"
        "    def test_first(self, out): pass\n    def test_values(self, out): compare(out)",
    ],
    ids=["named", "requested", "requested-by-a-fixture", "overridden"],
)
def test_every_user_of_a_shared_fixture_judges_its_launch(project, user):
    project.tests(f"""
def compare(out):
    assert (out == 2).all()

@pytest.fixture(scope="module")
def out():
    out = np.zeros(16)
    run(np.ones(16), out)
    return out

@pytest.fixture(scope="module")
def indirect(request):
    return request.getfixturevalue("out")

def test_shape(out, indirect):
    assert out.shape == (16,)

{user}
""")
    [killer] = project.mutate("store-dropped").only("store-dropped")["killed_by"]
    assert killer.endswith("::test_values")


def test_a_kill_that_only_poison_made_says_so(project):
    project.tests(f"{EXACT}\ndef test_double():\n    check(np.ones(16), np.empty(16))")
    run = project.mutate("store-dropped", "store-accumulates")
    dropped, added = run.only("store-dropped"), run.only("store-accumulates")
    assert run.statuses() == {"killed"}
    assert "poison" in added["evidence"] and "poison" not in dropped["evidence"]
    assert f"{added['id']} is killed only by the poison" in run.text
    assert dropped["id"] not in run.text


def test_a_test_that_poison_fails_with_no_mutant_judges_without_it(project):
    project.tests(f"""{EXACT}
def test_double():
    out = np.empty(20)
    check(np.ones(16), out[:16])
    assert not out[16:].any()
""")
    run = project.mutate("store-dropped", "store-accumulates")
    assert run.only("store-dropped")["status"] == "killed" and not run.left_out()
    assert run.only("store-accumulates")["status"] == "survived"


@pytest.mark.parametrize(
    ("body", "evidence"),
    [("run(x, out)", "still launching after 200 launches"), ("pass", "did not end in")],
)
def test_a_host_loop_that_never_ends_is_a_timeout(project, body, evidence):
    project.tests(f"""
        def test_converges():
            x, out = np.ones(16), np.zeros(16)
            run(x, out)
            while not out.any():
                {body}
    """)
    mutant = project.mutate("store-dropped").only("store-dropped")
    assert (mutant["status"], mutant["reason"]) == ("trapped", "timeout")
    assert evidence in mutant["evidence"]
