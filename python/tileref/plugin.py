"""The entry point for pytest. Unless one of its options is given, it imports nothing more."""

import os
import sys

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tileref", "mutation testing of cuTile kernels").addoption
    add(
        "--tileref-mutate",
        action="store_true",
        help="rerun each passing test with mutants in the place of its kernels",
    )
    add(
        "--tileref-interpret",
        action="store_true",
        help="only run launches on arrays in host memory on the interpreter; mutate nothing",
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
    parser.addini(
        "tileref_waivers", "mutants that must survive: an id and a reason a line", type="linelist"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Replaces `cuda.tile.launch` before any of the user's modules can import it."""
    options = early_config.known_args_namespace
    if not (options.tileref_mutate or options.tileref_interpret or options.tileref_save_cases):
        return
    if not (options.tileref_budget >= 0 and options.tileref_jobs >= 0):
        raise pytest.UsageError("--tileref-budget and --tileref-jobs must not be negative")
    if options.tileref_mutate and getattr(options, "numprocesses", None):
        raise pytest.UsageError(
            "--tileref-mutate has workers of its own: use --tileref-jobs, not -n"
        )
    try:
        from tileref import release

        release.check()
        from tileref import library, session

        library.load()
    except (ImportError, RuntimeError) as error:
        raise pytest.UsageError(f"tileref cannot start: {error}") from None
    session.start(early_config, dict(os.environ), list(sys.path))
