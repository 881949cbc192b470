"""Changes to one file, as `git apply` takes them. Files are bytes here, and only LF ends a line."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

CONTEXT = 3
NO_NEWLINE = b"\n\\ No newline at end of file\n"

# The text to put after each line, counted from 1, with LF for its line ends.
Insertions = Mapping[int, bytes]


class _Splice(NamedTuple):
    start: int
    end: int
    lines: list[bytes]  # in the place of the old ones in [start, end)


def _quoted(name: str) -> bytes:
    """As git writes a path."""
    raw = os.fsencode(name)
    plain = range(ord(" "), ord("~") + 1)
    parts = [chr(b) if b in plain and chr(b) not in '"\\' else f"\\{b:03o}" for b in raw]
    text = "".join(parts).encode()
    return raw if text == raw and b" " not in raw else b'"' + text + b'"'


def _marked(mark: bytes, lines: list[bytes]) -> list[bytes]:
    return [mark + line + (b"" if line.endswith(b"\n") else NO_NEWLINE) for line in lines]


def _lines(text: bytes) -> list[bytes]:
    *whole, last = text.split(b"\n")
    return [line + b"\n" for line in whole] + ([last] if last else [])


def adding(path: Path, old: bytes, insertions: Insertions) -> bytes:
    """`path` is from the repository's root. New lines end as the file's first one does."""
    lines = _lines(old)
    ending = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
    splices = []
    for at, text in sorted(insertions.items()):
        added = [line[:-1] + ending for line in _lines(text)]
        if at and not lines[at - 1].endswith(b"\n"):
            splices.append(_Splice(at - 1, at, [lines[at - 1] + ending, *added]))
        else:
            splices.append(_Splice(at, at, added))
    return _header(path, False) + _hunks(lines, splices)


def between(path: Path, old: bytes | None, new: bytes) -> bytes:
    """`old` is None for a file that is to be made."""
    before, after = _lines(old or b""), _lines(new)
    steps = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    splices = [_Splice(a, b, after[c:d]) for step, a, b, c, d in steps if step != "equal"]
    return _header(path, old is None) + _hunks(before, splices)


def _header(path: Path, is_new: bool) -> bytes:
    before, after = (_quoted(f"{side}/{path.as_posix()}") for side in "ab")
    origin = b"new file mode 100644\n--- /dev/null" if is_new else b"--- " + before
    return b"diff --git %s %s\n%s\n+++ %s\n" % (before, after, origin, after)


def _hunks(lines: list[bytes], splices: list[_Splice]) -> bytes:
    groups: list[list[_Splice]] = []
    for splice in splices:
        if groups and splice.start - groups[-1][-1].end <= 2 * CONTEXT:
            groups[-1].append(splice)
        else:
            groups.append([splice])
    pieces, growth = [], 0
    for group in groups:
        first = at = max(group[0].start - CONTEXT, 0)
        body = []
        for start, end, added in group:
            body += _marked(b" ", lines[at:start]) + _marked(b"-", lines[start:end])
            body += _marked(b"+", added)
            at = end
        body += _marked(b" ", lines[at : at + CONTEXT])
        count, new_count = (sum(line[:1] != mark for line in body) for mark in (b"+", b"-"))
        header = (first + bool(count), count, first + growth + bool(new_count), new_count)
        pieces += [b"@@ -%d,%d +%d,%d @@\n" % header, *body]
        growth += new_count - count
    return b"".join(pieces)
