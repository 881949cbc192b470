"""The places in a test, or in a helper of its file, that a variant may change."""

import ast
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from tileref import tolerances
from tileref.audit import generators
from tileref.audit.source import Source
from tileref.syntax import callee, last_line

# fmt: off
FILLERS = {"zeros", "zeros_like", "ones", "ones_like", "full", "full_like"}
MAKERS = generators.NAMES | FILLERS | {"empty", "empty_like"}
# The integers that these are given are axes or seeds.
TAKE_NO_SIZE = {
    "transpose", "permute", "swapaxes", "squeeze", "unsqueeze", "flatten", "size", "stride", "sum",
    "mean", "max", "min", "amax", "argmax", "argmin", "softmax", "cat", "concatenate", "stack",
    "default_rng", "manual_seed", "seed", "RandomState", "cdiv", "dim", "axis", "dims", "axes",
}
# fmt: on
TAKE_SIZES_IN_ORDER = {"rand", "randn", "empty", "zeros", "ones"}

Helpers = Mapping[str, ast.FunctionDef]


class Kind(IntEnum):
    PARAMETER = 0  # of `parametrize`, or an element of one
    NUMBER = 1  # written as an argument or a default, or assigned; or a module's constant
    OPERAND = 2  # any other number, which changes only with a NUMBER that equals it
    DATA = 3  # a call of a generator
    CONSTANT = 4  # an array that holds one value
    ARRAY = 5  # any other that is made or assigned; only its layout may change
    RELATIVE = 6  # a tolerance
    ABSOLUTE = 7
    INPUT = 8  # the point after which a variable should keep its value
    TWIN = 9  # a variable that a helper is given a second time, as in `check(n, n)`
    SUMMED = 10  # a result that is summed to make a loss, so that its gradient is one number


NUMBERS = (Kind.NUMBER, Kind.OPERAND, Kind.TWIN)
ARRAYS = (Kind.DATA, Kind.CONSTANT, Kind.ARRAY, Kind.SUMMED)
TOLERANCES = (Kind.RELATIVE, Kind.ABSOLUTE)


class Site(NamedTuple):
    kind: Kind
    name: str  # the keyword, variable or parameter that it goes to; may be empty
    start: int = -1  # for a parameter, the index of the element, if it is one
    end: int = -1
    function: str = ""  # that it lies in
    is_named: bool = False  # a NUMBER that is not just any argument: the test meant it as a choice
    binds_tightly: bool = False  # a sum in its place would need parentheses


def names_tolerance(name: str) -> bool:
    """Such a number is no size or scalar to vary: a larger one would let a wrong result pass."""
    return "tol" in name.lower()


def find(
    source: Source, function: ast.FunctionDef, helpers: Helpers, names: Mapping[str, object]
) -> list[Site]:
    """`names` are the module's."""
    parts = [*function.args.defaults, *filter(None, function.args.kw_defaults), *function.body]
    nodes = [node for part in parts for node in ast.walk(part)]
    sites = [
        Site(kind, name, *source.span(value))
        for node in nodes
        for kind, name, value in _tolerances(node)
    ]
    taken = list(sites)
    local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    local |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    constants = {name for name, value in names.items() if type(value) in (int, float)} - local
    for node in nodes:
        is_number = isinstance(node, ast.Constant) and type(node.value) in (int, float)
        if not isinstance(node, ast.expr) or _is_within(source.span(node), taken):
            continue
        if _is_within_text(source, node):
            continue
        if is_number or (isinstance(node, ast.Name) and node.id in constants):
            site = _number(source, node, helpers)
            sites += [] if names_tolerance(site.name) else [site]
        elif _is_twin(source, node, helpers):
            name = _name_in_helper(source.parents[node], node, helpers)
            sites += [] if names_tolerance(name) else [Site(Kind.TWIN, name, *source.span(node))]
        elif callee(node) not in helpers and generators.is_wrapper(node, names):
            sites.append(_array(source, node)._replace(kind=Kind.DATA))
        elif _is_assigned(source, node) or (
            callee(node) in MAKERS and not _is_refilled(source, node)
        ):
            sites.append(_array(source, node))
    sites += _inputs(source, function)
    sites += [Site(Kind.SUMMED, ast.unparse(each), *source.span(each)) for each in _summed(nodes)]
    return sorted((site._replace(function=function.name) for site in sites), key=lambda s: s.start)


def _is_within(span: tuple[int, int], sites: list[Site]) -> bool:
    return any(site.start <= span[0] and span[1] <= site.end for site in sites)


