"""cuTile's autotuner for arrays on the host. With nothing to time, it takes one configuration."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import cuda.tile as ct
import pytest
from cuda.tile import tune

from tileref import arguments, cutile
from tileref.launcher import Launcher


class Autotuner:
    def __init__(self, patches: pytest.MonkeyPatch, launcher: Launcher) -> None:
        self.kernels: dict[str, None] = {}  # those that were tuned, in order
        self._launcher = launcher
        original = tune.exhaustive_search

        @functools.wraps(original)
        def search(*given: Any, **options: Any) -> Any:
            return self._take_first(*given, **options) or original(*given, **options)

        cutile.replace_everywhere(patches, [original], search)

    def _take_first(
        self,
        search_space: Sequence[object],
        stream: object,
        grid_fn: Callable[[object], tuple[int, ...]],
        kernel: Any,
        args_fn: Callable[[object], tuple[object, ...]],
        hints_fn: Callable[[object], dict[str, object]] | None = None,
        **_: object,
    ) -> Any:
        """The first that cuTile would launch. None if the search is cuTile's own to make."""
        failures = []
        for config in search_space:
            grid = grid_fn(config)
            chosen = kernel if isinstance(kernel, ct.kernel) else kernel(config)
            chosen = chosen.replace_hints(**hints_fn(config) if hints_fn else {})
            try:
                values = args_fn(config)
                if not arguments.is_on_host(values):
                    return None
                arguments.check(stream, grid, chosen, values)
                self._launcher.prepare(cutile.Call(chosen, grid, values))
            except Exception as error:
                failures.append((config, type(error), str(error)))
                continue
            self.kernels[cutile.Function.of(chosen).name] = None
            # Callers compare times and divide by them, so this one is finite and not zero.
            best = tune.Measurement(config=config, mean_us=1.0, num_samples=0, error_margin_us=0.0)
            return tune.TuningResult(best=best, successes=(best,), failures=tuple(failures))
        if failures:
            config, kind, message = failures[0]
            raise ValueError(
                f"No valid config found in search space.\nConfig: {config}\n"
                f"{kind.__name__}: {message}"
            )
        return None
