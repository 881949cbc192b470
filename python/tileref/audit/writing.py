"""Variants of one test function, as one new test.

What all the variants share is written in place, and what differs becomes a column of a
`parametrize` table. If only parameters change, the new test calls the old one. Otherwise it is a
copy, and the helpers that change are copied into it, where they hide their namesakes.
"""

import ast
import copy
import re
import textwrap
from dataclasses import dataclass, field

from tileref.audit import data, dead_code
from tileref.audit.messages import NOTE, Code
from tileref.audit.sites import ARRAYS, TOLERANCES, Kind, Site
from tileref.audit.source import Edit
from tileref.audit.spelling import number, spell, unused
from tileref.audit.template import Template
from tileref.audit.variant import Base, Variant
from tileref.syntax import first_line, last_line

WIDTH = 100
IMPORT = "import pytest\n"


@dataclass(eq=False)
class NewTest:
    template: Template
    name: str
    variants: list[Variant]
    rows: list[str | None] = field(default_factory=list)  # the id of each, if there is a table
    text: str = ""
    module: list[str] = field(default_factory=list)  # what else the file then needs

    def code(self, index: int) -> Code:
        return Code(tuple(self.module), self.text, self.name, self.rows[index])


def new_name(template: Template, taken: set[str]) -> str:
    return unused(f"{template.function.name}_edges", template.neighbours | taken)


def write(variants: list[Variant], name: str) -> NewTest:
    writer = _Writer(variants, name)
    writer.change_sites()
    return writer.finish()


def write_probe(base: Base) -> NewTest:
    """The case as it is, but that it tells the worker the value at each site."""
    writer = _Writer([Variant(base)], new_name(base.template, set()))
    for index, site in enumerate(base.template.sites):
        if site.kind == Kind.INPUT:
            writer.add_line(site, f"{NOTE}({index}, {site.name})")
        else:
            writer.wrap(site, f"{NOTE}({index}, {{}})")
    return writer.finish()


def parameter_texts(variant: Variant) -> dict[str, str]:
    """The source of each parameter's value. A tolerance may be one."""
    template, values = variant.base.template, dict(variant.base.parameters)
    texts = {}
    for site, text in variant.texts.items():
        name = site.name if site.kind == Kind.PARAMETER else _parameter_at(template, site)
        if name and site.kind == Kind.PARAMETER and site.start >= 0:
            elements = list(values[name])
            elements[site.start] = ast.literal_eval(text)
            values[name] = type(values[name])(elements)
        elif name:
            texts[name] = text
    return {name: str(spell(v, template.early_names)) for name, v in values.items()} | texts


def _parameter_at(template: Template, site: Site) -> str | None:
    """The parameter that is all of a tolerance, if the test does not assign to it."""
    if site.kind not in TOLERANCES or site.function != template.function.name:
        return None
    name = template.source.cut(site.start, site.end)
    uses = [n for n in ast.walk(template.function) if isinstance(n, ast.Name) and n.id == name]
    spans = {(each.start, each.end) for each in template.sites if each.kind == site.kind}
    is_plain = all(template.source.span(use) in spans for use in uses)
    return name if name in template.parameters and is_plain else None


