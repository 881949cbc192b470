// The header, the keys, and the start.

function showVerdict() {
  const machine = run.machine;
  document.title = `tileref-mutate: ${conclusions.verdict}`;
  byId("verdict").textContent = conclusions.verdict;
  byId("verdict").className = conclusions.good ? "killed" : "survived";
  byId("context").textContent = [
    plural(cases.length, cases[0]?.hasTests ? "kernel" : "case"), plural(mutants.length, "mutant"),
    conclusions.defects.length && plural(conclusions.defects.length, "defect"),
    findings.length && plural(findings.length, "finding"),
    `backend ${conclusions.backend}`,
    cases.some((kase) => kase.is_triton) && "Triton's kernels were mutated and compiled as Tile IR",
    machine.gpu && `${machine.gpu}, driver ${machine.driver}, tileiras ${machine.compiler}`,
    run.is_compared && `${run.fixed?.length ?? 0} fixed since the baseline`,
  ].filter(Boolean).join(" · ");
  byId("counts").append(...conclusions.statuses.filter((status) => count(mutants, status))
    .map((status) => html("button", { class: status, onclick: () => listMutants({ status }) },
      `${count(mutants, status)} ${status}`)));
  const disagreements = mutants.filter((mutant) => mutant.disagrees)
    .map((mutant) => `${mutant.id}: the backends disagree`);
  byId("problems").append(
    ...[...conclusions.problems, ...disagreements].map((text) => html("li", {}, text)));
  const unlaunched = (run.never_launched ?? [])
    .map(({ subject, place }) => `${subject} (${placeText(place)}) was never launched`);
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
  showDefects();
  for (let i = 0; i < cases.length; i += HEAT_ROWS) {
    byId("heat").append(heatTable(cases.slice(i, i + HEAT_ROWS)));
  }
  makeRoving(byId("heat"));
  byId("filters").oninput = () => {
    applyFilters();
    history.replaceState(null, "", address());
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
