"""Has Triton lower a kernel to TTIR, which needs no GPU.

None of its passes is run. They would merge the ops of different lines, and a mutant is of one line.
"""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

import pytest
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend
from triton.compiler.code_generator import CodeGenerator

import triton

LANES_OF_A_WARP = 32


def target_of(arch: str) -> Any:
    return GPUTarget("cuda", int(arch.removeprefix("sm_")), LANES_OF_A_WARP)


def is_debugged(kernel: Any, options: dict[str, Any]) -> bool:
    """Only then does `tl.device_assert` do anything."""
    return bool(options.get("debug", kernel.debug) or triton.knobs.runtime.debug)


def export(
    kernel: Any,
    types: dict[str, Any],
    constants: dict[tuple[int, ...], object],
    given: dict[str, Any],
    arch: str,
) -> bytes:
    """`given` has the keywords of the launch. It raises what Triton's own compiler would."""
    target = target_of(arch)
    backend = make_backend(target)
    own = {
        "debug": is_debugged(kernel, given),
        "sanitize_overflow": False,
        "enable_fp_fusion": True,
    }
    options = backend.parse_options(given | own)
    for name in given.keys() - vars(options).keys() - types.keys():
        raise KeyError(f"the kernel has no parameter, and Triton no option, named '{name}'")
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    with _placing_exactly():
        module = ASTSource(kernel, types, constants).make_ir(
            target,
            options,
            backend.get_codegen_implementation(options),
            backend.get_module_map(),
            context,
        )
    return str(module).encode()


@contextlib.contextmanager
def _placing_exactly() -> Iterator[None]:
    """Before 3.8, Triton puts an op at its last operand, and leaves out a function's indentation.
    It may also be told to leave out all places."""
    visit = CodeGenerator.visit

    def visit_and_return(generator: Any, node: Any) -> Any:
        if hasattr(generator, "begin_col"):
            return visit(generator, node)
        if isinstance(node, ast.Module):
            first = generator.jit_fn.raw_src[0]
            for each in ast.walk(node):
                if isinstance(each, ast.expr | ast.stmt):
                    each.col_offset += len(first) - len(first.lstrip())
        place = generator.builder.get_loc()
        result = visit(generator, node)
        generator.builder.set_loc(place)
        return result

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(CodeGenerator, "visit", visit_and_return)
        patches.delenv("TRITON_DISABLE_LINE_INFO", raising=False)
        yield
