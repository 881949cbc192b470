"""Runs the suite on a GPU, and rewrites golden/conformance with its answers."""

import argparse
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import answers
from program import Program
from suite import KERNELS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--keep", type=Path, metavar="DIR", help="leave the raw outputs here")
    group.add_argument("--reuse", type=Path, metavar="DIR", help="take kept outputs; needs no GPU")
    parser.add_argument(
        "--only",
        action="append",
        choices=[kernel.name for kernel in KERNELS],
        metavar="KERNEL",
        help="may repeat",
    )
    arguments = parser.parse_args()
    kernels = [kernel for kernel in KERNELS if not arguments.only or kernel.name in arguments.only]
    programs = [Program(kernel) for kernel in kernels]
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.reuse or arguments.keep or Path(scratch)
        folders = [root / kernel.name for kernel in kernels]
        if not arguments.reuse:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(Program.execute, programs, folders, ["cuda"] * len(programs)))
        for program, folder in zip(programs, folders, strict=True):
            if not program.has_run_in(folder):
                parser.error(f"{folder} holds a run of other checks")
        answers.GOLDEN.mkdir(parents=True, exist_ok=True)
        for program, folder in zip(programs, folders, strict=True):
            device = re.search("using (.*)", (folder / "notes.txt").read_text())[1]
            answers.write(program.kernel, answers.summarise(program, folder), device)


if __name__ == "__main__":
    main()
