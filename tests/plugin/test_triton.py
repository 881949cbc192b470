"""The ways in which Triton's kernels are launched, and what the plugin says of them."""

import re

import pytest

KERNELS = """\
import torch, triton, triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def twice(value):
    return value + value


@triton.jit
def double(x, out, n, BLOCK: tl.constexpr = 16):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + places, mask=places < n, other=0.0)
    tl.store(out + places, twice(values), mask=places < n)


def run(x, kernel=double, out=None):
    out = torch.zeros_like(x) if out is None else out
    kernel[lambda meta: (triton.cdiv(len(x), meta["BLOCK"]),)](x, out, len(x))
    return out


def data(n=40):
    return torch.arange(1.0, n + 1, device="cuda")
"""
PLAIN_TEST = "def test_it():\n    assert run(data()).equal(2 * data())\n"


@pytest.fixture
def release():
    return "3.9"


@pytest.fixture
def project(project, release):
    project.use_triton(release)
    project.write("kernels.py", KERNELS)
    return project


def write(project, text):
    project.write("test_it.py", text)
    path = project.folder / "test_it.py"
    path.write_text("import pytest\nfrom kernels import *\n" + path.read_text())


@pytest.mark.parametrize("release", ["3.6", "3.9"])
def test_mutants_are_in_the_authors_words_with_no_cutile(project):
    project.write("no_cutile.py", "import sys\nsys.modules['cuda'] = None")
    write(project, PLAIN_TEST)
    run = project.mutate(options=["-p", "no_cutile"])
    changes = {(each.get("before"), each.get("after")) for each in run.mutants()}
    assert changes >= {
        ("tl.program_id(0)", "0"),
        ("x + places", "x"),
        ("places < n", "places <= n"),
        ("value + value", "value - value"),
        (
            "tl.load(x + places, mask=places < n, other=0.0)",
            "tl.load(x + places, mask=None, other=0.0)",
        ),
    }
    assert run.only("float-op-replaced")["location"] == {
        "file": "kernels.py",
        "line": 7,
        "column": 12,
    }
    assert run.mutants("token-edge-cut") == [] and "never launched" not in run.text
    assert not any(re.search(r"%\w|\bct\.", each["description"]) for each in run.mutants())


def test_every_way_to_launch_is_judged(project):
    write(
        project,
        """
        from triton.tools.tensor_descriptor import TensorDescriptor

        def test_autotune():
            @triton.autotune([triton.Config({"BLOCK": size}) for size in (4, 8)], key=["n"],
                             reset_to_zero=["out"])
            @triton.heuristics({"IS_LONG": lambda given: given["n"] > 4})
            @triton.jit
            def tuned(x, out, n, BLOCK: tl.constexpr, IS_LONG: tl.constexpr):
                tl.static_assert(IS_LONG and BLOCK > 4)
                places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
                tl.store(out + places, tl.load(out + places) + 2 * tl.load(x + places))

            assert run(data(), tuned, data()).equal(2 * data())
            assert tuned.best_config.kwargs == {"BLOCK": 8}

        @triton.jit
        def backward_kernel(x, out, n, BLOCK: tl.constexpr = 8):
            places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
            tl.store(out + places, 2 * tl.load(x + places))

        class Double(torch.autograd.Function):
            forward = staticmethod(lambda context, x: 2 * x)
            backward = staticmethod(lambda context, x: run(x, backward_kernel))

        def test_autograd():
            x = data().requires_grad_()
            Double.apply(x).backward(data())
            assert x.grad.equal(2 * data())

        def test_compiled_kernel():
            x, out = data(), torch.zeros(40, device="cuda")
            compiled = double.warmup(x, out, 40, BLOCK=32, grid=(1,))
            assert compiled.n_regs and not out.any()
            compiled[(2, 1, 1)](x, out, 40, 32)
            double[(0,)](x, x, 40)
            assert out.equal(2 * x)

        @triton.jit
        def mixed(source, pair, missing, scale: tl.float64, wide, flag, F: tl.constexpr):
            value = F(source.load([0])) * scale + (wide >> 40) + flag + (missing is None)
            tl.store(pair[0] + tl.arange(0, 4), value.to(tl.int32) + pair[1])

        def test_arguments():
            out = torch.zeros(4, device="cuda")
            source = TensorDescriptor.from_tensor(data(3), [4])
            pair = triton.reinterpret(out, tl.int32), 1
            mixed[(1,)](source, pair, None, 0.5, 1 << 43, True, twice)
            assert out.view(torch.int32).tolist() == [12, 13, 14, 11]
        """,
    )
    run = project.mutate("store-dropped")
    assert run.code == 0 and "4 passed" in run.text and run.statuses() == {"killed"}
    names = {case["name"] for case in run.report["cases"]}
    assert names == {"tuned", "backward_kernel", "double", "mixed"}
    assert "took the first valid configuration of tuned" in run.text


