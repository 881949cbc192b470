"""The points in a test's run at which the generators are saved, or put back.

A shared fixture is set up once in the ordinary run, but again in the rerun of each of its users.
So each fixture has its own point, and the test's body has its own.
"""

from collections.abc import Callable, Generator, Hashable

import pytest

from tileref.state import State


class Stages:
    """A pytest plugin. It calls `reach` with a name that is the same in every process."""

    def __init__(self, state: State, reach: Callable[[Hashable], None]) -> None:
        self._state = state
        self._reach = reach

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[object]
    ) -> Generator[None, object, object]:
        self._reach(_name(fixturedef))
        value = self._state.fixtures[_name(fixturedef)] = yield
        return value

    def pytest_fixture_post_finalizer(self, fixturedef: pytest.FixtureDef[object]) -> None:
        self._state.fixtures.pop(_name(fixturedef), None)

    def pytest_runtest_call(self) -> None:
        self._reach("call")

    # Some plugins seed the generators between these two points. A unittest has only the first.
    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self) -> None:
        self._reach("function")


def _name(fixturedef: pytest.FixtureDef[object]) -> Hashable:
    """A fixture that overrides another has the same `argname`."""
    return fixturedef.argname, *(
        getattr(fixturedef.func, part, "") for part in ("__module__", "__qualname__")
    )
