"""A run's answers in the form that golden/conformance keeps, and how two of them are compared.

A file has an entry for each check: `NAME: HASH` if it is exact, else `NAME:` and indented lines.
"""

import hashlib
import math
import textwrap

import numpy as np
from departures import departing_lanes
from program import ROOT

GOLDEN = ROOT / "golden/conformance"
INDENT = "    "
DEPARTING = " (departing lanes)"
MESSAGES = "messages"


def digest(form, lanes):
    canonical = np.where(form.is_nan(lanes), ~form.dtype.type(0), lanes)
    return hashlib.sha256(canonical.astype(form.dtype).tobytes()).hexdigest()[:12]


def spell(form, lanes):
    words = [
        "nan".rjust(2 * form.size, ".") if is_nan else f"{lane:0{2 * form.size}x}"
        for lane, is_nan in zip(lanes.tolist(), form.is_nan(lanes), strict=True)
    ]
    count = 32 // form.size
    return [" ".join(words[i : i + count]) for i in range(0, len(words), count)]


def summarise(program, folder):
    """The entries for the run in that folder: a hash, or a list of lines, by name."""
    entries = {}
    every = program.lanes(folder)
    for check in program.kernel.checks:
        if check.name not in every:
            continue
        lanes = every[check.name][: check.kept]
        departs = departing_lanes(check, lanes.size)
        if not departs.all():
            entries[check.name] = (spell if check.ulps else digest)(check.form, lanes[~departs])
        if departs.any():
            entries[check.name + DEPARTING] = digest(check.form, lanes[departs])
    if messages := program.messages(folder):
        entries[MESSAGES] = messages
    return entries


def write(kernel, entries, device):
    lines = [f"# {device}"]
    for name, entry in entries.items():
        if isinstance(entry, str):
            lines.append(f"{name}: {entry}")
        else:
            lines += [f"{name}:", textwrap.indent("\n".join(entry), INDENT)]
    (GOLDEN / f"{kernel.name}.txt").write_text("\n".join(lines) + "\n")


def read(kernel):
    entries = {}
    for line in (GOLDEN / f"{kernel.name}.txt").read_text().splitlines()[1:]:
        if line.startswith(INDENT):
            next(reversed(entries.values())).append(line.removeprefix(INDENT))
        else:
            name, _, entry = line.rpartition(":")
            entries[name] = entry.strip() or []
    return entries


def ulps_apart(form, first, second):
    """An infinity is the step after the largest number. Signs must match, even those of zeros."""
    if "nan" in first + second:
        return 0 if first == second else math.inf
    x, y = int(first, 16), int(second, 16)
    return math.inf if (x ^ y) & form.sign else abs(x - y)


def widest_gap(form, recorded, got):
    pairs = zip(" ".join(recorded).split(), " ".join(got).split(), strict=True)
    return max((ulps_apart(form, *pair), *pair) for pair in pairs)


def differences(kernel, recorded, got):
    """A line for each way in which the interpreter's entries fail the GPU's."""
    bounded = {check.name: check for check in kernel.checks if check.ulps}
    found = [f"{name}: recorded, but no longer run" for name in recorded if name not in got]
    for name, entry in got.items():
        if name not in recorded:
            found.append(f"{name}: not recorded on a GPU")
        elif name.endswith(DEPARTING):
            found += [f"{name}: they agree now"] * (entry == recorded[name])
        elif name in bounded:
            gap, theirs, ours = widest_gap(bounded[name].form, recorded[name], entry)
            found += [f"{name}: {gap} ulps, {ours} for {theirs}"] * (gap > bounded[name].ulps)
        elif name == MESSAGES:
            found += [f"said {line}" for line in entry if line not in recorded[name]]
            found += ["the messages differ"] * (entry != recorded[name])
        elif entry != recorded[name]:
            found.append(f"{name}: the bits differ")
    return found
