"""One mutant makes the same change to the source in every specialisation of its function."""

import pytest

# Without EXTRA the first sum stays as it starts, and is not even carried unless it is stored.
SUMS = """
@ct.kernel
def sums(x, out, EXTRA: ct.Constant[bool], STORES: ct.Constant[bool]):
    {both} = ct.full((8,), 1.0, ct.float32), ct.full((8,), 2.0, ct.float32)
    for i in range(3):
        tile = ct.load(x, (i,), (8,))
        {update}
    if STORES:
        ct.store(out, (0,), {first})
    ct.store(out, (1,), {second})

def run_sums(extra, stores):
    out = np.zeros(16, np.float32)
    ct.launch(None, (1,), sums, (np.ones(24, np.float32), out, extra, stores))
    return out[::8]
"""
VARIABLES = SUMS.format(
    both="a, b",
    first="a",
    second="b",
    update="if EXTRA:\n            a = a - tile\n        b = b + tile",
)
TUPLE = SUMS.format(
    both="s", first="s[0]", second="s[1]", update="s = s[0] - tile if EXTRA else s[0], s[1] + tile"
)


def statuses(run, words):
    return [each["status"] for each in run.mutants() if words in each["description"]]


@pytest.mark.parametrize("kernel", [VARIABLES, TUPLE], ids=["variables", "tuple"])
def test_a_check_of_one_sum_kills_no_mutant_of_another(project, kernel):
    tests = """
def test_second():
    assert run_sums(False, False)[1] == 5

def test_blind():
    run_sums(True, True)
"""
    project.tests(kernel + tests)
    run = project.mutate("loop-carry-dropped", "constant-perturbed")
    assert statuses(run, "again from 1") == statuses(run, "1 becomes 1.01") == ["survived"]
    assert statuses(run, "again from 2") == statuses(run, "2 becomes 2.02") == ["killed"]


@pytest.mark.parametrize("kernel", [VARIABLES, TUPLE], ids=["variables", "tuple"])
def test_a_first_value_is_one_mutant_even_where_the_loop_leaves_it_alone(project, kernel):
    tests = """
def test_first():
    assert run_sums(True, True)[0] == -2

def test_blind():
    run_sums(False, True)
"""
    project.tests(kernel + tests)
    assert statuses(project.mutate("constant-perturbed"), "1 becomes 1.01") == ["killed"]


def test_a_check_of_one_input_kills_no_mutant_that_clobbers_another(project):
    project.tests("""
        @ct.kernel
        def add(x, y, out):
            ct.store(out, (0,), (ct.load(x, (0,), (4,)) + ct.load(y, (0,), (4,))).astype(out.dtype))

        @pytest.mark.parametrize("types", ["fe", "ef"])
        def test_add(types):
            x, y = (np.ones(4, each) for each in types)
            ct.launch(None, (1,), add, (x, y, np.zeros(4, "f")))
            assert (x == 1).all()
    """)
    mutants = project.mutate("input-clobbered").mutants()
    assert {each["description"][-1]: each["status"] for each in mutants} == {
        "x": "killed",
        "y": "survived",
    }


def test_a_check_of_two_printed_values_kills_no_mutant_that_swaps_two_others(project):
    project.tests("""
        @ct.kernel
        def show(x, a: int, b: int, c: int, IS_BRIEF: ct.Constant[bool]):
            ct.print("-" if IS_BRIEF else a, b, c)

        @pytest.mark.parametrize("is_brief", [True, False])
        def test_show(is_brief, capsys):
            ct.launch(None, (1,), show, (np.zeros(4), 1, 2, 3, is_brief))
            assert not is_brief or capsys.readouterr().out.split() == ["-", "2", "3"]
    """)
    run = project.mutate("print-args-swapped")
    assert statuses(run, "b and c") == ["killed"]
    assert statuses(run, "a and b") == ["survived"]


