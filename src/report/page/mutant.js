// One mutant: its row in the list, and its mark elsewhere.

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
    "Called from": mutant.callers?.map(placeText).join(", "),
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
    rerunBox(mutant));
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

function markButton(mutant, extraClass = "", label = mutant.status) {
  const title = `${mutant.mutator}: ${mutant.description} (${label})`;
  return html("button", {
    class: `mark ${mutant.status} ${extraClass}`, title, "aria-label": title, tabindex: -1,
    onclick: openMutant(mutant),
  });
}