def test_an_op_with_no_counterpart_leaves_its_kernel_out_by_name_and_line(project):
    write(
        project,
        PLAIN_TEST
        + "@triton.jit\n"
        + "def count(x, out):\n"
        + "    lanes = tl.arange(0, 16)\n"
        + "    tl.store(out + lanes, tl.histogram(tl.load(x + lanes), 16))\n"
        + "def test_count():\n"
        + "    count[(1,)](data().int(), data().int())\n"
        + "def test_compiler_errors_are_tritons():\n"
        + "    with pytest.raises(triton.CompilationError):\n"
        + "        double[(1,)](data(), data(), 3, BLOCK=3)\n",
    )
    run = project.mutate("store-dropped")
    assert run.code == 1 and "2 passed, 1 skipped" in run.text
    assert run.left_out()["count"] == (
        "a launch of it cannot be mutated: "
        "Triton's op 'tt.histogram' has no counterpart in Tile IR (test_it.py:8)"
    )
    assert run.only("store-dropped")["status"] == "killed"


@pytest.mark.parametrize("release", ["3.6", "3.9"])
def test_a_gather_is_pytorchs_and_only_its_authors_code_is_mutated(project):
    write(
        project,
        """
        @triton.jit
        def grid(start, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
            return start + tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]

        @triton.jit
        def take(x, index, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr, AXIS: tl.constexpr):
            taken = tl.gather(tl.load(grid(x, 256, 4)), tl.load(grid(index, ROWS, COLUMNS)), AXIS)
            tl.store(grid(out, ROWS, COLUMNS), taken)

        @pytest.mark.parametrize("shape, axis", [((2, 4), 0), ((256, 8), 1)])
        @pytest.mark.parametrize(
            "kind, of_index",
            [(torch.float, torch.int64), (torch.bfloat16, torch.uint8), (torch.int8, torch.int32)],
        )
        def test_it(shape, axis, kind, of_index):
            x = (torch.randn(256, 4, device="cuda") * 40).to(kind)
            index = torch.randint(x.shape[axis], shape, device="cuda")
            index[0, 0] = x.shape[axis] - 1
            out = x.new_zeros(shape)
            take[(1,)](x, index.to(of_index), out, *shape, axis)
            assert out.equal(x.gather(axis, index))
        """,
    )
    run = project.mutate("reduce-*", "select-*", "compare-*", "store-dropped")
    assert run.code == 0 and "6 passed" in run.text
    assert [each["mutator"] for each in run.mutants()] == ["store-dropped"]


def test_assembly_is_taken_only_if_it_is_one_known_instruction(project):
    write(
        project,
        """
        @triton.jit
        def apply(x, out, TEXT: tl.constexpr):
            values = tl.load(x + tl.arange(0, 4))
            given = tl.inline_asm_elementwise(TEXT, "=r,r", [values], out.dtype.element_ty, True, 1)
            tl.store(out + tl.arange(0, 4), given)

        @pytest.mark.parametrize(
            "text, reference",
            [
                ("mov.b32 $0,$1;", torch.clone),
                ("\\n  tanh.approx.f32 $0, $1;\\n", torch.tanh),
                ("ex2.approx.ftz.f32 $0, $1;", torch.exp2),
                ("lg2.approx.f32 $0, $1;", torch.log2),
                ("rcp.approx.f32 $0, $1;", torch.reciprocal),
                ("sin.approx.f32 $0, $1;", torch.sin),
                ("cos.approx.f32 $0, $1;", torch.cos),
            ],
        )
        def test_known(text, reference):
            out = torch.zeros(4, device="cuda")
            apply[(1,)](data(4), out, text)
            torch.testing.assert_close(out, reference(data(4)))

        @pytest.mark.parametrize(
            "text, kind",
            [
                ("mov.f32 $0, $1; neg.f32 $0, $0;", torch.float32),
                ("mov.f32 $0, $10;", torch.float32),
                ("neg.f32 $0, $1;", torch.float32),
                ("mov.b32 $0, $1;", torch.int32),
            ],
        )
        def test_other(text, kind):
            apply[(1,)](data(4), data(4).to(kind), text)
        """,
    )
    run = project.pytest("--tileref-interpret", "-rs")
    assert "7 passed, 4 skipped" in run.text and "unless it is one move" in run.text


