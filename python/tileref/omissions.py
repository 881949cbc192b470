"""What the ordinary run launched, and no mutant will be judged by."""

from collections.abc import Iterator
from typing import NamedTuple

from tileref.call import Function
from tileref.project import Project, is_installed
from tileref.recorder import Recorder


class Omission(NamedTuple):
    name: str
    cause: str
    fails: bool = False


def never_launched(recorder: Recorder, project: Project) -> list[Function]:
    """The project's kernels that were defined, but not launched by anything."""
    tried = {function for test in recorder.tests.values() for function, _ in test.launches}
    tried |= recorder.launched_elsewhere()
    return sorted(each for each in set(project.kernels) - tried if not is_installed(each.file))


def of_ordinary_run(recorder: Recorder) -> Iterator[Omission]:
    """A launched kernel that is not judged fails the run."""
    judged = {function for test in recorder.passing_tests() for function, _ in test.launches}
    unjudged: dict[Function, str] = {}
    for name, skip in recorder.skipped.items():
        yield Omission(name, skip.cause)
    for test in recorder.tests.values():
        if test.launches and not test.passes:
            cause = "no test that launches it passes"
            if test.name in recorder.skipped:
                cause += f": {recorder.skipped[test.name].cause}"
            else:
                yield Omission(test.name, "it does not pass")
            unjudged |= {function: cause for function, _ in test.launches if function not in judged}
    for where, functions in [
        ("outside any test, as at import", [function for function, _ in recorder.outside.launches]),
        ("in a forked process", recorder.launched_in_forks()),
    ]:
        for function in dict.fromkeys(functions):
            if function in judged:
                yield Omission(function.name, f"no mutant takes its place {where}")
            else:
                unjudged.setdefault(function, f"it is launched only {where}")
    for skip in recorder.skipped.values():
        if skip.function in judged:
            yield Omission(skip.function.name, skip.cause)
        elif skip.function:
            unjudged[skip.function] = skip.cause
    for function, error in recorder.unreadable.items():
        unjudged[function] = f"a launch of it cannot be mutated: {error}"
    for function, cause in unjudged.items():
        yield Omission(function.name, cause, fails=True)
