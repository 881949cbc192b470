"""The entry point for pytest. Unless one of its options is given, it imports almost nothing."""

import contextlib
import os
import sys
from argparse import ArgumentTypeError, Namespace
from typing import Any

import pytest

from tileref import WORKER_VARIABLE
from tileref.emulation.architectures import ARCHITECTURES, DEFAULT_ARCH

# What each option was declared with, by its name without the prefix: the keys of [tool.tileref].
OPTIONS: dict[str, dict[str, Any]] = {}
MOST_JOBS = 1024


def lanes(text: str) -> int:
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(text)) <= 1e18 and number.is_integer():
            return int(number)
    raise ArgumentTypeError(f"must be a whole number from 0 to 1e18, not '{text}'")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tileref", "mutation testing of cuTile and Triton kernels")

    def add(flag: str, **attributes: Any) -> None:
        OPTIONS[flag.removeprefix("--tileref-")] = attributes
        group.addoption(flag, **attributes)

    add(
        "--tileref-mutate",
        action="store_true",
        help="rerun each passing test with mutants in the place of its kernels",
    )
    add(
        "--tileref-audit",
        action="store_true",
        help="with --tileref-mutate: vary the tests to find defects and to kill the survivors, and "
        "write audit.patch",
    )
    add(
        "--tileref-interpret",
        action="store_true",
        help="only run the tests, on the interpreter if there is no GPU; mutate nothing",
    )
    add(
        "--tileref-backend",
        choices=["auto", "cpu", "cuda"],
        default="auto",
        help="cpu emulates a GPU even if there is one; cuda needs a real one (default: auto)",
    )
    add(
        "--tileref-arch",
        choices=list(ARCHITECTURES),
        default=DEFAULT_ARCH,
        metavar="ARCH",
        help="the GPU that is emulated, such as sm_90 or sm_120 (default: sm_100)",
    )
    add(
        "--tileref-strict",
        action="store_true",
        help="fail the run if an unmutated kernel has a certain defect",
    )
    add(
        "--tileref-work-limit",
        type=lanes,
        default=1 << 35,
        metavar="LANES",
        help="skip a test whose launch is more work for the interpreter; 0 for no limit "
        "(default: 3.4e10)",
    )
    add(
        "--tileref-budget",
        type=float,
        default=600,
        metavar="SECONDS",
        help="skip the mutants that are left after this time; 0 for no limit (default: 600)",
    )
    add(
        "--tileref-jobs",
        type=int,
        default=0,
        metavar="N",
        help="worker processes (default: one for each processor, up to 8)",
    )
    add(
        "--tileref-mutator",
        action="append",
        default=[],
        metavar="GLOB",
        help="use only these mutators; may repeat",
    )
    add(
        "--tileref-mutant",
        action="append",
        default=[],
        metavar="ID",
        help="judge only this mutant, named by its id or an alias; may repeat",
    )
    add(
        "--tileref-since",
        metavar="REF",
        help="judge only mutants on source lines that differ from that git revision",
    )
    add(
        "--tileref-shard",
        metavar="K/N",
        help="judge one share of the mutants, K from 0; tileref-mutate merge joins the reports",
    )
    add(
        "--tileref-baseline",
        metavar="REPORT",
        help="an earlier report.json; fail only on survivors that it lacks",
    )
    add(
        "--tileref-min-score",
        type=str,
        metavar="PERCENT",
        help="pass from this score up, survivors or not",
    )
    add(
        "--tileref-pin",
        action="append",
        default=[],
        choices=["nan", "signed-zero", "subnormal", "rounding"],
        help="also use the mutants that only this property tells apart; may repeat",
    )
    add(
        "--tileref-out",
        default="reports/latest",
        metavar="DIR",
        help="where the reports go (default: reports/latest)",
    )
    add(
        "--tileref-save-cases",
        metavar="DIR",
        help="save the first launch of each specialisation as a case file",
    )
    add(
        "--tileref-cache",
        metavar="DIR",
        help="where verdicts and cubins are kept (default: as for tileref-mutate)",
    )
    add("--tileref-no-cache", action="store_true", help="neither read nor write the cache")
    add("--tileref-no-schemata", action="store_true", help="on a GPU, compile each mutant alone")
    add(
        "--tileref-no-replay",
        action="store_true",
        help="rerun a test with a mutant even where that leaves the original's bytes",
    )
    parser.addini(
        "tileref_waivers", "waivers: an id or a glob of ids, and a reason, a line", type="linelist"
    )


def _given(parser: pytest.Parser, args: list[str]) -> set[str]:
    """The plugin's options that the command line has. argparse gives no default to what is set."""
    names = {f"tileref_{name.replace('-', '_')}": name for name in OPTIONS}
    found = parser.parse_known_args(args, Namespace(**dict.fromkeys(names)))
    return {name for field, name in names.items() if getattr(found, field) is not None}


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """Catches the front ends' launches before any of the user's modules can import them."""
    if not (given := _given(parser, args)):
        return
    from tileref import settings

    # A worker is given the file's settings as arguments, since the file may change meanwhile.
    document = None if WORKER_VARIABLE in os.environ else settings.find_document(early_config)
    from_file = settings.read(document, OPTIONS, given)
    args[:0] = from_file.words
    options = early_config.known_args_namespace
    parsed = vars(parser.parse_known_args(args))
    vars(options).update({name: parsed[name] for name in parsed if name.startswith("tileref_")})
    if "audit" in given and not options.tileref_mutate:
        raise pytest.UsageError("--tileref-audit needs --tileref-mutate")
    if not (options.tileref_mutate or options.tileref_interpret or options.tileref_save_cases):
        return
    if not (options.tileref_budget >= 0 and options.tileref_jobs >= 0):
        raise pytest.UsageError("--tileref-budget and --tileref-jobs must not be negative")
    if options.tileref_jobs > MOST_JOBS:
        raise from_file.refuse("jobs", f"it takes at most {MOST_JOBS}, not {options.tileref_jobs}")
    if options.tileref_mutate and getattr(options, "numprocesses", None):
        raise pytest.UsageError(
            "--tileref-mutate has workers of its own: use --tileref-jobs, not -n"
        )
    try:
        from tileref import front_ends, library, session

        library.load()
        front_ends.check()
    except (ImportError, RuntimeError) as error:
        raise pytest.UsageError(f"tileref cannot start: {error}") from None
    session.start(early_config, from_file, dict(os.environ), list(sys.path))