@pytest.mark.parametrize("release", ["3.6", "3.9"])
def test_tritons_own_interpreter_hides_no_launch(project):
    project.write("conftest.py", "import os\nos.environ['TRITON_INTERPRET'] = '1'")
    write(
        project,
        """
        @triton.jit
        def total(x, out):
            tl.extra.cuda.gdc_wait()
            tl.store(out, tl.sum(tl.load(x + tl.arange(0, 4))))

        def test_it():
            out = torch.zeros(1)
            total[(1,)](torch.arange(4.0), out)
            assert out.item() == 6
        """,
    )
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "killed"


def test_it_does_not_start_once_triton_is_set_to_interpret(project):
    project.environment["TRITON_INTERPRET"] = "1"
    write(project, PLAIN_TEST)
    run = project.pytest("-p", "triton", "--tileref-interpret")
    assert run.code == 4 and "TRITON_INTERPRET" in run.text


def test_a_release_that_is_too_old_is_named(project):
    project.write("no_cutile.py", "import sys\nsys.modules['cuda'] = None")
    project.write("triton.py", "__version__ = '3.5.1'")
    project.write("test_it.py", "import triton\ndef test_it(): pass")
    run = project.pytest("-p", "no_cutile", "--tileref-interpret")
    assert "needs Triton 3.6 to see a launch, and this is 3.5.1" in run.text


def test_the_driver_names_the_emulated_gpu_and_compiled_code_is_a_skip(project):
    write(
        project,
        """
        def test_driver():
            triton.runtime.driver.active.set_current_device(0)
            assert triton.runtime.driver.active.get_device_capability(0) == (8, 9)
            assert triton.testing.get_dram_gbps() > 0
            assert double[(1,)](data(), data(), 3, num_warps=8).metadata.num_warps == 8

        def test_code():
            assert "add.f32" in double[(1,)](data(), data(), 3).asm["ptx"]

        def test_time():
            triton.testing.do_bench(data)
        """,
    )
    run = project.pytest("--tileref-interpret", "--tileref-arch=sm_89", "-rs")
    assert "1 passed, 2 skipped" in run.text and "compiled code needs a real GPU" in run.text


def test_a_contract_speaks_of_a_tensor_that_is_only_a_pointer(project):
    write(project, PLAIN_TEST)
    assert project.mutate("signedness-flipped").statuses() == {"survived"}
    table = '[tool.tileref.kernels.double]\nrequire = ["n == x.shape[0]", "x.strides[0] == 1"]'
    project.write("pyproject.toml", table)
    assert project.mutate("signedness-flipped").statuses() == {"equivalent"}
    write(project, "def test_it():\n    run(data()[::2])\n")
    assert "x.strides[0] == 1" in project.pytest("--tileref-interpret").text


def test_defects_are_in_tritons_words_and_work_in_place_is_none(project):
    write(
        project,
        """
        @triton.jit
        def total(x, out, n):
            lanes = tl.arange(0, 64)
            tl.store(out, tl.sum(tl.load(x + lanes, mask=lanes < n)))

        def test_total():
            total[(1,)](data(), data(1), 40)

        def test_in_place():
            x = data()
            assert run(x, out=x).equal(2 * data())
        """,
    )
    run = project.pytest("--tileref-interpret")
    [defect] = re.findall(r".*defect: .*", run.text)
    assert defect == (
        "test_it.py:7:26: defect: out depends on lanes that this tl.load leaves undetermined"
    )
    assert "seen in test_total, where the load has no `other`" in run.text


def test_a_pointer_that_stays_in_its_storage_is_only_suspected(project):
    write(
        project,
        """
        @triton.jit
        def previous(x, out):
            tl.store(out, tl.load(x - 1))

        @pytest.mark.parametrize("start", [1, 0])
        def test_previous(start):
            previous[(1,)](data()[start:], data(1))
        """,
    )
    within = project.pytest("--tileref-interpret", "--tileref-strict", "-k", "1")
    assert within.code == 0 and "it stays within the storage" in within.text
    assert project.pytest("--tileref-interpret", "--tileref-strict").code == 1


