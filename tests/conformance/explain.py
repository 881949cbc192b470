"""Prints the lanes in which the interpreter differs from a run that `record.py --keep` left."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from departures import departing_lanes
from program import Program
from suite import KERNELS

SHOWN_LANES = 4


def show(form, lane):
    value = f" ({form.decode(int(lane) >> form.padding):.9g})" if form.exponent else ""
    return f"{lane:#x}{value}"


def explain(check, theirs, ours):
    form = check.form
    differs = (theirs != ours) & ~(form.is_nan(theirs) & form.is_nan(ours))
    gaps = np.maximum(theirs, ours) - np.minimum(theirs, ours)
    departs = departing_lanes(check, ours.size)
    if needless := (departs & ~differs).sum():
        print(f"{check.name}: {needless} lanes agree, though a rule sets them aside")
    fails = differs & ~departs & (gaps > check.ulps)
    if fails.any():
        print(f"{check.name}: {fails.sum()} lanes, up to {gaps[fails].max()} apart")
    for i in np.flatnonzero(fails)[:SHOWN_LANES]:
        alike = [each for each in check.operands if each.lanes.size == ours.size]
        operands = ", ".join(show(each.form, each.lanes.flat[i]) for each in alike)
        print(f"    lane {i} of [{operands}]: {show(form, ours[i])}, GPU {show(form, theirs[i])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kept", type=Path, metavar="DIR")
    kept = parser.parse_args().kept
    if not (kernels := [kernel for kernel in KERNELS if (kept / kernel.name).is_dir()]):
        parser.error(f"{kept} holds no run")
    for kernel in kernels:
        program = Program(kernel)
        with tempfile.TemporaryDirectory() as scratch:
            program.execute(Path(scratch), "cpu")
            ours = program.lanes(Path(scratch))
        theirs = program.lanes(kept / kernel.name)
        for check in kernel.checks:
            if check.name in ours:
                explain(check, theirs[check.name], ours[check.name])


if __name__ == "__main__":
    main()
