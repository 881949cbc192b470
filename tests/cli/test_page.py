"""report.html in headless Chromium."""

import json
import re
import shutil
import subprocess

import hostile
import pytest
import test_defects
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def run(tool):
    hostile.write_case(tool)
    return tool(hostile.CASE, "matmul", "loop_count", "--full-matrix", status=2)


@pytest.fixture
def page(browser, run):
    """The open report. It must throw nothing, open no dialog and fetch nothing but itself."""
    page = browser.new_page(color_scheme="light")
    events = []
    for kind in ("pageerror", "dialog", "request"):
        page.on(kind, lambda event, kind=kind: events.append(kind))
    page.goto((run.folder / "report.html").as_uri())
    yield page
    page.close()
    assert events == ["request"]


def listed(page):
    while page.is_visible("#more"):
        page.click("#more")
    return page.eval_on_selector_all(
        "details", "rows => Object.fromEntries(rows.map(row => [row.dataset.id, row.className]))"
    )


def paste(tool, command):
    options = {"cwd": tool.folder, "env": tool.environment, "capture_output": True, "text": True}
    return subprocess.run(["bash", "-c", command], **options)


def test_it_opens_on_the_verdict_and_the_survivors(page, run):
    expect(page.locator("h1")).to_contain_text("not certified")
    assert page.evaluate("document.documentElement.scrollHeight") < 4000
    survivors = [mutant for mutant in run.mutants() if mutant["status"] == "survived"]
    assert list(listed(page)) == [mutant["id"] for mutant in survivors]
    expect(page.locator("details[open]")).to_contain_text(survivors[0]["diagnosis"])
    expect(page.locator("details[open] .diff")).to_be_visible()


def test_findings_come_first_and_each_lists_its_survivors_at_an_address(page, run):
    first = run.report["findings"][0]
    card = page.locator("main > section:first-child article", has_text=first["title"]).first
    expect(card).to_contain_text(first["remedy"])
    card.get_by_role("button").click()
    assert set(listed(page)) == set(first["mutants"])
    address = page.url
    page.keyboard.press("Escape")
    assert page.url != address and len(listed(page)) == len(run.mutants())
    page.go_back()
    assert page.url == address
    expect(page.locator("details")).to_have_count(len(first["mutants"]))
    page.keyboard.press("Escape")
    page.goto(address)
    expect(page.locator("details")).to_have_count(len(first["mutants"]))


def test_a_defect_comes_first_and_a_rerun_keeps_the_limit_on_work(browser, tool):
    tool.write("clash.mlir", test_defects.KERNEL)
    tool.write("clash.yaml", test_defects.CASE)
    run = tool(*test_defects.WORDS, "--work-limit=0")
    page = browser.new_page()
    page.goto((run.folder / "report.html").as_uri())
    card = page.locator("main > section:first-child article").first
    expect(card).to_be_visible()
    expect(card).to_contain_text("defect: race in the original")
    expect(card).to_contain_text("clash.mlir:5 seen on input 'two' of clash")
    expect(page.locator(".command")).to_contain_text(" --work-limit 0 clash.yaml ")
    page.close()


def test_it_lists_what_was_left_out(browser, tool):
    run = tool("relu", "--tolerance", "1e-6,0")
    page = browser.new_page()
    page.goto((run.folder / "report.html").as_uri())
    expect(page.locator("#left-out li")).to_contain_text(["overridden by 1e-6,0"])
    page.close()


def test_it_has_the_verdicts_of_the_report(page, run):
    page.keyboard.press("Escape")
    assert listed(page) == {mutant["id"]: mutant["status"] for mutant in run.mutants()}


def test_search_and_filters_narrow_the_list(page, run):
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("store-dropped MATMUL")
    wanted = [m["id"] for m in run.mutants("store-dropped") if m["id"].startswith("matmul")]
    assert list(listed(page)) == wanted != []
    page.select_option("#case", "loop_count")
    assert listed(page) == {}


def test_the_keyboard_reaches_a_mutant_and_the_heat_map(page, run):
    page.keyboard.press("j")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] .command")).to_have_count(2)
    page.focus("#heat button[tabindex='0']")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    chosen = page.input_value("#class")
    assert list(listed(page)) == [
        m["id"] for m in run.report["cases"][1]["mutants"] if m["class"] == chosen
    ]
    expect(page.locator("#focus-name")).to_have_text("Case matmul")


def test_a_case_shows_its_source_its_matrix_and_its_errors(page, run):
    page.select_option("#case", "matmul")
    case = run.report["cases"][1]
    live = [m for m in case["mutants"] if m["status"] not in ("equivalent", "duplicate")]
    expect(page.locator("#sources .mark")).to_have_count(len(case["mutants"]))
    expect(page.locator("#plot circle")).to_have_count(len(live))
    expect(page.locator("#plot")).to_contain_text(re.compile(r"tolerance: rtol [\d.e-]*[1-9]"))
    filled = page.locator("#matrix .mark:not(.accepted):not(.not-run)")
    expect(filled).to_have_count(sum(len(mutant["killed_by"]) for mutant in live))


def test_users_text_stays_text(page):
    page.click("#counts .waived")
    page.locator("details", has_text="store-mask-dropped").first.evaluate("row => row.open = true")
    expect(page.locator("details[open]").first).to_contain_text(hostile.MARKUP)
    expect(page.locator("#sources")).to_contain_text(hostile.MARKUP)
    expect(page.locator("#matrix th")).to_have_text(hostile.INPUT)
    expect(page.locator("img, i, a")).to_have_count(0)


def test_the_command_to_rerun_a_mutant_reruns_it(page, tool):
    mutant = page.get_attribute("details[open]", "data-id")
    page.get_by_role("button", name="Copy").click()
    command = page.evaluate("getSelection().toString()")
    assert paste(tool, command).returncode == 2
    [case] = json.loads((tool.folder / "reports/rerun/report.json").read_text())["cases"]
    assert [each["id"] for each in case["mutants"]] == [mutant]

    words = ["a b", "it's", "$(pwd) `pwd` !! ~ *", "", "=a", "--k=v", "\\n\x1b[2J\n\t1'"]
    quoted = page.evaluate("words => words.map(quoteWord).join(' ')", words)
    assert quoted.isprintable()
    assert paste(tool, f"printf '%s\\0' {quoted}").stdout.split("\0") == [*words, ""]


def test_it_follows_the_system_theme_until_told_otherwise(page):
    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = paper()
    page.emulate_media(color_scheme="dark")
    assert paper() != light
    page.click("#theme")
    assert paper() == light
