"use strict";
// All text from the run enters the page through text nodes and attributes, never as markup. The
// run's record leaves out every field that is zero.

const FIRST_FINDINGS = 8;
const MORE_FINDINGS = 40;
const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const HEAT_ROWS = 24;
const MOST_LABELS = 7;
const SOURCE_CONTEXT = 3;
const FILTERS = ["search", "status", "class", "case", "finding"];

const byId = (id) => document.getElementById(id);
const conclusions = JSON.parse(byId("conclusions").textContent);
const run = JSON.parse(byId("run").textContent);
const cases = run.cases ?? [];
const errorOf = (item) => (item.error === null ? Infinity : (item.error ?? 0));
const isLive = (mutant) => mutant.cells !== undefined && mutant.status !== "skipped";

for (const kase of cases) {
  kase.mutants ??= [];
  kase.inputs ??= [];
  kase.hasTests = !kase.files;
  for (const mutant of kase.mutants) {
    mutant.case = kase;
    mutant.status = conclusions.statuses[mutant.status ?? 0];
    mutant.where = `${mutant.place.file}:${mutant.place.line ?? 0}`;
    mutant.words = [mutant.id, mutant.description, mutant.where, mutant.reason, mutant.before, mutant.after]
      .join(" ").toLowerCase();
  }
}
const mutants = cases.flatMap((kase) => kase.mutants);
const mutantById = new Map(mutants.map((mutant) => [mutant.id, mutant]));
const findings = conclusions.findings;
const keyCounts = new Map();
for (const finding of findings) {
  const key = `${finding.case}/${finding.kind}`;
  keyCounts.set(key, (keyCounts.get(key) ?? 0) + 1);
  finding.key = keyCounts.get(key) > 1 ? `${key}/${keyCounts.get(key)}` : key;
  for (const id of finding.mutants) mutantById.get(id).finding = finding;
}
const classes = [...new Set(mutants.map((mutant) => mutant.class_name))].sort();
const count = (list, ...statuses) => list.filter((each) => statuses.includes(each.status)).length;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// One mutant

// Each writes its reports elsewhere, so that this page stays.
function pytestWords(mutant) {
  const words = run.command?.map((word) => word.text) ?? ["pytest", "--tileref-mutate"];
  return words.toSpliced(words.indexOf("--tileref-mutate") + 1, 0,
    `--tileref-mutant=${mutant.id}`, "--tileref-out=reports/rerun");
}

function programWords(mutant) {
  const options = (run.options ?? []).map((option) => option.text);
  const kept = options.flatMap((word, i) =>
    word === "--tolerance" || word === "--input" ? [word, options[i + 1]] : []);
  const path = mutant.case.path.replace(/^-/, "./-");
  return ["tileref-mutate", path, "--backend", conclusions.backend, "--mutant", mutant.id, ...kept,
    "-o", "reports/rerun"];
}

