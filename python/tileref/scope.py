"""Hands options and waivers to the library, which decides what is judged and what passes."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from tileref import library
from tileref.keys import deciding_options, hash_of_library
from tileref.library import encode
from tileref.settings import Settings, waivers_of_ini

SHARED_OPTIONS = ("mutant", "since", "shard", "baseline", "min-score")  # with tileref-mutate


def _pytest() -> list[str]:
    """As it was started, since only `python -m` puts the current folder on the path."""
    is_script = Path(sys.argv[0]).name in ("pytest", "py.test")
    return [sys.argv[0]] if is_script else [sys.executable, "-m", "pytest"]


def _command(arguments: Iterable[str]) -> Iterator[str]:
    """What runs the same tests again, less the options that choose mutants or write files."""
    dropped = [f"--tileref-{name}" for name in (*SHARED_OPTIONS, "out", "save-cases")]
    yield from _pytest()
    yield "--tileref-mutate"
    words = map(str, arguments)
    for word in words:
        if word in dropped:
            next(words, None)
        elif word.partition("=")[0] not in (*dropped, "--tileref-mutate", "--tileref-audit"):
            yield word


class Scope:
    """Make it before any test runs, so that bad usage costs no time."""

    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self.handle = library.call("settings_create")
        self.settings_file = settings.file
        self._settings = settings
        config.add_cleanup(lambda: library.call("settings_destroy", self.handle))
        options = vars(config.known_args_namespace)
        for name in SHARED_OPTIONS:
            given = options[f"tileref_{name.replace('-', '_')}"]
            for value in [given] if isinstance(given, str) else given or []:
                self.set(name, value)
        if options.get("verbose", 0) > 0:
            self.set("verbose", "")
        for word in _command(config.invocation_params.args):
            self.set("command", word)
        for name, setting in deciding_options(config.known_args_namespace):
            self.set("work", f"{name}={setting}")
        for clause in settings.clauses:
            self.set("work", f"{clause.kernel} {clause.key} {clause.text}")
        for text, file, line in settings.waivers + waivers_of_ini(config):
            try:
                library.call("settings_waive", self.handle, encode(text), encode(file), line)
            except library.LibraryError as error:
                raise pytest.UsageError(str(error)) from None

    def set(self, name: str, value: str) -> None:
        try:
            library.call("settings_set", self.handle, name.encode(), encode(value))
        except library.LibraryError as error:
            raise self._settings.refuse(name, error) from None

    def use_cache(self, folder: bytes) -> None:
        library.call("settings_use_cache", self.handle, folder, hash_of_library().encode())

    def stop(self) -> None:
        library.call("settings_stop", self.handle)

    def add_test_files(self, files: Iterable[Path]) -> None:
        """Shards whose tests differ are of different runs, wherever their checkouts lie."""
        texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file())
        for digest in sorted(hashlib.sha256(text).hexdigest() for text in texts):
            self.set("work", digest)

    def check_mutants(self, studies: tuple[object, int]) -> None:
        try:
            library.call("settings_check", self.handle, *studies)
        except library.LibraryError as error:
            raise self._settings.refuse("mutant", error) from None