def test_the_readers_own_code_has_no_mutants(project):
    write(
        project,
        """
        @triton.jit
        def error_function(x, out, n, BLOCK: tl.constexpr = 8):
            tl.store(out + tl.program_id(0), libdevice.erf(tl.load(x + tl.program_id(0))))

        def test_it():
            out = torch.zeros(4, device="cuda")
            error_function[(4,)](data(4), out, 4)
            torch.testing.assert_close(out, data(4).erf())
        """,
    )
    run = project.mutate("float-op-replaced", "constant-perturbed", "store-dropped")
    assert [each["mutator"] for each in run.mutants()] == ["store-dropped"]


def test_a_saved_case_and_an_edited_helper(project):
    write(project, PLAIN_TEST)
    options = ["--tileref-save-cases=cases"]
    first = project.mutate("float-op-replaced", options=options)
    saved = project.tool("cases/double.yaml", "--mutator=float-op-replaced")
    assert saved.only("float-op-replaced")["status"] == "killed"
    assert first.only("float-op-replaced")["id"] in saved.only("float-op-replaced")["aliases"]

    assert "1 verdicts from the cache" in project.mutate("float-op-replaced").text
    project.write("kernels.py", KERNELS.replace("value + value", "tl.abs(value + value)"))
    assert "from the cache" not in project.mutate("float-op-replaced").text


def test_an_edit_to_a_kernel_that_may_run_unseen_reruns_the_tests(project):
    unseen = "@triton.jit\ndef reference(out):\n    tl.store(out, tl.program_id(0) + 1)\n"
    project.write("kernels.py", KERNELS + unseen)
    write(project, PLAIN_TEST)
    assert "never launched: reference" in project.mutate("store-dropped").text
    project.write("kernels.py", KERNELS + unseen.replace("+ 1", "+ 2"))
    assert "from the cache" not in project.mutate("store-dropped").text


@pytest.mark.parametrize("release", ["3.6", "3.9"])
def test_no_launch_gets_the_code_of_another(project):
    write(
        project,
        """
        VALUE = tl.constexpr(0)

        def giving(number):
            number = tl.constexpr(number)
            @triton.jit
            def give():
                return number
            return give

        class Holder:
            def __init__(self, number):
                self.number = number

        @triton.jit
        def from_tuple(out, GIVERS: tl.constexpr):
            tl.store(out, GIVERS[0]())

        @triton.jit
        def from_function(out, GIVE: tl.constexpr):
            tl.store(out, GIVE())

        @triton.jit
        def from_options(out):
            tl.store(out, tl.extra.cuda.num_warps())

        @triton.jit
        def from_object(out, HOLDER: tl.constexpr):
            tl.store(out, HOLDER.number)

        def from_global(out):
            tl.store(out, VALUE)

        def with_global(out, n):
            globals()["VALUE"] = tl.constexpr(n)
            triton.jit(from_global)[(1,)](out)

        @pytest.mark.parametrize("launch", [
            lambda out, n: from_tuple[(1,)](out, (giving(n),)),
            lambda out, n: from_function[(1,)](out, tl.constexpr(giving(n))),
            lambda out, n: from_options[(1,)](out, num_warps=n),
            lambda out, n: from_object[(1,)](out, Holder(n)),
            with_global,
        ])
        def test_it(launch):
            for n in (1, 2, 4, 8):
                launch(out := data(1), n)
                assert out.item() == n
                __import__("gc").collect(1)
        """,
    )
    assert "5 passed" in project.pytest("--tileref-interpret").text


def test_a_launch_that_only_triton_takes_is_left_out_though_its_error_is_caught(project):
    write(
        project,
        """
        from triton.experimental import gluon
        from triton.experimental.gluon import language as gl

        @gluon.jit
        def laid_out(out):
            gl.store(out + gl.arange(0, 32, layout=gl.BlockedLayout([1], [32], [4], [0])), 1)

        @triton.jit
        def half(out, value: tl.float16):
            tl.store(out, value)

        @triton.jit
        def deep(out):
            tl.store(out, 1)

        @triton.jit
        def wide(out):
            tl.store(out, 1)

        @pytest.mark.parametrize("launch", [
            lambda: laid_out[(1,)](data()),
            lambda: half[(1,)](data(), 1.0),
            lambda: deep[(1,)](data(1).reshape([1] * 9)),
            lambda: wide[(1,)](triton.reinterpret(data(), tl.int8)),
        ])
        def test_with_a_fallback(launch):
            with __import__("contextlib").suppress(Exception):
                launch()

        def test_it():
            assert run(data()).equal(2 * data())
        """,
    )
    run = project.mutate("store-dropped")
    assert run.code == 1 and "1 passed, 4 skipped" in run.text
    assert run.left_out().keys() >= {"laid_out", "half", "deep", "wide"}


