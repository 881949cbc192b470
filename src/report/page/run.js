// The run, as the other scripts read it. Its record leaves out every field that is zero.

const conclusions = JSON.parse(document.getElementById("conclusions").textContent);
const run = JSON.parse(document.getElementById("run").textContent);
const cases = run.cases ?? [];
const errorOf = (item) => (item.error === null ? Infinity : (item.error ?? 0));
const placeText = (place) => (place.file ? `${place.file}${place.line ? `:${place.line}` : ""}` : "");
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const testName = (id) => id.replace(/^.*?::/, "");
const isLive = (mutant) => mutant.cells !== undefined && mutant.status !== "skipped";

for (const kase of cases) {
  kase.mutants ??= [];
  kase.inputs ??= [];
  kase.hasTests = !kase.files;
  for (const mutant of kase.mutants) {
    mutant.case = kase;
    mutant.status = conclusions.statuses[mutant.status ?? 0];
    mutant.where = placeText(mutant.place);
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