function rerunCommand(mutant) {
  const quote = (word) => (/^[\w./,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return (mutant.case.hasTests ? pytestWords : programWords)(mutant).map(quote).join(" ");
}

const hasExpression = (mutant) => mutant.before !== undefined && mutant.after !== undefined;
const expressionDiff = (mutant) => diffLines(`- ${mutant.before}\n+ ${mutant.after}`);

function diffLines(diff) {
  const tones = { "+": "added", "-": "removed", "@": "quiet" };
  return diff.trimEnd().split("\n").map((line) => html("div", { class: tones[line[0]] ?? "" }, line));
}

function mutantBody(mutant) {
  const killers = mutant.case.inputs.filter((_, i) => mutant.cells?.[i].detects);
  const statusOf = (number) => conclusions.statuses[number ?? 0];
  const source = mutant.case.sources?.find((each) => each.path === mutant.place.file);
  const facts = {
    Id: mutant.id,
    Reason: mutant.reason,
    Assumes: mutant.assumes?.map((each) => each.text).join(", "),
    "Detected by": killers.map((input) => input.name).join(", "),
    Evidence: mutant.evidence,
    Diagnosis: mutant.diagnosis,
    Advice: mutant.advice,
    Finding: mutant.finding?.title,
    "Called from": mutant.callers?.map((place) => `${place.file}:${place.line}`).join(", "),
    "Judged on the interpreter": mutant.off_device,
    "The backends disagree": mutant.disagrees &&
      `${statusOf(mutant.cpu_status)} on the interpreter, ${statusOf(mutant.cuda_status)} on the GPU`,
    Baseline: mutant.is_known && "it survived there too",
  };
  const isOwnLine = source && !mutant.place.file.endsWith(".mlir") && !source.is_listing;
  return html("div", {},
    Object.entries(facts).filter(([, text]) => text)
      .map(([label, text]) => html("p", {}, html("span", { class: "quiet" }, `${label}: `), text)),
    isOwnLine && html("pre", {}, source.text.split("\n")[mutant.place.line - 1]),
    hasExpression(mutant) && html("pre", { class: "change" }, expressionDiff(mutant)),
    mutant.diff && html("pre", { class: "diff" }, diffLines(mutant.diff)),
    html("pre", { class: "command" }, rerunCommand(mutant)));
}

// The body is built on first opening, which keeps a long list quick.
function mutantRow(mutant, isOpen) {
  const row = html("details", { class: mutant.status, "data-id": mutant.id },
    html("summary", {},
      html("b", {}, mutant.status),
      html("span", {}, mutant.description, html("code", { class: "quiet" }, mutant.mutator)),
      html("code", { class: "quiet", title: `case ${mutant.case.name}` }, mutant.where)));
  const addBody = () => row.children.length === 1 && row.append(mutantBody(mutant));
  row.ontoggle = addBody;
  row.open = isOpen;
  if (isOpen) addBody();
  return row;
}

// Findings

function exampleCells(mutant) {
  return [
    html("code", { class: "quiet", title: mutant.where }, mutant.where.split("/").at(-1)),
    html("code", { title: mutant.mutator }, hasExpression(mutant) ? expressionDiff(mutant) : mutant.description),
  ];
}

function findingCard(finding) {
  const label = finding.verified ? "Fix, verified: " : "Fix: ";
  return html("article", { class: finding.label, "data-key": finding.key },
    html("h3", {}, html("b", {}, `${finding.label}: `), finding.title),
    html("div", { class: "example" }, finding.examples.flatMap((id) => exampleCells(mutantById.get(id)))),
    finding.remedy.split("\n").map((line) => html("p", {}, html("b", {}, label), line)),
    html("button", { onclick: () => jumpTo({ finding: finding.key }, byId("filters").parentNode) },
      `List ${finding.count}`));
}

let findingsOfCase;

function showMoreFindings() {
  const list = byId("findings");
  const own = findings.filter((finding) => !findingsOfCase || finding.case === findingsOfCase);
  const from = list.children.length;
  list.append(...own.slice(from, from + (from ? MORE_FINDINGS : FIRST_FINDINGS)).map(findingCard));
  const left = own.length - list.children.length;
  byId("lead").hidden = own.length === 0;
  byId("more-findings").hidden = left === 0;
  byId("more-findings").textContent = `Show more findings (${left} left)`;
}

function showFindings(caseName) {
  if (caseName === findingsOfCase) return;
  findingsOfCase = caseName;
  byId("findings").replaceChildren();
  showMoreFindings();
}

// The list and its filters

let matching = [];

function showMore() {
  const list = byId("mutants");
  const from = list.children.length;
  list.append(...matching.slice(from, from + (from ? MORE_ROWS : FIRST_ROWS)).map((mutant, i) =>
    mutantRow(mutant, from + i === 0 && (mutant.status === "survived" || matching.length === 1))));
  byId("more").hidden = list.children.length >= matching.length;
  byId("shown").textContent = `${matching.length} of ${mutants.length}`;
}

function applyFilters() {
  const [search, status, className, caseName, key] = FILTERS.map((id) => byId(id).value);
  const words = search.toLowerCase().split(/\s+/);
  matching = mutants.filter((mutant) =>
    (!status || mutant.status === status) && (!className || mutant.class_name === className) &&
    (!caseName || mutant.case.name === caseName) && (!key || mutant.finding?.key === key) &&
    words.every((word) => mutant.words.includes(word)));
  byId("mutants").replaceChildren();
  showMore();
  showFindings(caseName);
  showCase(cases.find((kase) => kase.name === caseName) ?? matching[0]?.case ?? shownCase ?? cases[0]);
}

function setFilters(values) {
  for (const id of FILTERS) {
    byId(id).value = values[id] ?? "";
    // A link may be of another run, which had other choices.
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  applyFilters();
}

// The address always names the status, since one that names nothing opens on the survivors.
function writeAddress() {
  const pairs = FILTERS.map((id) => [id, byId(id).value]).filter(([id, value]) => value || id === "status");
  history.replaceState(null, "", `#${new URLSearchParams(pairs)}`);
}

function readAddress() {
  const values = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isFiltered = FILTERS.some((id) => id in values);
  setFilters(isFiltered ? values : { status: count(mutants, "survived") ? "survived" : "" });
}

function choose(values) {
  setFilters(values);
  writeAddress();
}

function jumpTo(values, target) {
  choose(values);
  target.scrollIntoView();
  target.querySelector("summary")?.focus({ preventScroll: true });
}

const openMutant = (mutant) => () => jumpTo({ search: mutant.id }, byId("filters").parentNode);

function markButton(mutant, extraClass = "", label = mutant.status) {
  const title = `${mutant.mutator}: ${mutant.description} (${label})`;
  return html("button", {
    class: `mark ${mutant.status} ${extraClass}`, title, "aria-label": title, tabindex: -1,
    onclick: openMutant(mutant),
  });
}

// The heat map

function heatCell(kase, className) {
  const own = kase.mutants.filter((mutant) => mutant.class_name === className);
  const detected = count(own, "killed", "trapped");
  const survived = count(own, "survived");
  if (!own.some(isLive)) return html("td", {});
  const title = `${kase.name}, ${className}: ${detected} detected, ${survived} survived`;
  const depth = survived ? 100 : Math.min(65, 18 + 11 * Math.log2(1 + detected));
  return html("td", {}, html("button", {
    class: survived ? "survived" : detected ? "killed" : "waived", style: `--depth: ${depth}%`,
    title, "aria-label": title, tabindex: -1,
    onclick: () => jumpTo({ case: kase.name, class: className }, byId("filters").parentNode),
  }, String(survived || detected)));
}

function heatTable(some) {
  const name = (kase) => html("button", {
    title: kase.name, tabindex: -1, onclick: () => jumpTo({ case: kase.name }, byId("focus")),
  }, kase.name);
  return html("table", {},
    html("thead", {}, html("tr", {}, html("td", {}), classes.map((each) => html("th", {}, each)))),
    html("tbody", {}, some.map((kase) =>
      html("tr", {}, html("th", {}, name(kase)), classes.map((each) => heatCell(kase, each))))));
}

// A group of many small buttons is one stop for Tab, and the arrow keys move within it.
function makeRoving(group) {
  group.querySelector("button")?.setAttribute("tabindex", 0);
  group.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const column = (button) => button.closest("td, th")?.cellIndex;
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const line = [...group.querySelectorAll("button")]
      .filter((button) => !isVertical || column(button) === column(event.target));
    const next = step && line[line.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
}

// One case

// Points are mutants with their values, on a logarithmic axis that has 0 below it and infinity above.
function plot(title, points, limits, nameOfInfinity) {
  const [width, height, left, top, bottom] = [1100, 230, 70, 18, 212];
  points.sort((a, b) => (a.value > b.value) - (a.value < b.value));
  const logs = [...limits, ...points].map((each) => Math.log10(each.value)).filter(Number.isFinite);
  const low = Math.max(-12, Math.floor(Math.min(-1, ...logs)));
  const high = Math.min(8, Math.ceil(Math.max(0, ...logs)));
  const y = (value) => {
    if (value === 0 || value === Infinity) return value ? top : bottom;
    const fraction = (Math.min(high, Math.max(low, Math.log10(value))) - low) / (high - low);
    return bottom - 22 - fraction * (bottom - top - 44);
  };
  const x = (i) => left + ((i + 0.5) * (width - left - 70)) / points.length;
  const rule = (value, label, kind, end = left - 6) => svg("g", {},
    svg("line", { x1: left, x2: width, y1: y(value), y2: y(value), class: kind }),
    svg("text", { x: end, y: y(value) + (end > left ? -4 : 4), "text-anchor": "end" }, label));
  const rules = [rule(0, "0", ""), rule(Infinity, nameOfInfinity, "")];
  const stride = Math.ceil((high - low) / 7);
  for (let power = Math.ceil(low / stride) * stride; power <= high; power += stride) {
    rules.push(rule(10 ** power, power ? `1e${power}` : "1", ""));
  }
  return [html("h3", {}, title),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
      rules, limits.map(({ value, label, kind }) => rule(value, label, kind, width)),
      points.map(({ mutant, value, label }, i) => svg("circle", {
        class: mutant.status, r: 4, cy: y(value), onclick: openMutant(mutant),
        cx: x(i),
      }, svg("title", {}, `${mutant.mutator}: ${label}`))),
      points.length <= MOST_LABELS && points.map(({ mutant, value }, i) =>
        svg("text", { x: x(i), y: y(value) - 8, "text-anchor": "middle" }, mutant.mutator)))];
}

const toleranceOf = (kase) => (kase.exact ? "exact" : `rtol ${kase.rtol ?? 0}, atol ${kase.atol ?? 0}`);

// A mutant that was detected in some other way has no error to speak of, and goes on top.
function errorPlot(kase) {
  const original = Math.max(0, ...kase.inputs.map(errorOf));
  const points = kase.mutants.filter(isLive).map((mutant) => ({
    mutant,
    value: count([mutant], "killed", "trapped") && errorOf(mutant) <= 1 ? Infinity : errorOf(mutant),
    label: errorOf(mutant).toPrecision(2),
  }));
  if (kase.exact || !points.length) return [];
  return plot("Each mutant's error, as a multiple of the tolerance", points, [
    { value: 1, label: `tolerance: ${toleranceOf(kase)}`, kind: "limit" },
    { value: original, label: `original: ${original.toPrecision(2)}`, kind: "original" },
  ], "outright");
}

// A test's tolerance is its own affair, so all that is known is how far a survivor moves an output.
function changePlot(kase) {
  const points = kase.mutants.filter((mutant) => mutant.need?.output).map((mutant) => {
    const { output, change, magnitude = 0 } = mutant.need;
    const size = change ?? Infinity;
    const label = `${output} changes by ${size.toPrecision(2)}, of ${magnitude.toPrecision(2)}`;
    return { mutant, value: size / magnitude, label };
  });
  if (!points.length) return [];
  return plot("The changes that the tests accept, as a fraction of the output's largest value",
    points, [], "not finite");
}

function killMatrix(kase) {
  const live = kase.mutants.filter(isLive);
  const cell = (mutant, input) => {
    const { detects, finding } = mutant.cells[input];
    const name = conclusions.endings[finding ?? 0];
    return html("td", {}, markButton(mutant, detects ? "" : name, detects ? mutant.reason : name));
  };
  const name = (input) => (kase.hasTests ? input.name.replace(/^.*?::/, "") : input.name);
  return html("div", {},
    html("h3", {}, `${kase.hasTests ? "Tests" : "Inputs"} by mutants`),
    html("table", {}, html("tbody", {}, kase.inputs.map((input, i) =>
      html("tr", {}, html("th", { title: input.name }, name(input)), live.map((mutant) => cell(mutant, i)))))),
    html("p", { class: "quiet" },
      `Filled: detected. Outlined: accepted. Blank: not run${kase.hasTests ? "" : ", as without --full-matrix"}.`));
}

// The lines near a mutant, and the unindented line that opens each one's function.
function linesToShow(texts, marked) {
  const shown = new Set();
  for (const line of marked) {
    for (let i = line - 1 - SOURCE_CONTEXT; i < line + SOURCE_CONTEXT; i++) shown.add(i);
    shown.add(texts.findLastIndex((text, i) => i < line && /^\w/.test(text)));
  }
  return shown;
}

// Hides each run of other lines behind a button, unless it is no longer than the context.
function foldLines(lines, shown) {
  const runs = [];
  for (const [i, line] of lines.entries()) {
    if (i === 0 || shown.has(i) !== shown.has(i - 1)) runs.push({ isShown: shown.has(i), lines: [] });
    runs.at(-1).lines.push(line);
  }
  return runs.flatMap((each) => {
    if (each.isShown || each.lines.length <= SOURCE_CONTEXT) return each.lines;
    const setHidden = (hidden) => each.lines.forEach((line) => (line.hidden = hidden));
    const unfold = (event) => {
      setHidden(false);
      event.target.remove();
      makeRoving(byId("sources"));
    };
    setHidden(true);
    return [html("button", { class: "fold", tabindex: -1, onclick: unfold }, `Show ${each.lines.length} lines`),
      ...each.lines];
  });
}

function sourceView(kase, source) {
  const marks = new Map();
  for (const mutant of kase.mutants.filter((each) => each.place.file === source.path)) {
    marks.set(mutant.place.line, [...(marks.get(mutant.place.line) ?? []), mutant]);
  }
  const texts = source.text.trimEnd().split(/\r?\n/);
  const lines = texts.map((text, i) => {
    const here = marks.get(i + 1) ?? [];
    return html("div", { class: count(here, "survived") ? "survived" : "" },
      html("span", { class: "number" }, String(i + 1)),
      html("span", { class: "marks" }, here.map((mutant) => markButton(mutant))),
      html("span", { class: "text" }, text));
  });
  return [html("h3", {}, source.path),
    html("div", { class: "source" }, foldLines(lines, linesToShow(texts, marks.keys())))];
}

let shownCase;

function showCase(kase) {
  byId("focus").hidden = !kase;
  if (!kase || kase === shownCase) return;
  shownCase = kase;
  const judge = kase.hasTests
    ? [`${kase.inputs.length} test${kase.inputs.length === 1 ? "" : "s"}`]
    : [kase.reference && `reference ${kase.reference}`, toleranceOf(kase)];
  const remarks = [kase.baseline_remark, ...(kase.warnings ?? []), ...(kase.notes ?? [])]
    .filter((remark) => remark.text);
  byId("focus-name").textContent = `${kase.hasTests ? "Kernel" : "Case"} ${kase.name}`;
  byId("focus-facts").textContent = [kase.path, ...judge].filter(Boolean).join(" · ");
  byId("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, remark.text)));
  byId("plot").replaceChildren(...(kase.hasTests ? changePlot : errorPlot)(kase));
  byId("matrix").replaceChildren(killMatrix(kase));
  byId("sources").replaceChildren(...(kase.sources ?? []).flatMap((each) => sourceView(kase, each)));
  makeRoving(byId("matrix"));
  makeRoving(byId("sources"));
}

// The page

function showVerdict() {
  const machine = run.machine;
  document.title = `tileref-mutate: ${conclusions.verdict}`;
  byId("verdict").textContent = conclusions.verdict;
  byId("verdict").className = conclusions.good ? "killed" : "survived";
  byId("context").textContent = [
    `${cases.length} case${cases.length === 1 ? "" : "s"}`, `${mutants.length} mutants`,
    findings.length && `${findings.length} finding${findings.length === 1 ? "" : "s"}`,
    `backend ${conclusions.backend}`,
    machine.gpu && `${machine.gpu}, driver ${machine.driver}, tileiras ${machine.compiler}`,
    run.is_compared && `${run.fixed?.length ?? 0} fixed since the baseline`,
  ].filter(Boolean).join(" · ");
  byId("counts").append(...conclusions.statuses.filter((status) => count(mutants, status))
    .map((status) => html("button", { class: status, onclick: () => jumpTo({ status }, byId("filters").parentNode) },
      `${count(mutants, status)} ${status}`)));
  const disagreements = mutants.filter((mutant) => mutant.disagrees)
    .map((mutant) => `${mutant.id}: the backends disagree`);
  byId("problems").append(
    ...[...conclusions.problems, ...disagreements].map((text) => html("li", {}, text)));
  const unlaunched = (run.never_launched ?? [])
    .map(({ subject, place }) => `${subject} (${place.file}:${place.line}) was never launched`);
  byId("left-out").append(
    ...[...conclusions.left_out, ...unlaunched].map((text) => html("li", {}, text)));
}

function onKey(event) {
  const isTyping = event.target.matches("input, select");
  if (event.key === "Escape") choose({});
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "j" || event.key === "k") {
    const rows = () => [...document.querySelectorAll("summary")];
    const next = rows().indexOf(event.target) + (event.key === "j" ? 1 : -1);
    if (next === rows().length) showMore();
    rows()[Math.max(0, next)]?.focus();
  }
}

function toggleTheme() {
  const root = document.documentElement;
  const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark"));
  root.dataset.theme = isDark === "dark" ? "light" : "dark";
}

function start() {
  const choices = {
    status: ["Every status", conclusions.statuses],
    class: ["Every class", classes],
    case: ["Every case", cases.map((kase) => kase.name)],
  };
  for (const [id, [all, values]] of Object.entries(choices)) {
    byId(id).append(new Option(all, ""), ...values.map((value) => new Option(value, value)));
  }
  byId("finding").append(new Option("Every finding", ""),
    ...findings.map((finding) => new Option(`${finding.case}: ${finding.title}`, finding.key)));
  showVerdict();
  for (let i = 0; i < cases.length; i += HEAT_ROWS) {
    byId("heat").append(heatTable(cases.slice(i, i + HEAT_ROWS)));
  }
  makeRoving(byId("heat"));
  byId("filters").oninput = () => {
    applyFilters();
    writeAddress();
  };
  byId("filters").onreset = () => choose({});
  byId("filters").onsubmit = (event) => {
    event.preventDefault();
    document.querySelector("summary")?.focus();
  };
  byId("more").onclick = showMore;
  byId("more-findings").onclick = showMoreFindings;
  byId("theme").onclick = toggleTheme;
  document.onkeydown = onKey;
  window.onhashchange = readAddress;
  readAddress();
}

start();
