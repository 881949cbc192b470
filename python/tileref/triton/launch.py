"""What stands in for the launch of a `@triton.jit` function, and of what that compiles to."""

import functools
import weakref
from collections.abc import Callable
from ctypes import c_uint32
from types import SimpleNamespace
from typing import Any, NoReturn

import pytest
from triton.compiler import CompiledKernel
from triton.runtime import JITFunction

from tileref import library
from tileref.call import Attempt, Function, is_on_host
from tileref.launcher import Launcher, UnsupportedError
from tileref.triton.autotuner import Autotuner
from tileref.triton.call import TritonCall, bind, unwrapped

Runner = Callable[..., Any]

DEFAULT_OPTIONS = {"num_warps": 4, "num_ctas": 1, "num_stages": 3}


class Uncompiled:
    """What a launch gives where Triton compiled nothing. Wrappers work out a grid from its needs,
    so it has modest ones."""

    n_regs = 32
    n_spills = 0

    def __init__(self, runner_for: Callable[[Any], Runner], options: dict[str, Any]) -> None:
        """`options` are the keywords of the launch."""
        self._runner_for = runner_for
        own = {name: options.get(name) or default for name, default in DEFAULT_OPTIONS.items()}
        self.metadata = SimpleNamespace(shared=1024, **own)

    @property
    def asm(self) -> NoReturn:
        raise UnsupportedError("Triton's compiled code needs a real GPU")

    def _init_handles(self) -> None:
        pass

    def __getitem__(self, grid: Any) -> Runner:
        return self._runner_for(grid)


class Launches:
    def __init__(self, patches: pytest.MonkeyPatch, launcher: Launcher) -> None:
        self._launcher = launcher
        self._autotuner = Autotuner()
        self._autotuner.install(patches, launcher)
        self._run = JITFunction.run
        # Of each compiled kernel: its function, and the options that it was compiled with.
        self._origins: weakref.WeakKeyDictionary[Any, tuple[Any, dict[str, Any]]] = (
            weakref.WeakKeyDictionary()
        )
        subscript = CompiledKernel.__getitem__

        @functools.wraps(self._run)
        def run(kernel: Any, /, *given: Any, grid: Any, warmup: bool, **options: Any) -> Any:
            __tracebackhide__ = True
            return self._launch(kernel, given, options, grid, warmup)

        def runner_for(compiled: Any, grid: Any) -> Runner:
            origin = self._origins.get(compiled)
            return self._runner(*origin, grid) if origin else subscript(compiled, grid)

        patches.setattr(JITFunction, "run", run)
        patches.setattr(CompiledKernel, "__getitem__", runner_for)

    def _runner(self, kernel: Any, options: dict[str, Any], grid: Any) -> Runner:
        """A compiled kernel takes every argument by position, its constants too."""

        def run(*given: Any, stream: object = None) -> None:
            __tracebackhide__ = True
            others = {k: v for k, v in options.items() if k not in kernel.arg_names[: len(given)]}
            self._launch(kernel, given, others, grid, False)

        return run

    def _launch(
        self, kernel: Any, given: tuple[Any, ...], options: dict[str, Any], grid: Any, warmup: bool
    ) -> Any:
        __tracebackhide__ = True
        results = [Uncompiled(functools.partial(self._runner, kernel, options), options)]

        def forward() -> None:
            results.append(self._run(kernel, *given, grid=grid, warmup=warmup, **options))
            if isinstance(results[-1], CompiledKernel):
                self._origins[results[-1]] = kernel, options

        if self._autotuner.is_searching:
            if self._autotuner.is_timing:
                self._launcher.forward(forward)
            return results[-1]
        if warmup:
            if not self._launcher.is_emulating:
                forward()
            return results[-1]
        values = bind(kernel, given, options)
        on_host = is_on_host(unwrapped(tuple(values.values())))
        self._launcher.check_backend(on_host)
        grid = tuple(map(int, grid(values) if callable(grid) else grid))
        if 0 in grid:  # Triton launches nothing, and does not object
            return results[-1]
        if on_host:
            library.call("grid_check", (c_uint32 * 3)(*(*grid, 1, 1)[:3]))
            for hook in kernel.pre_run_hooks:
                hook(*given, **options)
        function = Function.of(kernel.fn)
        read = functools.partial(TritonCall, kernel, grid, values, options)
        try:
            self._launcher.take(Attempt(function, on_host, read, forward))
        except library.LibraryError as error:
            if not on_host:
                raise
            cause = f"the interpreter cannot run {function.name}: {error}"
            raise UnsupportedError(cause, function) from None
        return results[-1]


def install(
    patches: pytest.MonkeyPatch, launcher: Launcher, note_definition: Callable[[Any, bool], None]
) -> None:
    define = JITFunction.__init__

    @functools.wraps(define)
    def define_and_note(kernel: Any, *given: Any, **options: Any) -> None:
        __tracebackhide__ = True
        define(kernel, *given, **options)
        # Nothing else tells a kernel from a function that kernels call.
        if "program_id" in kernel.fn.__code__.co_names:
            note_definition(kernel.fn, True)

    patches.setattr(JITFunction, "__init__", define_and_note)
    Launches(patches, launcher)
