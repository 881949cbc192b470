"""What stands in for `cuda.tile.launch`, and for the making of a kernel."""

from collections.abc import Callable
from typing import Any

import cuda.tile as ct
import pytest
from cuda.tile import _cext, _compile

from tileref.call import Attempt, Function, is_on_host
from tileref.cutile import arguments
from tileref.cutile.autotuner import Autotuner
from tileref.cutile.call import CutileCall
from tileref.cutile.patching import replace_everywhere
from tileref.imports import when_imported
from tileref.launcher import Launcher


class Launch:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._original = ct.launch

    def __call__(self, /, *given: Any, **options: Any) -> None:
        __tracebackhide__ = True
        launcher, on_host = self._launcher, is_on_host((given, *options.values()))
        launcher.check_backend(on_host)

        def forward() -> None:
            self._original(*given, **options)

        try:
            arguments.check(*given, **options)
        except Exception as refusal:
            if on_host:
                raise
            cause = str(refusal)
        else:
            _, grid, kernel, values = given
            function = Function.of(kernel._pyfunc)
            launcher.take(
                Attempt(function, on_host, lambda: CutileCall(kernel, grid, values), forward)
            )
            return
        # On a GPU cuTile has the last word, since a later release may take more.
        launcher.forward(forward)
        launcher.leave_out(Function.of(given[2]._pyfunc), cause)


def install(
    patches: pytest.MonkeyPatch, launcher: Launcher, note_definition: Callable[[Any, bool], None]
) -> None:
    define = ct.kernel.__init__

    def define_and_note(kernel: Any, *given: Any, **options: Any) -> None:
        __tracebackhide__ = True
        define(kernel, *given, **options)
        note_definition(kernel._pyfunc, False)

    def keep_uncompiled(dynamo: Any) -> None:
        """torch.compile cannot see into cuTile's own launch, and must not trace this one."""
        patches.setattr(Launch, "__call__", dynamo.disable(Launch.__call__))

    patches.setattr(ct.kernel, "__init__", define_and_note)
    replace_everywhere(patches, [ct.launch, _cext.launch], Launch(launcher))
    when_imported("torch._dynamo", keep_uncompiled)
    Autotuner(patches, launcher)
    launcher.find_compiler = lambda: str(_compile._find_compiler_bin().path)
