"""The command `tileref-mutate` as pip installs it: this process becomes the wheel's program."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).with_name("bin") / "tileref-mutate"
EXIT_MACHINE = 3


def main() -> NoReturn:
    # Python ignores these two as it starts, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    python = os.environ.get("TILEREF_PYTHON") or sys.executable
    # Reports give this name in their commands, which must come through here to get that Python.
    name = sys.argv[0] if Path(sys.argv[0]).name == PROGRAM.name else PROGRAM.name
    try:
        os.execve(PROGRAM, [name, *sys.argv[1:]], os.environ | {"TILEREF_PYTHON": python})
    except OSError as error:
        print(f"tileref-mutate: error: cannot run {PROGRAM}: {error.strerror}", file=sys.stderr)
        sys.exit(EXIT_MACHINE)
