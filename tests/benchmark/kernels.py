"""The interpreter against the C references, on kernels of the corpus with large inputs."""

import statistics
import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from programs import CORPUS, PROBE, BenchmarkError
from rounds import play, print_table, ratios, spread

GROWTH = 10

# The params that give about so many outputs. `softmax` takes one row, so `row_softmax` stands in.
PROBLEMS: dict[str, Callable[[int], str]] = {
    "elementwise/masked_vadd": lambda outputs: f"n: {outputs}",
    "normalisation/row_softmax": lambda outputs: f"rows: {outputs // 1000}, cols: 1000",
    "normalisation/layer_norm": lambda outputs: f"rows: {outputs // 64}, d: 64",
    "matrix/matmul": lambda outputs: f"m: {outputs // 1000}, k: 128, n: 1000",
    "stencil/conv2d": lambda outputs: f"h: {outputs // 1000 + 2}, w: 1002, k: 3",
    "attention/flash_attn": lambda outputs: f"m: {outputs // 64}, n: 128, d: 64",
}


@contextmanager
def contest(problem: str, outputs: int) -> Iterator[Callable[[str], float]]:
    """Gives a function that times `interpreter` or `reference` on one input."""
    text = f"{{name: large, params: {{{PROBLEMS[problem](outputs)}}}}}"
    command = [str(PROBE), "contest", str(CORPUS / f"{problem}.yaml"), text]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as probe:

        def seconds_of(side: str) -> float:
            assert probe.stdin and probe.stdout
            print(side, file=probe.stdin, flush=True)
            answer = probe.stdout.readline()
            if not answer:
                raise BenchmarkError(f"{problem} could not be timed")
            return float(answer)

        # Not a round: it waits until the input is made, and lets the process take its memory.
        seconds_of("interpreter")
        yield seconds_of


def time_problem(problem: str, outputs: int, rounds: int) -> dict[str, list[float]]:
    with contest(problem, outputs) as large, contest(problem, outputs // GROWTH) as small:
        variants = {
            "small": lambda: small("interpreter"),
            "control": lambda: large("interpreter"),
            "interpreter": lambda: large("interpreter"),
            "reference": lambda: large("reference"),
        }
        return play(variants, rounds)


def measure(options: Namespace, scratch: Path) -> None:
    rounds = options.rounds
    times = {problem: time_problem(problem, options.elements, rounds) for problem in PROBLEMS}
    others = ("reference", "control", "small")
    rows = [
        [
            f"`{Path(problem).name}`",
            PROBLEMS[problem](options.elements),
            spread(1000 * seconds for seconds in each["interpreter"]),
            *(spread(ratios(each["interpreter"], each[other])) for other in others),
        ]
        for problem, each in times.items()
    ]

    def mean_over(other: str) -> str:
        columns = [ratios(each["interpreter"], each[other]) for each in times.values()]
        return spread(map(statistics.geometric_mean, zip(*columns, strict=True)))

    rows.append(["Geometric mean", "", "", *map(mean_over, others)])
    print(f"{options.elements:,} outputs, processor time, median (range) of {rounds} rounds.\n")
    heading = ("Kernel", "Params", "Interpreter, ms", "Over the reference", "Control")
    print_table((*heading, "Over a tenth of the data"), rows)
