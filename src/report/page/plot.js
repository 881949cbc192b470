// The plot of errors against tolerances.

const MOST_LABELS = 7;

// Points are mutants with their values, on a logarithmic axis that has 0 below it and infinity above.
// A limit is a line across the plot, and a point's own `limits` are bars over it.
function plot(title, points, limits, nameOfInfinity) {
  const [width, height, left, top, bottom] = [1100, 230, 70, 18, 212];
  points.sort((a, b) => (a.value > b.value) - (a.value < b.value));
  const bars = points.flatMap((point, i) => (point.limits ?? []).map((limit) => ({ ...limit, i })));
  const logs = [...limits, ...bars, ...points].map((each) => Math.log10(each.value)).filter(Number.isFinite);
  const low = Math.max(-12, Math.floor(Math.min(-1, ...logs)));
  const high = Math.min(8, Math.ceil(Math.max(0, ...logs)));
  const y = (value) => {
    if (value === 0 || value === Infinity) return value ? top : bottom;
    const fraction = (Math.min(high, Math.max(low, Math.log10(value))) - low) / (high - low);
    return bottom - 22 - fraction * (bottom - top - 44);
  };
  const x = (i) => left + ((i + 0.5) * (width - left - 70)) / points.length;
  const reach = Math.min(60, (x(1) - x(0)) / 2);
  // Neighbours that have one tolerance share a label.
  const bar = ({ value, label, i }, at) => svg("g", {},
    svg("line", { x1: x(i) - reach, x2: x(i) + reach, y1: y(value), y2: y(value), class: "limit" },
      svg("title", {}, label)),
    bars.findIndex((each) => each.label === label || Math.abs(y(each.value) - y(value)) < 12) === at &&
      svg("text", { x: x(i) - reach, y: y(value) - 4 }, label));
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
      rules, limits.map(({ value, label, kind }) => rule(value, label, kind, width)), bars.map(bar),
      points.map(({ mutant, value, label }, i) => svg("circle", {
        class: mutant.status, r: 4, cx: x(i), cy: y(value), onclick: openMutant(mutant),
      }, svg("title", {}, `${mutant.mutator}: ${label}`))),
      points.length <= MOST_LABELS && points.map(({ mutant, value }, i) =>
        svg("text", { x: x(i), y: y(value) + 16, "text-anchor": "middle" }, mutant.mutator)))];
}

function toleranceOf(kase) {
  const terms = ["rtol", "atol"].filter((name) => kase[name]).map((name) => `${name} ${kase[name]}`);
  return kase.exact ? "exact" : terms.join(", ");
}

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
    { value: 1, label: `tolerance: ${toleranceOf(kase) || "0"}`, kind: "limit" },
    { value: original, label: `original: ${original.toPrecision(2)}`, kind: "original" },
  ], "outright");
}

// The tool does not see a test's reference, so it measures a survivor against the original. Nor does
// it know which comparison checks which output, so a point has a bar for each that its test makes.
function changePlot(kase) {
  const points = kase.mutants.filter((mutant) => mutant.need?.output).map((mutant) => {
    const { output, test, change, magnitude = 0 } = mutant.need;
    const size = change === null ? Infinity : (change ?? 0);
    const stated = kase.inputs.find((input) => input.name === test)?.tolerances ?? [];
    const byText = new Map(stated.map((each) => [each.text, each]));
    const limits = [...byText.values()]
      .map(({ text, rtol = 0, atol = 0 }) => ({ label: text, value: rtol + atol / magnitude }))
      .filter(({ value }) => value > 0 && value < Infinity);
    const label = `${output} changes by ${size.toPrecision(2)}, of ${magnitude.toPrecision(2)}` +
      (test ? `, in ${testName(test)}` : "");
    return { mutant, value: size && size / magnitude, label, limits };
  });
  if (!points.length) return [];
  const hasBars = points.some((point) => point.limits.length);
  return [
    ...plot("The changes that the tests accept, as a fraction of the output's largest value",
      points, [], "not finite"),
    html("p", { class: "quiet" }, "A dot is a survivor's largest change to an output. " + (hasBars
      ? "A bar is a tolerance of the test that accepted it, at that output's largest value."
      : "The tolerance of the test that accepted it is not known.")),
  ];
}
