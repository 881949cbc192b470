"""`triton.autotune`, where it cannot time anything or must not.

On the host it takes the first configuration that compiles. On a GPU the ordinary run searches,
and a worker takes what that chose.
"""

import contextlib
import functools
import math
import threading
from collections.abc import Iterator
from typing import Any

import pytest
from triton.compiler.errors import CompileTimeAssertionFailure

from tileref import tunings
from tileref.call import Function, is_on_host
from tileref.launcher import Launcher
from tileref.triton.call import unwrapped
from triton import runtime


class Autotuner(threading.local):
    """While a thread searches, its launches are none of the test's. Those that it times are left to
    Triton, and its last one is dropped, to be made again with the configuration that is settled."""

    is_searching = False
    is_timing = False

    def install(self, patches: pytest.MonkeyPatch, launcher: Launcher) -> None:
        run, bench = runtime.Autotuner.run, runtime.Autotuner._bench

        @functools.wraps(bench)
        def time(tuner: Any, /, *given: Any, **options: Any) -> Any:
            with _set(self, "is_timing", True):
                return bench(tuner, *given, **options)

        def search(tuner: Any, given: tuple[Any, ...], options: dict[str, Any]) -> None:
            with _set(self, "is_searching", True):
                run(tuner, *given, **options)

        def launch(tuner: Any, config: Any, given: tuple[Any, ...], options: dict[str, Any]) -> Any:
            __tracebackhide__ = True
            named = dict(zip(tuner.arg_names, given, strict=False))
            tuner.pre_hook(named | options | config.all_kwargs(), reset_only=True)
            with _set(tuner, "configs", [config]):
                return run(tuner, *given, **options)

        @functools.wraps(run)
        def choose(tuner: Any, /, *given: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            if len(tuner.configs) < 2 or self.is_searching:
                return run(tuner, *given, **options)
            tuner.nargs = dict(zip(tuner.arg_names, given, strict=False))
            configs = list(tuner.prune_configs(options))
            function, values = Function.of(tuner.base_fn), unwrapped((*given, *options.values()))
            if is_on_host(values):
                launcher.untimed[function.name] = None
                for config in configs[:-1]:
                    with contextlib.suppress(CompileTimeAssertionFailure):
                        return launch(tuner, config, given, options)
                return launch(tuner, configs[-1], given, options)
            problem = tunings.problem_of(function, values)
            if (index := launcher.recall_tuning(problem)) is None:
                search(tuner, given, options)
                configs += [tuner.best_config] * (tuner.best_config not in configs)
                times = getattr(tuner, "configs_timings", {})
                working = [i for i, c in enumerate(configs) if c in times and _is_finite(times[c])]
                index = launcher.settle_tuning(problem, configs.index(tuner.best_config), working)
            return launch(tuner, configs[min(index, len(configs) - 1)], given, options)

        patches.setattr(runtime.Autotuner, "_bench", time)
        patches.setattr(runtime.Autotuner, "run", choose)


def _is_finite(times: Any) -> bool:
    return math.isfinite(times[0] if isinstance(times, list | tuple) else times)


@contextlib.contextmanager
def _set(owner: object, name: str, value: object) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(owner, name, value)
        yield
