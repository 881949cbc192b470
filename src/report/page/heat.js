// The heat map of cases by class of fault.

const HEAT_ROWS = 24;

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
    onclick: () => listMutants({ case: kase.name, class: className }),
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
