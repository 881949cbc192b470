"""A Python file of the user's, and copies of its parts with edits."""

import ast
import bisect
import io
import itertools
import tokenize
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tileref.syntax import last_line


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    depth: int = 0  # among those at one offset, the least goes first


class Source:
    """Offsets count bytes of UTF-8, as those of `ast` do, with no BOM and with LF for CRLF."""

    def __init__(self, path: Path) -> None:
        """Raises OSError, SyntaxError or ValueError if the file cannot be read so."""
        self.path = path
        self.raw = path.read_bytes()
        encoding, _ = tokenize.detect_encoding(io.BytesIO(self.raw).readline)
        self.encoding = encoding.removesuffix("-sig")
        self.text = self.raw.decode(encoding).replace("\r\n", "\n").removesuffix("\n") + "\n"
        if "\r" in self.text:
            raise ValueError("Python and git would not agree on its lines")
        self.tree = ast.parse(self.text)
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        self._bytes = self.text.encode()
        self._starts = [0, *itertools.accumulate(len(x) + 1 for x in self._bytes.split(b"\n"))]

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def line_of(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self.line_start(last_line(node)) + (node.end_col_offset or 0)
        return self.line_start(node.lineno) + node.col_offset, end

    def indent_of(self, node: ast.stmt) -> str:
        start = self.line_start(node.lineno)
        return self.cut(start, start + node.col_offset)

    def cut(self, start: int, end: int, edits: Iterable[Edit] = ()) -> str:
        """Edits outside that part are passed over."""
        pieces = []
        inside = [edit for edit in edits if start <= edit.start and edit.end <= end]
        for edit in sorted(inside, key=lambda edit: (edit.start, edit.end, edit.depth)):
            pieces += [self._bytes[start : edit.start].decode(), edit.text]
            start = edit.end
        return "".join(pieces) + self._bytes[start:end].decode()
