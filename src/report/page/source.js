// A source file, folded to the lines near its mutants.

const SOURCE_CONTEXT = 3;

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
