"""A verified variant in words, for its finding."""

import ast

from tileref.audit import data, writing
from tileref.audit.sites import NUMBERS, TOLERANCES, Kind
from tileref.audit.source import Edit
from tileref.audit.spelling import number
from tileref.audit.variant import Variant


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def describe(variant: Variant) -> str:
    """As "test_softmax[4-64] with n=37, `torch.rand(4, n) * 200` and atol=1e-6"."""
    test = variant.base.test.name.partition("::")[2]
    return f"{test} with {listed(differences(variant)) or 'other random data'}"


def differences(variant: Variant) -> list[str]:
    base, texts = variant.base, variant.texts
    source = base.template.source
    before = writing.parameter_texts(Variant(base))
    now = writing.parameter_texts(variant)
    parts = [f"{name}={text}" for name, text in now.items() if text != before[name]]
    sites = [site for site in base.template.sites if site in texts]
    numbers = [site for site in sites if site.kind in NUMBERS]
    edits = [Edit(site.start, site.end, texts[site]) for site in numbers]
    shown = set()
    laid_out = {
        site: words
        for site in sites
        for helper, words in data.LAYOUTS.items()
        if helper in texts[site] and site.name
    }
    for site in base.arrays:
        inner = {each for each in numbers if site.start <= each.start < site.end}
        text = texts.get(site) if site not in laid_out else None
        if text or (site.kind == Kind.DATA and inner):
            call = ast.parse(f"({source.cut(site.start, site.end, edits)})", mode="eval").body
            if isinstance(call, ast.Call):
                call.keywords = [k for k in call.keywords if k.arg not in ("device", "dtype")]
            parts.append(f"`{(text or '{}').format(ast.unparse(call))}`")
            shown |= {(base.numbers[each], texts[each]) for each in inner}
    for site in numbers:
        if (base.numbers[site], texts[site]) not in shown:
            shown.add((base.numbers[site], texts[site]))
            own = f"the {number(base.numbers[site])} of line {source.line_of(site.start)}"
            parts.append(f"{site.name}={texts[site]}" if site.name else f"{texts[site]} for {own}")
    for words in dict.fromkeys(laid_out.values()):
        names = (n for site in laid_out if laid_out[site] == words for n in site.name.split(", "))
        parts.append(words.format(listed(list(dict.fromkeys(names)))))
    parts += [f"{s.name}={texts[s]}" for s in sites if s.kind in TOLERANCES]
    if inputs := [site.name for site in sites if site.kind == Kind.INPUT]:
        parts.append(f"a check that {listed(inputs)} {'stay' if inputs[1:] else 'stays'} unchanged")
    return list(dict.fromkeys(parts))
