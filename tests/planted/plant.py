"""Plants faults one at a time in a copy of the checkout, and requires a test to fail on each."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import faults

TEST_SECONDS = 300
TARGETS_OF_PYTEST_FILES = ("tileref-mutate", "tileref", "double-tileiras", "double-driver")


def run(*words, **environment):
    return subprocess.run(
        words, env={**os.environ, **environment}, capture_output=True, text=True, check=False
    )


def require(*words):
    result = run(*words)
    if result.returncode:
        sys.exit(f"{result.stdout}{result.stderr}plant-faults: {words[0]} failed")
    return result.stdout


class Copy:
    """The checkout as it stands, edits included, with a build folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.build = folder / "build"
        listed = require("git", "-C", faults.ROOT, "ls-files", "-zco", "--exclude-standard")
        for name in listed.split("\0"):
            if (faults.ROOT / name).is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(faults.ROOT / name, folder / name)
        (folder / ".tools").symlink_to(faults.ROOT / ".tools")
        require("cmake", "-S", folder, "-B", self.build, "-G", "Ninja")

    def passes(self, test):
        """A fault that does not compile ends the run, since no test has caught it."""
        name, _, function = test.partition(" ")
        is_program = faults.source_of(test).suffix == ".c"
        targets = ["test-" + name.replace("/", "-")] if is_program else TARGETS_OF_PYTEST_FILES
        require("cmake", "--build", self.build, "--target", *targets)
        ctest = ("ctest", "--test-dir", self.build, "--no-tests=error", "-R", f"^{name}$")
        options = f"-x -k {function}" if function else "-x"
        return run(*ctest, "--timeout", str(TEST_SECONDS), PYTEST_ADDOPTS=options).returncode == 0

    @contextmanager
    def planted(self, fault):
        path = self.folder / fault.file
        sound = path.read_text()
        if sound.count(fault.text) != 1:
            sys.exit(f"plant-faults: {fault.file} must hold '{fault.text}' once")
        path.write_text(sound.replace(fault.text, fault.replacement))
        yield
        path.write_text(sound)


def main(words):
    chosen = [
        fault
        for fault in faults.load()
        if all(word in f"{fault.table}.txt {fault.file} {fault.name}" for word in words)
    ]
    if not chosen:
        sys.exit("plant-faults: no fault has all those words in its table, file and name")
    caught = 0
    with tempfile.TemporaryDirectory(prefix="tileref-planted-") as folder:
        copy = Copy(Path(folder))
        for test in sorted({fault.test for fault in chosen}):
            if not copy.passes(test):
                sys.exit(f"plant-faults: {test} fails with no fault planted")
        for fault in chosen:
            with copy.planted(fault):
                is_caught = not copy.passes(fault.test)
            caught += is_caught
            print(f"{'caught' if is_caught else 'MISSED'}  {fault.file}: {fault.name}", flush=True)
    print(f"{caught} of {len(chosen)} faults were caught")
    return caught < len(chosen)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
