// The section on one case or kernel.

function killMatrix(kase) {
  const live = kase.mutants.filter(isLive);
  const cell = (mutant, input) => {
    const { detects, finding } = mutant.cells[input];
    const name = conclusions.endings[finding ?? 0];
    return html("td", {}, markButton(mutant, detects ? "" : name, detects ? mutant.reason : name));
  };
  const name = (input) => (kase.hasTests ? testName(input.name) : input.name);
  return html("div", {},
    html("h3", {}, `${kase.hasTests ? "Tests" : "Inputs"} by mutants`),
    html("table", {}, html("tbody", {}, kase.inputs.map((input, i) =>
      html("tr", {}, html("th", { title: input.name }, name(input)), live.map((mutant) => cell(mutant, i)))))),
    html("p", { class: "quiet" },
      `Filled: detected. Outlined: accepted. Blank: not run${kase.hasTests ? "" : ", as without --full-matrix"}.`));
}

// One row for each comparison and each value that its tolerance takes.
function toleranceList(kase) {
  const rows = new Map();
  for (const input of kase.inputs) {
    for (const { place, text } of input.tolerances ?? [{ place: {}, text: "none is stated" }]) {
      const key = `${placeText(place)} ${text}`;
      if (!rows.has(key)) rows.set(key, { place, text, tests: [] });
      rows.get(key).tests.push(input.name);
    }
  }
  const row = ({ place, text, tests }) => html("li", {},
    html("code", {}, text), " ",
    html("span", { class: "quiet", title: tests.join("\n") },
      `${place.file ? `at ${placeText(place)}, ` : ""}in ${tests.length > 1 ? plural(tests.length, "test") : testName(tests[0])}`));
  return rows.size ? [html("h3", {}, "The tests' tolerances"), html("ul", {}, [...rows.values()].map(row))] : [];
}

let shownCase;

function showCase(kase) {
  byId("focus").hidden = !kase;
  if (!kase || kase === shownCase) return;
  shownCase = kase;
  const judge = kase.hasTests
    ? [plural(kase.inputs.length, "test")]
    : [kase.reference && `reference ${kase.reference}`, toleranceOf(kase)];
  const remarks = [kase.baseline_remark, ...(kase.warnings ?? []), ...(kase.notes ?? [])]
    .filter((remark) => remark.text);
  byId("focus-name").textContent = `${kase.hasTests ? "Kernel" : "Case"} ${kase.name}`;
  byId("focus-facts").textContent = [kase.path, ...judge].filter(Boolean).join(" · ");
  byId("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, remark.text)));
  byId("plot").replaceChildren(...(kase.hasTests ? changePlot : errorPlot)(kase));
  byId("tolerances").replaceChildren(...(kase.hasTests ? toleranceList(kase) : []));
  byId("matrix").replaceChildren(killMatrix(kase));
  byId("sources").replaceChildren(...(kase.sources ?? []).flatMap((each) => sourceView(kase, each)));
  makeRoving(byId("matrix"));
  makeRoving(byId("sources"));
}
