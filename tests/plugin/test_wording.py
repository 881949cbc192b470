"""A mutant is shown in the words of its Python source, and what is shown is true."""

import json
import re

import pytest
from project import Project

KERNELS = """\
import math
import cuda.tile as ct

SCALE = 0.5


def cube(x):
    return x * x * x


@ct.kernel
def mixed(x, out, start, TILE: ct.Constant[int]):
    row = (ct.bid(0) + 1) % 2
    at = 2 * TILE // 4 - 2 + ct.arange(TILE, dtype=ct.int32) + row  # folded first
    total = ct.zeros((TILE,), ct.float32)
    v = total
    for step in range(3):
        v = ct.gather(
            x,  # a comment (
            (step, at),
            padding_value=-1.0,
        ) + 2
        total += ct.where(v > 3, v * SCALE - total, cube(v))
    for trip in range(3):
        total = ct.tanh(total) * ct.gather(x, (trip, at))
        if trip >= start:
            total = total - v * 3
    scaled = total * 0.125
    top = ct.max(scaled + v, 0, keepdims=True)
    e = ct.exp(v - top) / (1 + ct.sum(v))
    ct.store(out, (ct.bid(0), 0), (ct.maximum(e, -total) + e).reshape((1, TILE)))
"""
LAUNCH = """
import cuda.tile as ct, numpy as np

def outcome(kernel):
    x = np.float32([[3, -2, 1, 0.5], [-4, 2, 0.25, 1], [1, -1, 2.5, -3], [7, 5, 6, 4]])
    out = np.zeros((3, 4), "f")
    ct.launch(None, (3,), kernel, (x, out, 1, 4))
    return " ".join(f"{number + 0:.4g}" for number in out.flat)
"""
TEST = """
from kernels import mixed
from launch import outcome

def test_mixed():
    got = outcome(mixed)
    if got != open("expected").read():
        raise AssertionError(f"<{got}>")
"""
# Runs each edited copy of the kernels, and the original, which has no number.
EDITED = """
import glob, importlib, json
from launch import outcome

def test_edits():
    names = [name[:-3] for name in glob.glob("kernels*.py")]
    found = {name: outcome(importlib.import_module(name).mixed) for name in names}
    json.dump(found, open("outcomes.json", "w"))
"""


def outcomes(project):
    project.write("edited.py", EDITED)
    assert project.pytest("--tileref-interpret", "edited.py").code == 0
    return json.loads((project.folder / "outcomes.json").read_text())


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    pytest.importorskip("cuda.tile")
    project = Project(tmp_path_factory.mktemp("wording"))
    project.write("kernels.py", KERNELS)
    project.write("launch.py", LAUNCH)
    project.write("test_it.py", TEST)
    project.write("expected", outcomes(project)["kernels"])
    return project, project.mutate(options=["--tileref-save-cases=saved"])


def rewrites(run):
    return {(m["before"], m["after"]) for m in run.mutants() if "before" in m}


def test_a_mutant_is_shown_as_its_expression_before_and_after(mixed):
    assert rewrites(mixed[1]) >= {
        ("ct.bid(0)", "0"),
        ("start", "1"),
        ("(ct.bid(0) + 1) % 2", "(ct.bid(0) + 1) // 2"),
        ("x * x", "x / x"),
        ("x * x * x", "x * x / x"),
        ("v > 3", "v >= 3"),
        ("v * SCALE - total", "v * SCALE + total"),
        ("v * SCALE - total", "v * (SCALE * 1.01) - total"),
        ("total - v * 3", "total + v * 3"),
        ("total * 0.125", "total * 0.12625"),
        ("ct.exp(v - top)", "ct.exp(v)"),
        ("ct.sum(v)", "ct.max(v)"),
        ("ct.maximum(e, -total)", "ct.minimum(e, -total)"),
        (
            "ct.gather(x, (step, at), padding_value=-1.0)",
            "ct.gather(x, (step, at), padding_value=math.nan)",
        ),
        (
            "total += ct.where(v > 3, v * SCALE - total, cube(v))",
            "total = ct.where(v > 3, v * SCALE - total, cube(v))",
        ),
    }


def test_descriptions_name_what_the_source_names(mixed):
    found = {re.sub(", (and likewise|only in).*", "", m["description"]) for m in mixed[1].mutants()}
    assert found >= {
        "SCALE, which is 0.5, becomes 0.505 in v * SCALE",
        "in the bounds test of ct.gather, at < x.shape[1] compares with <=",
        "every index into x is taken to be 0",
        "where the compiler splits this loop in two, min(3, start) becomes max(3, start)",
        "the compiler splits this loop in two, and in the first part the loop skips its last trip",
    }
    parts = [m for m in mixed[1].mutants() if "only in the second part" in m["description"]]
    assert parts and not any("before" in mutant for mutant in parts)
    vague = "the (sum|difference|product|quotient|multiply-add|carried value|loop counter)(?! in)"
    assert [text for text in found if re.search(vague, text)] == []


