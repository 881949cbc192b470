"""cuTile's autotuner, where it cannot time anything or must not.

On the host it takes the first configuration. On a GPU the ordinary run searches, and a worker takes
what that chose: another search might choose otherwise, and its trials could meet a mutant's output.
"""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import cuda.tile as ct
import pytest
from cuda.tile import tune

from tileref import tunings
from tileref.call import Function, is_on_host
from tileref.cutile import arguments
from tileref.cutile.call import CutileCall
from tileref.cutile.patching import replace_everywhere
from tileref.launcher import Launcher


def _result(config: object, failures: Sequence[object] = ()) -> Any:
    # Callers compare times and divide by them, so this one is finite and not zero.
    best = tune.Measurement(config=config, mean_us=1.0, num_samples=0, error_margin_us=0.0)
    return tune.TuningResult(best=best, successes=(best,), failures=tuple(failures))


class Autotuner:
    def __init__(self, patches: pytest.MonkeyPatch, launcher: Launcher) -> None:
        self._launcher = launcher
        self._original = tune.exhaustive_search

        @functools.wraps(self._original)
        def search(*given: Any, **options: Any) -> Any:
            return self._search(*given, **options)

        replace_everywhere(patches, [self._original], search)

    def _search(
        self,
        search_space: Sequence[object],
        stream: object,
        grid_fn: Callable[[object], tuple[int, ...]],
        kernel: Any,
        args_fn: Callable[[object], tuple[object, ...]],
        hints_fn: Callable[[object], dict[str, object]] | None = None,
        **options: object,
    ) -> Any:
        def search_gpu() -> Any:
            return self._original(
                search_space, stream, grid_fn, kernel, args_fn, hints_fn, **options
            )

        failures = []
        for config in search_space:
            grid = grid_fn(config)
            chosen = kernel if isinstance(kernel, ct.kernel) else kernel(config)
            chosen = chosen.replace_hints(**hints_fn(config) if hints_fn else {})
            try:
                values = args_fn(config)
                if not is_on_host(values):
                    break
                arguments.check(stream, grid, chosen, values)
                self._launcher.prepare(CutileCall(chosen, grid, values))
            except Exception as error:
                failures.append((config, type(error), str(error)))
                continue
            self._launcher.untimed[Function.of(chosen._pyfunc).name] = None
            return _result(config, failures)
        else:
            if not failures:
                return search_gpu()  # which says that there is nothing to search
            config, kind, message = failures[0]
            raise ValueError(
                f"No valid config found in search space.\nConfig: {config}\n"
                f"{kind.__name__}: {message}"
            )
        problem = tunings.problem_of(Function.of(chosen._pyfunc), values)
        if (index := self._launcher.recall_tuning(problem)) is not None:
            return _result(search_space[min(index, len(search_space) - 1)])
        result = search_gpu()
        indices = {id(config): index for index, config in enumerate(search_space)}
        timed = {indices[id(each.config)]: each for each in (*result.successes, result.best)}
        index = self._launcher.settle_tuning(problem, indices[id(result.best.config)], timed)
        return dataclasses.replace(result, best=timed[index])
