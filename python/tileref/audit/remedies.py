"""Gives the library's findings what the audit found."""

from collections.abc import Iterable

from tileref import library
from tileref.audit import patch, wording
from tileref.audit.delivery import Pick
from tileref.audit.layout import Layout
from tileref.audit.offers import Offer
from tileref.library import Remedy, encode
from tileref.study import Study


def is_in_patch(pick: Pick, layout: Layout) -> bool:
    return bool(pick.test and layout.in_patch(pick.test.template.source.path))


def _describe(pick: Pick, layout: Layout) -> str:
    assert pick.test
    row = pick.test.rows[pick.row]
    name = f"{pick.test.name}[{row}]" if row else pick.test.name
    text = wording.describe(pick.variant)
    return f"{text}; {patch.NAME} adds it as {name}" if is_in_patch(pick, layout) else text


def _give(study: Study, sites: Iterable[int], remedy: Remedy) -> None:
    for site in sites:
        library.call("study_remedy", study.handle, site, remedy)


def give_tests(study: Study, picks: list[Pick], layout: Layout) -> None:
    """The mutants that are only trapped share a remedy, which no failing test verifies."""
    sites = study.survivors()

    def give(pick: Pick, keys: Iterable[bytes], text: str, is_verified: bool) -> None:
        template = pick.variant.base.template
        place = template.function.lineno, template.function.col_offset + 1
        remedy = Remedy(encode(text), encode(template.source.path), *place, is_verified)
        _give(study, (sites[key] for key in keys), remedy)

    for pick in picks:
        give(pick, pick.killed, _describe(pick, layout), True)
    trapping = [pick for pick in picks if pick.trapped]
    lines = [
        f"{_describe(pick, layout)}. It passes, and the plugin traps {len(pick.trapped)} there "
        f"({', '.join(sorted(set(pick.trapped.values())))})"
        for pick in trapping
    ]
    for pick in trapping:
        give(pick, pick.trapped, "\n".join(lines), False)


def give_contract(offer: Offer) -> None:
    study, proposal = offer.study, offer.proposal
    sites = {study.id_of(site): site for site in study.survivors().values()}
    where = f"; {patch.NAME} does" if offer.is_in_patch else " in pyproject.toml"
    if proposal.proved:
        listed = wording.listed([f"`{each}`" for each in proposal.require])
        text = f"if every caller keeps to it, declare {listed}{where}"
        if offer.hides_failures:
            text += ". The kernel is wrong on a variant that breaks this: mend it if that is legal"
        place = encode(study.function.file), study.function.line, 1
        remedy = Remedy(encode(text), *place, is_requirement=True)
        _give(study, (sites[each] for each in proposal.proved), remedy)
    if proposal.trapped:
        text = f"declare {wording.listed(proposal.readonly)} readonly{where}"
        _give(study, (sites[each] for each in proposal.trapped), Remedy(encode(text)))
