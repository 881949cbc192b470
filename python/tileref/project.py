"""What the user's project is made of: its modules, its kernels and the files that it reads."""

import contextlib
import os
import sys
import sysconfig
import time
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from tileref.call import Function

INSTALLED = tuple({os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "platstdlib")})


def is_installed(file: str) -> bool:
    return file.startswith(INSTALLED) or "/site-packages/" in file or "/dist-packages/" in file


def file_of(module: object) -> str | None:
    """It runs none of a lazy module's code."""
    is_module = issubclass(type(module), ModuleType)
    file = ModuleType.__getattribute__(module, "__dict__").get("__file__") if is_module else None
    return file if isinstance(file, str) else None


class Project:
    """Make it before any conftest.py is loaded."""

    def __init__(self, config: pytest.Config) -> None:
        self.start = time.time_ns()
        self.root = config.rootpath
        self.kernels: dict[Function, int] = {}  # that were defined, with their last lines
        self.may_run_unseen: set[Function] = set()  # of those, as under torch.compile
        self.data: set[str] = set()  # the files under the root that were opened for reading
        self._executed: set[str] = set()  # the files under the root whose code ran
        self._prefix = os.path.join(self.root, "")
        self._is_watching = True
        sys.addaudithook(self._note_event)

    def note_kernel(self, source: Any, may_run_unseen: bool) -> None:
        if may_run_unseen:
            self.may_run_unseen.add(Function.of(source))
        lines = (last for _, last, _, _ in source.__code__.co_positions() if last)
        self.kernels[Function.of(source)] = max(lines)

    def stop_watching(self) -> None:
        """An audit hook cannot be removed."""
        self._is_watching = False

    def modules(self, launched: set[Function]) -> set[Path]:
        """Those that are loaded and not installed; and any installed package that has a kernel."""
        files = {name: file for name, m in list(sys.modules.items()) if (file := file_of(m))}
        with_kernels = {function.file for function in launched}
        packages = {name.partition(".")[0] for name, file in files.items() if file in with_kernels}
        # One that was loaded by its path, or replaced, is not in sys.modules.
        return set(map(Path, filter(os.path.isfile, self._executed))) | {
            Path(file)
            for name, file in files.items()
            if not is_installed(file) or name.partition(".")[0] in packages | {"tileref"}
        }

    def _note_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._is_watching and not isinstance(arguments[0], int):
            if arguments[2] & os.O_ACCMODE == os.O_RDONLY:
                self._note_file(os.fsdecode(arguments[0]), self.data)
        elif event == "exec" and self._is_watching and isinstance(arguments[0], CodeType):
            self._note_file(arguments[0].co_filename, self._executed)

    def _note_file(self, name: str, files: set[str]) -> None:
        # Nearly all are of these two sorts, such as the "<string>" of a dataclass's methods.
        if name == "<string>" or (os.path.isabs(name) and ".." not in name and is_installed(name)):
            return
        with contextlib.suppress(FileNotFoundError):  # a test has removed the working directory
            path = os.path.abspath(name)
            if path.startswith(self._prefix) and not is_installed(path):
                files.add(path)
