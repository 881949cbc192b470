"""Values as Python source."""

import math
import re
from collections.abc import Collection, Mapping
from enum import Enum
from types import ModuleType


def number(value: float) -> str:
    is_small = isinstance(value, float) and 0 < abs(value) < 0.01
    short = re.sub(r"\.?0*e-0*", "e-", f"{value:e}") if is_small else repr(value)
    return short if float(short) == value else repr(value)


def spell(value: object, names: Mapping[str, object]) -> str | None:
    """An expression for it in a module that has these names, or None if there is no plain one."""
    if value is None or type(value) in (bool, int):
        return repr(value)
    if type(value) is float:
        return number(value) if math.isfinite(value) else f'float("{value}")'
    if type(value) is str:
        return ascii(value) if {'"', "'"} & set(value) else ascii(value).replace("'", '"')
    if type(value) is tuple or type(value) is list:
        parts = [spell(each, names) for each in value]
        text = ", ".join(filter(None, parts))
        whole = f"[{text}]" if type(value) is list else f"({text}{',' * (len(parts) == 1)})"
        return whole if all(parts) else None
    if isinstance(value, Enum):
        owner = spell(type(value), names)
        return owner and f"{owner}.{value.name}"
    return _by_name(value, names)


def _by_name(value: object, names: Mapping[str, object]) -> str | None:
    """As for a function, a module or `torch.float16`. pytest adds names that are no identifiers."""
    names = {name: each for name, each in names.items() if name.isidentifier()}
    own = getattr(value, "__name__", None) or str(value).rpartition(".")[2]
    members = (
        f"{name}.{own}"
        for name, module in names.items()
        if isinstance(module, ModuleType) and vars(module).get(own) is value
    )
    return next((name for name, each in names.items() if each is value), next(members, None))


def unused(name: str, taken: Collection[str], joint: str = "_") -> str:
    numbered = (f"{name}{joint}{count}" for count in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