def edits(mutant):
    """The source with `after` for `before`, at each place where that stands on its own."""
    source = re.sub(r"\(\n[^)]*\)[^)]*\)", "(x, (step, at), padding_value=-1.0)", KERNELS)
    before, after = mutant["before"], mutant["after"]
    is_expression = after != "pass" and not re.match(r"\w+ ?=[^=]", after)
    body = source.index("def cube")
    for found in re.finditer(rf"(?<![\w.]){re.escape(before)}(?![\w]|, TILE:)", source[body:]):
        start, end = body + found.start(), body + found.end()
        yield source[:start] + (f"({after})" if is_expression else after) + source[end:]


def test_the_edited_source_computes_what_the_mutant_does(mixed):
    project, run = mixed
    expected = (project.folder / "expected").read_text()
    shown = [
        mutant
        for mutant in run.mutants()
        if "before" in mutant and mutant["status"] in ("killed", "survived", "equivalent")
    ]
    assert len(shown) > 50
    for number, mutant in enumerate(shown):
        for place, source in enumerate(edits(mutant)):
            project.write(f"kernels_{number}_{place}.py", source)
    found = outcomes(project)
    wrong = []
    for number, mutant in enumerate(shown):
        wanted = re.search("<(.*)>", mutant["evidence"])[1] if "evidence" in mutant else expected
        if wanted not in [got for name, got in found.items() if f"_{number}_" in name]:
            wrong.append((mutant["before"], mutant["after"]))
    assert wrong == []


def test_only_what_is_left_of_a_fused_product_is_quoted(project):
    project.write(
        "test_it.py",
        """
        import cuda.tile as ct, numpy as np
        C = 1.5

        @ct.kernel
        def fused(x, bytes, n):
            a = ct.load(x, (0,), (4,))
            b = ct.load(x, (1,), (4,))
            scaled = a * b * C
            outer = b * b
            r = scaled + b
            r = r - a / b * r
            if n > 0:
                r = r / (outer + C * C)
            ct.store(x, (0,), r)
            ct.store(bytes, (0,), ct.minimum(ct.load(bytes, (0,), (4,)), 200))

        def test_fused():
            ct.launch(None, (1,), fused, (np.arange(1.0, 9), np.zeros(4, "u1"), 1))
        """,
    )
    found = rewrites(project.mutate("float-op-replaced", "constant-perturbed"))
    assert found >= {("a * b", "a / b"), ("a / b", "a * b")}
    assert not [after for _, after in found if "a * b / C" in after or "outer *" in after]
    assert any(after.endswith(", 201)") for _, after in found)


@pytest.mark.parametrize("route", ["pytest", "case"])
def test_a_renamed_variable_is_not_recalled_from_the_cache(project, route):
    project.tests("""
        def test_double():
            x, out = np.arange(16.0), np.zeros(16)
            run(x, out)
            assert (out == 2 * x).all()
    """)

    def mutate():
        if route == "pytest":
            return project.mutate("float-op-replaced")
        return project.tool("saved", "--backend=cpu", "--mutator=float-op-replaced")

    if route == "case":
        project.pytest("--tileref-interpret", "--tileref-save-cases=saved")
    assert rewrites(mutate()) == rewrites(mutate()) == {("tile + tile", "tile - tile")}
    source = (project.folder / "kernels.py").read_text()
    renamed = source.replace("tile = ", "part = ").replace("tile + tile", "part + part")
    project.write("kernels.py", renamed)
    assert rewrites(mutate()) == {("part + part", "part - part")}


@pytest.mark.parametrize(
    "change",
    [
        lambda source: "\ufeff" + source.replace("\n", "\r\n"),
        lambda source: source.replace("# folded first", "# é ' ("),
    ],
)
def test_line_ends_and_comments_change_no_word(mixed, change):
    project, run = mixed
    (project.folder / "kernels.py").write_text(change(KERNELS), newline="")
    again = project.tool("saved", "--backend=cpu", "--mutator=*-replaced")
    project.write("kernels.py", KERNELS)
    wanted = {
        (m["before"], m["after"]) for m in run.mutants() if "before" in m and "-replaced" in m["id"]
    }
    assert rewrites(again) == wanted


@pytest.mark.parametrize(
    "source",
    [
        "",
        "(((\n" * 40,
        KERNELS.replace("SCALE = 0.5\n", ""),
        re.sub(r"(?m)^ +(?=\w)", r"\g<0>" + "-" * 9999, KERNELS),
    ],
    ids=["empty", "unclosed", "moved", "endless"],
)
def test_a_source_that_no_longer_fits_the_bytecode_is_not_quoted(mixed, source):
    project, _ = mixed
    project.write("kernels.py", source)
    run = project.tool("saved", "--backend=cpu", "--mutator=*-replaced")
    project.write("kernels.py", KERNELS)
    assert len(run.mutants()) > 10 and rewrites(run) == set()
