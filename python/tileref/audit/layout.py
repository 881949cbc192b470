"""Where the user's files are, as the patch names them and as git is to be told."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from tileref import library


class Layout:
    def __init__(self, folder: Path, settings: Path, sources: list[Path]) -> None:
        """`folder` is where pytest was started. `settings` is the pyproject.toml that is to hold
        contracts, which need not exist, and `sources` are the project's Python files."""
        self.folder = folder
        self.settings = settings
        self.sources = sources
        root = library.take_text(library.call("repository_root", library.encode(folder)))
        self._root = Path(os.fsdecode(root))

    def in_patch(self, path: Path) -> Path | None:
        """From the repository's root, or None if a patch cannot reach the file."""
        path = path.resolve()
        return path.relative_to(self._root) if path.is_relative_to(self._root) else None

    def command(self, patch: str, paths: Iterable[Path]) -> str:
        """That applies a patch to those paths. git passes over the files of a patch that lie
        outside its folder, and says nothing."""
        here = self.folder.resolve()
        if all((self._root / path).is_relative_to(here) for path in paths):
            return shlex.join(["git", *_applying(patch)])
        file = os.path.relpath((here / patch).resolve(), self._root)
        return shlex.join(["git", "-C", os.path.relpath(self._root, here), *_applying(file)])


def _applying(file: str) -> list[str]:
    return ["apply", "--", file] if file.startswith("-") else ["apply", file]
