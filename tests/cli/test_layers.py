"""A folder includes only from the folders before it."""

import re

from harness import ROOT

LAYERS = [
    *("tileref", "base", "numeric", "ir", "bytecode", "text", "refs", "case", "memory", "cpu"),
    *("mutate", "mutators", "prove", "cuda", "run", "audit", "report", "verify", "api", "cli"),
]
# What these may include is narrower still.
SECOND_OPINIONS = {"refs": set(LAYERS[1:]) - {"refs"}, "verify": {"run", "report"}}
INCLUDE = re.compile(r'^#include (?:"(\w+)/|<(tileref)/)', re.MULTILINE)


def includes():
    for top in ("include", "src", "refs", "mutators"):
        for path in (ROOT / top).rglob("*.[ch]"):
            parts = path.relative_to(ROOT).parts
            layer = parts[1] if top in ("include", "src") else top
            for quoted, public in INCLUDE.findall(path.read_text()):
                if quoted != "embedded":
                    yield path, layer, quoted or public


def test_no_include_runs_against_the_flow():
    found = list(includes())
    assert len(found) > 100
    against = [(path, used) for path, own, used in found if LAYERS.index(used) > LAYERS.index(own)]
    assert against == []


def test_second_opinions_share_no_code_with_what_they_check():
    shared = [
        (path, used) for path, own, used in includes() if used in SECOND_OPINIONS.get(own, ())
    ]
    assert shared == []