class _Writer:
    def __init__(self, variants: list[Variant], name: str) -> None:
        self._template = template = variants[0].base.template
        self._source = template.source
        self._variants = variants
        self._test = NewTest(template, name, variants)
        self._outer = self._source.indent_of(template.function)
        self._inner = self._source.indent_of(template.function.body[0])
        self._unit = self._inner.removeprefix(self._outer)
        texts = list(map(parameter_texts, variants))
        self._columns = {name: [each[name] for each in texts] for name in template.parameters}
        self._edits: dict[str, list[Edit]] = {}  # by function
        functions = (template.function, *template.helpers.values())
        nodes = [node for function in functions for node in ast.walk(function)]
        self._taken = {node.id for node in nodes if isinstance(node, ast.Name)}
        self._taken |= {node.arg for node in nodes if isinstance(node, ast.arg)}

    def wrap(self, site: Site, text: str) -> None:
        before, _, after = text.partition("{}")
        edits = [Edit(site.start, site.start, before, -site.end), Edit(site.end, site.end, after)]
        self._edits.setdefault(site.function, []).extend(edits)

    def add_line(self, site: Site, text: str, is_last: bool = False) -> None:
        function = self._template.helpers.get(site.function, self._template.function)
        offset = self._source.line_start(last_line(function) + 1) if is_last else site.end
        line = f"{self._source.indent_of(function.body[0])}{text}\n"
        self._edits.setdefault(site.function, []).append(Edit(offset, offset, line))

    def change_sites(self) -> None:
        """Sites that read the same in every variant share a column."""
        alike: dict[tuple[Kind | None, tuple[str, ...]], list[Site]] = {}
        for site in self._template.sites:
            if not any(site in variant.texts for variant in self._variants):
                continue
            if site.kind == Kind.INPUT:
                self._check_input(site)
            elif not _parameter_at(self._template, site):
                texts = tuple(self._text_at(site, variant) for variant in self._variants)
                kind = site.kind if site.kind in TOLERANCES else None
                alike.setdefault((kind, texts), []).append(site)
        for (_, texts), sites in alike.items():
            text = texts[0] if len(set(texts)) == 1 else self._add_column(sites, list(texts))
            for site in sites:
                self._put(site, text)

    def _put(self, site: Site, text: str) -> None:
        if site.kind in ARRAYS:
            self.wrap(site, f"({text})" if site.binds_tightly and data.is_sum(text) else text)
        else:
            text = f"({text})" if text[0] == "-" and site.kind == Kind.OPERAND else text
            self._edits.setdefault(site.function, []).append(Edit(site.start, site.end, text))

    def _text_at(self, site: Site, variant: Variant) -> str:
        if site.kind in ARRAYS:
            return variant.texts.get(site, "{}")
        known = [v.base.numbers[site] for v in (variant, *self._variants) if site in v.base.numbers]
        return variant.texts.get(site) or number(known[0])

    def _add_column(self, sites: list[Site], texts: list[str]) -> str:
        """Returns what stands for it at those sites."""
        names = [site.name.strip("_") for site in sites]
        if sites[0].kind in ARRAYS:
            words = list(dict.fromkeys(re.findall(r"[^\W_]\w*", " ".join(names))))
            name = self._claim("_".join(["vary", *words] if len(words) <= 2 else ["vary"]))
            self._columns[name] = list(map(self._as_function, texts))
            return f"{name}({{}})"
        is_whole = all(text.lstrip("-").isdigit() for text in texts)
        wish = next(filter(None, names), "size" if is_whole else "scalar")
        name = self._claim(f"case_{wish}" if wish in self._taken - set(self._columns) else wish)
        self._columns[name] = texts
        return name

    def _as_function(self, text: str) -> str:
        """The decorators of a class run before the functions that follow it are defined."""
        name = text.removesuffix("({})")
        is_defined = name in data.HELPERS and self._template.scope is self._source.tree
        return name if is_defined else f"lambda x: {text.format('x')}"

    def _claim(self, wish: str) -> str:
        name = unused(wish, self._taken | set(self._columns) | self._template.neighbours)
        self._taken.add(name)
        return name

    def _check_input(self, site: Site) -> None:
        array = next(v.base.arrays[site] for v in self._variants if site in v.texts)
        before = self._claim(f"{site.name}_before")
        self.add_line(site, f"{before} = {site.name}.{'clone' if array.is_tensor else 'copy'}()")
        self.add_line(site, f"assert ({site.name} == {before}).all()", is_last=True)

    def finish(self) -> NewTest:
        test, template = self._test, self._template
        is_copy = bool(self._edits)
        decorators = self._tables() + [
            f"@{self._source.cut(*self._source.span(each))}"
            for each in template.decorators
            if is_copy or ".mark." in ast.unparse(each)
        ]
        seeds = dict.fromkeys(seed for variant in self._variants for seed in variant.base.seeds)
        test.text = "".join(
            [
                *(f"{self._outer}{each}\n" for each in decorators),
                self._header(),
                *(f"{self._inner}{seed}\n" for seed in seeds),
                self._copy(bool(seeds)) if is_copy else self._call(),
            ]
        )
        texts = (text for variant in self._variants for text in variant.texts.values())
        for name in dict.fromkeys(data.helpers_in(" ".join(texts))):
            if name not in template.names:
                test.module.append(data.helper_source(name, self._unit))
        return test

    def _tables(self) -> list[str]:
        """The parameters that do not differ stay parameters, so that `-k` still finds them."""
        varying = {name: texts for name, texts in self._columns.items() if len(set(texts)) > 1}
        fixed = {name: texts[0] for name, texts in self._columns.items() if name not in varying}
        self._test.rows = [None] * len(self._variants)
        if self._columns and "pytest" not in self._template.early_names:
            self._test.module.append(IMPORT)
        tables = []
        if fixed:
            row = ", ".join(fixed.values())
            tables.append(self._table(list(fixed), [f"({row})" if len(fixed) > 1 else row]))
        if varying:
            rows = []
            for index, variant in enumerate(self._variants):
                name = self._test.rows[index] = self._row_id(variant, varying)
                values = ", ".join(texts[index] for texts in varying.values())
                rows.append(f'pytest.param({values}, id="{name}")')
            tables.append(self._table(list(varying), rows))
        return tables

    def _row_id(self, variant: Variant, varying: dict[str, list[str]]) -> str:
        values = (variant.base.parameters.get(name) for name in varying)
        texts = [each for each in values if isinstance(each, str) and each.isidentifier()]
        words = [change.word for change in variant.changes]
        words = [w for w in words if w not in ("small", "inputs", "tight")] or words[-1:]
        name = "-".join(dict.fromkeys([*words, *filter(str.isascii, texts)]))
        return unused(name or "seeded", list(filter(None, self._test.rows)), "-")

    def _table(self, names: list[str], rows: list[str]) -> str:
        listed = f'"{", ".join(names)}"'
        line = f"@pytest.mark.parametrize({listed}, [{', '.join(rows)}])"
        if len(rows) == 1 and len(self._outer + line) <= WIDTH:
            return line
        inner = self._outer + self._unit
        parts = [f"{inner}{listed},", f"{inner}[", *(f"{inner}{self._unit}{row}," for row in rows)]
        return "\n".join(["@pytest.mark.parametrize(", *parts, f"{inner}],", f"{self._outer})"])

    def _bracketed(self, indent: str, opening: str, items: list[str], closing: str) -> str:
        line, inner = f"{indent}{opening}{', '.join(items)}{closing}", indent + self._unit
        if len(line) <= WIDTH:
            return line + "\n"
        middle = "".join(f"{inner}{item},\n" for item in items)
        if len(inner + ", ".join(items)) <= WIDTH:
            middle = f"{inner}{', '.join(items)}\n"
        return f"{indent}{opening}\n{middle}{indent}{closing}\n"

    def _header(self) -> str:
        function = self._template.function
        arguments = copy.deepcopy(function.args)
        added = [ast.arg(name) for name in self._columns if name not in self._template.parameters]
        at = max(len(arguments.args) - len(arguments.defaults), 0)
        arguments.args[at:at] = added
        is_plain = not (arguments.defaults or arguments.kwonlyargs or arguments.vararg)
        is_plain &= not (arguments.kwarg or arguments.posonlyargs)
        items = (
            [ast.unparse(each) for each in arguments.args] if is_plain else [ast.unparse(arguments)]
        )
        result = f" -> {ast.unparse(function.returns)}" if function.returns else ""
        return self._bracketed(self._outer, f"def {self._test.name}(", items, f"){result}:")

    def _call(self) -> str:
        function = self._template.function
        names = [argument.arg for argument in function.args.args]
        is_method = self._template.scope is not self._source.tree
        owner = f"{names.pop(0)}." if is_method and names else ""
        return self._bracketed(self._inner, f"{owner}{function.name}(", names, ")")

    def _copy(self, follows_code: bool) -> str:
        template, source = self._template, self._source
        helpers = template.leading_to(set(self._edits))
        pieces = ["\n"] if helpers and follows_code else []
        for helper in helpers:
            text = self._cut(helper, source.line_start(helper.lineno), helpers)
            indent = source.indent_of(helper)
            bare = "".join(line.removeprefix(indent) for line in text.splitlines(keepends=True))
            pieces.append(textwrap.indent(bare, self._inner) + "\n")
        body = template.function.body
        first = body[1] if len(body) > 1 and ast.get_docstring(template.function) else body[0]
        start = source.line_start(first_line(first))
        return "".join(pieces) + self._cut(template.function, start, helpers)

    def _cut(self, function: ast.FunctionDef, start: int, copied: list[ast.FunctionDef]) -> str:
        """A method that was copied is called as a function."""
        edits = list(self._edits.get(function.name, []))
        for call, called in self._template.calls(function):
            if called in copied and isinstance(call.func, ast.Attribute):
                begin, end = self._source.span(call.func)
                takes_self = "self, " if call.args or call.keywords else "self"
                text = f"{called.name}({'' if called.decorator_list else takes_self}"
                edits.append(Edit(begin, end + 1, text))
        dead = dead_code.removals(self._source, function, edits)
        edits += [each._replace(start=max(each.start, start)) for each in dead]
        return self._source.cut(start, self._source.line_start(last_line(function) + 1), edits)
