"""A worker that also runs variants. It compiles their text in the test's own module, and has
pytest collect that, so fixtures and marks work as they will once the patch is applied."""

import __future__

import ast
import contextlib
import dataclasses
import traceback
from argparse import Namespace
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple, NoReturn

import pytest

from tileref import library
from tileref.audit import elements
from tileref.audit.comparisons import Watcher
from tileref.audit.messages import (
    EDIT,
    LANES_A_BYTE,
    MOST_EFFORT,
    NOTE,
    NUDGE,
    Code,
    Defect,
    Launches,
    Manner,
    Place,
    VariantReply,
    VariantRequest,
)
from tileref.audit.probe import Probe
from tileref.audit.template import parameters_of
from tileref.call import Attempt, Call, Function, Problem
from tileref.contracts import Sizes
from tileref.protocol import Reply, Request
from tileref.state import State
from tileref.worker import Rerun, Worker

VARIANT = "<variant>"  # the name that the item goes by here


class Serving(NamedTuple):
    request: VariantRequest
    reply: VariantReply
    probe: Probe
    watcher: Watcher


class AuditWorker(Worker):
    def __init__(self, options: Namespace, setting: str, state: State) -> None:
        super().__init__(options, setting, state)
        self._variant: Serving | None = None
        self._is_strict: bool = options.tileref_strict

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
                like: Any = self._items[start.test]
                cases = cleanup.enter_context(_added(like, request.code, probe))
                self._items[VARIANT], reply.cases = cases[request.case], len(cases)
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                reply.trouble = f"pytest does not collect it: {error!r}"
                return reply
            # Sizes that a kernel does not support may hang a GPU, unless the library launches it.
            patches = cleanup.enter_context(pytest.MonkeyPatch.context())
            patches.setattr(self, "forward", _refuse)
            watcher = Watcher(reply.comparisons, request.manner in (Manner.LENIENT, Manner.DRY))
            if request.manner != Manner.PLAIN:
                watcher.install(patches, vars(like.module))
            patches.setattr(self, "_variant", Serving(request, reply, probe, watcher))
            script = dataclasses.replace(
                request.script, starts=[dataclasses.replace(start, test=VARIANT)]
            )
            rerun = Rerun(dataclasses.replace(request, script=script), True, reply)
            rerun.has_substituted = True
            reply.is_as_recorded = self._repeat(rerun).digests == script.digests
        # A reference may fail an assertion on the device, and that ends CUDA for the process.
        reply.is_last |= bool(self.devices) and "CUDA error" in (reply.failure or "")
        return reply

    def _takes(self, attempt: Attempt) -> bool:
        __tracebackhide__ = True
        if not self._variant:
            return super()._takes(attempt)
        request, reply, probe, _ = self._variant
        call, launches = attempt.read(), reply.launches
        size = sum(view.size for view in call.views)
        if launches.size + size > request.most_bytes:
            _give_up(reply, "it is too large")
        launches.size += size
        if request.manner != Manner.VETTED:
            return request.manner == Manner.DRY or super()._takes(attempt)
        function, sizes = call.function, Sizes.of(call)
        if breach := self.contracts.breach(function, sizes):
            _give_up(reply, breach)
        launches.calls.append((function, sizes))
        if function == request.script.function:
            launches.grids.append(call.grid)
        handle, launch = self.prepare(call)
        launches.digests.append(self.digest(handle, launch, call))
        lanes = _inspect(function, handle, launch, launches)
        # The search for defects gives up at MOST_EFFORT, so a launch of just that may be far more.
        if launches.effort >= request.most_effort:
            _give_up(reply, "it is too much work")
        launches.signatures |= {self.exports[handle][0]}
        is_light = lanes > 0 and max(size, lanes / LANES_A_BYTE) < MOST_EFFORT
        launches.needs_device |= call.gpu is not None and all(call.grid) and not is_light
        compilable = launches.signatures if request.compilable is None else request.compilable
        if launches.needs_device and not launches.signatures <= compilable:
            _give_up(reply, "it is too much for the interpreter")
        known = launches.defects.keys() if request.tolerated is None else request.tolerated
        launches.news = [each for key, each in launches.defects.items() if key not in known]
        is_safe = call.ZEROES_MASKED_LANES and not self._is_strict
        if any(not is_safe or each.kind != "undetermined-lanes" for each in launches.news):
            launches.has_defect = True
            pytest.fail("the original has a defect on this launch")
        given = probe.before_launch(call)
        super()._takes(attempt)
        probe.after_launch(call, handle, given)
        return True

    def prepare(self, call: Call) -> tuple[int, library.Launch]:
        __tracebackhide__ = True
        handle, launch = super().prepare(call)
        own = self._variant
        spares = bool(own and own.request.spares_device and not own.reply.launches.needs_device)
        library.call("kernel_spare_device", handle, spares)
        return handle, launch

    def recall_tuning(self, problem: Problem) -> int | None:
        """A search would launch through the front end."""
        index = super().recall_tuning(problem)
        return 0 if index is None and self._variant else index

    @pytest.hookimpl(wrapper=True, specname="pytest_runtest_call")
    def pytest_runtest_call_and_probe(self) -> Generator[None, object, object]:
        try:
            result = yield
        except AssertionError as error:
            if self._variant and self._variant.request.manner != Manner.PLAIN:
                self._variant.watcher.note_failure(error)
                if self._variant.reply.launches.size:
                    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
                    self._variant.reply.asserter = frame.f_code.co_name
            raise
        if self._variant:
            self._variant.probe.finish()
        return result


def _give_up(reply: VariantReply, trouble: str) -> NoReturn:
    __tracebackhide__ = True
    reply.trouble = trouble
    pytest.fail(trouble)


def _inspect(function: Function, kernel: int, launch: library.Launch, launches: Launches) -> float:
    """Returns the lanes of this launch, or 0 if the interpreter did not take it."""
    inspector, effort = library.call("inspector_create", None, False), library.Effort()
    try:
        library.call("inspector_vet", inspector, kernel, launch, function.as_source(), effort)
        for index in range(library.call("inspector_count", inspector)):
            own = library.call("inspector_defect", inspector, index)
            kind, message = library.decode(own.kind), library.decode(own.message)
            detail = own.detail and library.decode(own.detail)
            place = Place(own.file, own.line, own.column)
            defect = Defect(function, kind, place, message, detail, own.is_doubted, own.is_sampled)
            launches.defects.setdefault(defect.key, defect)
    finally:
        library.call("inspector_destroy", inspector)
    launches.trips.append(effort.trips)
    launches.lanes += effort.lanes
    precision = library.call("kernel_product_precision", kernel)
    launches.product_precision = max(launches.product_precision, precision)
    launches.quantises |= library.call("kernel_quantises", kernel)
    return float(effort.lanes)


def _refuse(launch: object) -> None:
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
        own = {NOTE: probe.note, EDIT: probe.edit, NUDGE: elements.nudge}
        for name, value in (own | define("\n".join(code.module), {})).items():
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
