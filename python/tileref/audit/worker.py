"""A worker that also runs variants. It compiles their text in the test's own module, and has
pytest collect that, so fixtures and marks work as they will once the patch is applied."""

import __future__

import ast
import contextlib
import dataclasses
from argparse import Namespace
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import pytest

from tileref import library
from tileref.audit.messages import NOTE, Code, VariantReply, VariantRequest
from tileref.audit.probe import Probe
from tileref.audit.template import parameters_of
from tileref.contracts import Sizes
from tileref.cutile import Call, Function, Problem
from tileref.protocol import Reply, Request
from tileref.state import State
from tileref.worker import Rerun, Worker

VARIANT = "<variant>"  # the name that the item goes by here


class AuditWorker(Worker):
    def __init__(self, options: Namespace, setting: str, state: State) -> None:
        super().__init__(options, setting, state)
        self._variant: tuple[VariantRequest, VariantReply, Probe] | None = None

    def _serve(self, request: Request) -> Reply:
        if not isinstance(request, VariantRequest):
            return super()._serve(request)
        [start] = request.script.starts
        reply = VariantReply(log=request.terms.log, replays=list(request.replays))
        probe = Probe(reply)
        self.first_scalars |= request.first_scalars
        self.lent_exports = request.exports
        with contextlib.ExitStack() as cleanup:
            try:
                cases = cleanup.enter_context(_added(self._items[start.test], request.code, probe))
                self._items[VARIANT], reply.cases = cases[request.case], len(cases)
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                reply.trouble = f"pytest does not collect it: {error!r}"
                return reply
            # Sizes that a kernel does not support may hang a GPU, unless the library launches it.
            cleanup.enter_context(pytest.MonkeyPatch.context()).setattr(
                self, "cutile_launch", _refuse
            )
            cleanup.callback(setattr, self, "_variant", None)
            self._variant = request, reply, probe
            script = dataclasses.replace(
                request.script, starts=[dataclasses.replace(start, test=VARIANT)]
            )
            rerun = Rerun(dataclasses.replace(request, script=script), True, reply)
            rerun.has_substituted = True
            reply.is_as_recorded = self._repeat(rerun).digests == script.digests
        # A reference may fail an assertion on the device, and that ends CUDA for the process.
        reply.is_last |= bool(self.devices) and "CUDA error" in (reply.failure or "")
        return reply

    def _takes(self, kernel: Any, grid: Sequence[int], values: Any) -> bool:
        __tracebackhide__ = True
        if not self._variant:
            return super()._takes(kernel, grid, values)
        request, reply, probe = self._variant
        call, launches = Call(kernel, grid, values), reply.launches
        launches.size += sum(view.size for view in call.views)
        if launches.size > request.most_bytes:
            reply.trouble = "it is too large"
            pytest.fail(reply.trouble)
        if not request.vets:
            return super()._takes(kernel, grid, values)
        function, sizes = Function.of(kernel), Sizes.of(call)
        if breach := self.contracts.breach(function, sizes):
            reply.trouble = breach
            pytest.fail(breach)
        launches.calls.append((function, sizes))
        if function == request.script.function:
            launches.grids.append(call.grid)
        found = library.take_text(library.call("kernel_vet", *self.prepare(call)))
        launches.defects.update(found.splitlines())
        if request.tolerated is not None and launches.defects - request.tolerated:
            launches.has_defect = True
            pytest.fail("the original has a defect on this launch")
        floats = probe.before_launch(call, values)
        super()._takes(kernel, grid, values)
        probe.after_launch(floats)
        return True

    def recall_tuning(self, problem: Problem) -> int | None:
        """A search would launch through cuTile."""
        index = super().recall_tuning(problem)
        return 0 if index is None and self._variant else index

    @pytest.hookimpl(wrapper=True, specname="pytest_runtest_call")
    def pytest_runtest_call_and_probe(self) -> Generator[None, object, object]:
        result = yield
        if self._variant:
            self._variant[2].finish()
        return result


def _refuse(*given: object, **options: object) -> None:
    raise RuntimeError("a variant makes a launch that the plugin cannot read")


@contextlib.contextmanager
def _added(like: Any, code: Code, probe: Probe) -> Iterator[list[pytest.Item]]:
    """Gives the cases of the row, the one whose other parameters are those of `like` first."""
    names, parent = vars(like.module), like.parent
    flags = (
        names.get("annotations") is __future__.annotations and __future__.annotations.compiler_flag
    )

    def define(text: str, scope: dict[str, Any]) -> dict[str, Any]:
        """Returns the new names. An `assert` counts even under -O, as pytest has it."""
        tree = ast.parse(f"if True:\n{text}" if text[:1].isspace() else text)
        own = dict(scope)
        exec(compile(tree, f"{like.path} {VARIANT}", "exec", flags, True, 0), names, own)
        return {name: value for name, value in own.items() if scope.get(name) is not value}

    with pytest.MonkeyPatch.context() as patches:
        for name, value in {NOTE: probe.note, **define("\n".join(code.module), {})}.items():
            patches.setitem(names, name, value)
        function = define(code.test, dict(vars(like.cls)) if like.cls else {})[code.name]
        patches.setattr(like.cls or like.module, code.name, function, raising=False)
        if type(like).__name__ == "TestCaseFunction":
            cases = [type(like).from_parent(parent, name=code.name)]
        else:
            cases = parent.ihook.pytest_pycollect_makeitem(
                collector=parent, name=code.name, obj=function
            )
        wanted = {(name, repr(value)) for name, value in parameters_of(like).items()}
        yield sorted(
            (case for case in cases if not code.row or code.row in case.callspec._idlist),
            key=lambda case: -sum((n, repr(v)) in wanted for n, v in parameters_of(case).items()),
        )