def test_an_edit_to_a_kernels_decorator_reruns_the_tests(project):
    tuned = "@triton.autotune([triton.Config({}, pre_hook=lambda given: None)], key=[])\n"
    kernels = KERNELS.replace("@triton.jit\ndef double", tuned + "@triton.jit\ndef double")
    project.write("kernels.py", kernels)
    write(project, PLAIN_TEST)
    assert project.mutate("store-dropped").statuses() == {"killed"}
    project.write("kernels.py", kernels.replace(": None", ": given['out'].copy_(2 * given['x'])"))
    assert project.mutate("store-dropped").statuses() == {"survived"}


def test_two_branches_that_compile_alike_keep_their_own_verdicts_in_the_cache(project):
    write(
        project,
        """
        @triton.jit
        def fill(out, IS_CHECKED: tl.constexpr):
            if IS_CHECKED:
                tl.store(out, 7)
            else:
                tl.store(out, 7)

        def test_it():
            fill[(1,)](data(1), False)
            fill[(1,)](out := data(1), True)
            assert out.item() == 7
        """,
    )
    for _ in range(2):
        run = project.mutate("store-dropped")
        assert [each["status"] for each in run.mutants()] == ["killed", "survived"]
    assert "2 verdicts from the cache" in run.text


def test_a_stride_that_no_variant_could_vary_is_not_tied_to_a_size(project):
    write(
        project,
        """
        @triton.jit
        def sums(x, out, step, n):
            row, lanes = tl.program_id(0), tl.arange(0, 8)
            tl.store(out + row, tl.sum(tl.load(x + row * step + lanes, lanes < n, 0.0)))

        def run(x):
            out = x.new_zeros(len(x))
            sums[(len(x),)](x, out, x.stride(0), x.shape[1])
            return out

        @pytest.mark.parametrize("n", [3, 5])
        def test_sums(n):
            assert run(data(4 * n).view(4, n)).equal(data(4 * n).view(4, n).sum(1))
        """,
    )
    run = project.mutate("args-swapped", "signedness-flipped", options=["--tileref-audit"])
    [offer] = [each for each in run.report["findings"] if each["kind"] == "contract"]
    assert "`n == x.shape[1]`" in offer["remedy"] and "step" not in offer["remedy"]
    assert not {each["id"] for each in run.mutants("args-swapped")} & set(offer["mutants"])


def test_a_size_that_is_compiled_in_has_its_authors_name(project):
    kernels = KERNELS.replace("out, n, BLOCK", "out, n: tl.constexpr, BLOCK")
    project.write("kernels.py", kernels)
    write(project, PLAIN_TEST.replace("data()", "data(32)"))
    [finding] = project.mutate("store-mask-dropped").report["findings"]
    assert finding["title"].startswith("no test has a partial tile: n is 32")


def test_a_mutant_changes_the_same_variable_in_every_specialisation(project):
    write(
        project,
        """
        @triton.jit
        def total(x, out, extra, checked_scale, unchecked_scale):
            checked, unchecked = 1.0, 2.0
            for i in range(3):
                if extra is not None:
                    checked += tl.load(extra + i)
                unchecked += tl.load(x + i)
            tl.store(out, checked * checked_scale)
            tl.store(out + 1, unchecked * unchecked_scale)

        @pytest.mark.parametrize("n", [2, 3])
        @pytest.mark.parametrize("has_extra", [True, False])
        def test_total(has_extra, n):
            out = data(2)
            total[(1,)](data(), out, data() if has_extra else None, n, n + 5)
            assert out[0] == (6 * has_extra + 1) * n
        """,
    )
    run = project.mutate("loop-carry-dropped", "scalar-frozen", "constant-perturbed")
    changed = [
        (found[0], each["status"])
        for each in run.mutants()
        if (found := re.search(r"\w*checked\w*", each["description"]))
    ]
    assert sorted(changed) == [
        *[("checked", "killed")] * 2,
        ("checked_scale", "killed"),
        *[("unchecked", "survived")] * 2,
        ("unchecked_scale", "survived"),
    ]
