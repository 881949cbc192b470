"""A folder includes only from the folders before it, and no modules include each other."""

import graphlib
import re
from collections import Counter, defaultdict

from harness import ROOT

# A folder that is not listed belongs to the nearest one around it that is.
LAYERS = [
    *("tileref", "base", "numeric", "ir", "bytecode", "text", "triton", "refs", "subject"),
    *("mutate", "mutators", "source"),
    *("prove/range", "prove/term", "prove/solve", "prove/translate", "prove/refine", "prove"),
    *("exec/memory", "exec/cpu", "exec/gpu", "result", "engine"),
    *("case", "case/generate", "case/reference", "case/check", "case/yaml", "case/run"),
    *("launch", "init", "audit", "report", "verify", "api", "cli"),
]
# What these may include is narrower still.
SECOND_OPINIONS = {
    "refs": set(LAYERS[1:]) - {"refs"},
    "verify": {"result", "engine", "case/run", "report"},
}
MOST_FILES = 20
INCLUDE = re.compile(r'^#include (?:"(\w+/[\w/]+)\.h"|<(tileref/\w+)\.h>)', re.MULTILINE)


def layer_of(module):
    return max((layer for layer in LAYERS if module.startswith(f"{layer}/")), key=len)


def includes():
    """Pairs of modules. A module is a source file with its header."""
    for top in ("include", "src", "refs", "mutators"):
        for path in (ROOT / top).rglob("*.[ch]"):
            base = ROOT / top if top in ("include", "src") else ROOT
            own = str(path.relative_to(base).with_suffix(""))
            for quoted, public in INCLUDE.findall(path.read_text()):
                if not quoted.startswith("embedded/") and quoted != own:
                    yield own, quoted or public


def test_no_include_runs_against_the_flow():
    found = list(includes())
    assert len(found) > 100
    ranks = [(pair, *(LAYERS.index(layer_of(module)) for module in pair)) for pair in found]
    assert [pair for pair, own, used in ranks if used > own] == []


def test_the_architecture_page_lists_the_layers_in_order():
    page = (ROOT / "docs/internals/architecture.md").read_text()
    cells = re.findall(
        r"^\| (`.*?) \|", page.partition("## Layers")[2].split("##")[0], re.MULTILINE
    )
    listed = re.findall(r"`(?:src/|include/)?(\w+)`", " ".join(cells))
    assert listed == list(dict.fromkeys(layer.split("/")[0] for layer in LAYERS))


def test_second_opinions_share_no_code_with_what_they_check():
    assert [
        (own, used)
        for own, used in includes()
        if layer_of(used) in SECOND_OPINIONS.get(layer_of(own), ())
    ] == []


def test_the_modules_that_read_a_case_form_no_circle():
    graph = defaultdict(set)
    for own, used in includes():
        if own.startswith(("case/", "subject/")):
            graph[own].add(used)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 30


def test_no_folder_has_too_many_files_to_take_in():
    counts = Counter(path.parent for path in (ROOT / "src").rglob("*.c"))
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES} == {}
