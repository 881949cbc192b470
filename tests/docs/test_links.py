"""Whatever a page points at exists, and so does each page that the code names."""

import re

import pytest
from markdown_it import MarkdownIt
from tables import ROOT, pages

PAGES = [*sorted(ROOT.glob("*.md")), *pages(ROOT), *sorted(ROOT.glob("examples/**/README.md"))]
SOURCE_PATH = re.compile(r"(?<![\w/.-])(?:src|include|python|refs|mutators)/[\w/.*-]*[\w/*]")
# This page cites files in the repositories of the front ends.
FOREIGN = ROOT / "docs/guides/getting-bytecode.md"


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parse(page)
    headings = [
        tokens[i + 1].content for i, each in enumerate(tokens) if each.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    spans = [span for token in parse(page) for span in token.children or ()]
    addresses = [span.attrGet("href") or span.attrGet("src") for span in spans]
    return [each for each in addresses if each and "://" not in each]


def broken_links(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    return [link for link in links(page) if not resolves(link)]


def missing_paths(page):
    return [path for path in SOURCE_PATH.findall(page.read_text()) if not any(ROOT.glob(path))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_source_path_resolves(page):
    assert broken_links(page) == []
    assert page == FOREIGN or missing_paths(page) == []


def test_what_does_not_resolve_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `run` command\n[a](#the-run-command) [b](page.md#run) ![c](gone.png)\n"
        "`src/cli/`, `src/cli/*.def` and `src/cli/gone.c`.\n"
    )
    assert broken_links(page) == ["page.md#run", "gone.png"]
    assert missing_paths(page) == ["src/cli/gone.c"]


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in links(ROOT / "README.md")}
    assert set(pages(ROOT)) - listed == set()


def test_every_page_that_the_code_names_exists():
    folders = ("src", "include", "python", "scripts", "cmake", "packaging")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    named = {name for path in files for name in re.findall(rb"docs/[\w/-]+\.md", path.read_bytes())}
    assert named
    assert [name for name in named if not (ROOT / name.decode()).exists()] == []
