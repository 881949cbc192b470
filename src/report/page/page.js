"use strict";
// All text from the run enters the page through text nodes and attributes, never as markup. The
// run's record leaves out every field that is zero.

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const HEAT_ROWS = 24;

const byId = (id) => document.getElementById(id);
const conclusions = JSON.parse(byId("conclusions").textContent);
const run = JSON.parse(byId("run").textContent);
const cases = run.cases ?? [];
const errorOf = (item) => (item.error === null ? Infinity : (item.error ?? 0));
const isLive = (mutant) => mutant.cells !== undefined && mutant.status !== "skipped";

for (const kase of cases) {
  kase.mutants ??= [];
  kase.inputs ??= [];
  for (const mutant of kase.mutants) {
    mutant.case = kase;
    mutant.status = conclusions.statuses[mutant.status ?? 0];
    mutant.where = `${mutant.place.file}:${mutant.place.line ?? 0}`;
    mutant.words = [mutant.id, mutant.description, mutant.where, mutant.reason].join(" ").toLowerCase();
  }
}
const mutants = cases.flatMap((kase) => kase.mutants);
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

function rerunCommand(mutant) {
  const quote = (word) => (/^[\w./,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const options = (run.options ?? []).map((option) => option.text);
  const kept = options.flatMap((word, i) =>
    word === "--tolerance" || word === "--input" ? [word, options[i + 1]] : []);
  const path = mutant.case.path.replace(/^-/, "./-");
  return ["tileref-mutate", path, "--backend", conclusions.backend, "--mutant", mutant.id, ...kept]
    .map(quote).join(" ");
}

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
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [status, className, caseName] = ["status", "class", "case"].map((id) => byId(id).value);
  matching = mutants.filter((mutant) =>
    (!status || mutant.status === status) && (!className || mutant.class_name === className) &&
    (!caseName || mutant.case.name === caseName) && words.every((word) => mutant.words.includes(word)));
  byId("mutants").replaceChildren();
  showMore();
  showCase(cases.find((kase) => kase.name === caseName) ?? matching[0]?.case ?? shownCase ?? cases[0]);
}

function choose(values) {
  for (const id of ["search", "status", "class", "case"]) byId(id).value = values[id] ?? "";
  applyFilters();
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

function errorPlot(kase) {
  const [width, height, left, top, bottom] = [1100, 230, 70, 18, 212];
  const live = kase.mutants.filter(isLive);
  const original = Math.max(0, ...kase.inputs.map(errorOf));
  // A mutant that was detected in some other way has no error to speak of, and goes on top.
  const shown = (m) => (count([m], "killed", "trapped") && errorOf(m) <= 1 ? Infinity : errorOf(m));
  live.sort((a, b) => (shown(a) > shown(b)) - (shown(a) < shown(b)));
  const logs = [original, ...live.map(shown)].map(Math.log10).filter(Number.isFinite);
  const low = Math.max(-12, Math.floor(Math.min(-1, ...logs)));
  const high = Math.min(8, Math.ceil(Math.max(1, ...logs)));
  const y = (error) => {
    if (error === 0 || error === Infinity) return error ? top : bottom;
    const fraction = (Math.min(high, Math.max(low, Math.log10(error))) - low) / (high - low);
    return bottom - 22 - fraction * (bottom - top - 44);
  };
  const rule = (error, label, kind, x = left - 6) => svg("g", {},
    svg("line", { x1: left, x2: width, y1: y(error), y2: y(error), class: kind }),
    svg("text", { x, y: y(error) + (x > left ? -4 : 4), "text-anchor": "end" }, label));
  const rules = [rule(0, "0", ""), rule(Infinity, "outright", "")];
  const stride = Math.ceil((high - low) / 7);
  for (let power = Math.ceil(low / stride) * stride; power <= high; power += stride) {
    rules.push(rule(10 ** power, power ? `1e${power}` : "1", ""));
  }
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Errors" },
    rules, rule(1, "tolerance", "limit", width), rule(original, "original", "original", width),
    live.map((mutant, i) => svg("circle", {
      class: mutant.status, r: 4, cy: y(shown(mutant)), onclick: openMutant(mutant),
      cx: left + ((i + 0.5) * (width - left - 70)) / live.length,
    }, svg("title", {}, `${mutant.mutator}: ${errorOf(mutant).toPrecision(2)}`))));
}

function killMatrix(kase) {
  const live = kase.mutants.filter(isLive);
  const cell = (mutant, input) => {
    const { detects, finding } = mutant.cells[input];
    const name = conclusions.findings[finding ?? 0];
    return html("td", {}, markButton(mutant, detects ? "" : name, detects ? mutant.reason : name));
  };
  return html("div", {},
    html("table", {}, html("tbody", {}, kase.inputs.map((input, i) =>
      html("tr", {}, html("th", {}, input.name), live.map((mutant) => cell(mutant, i)))))),
    html("p", { class: "quiet" },
      "Filled: detected. Outlined: accepted. Blank: not run, as without --full-matrix."));
}

function sourceView(kase, source) {
  const marks = new Map();
  for (const mutant of kase.mutants.filter((each) => each.place.file === source.path)) {
    marks.set(mutant.place.line, [...(marks.get(mutant.place.line) ?? []), mutant]);
  }
  const lines = source.text.trimEnd().split(/\r?\n/).map((text, i) => {
    const here = marks.get(i + 1) ?? [];
    return html("div", { class: count(here, "survived") ? "survived" : "" },
      html("span", { class: "number" }, String(i + 1)),
      html("span", { class: "marks" }, here.map((mutant) => markButton(mutant))),
      html("span", { class: "text" }, text));
  });
  return [html("h3", {}, source.path), html("div", { class: "source" }, lines)];
}

let shownCase;

function showCase(kase) {
  byId("focus").hidden = !kase;
  if (!kase || kase === shownCase) return;
  shownCase = kase;
  const tolerance = kase.exact ? "exact" : `rtol ${kase.rtol ?? 0}, atol ${kase.atol ?? 0}`;
  const remarks = [kase.baseline_remark, ...(kase.warnings ?? []), ...(kase.notes ?? [])]
    .map((remark) => remark.text);
  byId("focus-name").textContent = `Case ${kase.name}`;
  byId("focus-facts").textContent =
    [kase.path, `reference ${kase.reference}`, tolerance, ...remarks].filter(Boolean).join(" · ");
  byId("plot").replaceChildren(errorPlot(kase));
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
    `backend ${conclusions.backend}`,
    machine.gpu && `${machine.gpu}, driver ${machine.driver}, tileiras ${machine.compiler}`,
    run.is_compared && `${run.fixed?.length ?? 0} fixed since the baseline`,
  ].filter(Boolean).join(" · ");
  byId("counts").append(...conclusions.statuses.filter((status) => count(mutants, status))
    .map((status) => html("button", { class: status, onclick: () => choose({ status }) },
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
  showVerdict();
  for (let i = 0; i < cases.length; i += HEAT_ROWS) {
    byId("heat").append(heatTable(cases.slice(i, i + HEAT_ROWS)));
  }
  makeRoving(byId("heat"));
  byId("filters").oninput = applyFilters;
  byId("filters").onreset = () => choose({});
  byId("filters").onsubmit = (event) => {
    event.preventDefault();
    document.querySelector("summary")?.focus();
  };
  byId("more").onclick = showMore;
  byId("theme").onclick = toggleTheme;
  document.onkeydown = onKey;
  choose({ status: count(mutants, "survived") ? "survived" : "" });
}

start();
