// The list of mutants, its filters, and the address that holds them.

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const FILTERS = ["search", "status", "class", "case", "finding"];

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
function address() {
  const pairs = FILTERS.map((id) => [id, byId(id).value]).filter(([id, value]) => value || id === "status");
  return `#${new URLSearchParams(pairs)}`;
}

function readAddress() {
  const values = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isFiltered = FILTERS.some((id) => id in values);
  setFilters(isFiltered ? values : { status: count(mutants, "survived") ? "survived" : "" });
}

// The browser's Back undoes it.
function choose(values) {
  setFilters(values);
  if (address() !== location.hash) history.pushState(null, "", address());
}

function jumpTo(values, target) {
  choose(values);
  target.scrollIntoView();
  target.querySelector("summary")?.focus({ preventScroll: true });
}

const listMutants = (values) => jumpTo(values, byId("filters").parentNode);
const openMutant = (mutant) => () => listMutants({ search: mutant.id });
