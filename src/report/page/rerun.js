// The command that judges one mutant again. It writes its reports elsewhere, so that this page stays.

const RERUN_FOLDER = "reports/rerun";
const wordsOf = (list) => list?.map((word) => word.text);

function pytestWords(mutant) {
  const words = wordsOf(run.command) ?? ["pytest", "--tileref-mutate"];
  return words.toSpliced(words.indexOf("--tileref-mutate") + 1, 0,
    `--tileref-mutant=${mutant.id}`, `--tileref-out=${RERUN_FOLDER}`);
}

function programWords(mutant) {
  const options = wordsOf(run.options) ?? [];
  const kept = options.flatMap((word, i) =>
    word === "--tolerance" || word === "--input" ? [word, options[i + 1]] : []);
  return [...(wordsOf(run.command) ?? ["tileref-mutate"]), mutant.case.path.replace(/^-/, "./-"),
    "--backend", conclusions.backend, "--mutant", mutant.id, ...kept, "-o", RERUN_FOLDER];
}

// Only an option may have a bare "=": a shell reads others as assignments. A terminal would act on
// a pasted control character, so one is written as an escape.
function quoteWord(word) {
  if (/^(-[\w-]+=)?[\w./,+-]+$/.test(word)) return word;
  const escape = (character) => `'$'\\${character.charCodeAt(0).toString(8).padStart(3, "0")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(/[\x00-\x1f\x7f]/g, escape)}'`;
}

function rerunBox(mutant) {
  const words = (mutant.case.hasTests ? pytestWords : programWords)(mutant);
  const command = html("pre", { class: "command" }, words.map(quoteWord).join(" "));
  // A page that is served without TLS has no clipboard, and can only select the text.
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(command);
    const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    target.textContent = isCopied ? "Copied" : "Selected";
  };
  return html("div", { class: "rerun" }, command,
    html("button", { onclick: copy, title: "Run it in the folder of the run" }, "Copy"));
}