def _ancestors(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    while node in source.parents:
        node = source.parents[node]
        yield node


def _is_within_text(source: Source, node: ast.AST) -> bool:
    return any(isinstance(each, ast.JoinedStr | ast.pattern) for each in _ancestors(source, node))


def _tolerances(node: ast.AST) -> Iterator[tuple[Kind, str, ast.expr]]:
    match node:
        case ast.Call():
            for name, value in tolerances.passed_to(node).items():
                if not isinstance(value, ast.Starred):
                    kind = Kind.RELATIVE if name in tolerances.RELATIVE else Kind.ABSOLUTE
                    yield kind, name, value
        case ast.Assert(
            ast.Compare(_, [ast.Lt() | ast.LtE()], [ast.Constant(float(bound)) as value])
        ) if bound < 1:
            yield Kind.ABSOLUTE, "bound", value
        case ast.Assert(ast.Compare(_, [ast.Lt() | ast.LtE()], [limit])):
            # As in `assert error <= 2 * baseline + atol`.
            for term in _terms(limit):
                if isinstance(term, ast.Name) and names_tolerance(term.id):
                    yield Kind.RELATIVE if "rtol" in term.id else Kind.ABSOLUTE, term.id, term


def _terms(node: ast.expr) -> list[ast.expr]:
    """Of sums and products."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
        return _terms(node.left) + _terms(node.right)
    return [node]


def _number(source: Source, node: ast.expr, helpers: Helpers) -> Site:
    holders = ast.Tuple | ast.List | ast.Starred
    user = next(each for each in _ancestors(source, node) if not isinstance(each, holders))
    name = getattr(node, "id", "").lower()
    if isinstance(user, ast.keyword):
        name, user = name or user.arg or "", source.parents[user]
    elif isinstance(user, ast.arguments):
        pairs = [*zip(reversed(user.args), reversed(user.defaults), strict=False)]
        pairs += [(a, d) for a, d in zip(user.kwonlyargs, user.kw_defaults, strict=True) if d]
        name = next((argument.arg for argument, default in pairs if default is node), name)
    elif isinstance(user, ast.Assign) and user.value is node:
        name = getattr(user.targets[0], "id", name)
    elif callee(user) in MAKERS:
        name = name or _axis_name(source.parents[node], node)
    else:
        name = name or _name_in_helper(user, node, helpers)
    is_free = isinstance(user, ast.Call | ast.Assign | ast.arguments | ast.comprehension | ast.For)
    kind = Kind.NUMBER if is_free and not {name, callee(user)} & TAKE_NO_SIZE else Kind.OPERAND
    # What is stored into an array, as by `mask[:, 4:] = 0`, is data and no choice.
    is_bound = isinstance(user, ast.Assign) and not isinstance(user.targets[0], ast.Subscript)
    is_named = is_bound or isinstance(user, ast.arguments) or callee(user) in helpers
    return Site(kind, name, *source.span(node), is_named=is_named or isinstance(node, ast.Name))


def _name_in_helper(call: ast.AST, node: ast.expr, helpers: Helpers) -> str:
    """Of the parameter that the node is passed for, if that is a call of a helper."""
    if not isinstance(call, ast.Call) or callee(call) not in helpers:
        return ""
    taken = [each.arg for each in helpers[callee(call)].args.args if each.arg != "self"]
    return dict(zip(call.args, taken, strict=False)).get(node, "")


def _is_twin(source: Source, node: ast.expr, helpers: Helpers) -> bool:
    call = source.parents[node]
    if not (isinstance(node, ast.Name) and _name_in_helper(call, node, helpers)):
        return False
    given = [each for each in getattr(call, "args", ()) if getattr(each, "id", "") == node.id]
    return given[0] is not node


def _axis_name(shape: ast.AST, node: ast.expr) -> str:
    sizes = list(getattr(shape, "elts", None) or getattr(shape, "args", ()))
    is_shape = isinstance(shape, ast.Tuple | ast.List) or callee(shape) in TAKE_SIZES_IN_ORDER
    names = dict(zip(reversed(sizes), ("columns", "rows"), strict=False))
    return names.get(node, "") if is_shape and len(sizes) > 1 else ""


def _is_assigned(source: Source, node: ast.expr) -> bool:
    """Whether it is a call whose result goes to a variable."""
    user = source.parents[node]
    user = source.parents[user] if isinstance(user, ast.Tuple) else user
    return isinstance(node, ast.Call) and isinstance(user, ast.Assign)


def _is_refilled(source: Source, node: ast.expr) -> bool:
    """As `torch.empty(n)` is in `torch.empty(n).normal_()`."""
    parent = source.parents[node]
    return isinstance(parent, ast.Attribute) and parent.attr in generators.NAMES


def _array(source: Source, node: ast.expr) -> Site:
    names = []
    if assignment := next((n for n in _ancestors(source, node) if isinstance(n, ast.Assign)), None):
        targets, values = assignment.targets[0], assignment.value
        pairs = zip(getattr(targets, "elts", ()), getattr(values, "elts", ()), strict=False)
        target = next((target for target, value in pairs if node in ast.walk(value)), targets)
        names = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
    kinds = dict.fromkeys(generators.NAMES, Kind.DATA) | dict.fromkeys(FILLERS, Kind.CONSTANT)
    operators = ast.Attribute | ast.Subscript | ast.BinOp | ast.UnaryOp
    return Site(
        kinds.get(callee(node), Kind.ARRAY),
        ", ".join(names),
        *source.span(node),
        binds_tightly=isinstance(source.parents[node], operators),
    )


def _summed(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """The `out` of `out.sum().backward()`, whether or not a variable holds that loss."""
    calls = [node for node in nodes if callee(node) in ("backward", "grad")]
    used = {part.id for call in calls for part in ast.walk(call) if isinstance(part, ast.Name)}
    losses = [
        node.value
        for node in nodes
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in used
    ]
    for node in (part for each in [*calls, *losses] for part in ast.walk(each)):
        match node:
            case ast.Call(ast.Attribute(result, "sum" | "mean"), [], []):
                yield result


def _inputs(source: Source, function: ast.FunctionDef) -> Iterator[Site]:
    """A variable's is after the last statement that assigns to it, or to a part of it."""
    if any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(function)):
        return
    assigned: set[str] = set()
    ends = {}
    for statement in function.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            assigned |= {name for name, is_whole in _stores(statement) if is_whole}
        for name, _ in _stores(statement):
            ends[name] = source.line_start(last_line(statement) + 1)
    for name, end in ends.items():
        if name in assigned and end <= source.line_start(last_line(function)):
            yield Site(Kind.INPUT, name, end, end)


def _stores(statement: ast.stmt) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is bound. The variable of a comprehension is not the function's."""
    inner = {
        node
        for loop in ast.walk(statement)
        if isinstance(loop, ast.comprehension)
        for node in ast.walk(loop.target)
    }
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) if node not in inner:
                yield name, True
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                yield name, False