def test_a_check_of_one_variable_of_a_branch_kills_no_mutant_of_another(project):
    project.tests("""
        @ct.kernel
        def pick(x, out, n: int, BOTH: ct.Constant[bool]):
            if n > 0:
                a, b = 3.0, 5.0
                ct.store(x, (0,), 0.0)
            else:
                a, b = 7.0, 9.0
            if BOTH:
                ct.store(out, (0,), a)
            ct.store(out, (1,), b)

        @pytest.mark.parametrize("both", [False, True])
        def test_pick(both):
            out = np.zeros(2, np.float32)
            ct.launch(None, (1,), pick, (np.zeros(1, np.float32), out, 1, both))
            assert out[1] == 5
    """)
    run = project.mutate("constant-perturbed")
    assert statuses(run, "5 becomes") == ["killed"]
    assert statuses(run, "3 becomes") == ["survived"]


def test_a_check_of_one_step_of_an_expression_kills_no_mutant_of_another(project):
    project.tests("""
        @ct.kernel
        def scale(x, out, factor: float, IS_FIXED: ct.Constant[bool]):
            k = 2.0 if IS_FIXED else factor
            ct.store(out, (0,), k * 3.0 * ct.load(x, (0,), (4,)))

        @pytest.mark.parametrize("is_fixed", [True, False])
        def test_scale(is_fixed):
            out = np.zeros(4, np.float32)
            ct.launch(None, (1,), scale, (np.full(4, 5, np.float32), out, 7.0, is_fixed))
            assert not is_fixed or (out == 30).all()
    """)
    mutants = project.mutate("float-op-replaced").mutants()
    assert {each["before"]: each["status"] for each in mutants} == {
        "k * 3.0": "survived",
        "k * 3.0 * ct.load(x, (0,), (4,))": "killed",
    }


def test_a_check_of_one_sum_in_a_branch_kills_no_mutant_that_narrows_another(project):
    project.tests("""
        @ct.kernel
        def sums(x, out, n: int, BOTH: ct.Constant[bool]):
            a, b = ct.zeros((8,), ct.float32), ct.zeros((8,), ct.float32)
            for i in range(3):
                if i < n:
                    tile = ct.load(x, (i,), (8,))
                    a = a + tile
                    b = b + tile
            if BOTH:
                ct.store(out, (0,), a)
            ct.store(out, (1,), b)

        @pytest.mark.parametrize("both", [False, True])
        def test_sums(both):
            out = np.zeros(16, np.float32)
            ct.launch(None, (1,), sums, (np.full(24, 1001, np.float32), out, 3, both))
            assert out[8] == 3003
    """)
    run = project.mutate("accumulator-narrowed")
    assert (statuses(run, "a passes"), statuses(run, "b passes")) == (["survived"], ["killed"])


def test_a_check_of_one_index_kills_no_mutant_of_another(project):
    project.tests("""
        @ct.kernel
        def pick(x, out, HAS_ROWS: ct.Constant[bool]):
            lanes = ct.arange(8, dtype=ct.int32)
            row = lanes // 4 if HAS_ROWS else 0
            column = lanes % 4
            ct.store(out, (0,), ct.gather(x, row * 4 + column))

        @pytest.mark.parametrize("has_rows", [False, True])
        def test_pick(has_rows):
            out = np.zeros(8, np.float32)
            ct.launch(None, (1,), pick, (np.arange(64, dtype=np.float32), out, has_rows))
            assert has_rows or out[5] == 1
    """)
    run = project.mutate("gather-as-contiguous")
    assert (statuses(run, "by row"), statuses(run, "by column")) == (["survived"], ["killed"])


def test_a_check_of_a_plain_sum_kills_no_other_change_to_a_fused_one(project):
    project.tests("""
        @ct.kernel
        def update(x, out, SCALES: ct.Constant[bool]):
            a = ct.load(x, (0,), (4,))
            step = a * a if SCALES else ct.exp(a)
            ct.store(out, (0,), a + step)

        @pytest.mark.parametrize("scales", [False, True])
        def test_update(scales):
            out = np.zeros(4, np.float32)
            ct.launch(None, (1,), update, (np.full(4, 3, np.float32), out, scales))
            assert scales or out[0] > 20
    """)
    run = project.mutate("float-op-replaced")
    assert statuses(run, "becomes a - ") == ["killed"]
    assert statuses(run, "a has the wrong sign") == ["survived"]
