"""Writes the picked variants as new tests, and verifies that very text.

    control -> each mutant -> control

all in one worker, and with other random data than the search had, unless the text fixes that.
A row on which the original fails is dropped, and the rest are written and verified again.
On a GPU, all the workers first share the compiling that this needs.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from tileref import library
from tileref.audit import writing
from tileref.audit.messages import Manner
from tileref.audit.runner import Run, Runner, Sitting, passes
from tileref.audit.sites import Kind
from tileref.audit.variant import Variant
from tileref.audit.writing import NewTest
from tileref.study import Study


@dataclass
class Pick:
    study: Study
    variant: Variant
    sites: set[bytes]
    killed: set[bytes] = field(default_factory=set)
    trapped: dict[bytes, str] = field(default_factory=dict)  # with the name of the harm
    test: NewTest | None = None
    row: int = 0


def deliver(picks: list[Pick], runner: Runner) -> list[Pick]:
    """Returns those that hold."""
    groups: dict[object, list[Pick]] = {}
    for pick in picks:
        template = pick.variant.base.template
        # unittest has no tables.
        groups.setdefault(pick.variant if template.is_unittest else template, []).append(pick)
    taken: dict[object, set[str]] = {}  # in each class or file
    delivered = []
    with ThreadPoolExecutor(runner.width) as threads:
        pairs = [(pick, site) for pick in picks for site in pick.sites if runner.is_on_device]
        list(threads.map(lambda pair: _compile(pair[0], pair[1], runner), pairs))
        for group in groups.values():
            template = group[0].variant.base.template
            names = taken.setdefault(template.scope, set())
            name = writing.new_name(template, names)
            while group:
                _write(group, name)
                holds = list(threads.map(lambda pick: _verify(pick, runner), group))
                if all(holds):
                    break
                group = [pick for pick, held in zip(group, holds, strict=True) if held]
            names |= {name} if group else set()
            delivered += group
    return delivered


def _compile(pick: Pick, site: bytes, runner: Runner) -> None:
    """Workers find each other's cubins."""
    base = pick.variant.base
    test = writing.write([pick.variant], writing.new_name(base.template, set()))
    with runner.sitting() as sitting:
        sitting.kills(Run(pick.study, base, test.code(0)), site)


def _unchecked(variant: Variant) -> Variant:
    return variant.minus(change for change in variant.changes if change.has(Kind.INPUT))


def _write(group: list[Pick], name: str) -> None:
    """Variants that read the same share a row. A check of the inputs serves every row."""
    texts = [writing.write([_unchecked(pick.variant)], name).text for pick in group]
    rows: dict[str, Variant] = {}
    for text, pick in zip(texts, group, strict=True):
        if text not in rows or pick.variant != _unchecked(pick.variant):
            rows[text] = pick.variant
    test = writing.write(list(rows.values()), name)
    for text, pick in zip(texts, group, strict=True):
        pick.test, pick.row = test, list(rows).index(text)


def _verify(pick: Pick, runner: Runner) -> bool:
    assert pick.test
    run = Run(pick.study, pick.variant.base, pick.test.code(pick.row), reseeds=True)
    sites = sorted(pick.sites)
    with runner.sitting() as sitting:
        first = sitting.control(run, Manner.VETTED)
        if not passes(first) or not _others_pass(sitting, run, first.cases):
            return False
        pick.killed = {site for site in sites if sitting.kills(run, site)}
        sightings = sitting.replay(run, [site for site in sites if site not in pick.killed])
        pick.trapped = {s: library.decode(each.trap) for s, each in sightings.items() if each.trap}
        return passes(sitting.control(run)) and bool(pick.killed or pick.trapped)


def _others_pass(sitting: Sitting, run: Run, count: int) -> bool:
    """The further cases that copied decorators and fixtures make of the row may be skipped."""
    replies = (sitting.control(run._replace(case=case), Manner.VETTED) for case in range(1, count))
    return not any(reply.failure or reply.is_last for reply in replies)
