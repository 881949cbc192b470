// The cards that the page leads with: defects, then findings.

const FIRST_FINDINGS = 8;
const MORE_FINDINGS = 40;

function exampleCells(mutant) {
  return [
    html("code", { class: "quiet", title: mutant.where }, mutant.where.split("/").at(-1)),
    html("code", { title: mutant.mutator }, hasExpression(mutant) ? expressionDiff(mutant) : mutant.description),
  ];
}

function defectCard(defect) {
  return html("article", { class: "defect" },
    html("h3", {}, html("b", {}, defect.certain ? "defect: " : "suspected defect: "), defect.message),
    html("p", { class: "quiet" }, html("code", {}, placeText(defect)), ` ${defect.seen}`),
    html("p", {}, defect.help));
}

function showDefects() {
  byId("defects").append(...conclusions.defects.map(defectCard));
}

function findingCard(finding) {
  const label = finding.verified ? "Fix, verified: " : "Fix: ";
  return html("article", { class: finding.label, "data-key": finding.key },
    html("h3", {}, html("b", {}, `${finding.label}: `), finding.title),
    html("code", { class: "quiet place" }, placeText(finding.location)),
    html("div", { class: "example" }, finding.examples.flatMap((id) => exampleCells(mutantById.get(id)))),
    finding.remedy.split("\n").map((line) => html("p", {}, html("b", {}, label), line)),
    html("button", { onclick: () => listMutants({ finding: finding.key }) },
      `List ${finding.count}`));
}

let findingsOfCase;

function showMoreFindings() {
  const list = byId("findings");
  const own = findings.filter((finding) => !findingsOfCase || finding.case === findingsOfCase);
  const from = list.children.length;
  list.append(...own.slice(from, from + (from ? MORE_FINDINGS : FIRST_FINDINGS)).map(findingCard));
  const left = own.length - list.children.length;
  byId("lead").hidden = own.length + conclusions.defects.length === 0;
  byId("more-findings").hidden = left === 0;
  byId("more-findings").textContent = `Show more findings (${left} left)`;
}

function showFindings(caseName) {
  if (caseName === findingsOfCase) return;
  findingsOfCase = caseName;
  byId("findings").replaceChildren();
  showMoreFindings();
}
