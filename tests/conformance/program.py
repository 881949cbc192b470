"""Turns a kernel of checks into Tile IR and a case, runs it, and picks out each answer.

The kernel has one buffer of bytes, in which every operand and result has its own place.
"""

import json
import math
import os
import re
import string
import subprocess
from pathlib import Path

import numpy as np
from checks import Buffer, Pointers, Table, Tile, tile_type

ROOT = Path(__file__).resolve().parents[2]
TOOL = Path(os.environ.get("TILEREF_BUILD", ROOT / "build")).resolve() / "tileref-mutate"

ALIGNMENT = 256
UNWRITTEN = b"\xa5"
ASSERTION_FIRED = 4  # the exit status of `exec`


class Program:
    def __init__(self, kernel):
        self.kernel = kernel
        self.memory = bytearray()
        self.lines = []
        self.known = {}  # the name of each value that checks may share
        self.places = {check.name: self._add(check, i) for i, check in enumerate(kernel.checks)}

    def _place(self, content):
        start = len(self.memory)
        self.memory += content + UNWRITTEN * (-len(content) % ALIGNMENT)
        return slice(start, start + len(content))

    def _value(self, op, results=""):
        if op not in self.known:
            self.known[op] = f"%v{len(self.known)}"
            self.lines.append(f"{self.known[op]}{results} = {op}")
        return self.known[op]

    def _share(self, shape):
        return (shape[0] // self.kernel.blocks, *shape[1:]) if shape else shape

    def _address(self, form, place):
        start = self._value(f"constant <i32: {place.start}> : tile<i32>")
        byte = self._value(f"offset %memory, {start} : tile<ptr<i8>>, tile<i32> -> tile<ptr<i8>>")
        byte = self._value(f"assume div_by<16>, {byte} : tile<ptr<i8>>")
        return self._value(f"ptr_to_ptr {byte} : tile<ptr<i8>> -> tile<ptr<{form}>>")

    def _pointers(self, form, place, shape):
        count = math.prod(shape)
        pointer = f"ptr<{form}>"
        one, row, lanes = f"tile<{pointer}>", f"tile<{count}x{pointer}>", f"tile<{count}xi32>"
        first = self._address(form, place)
        if self.kernel.blocks > 1:
            size = self._value(f"constant <i32: {count}> : tile<i32>")
            before = self._value(f"muli %block, {size} : tile<i32>")
            first = self._value(f"offset {first}, {before} : {one}, tile<i32> -> {one}")
        first = self._value(f"reshape {first} : {one} -> tile<1x{pointer}>")
        first = self._value(f"broadcast {first} : tile<1x{pointer}> -> {row}")
        each = self._value(
            f"offset {first}, {self._value(f'iota : {lanes}')} : {row}, {lanes} -> {row}"
        )
        return self._value(f"reshape {each} : {row} -> {tile_type(pointer, shape)}")

    def _operand(self, operand):
        """Its value, its type, and its place if that is written."""
        form, shape, content = (
            operand.form,
            self._share(operand.lanes.shape),
            operand.lanes.tobytes(),
        )
        pointers, tile = tile_type(f"ptr<{form}>", shape), tile_type(form, shape)
        if type(operand) is Tile:
            if (tile, content) not in self.known:
                source = self._pointers(form, self._place(content), shape)
                load = f"load_ptr_tko weak {source} : {pointers} -> {tile}, token"
                self.known[tile, content] = self._value(load, f", %t{len(self.known)}")
            return self.known[tile, content], tile, None
        place = self._place(content)
        if isinstance(operand, Pointers):
            return self._pointers(form, place, shape), pointers, place
        assert isinstance(operand, Buffer | Table)
        written = place if isinstance(operand, Buffer) else None
        return self._address(form, place), f"tile<ptr<{form}>>", written

    def _add(self, check, number):
        """Returns the places that make up the check's answer."""
        values, types, places = {}, {}, []
        for i, operand in enumerate(check.operands):
            name = "abcde"[i] if len(check.operands) <= 5 else f"a{i}"
            values[name], types[name], place = self._operand(operand)
            places += [place] if place else []
        body = check.body
        if check.result:
            shape = self._share(check.result_shape)
            size = math.prod(check.result_shape) * check.result.size
            places.insert(0, self._place(UNWRITTEN * size))
            values["result"] = self._pointers(check.result, places[0], shape)
            types["r"] = tile_type(check.result, shape)
            pointers = tile_type(f"ptr<{check.result}>", shape)
            body += f"\n%stored = store_ptr_tko weak %result, %r : {pointers}, $r -> token"

        def rename(match):
            return values.get(match[1], f"%c{number}_{match[1]}") if match[1] else match[0]

        body = re.sub(r'"[^"]*"|%(\w+)', rename, string.Template(body).substitute(types))
        self.lines += [f"// {check.name}", *(line.strip() for line in body.strip().splitlines())]
        return places

    @property
    def text(self):
        body = "".join(f"    {line}\n" for line in self.lines)
        return (
            f"cuda_tile.module @conformance {{\n{self.kernel.globals}\n"
            "  entry @checks(%memory: tile<ptr<i8>>) {\n"
            f"    %block, %row, %layer = get_tile_block_id : tile<i32>\n{body}  }}\n}}\n"
        )

    def execute(self, folder, backend, expected=None):
        """Runs `exec` in the folder. Its verdict means something only if `expected` is given."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "checks.mlir").write_text(self.text)
        np.save(folder / "before.npy", np.frombuffer(self.memory, np.uint8))
        before = {"npy": "before.npy"}
        expect = {"memory": {"npy": str(expected)} if expected else before}
        case = {
            "version": 1,
            "kernel": "checks.mlir",
            "args": [
                {"name": "memory", "type": "u8", "shape": [len(self.memory)], "role": "inout"}
            ],
            "grid": [self.kernel.blocks, *self.kernel.more_axes],
            "inputs": [{"name": "after", "data": {"memory": before}, "expect": expect}],
        }
        (folder / "checks.yaml").write_text(json.dumps(case))
        command = [TOOL, "exec", "checks.yaml", "--backend", backend, "--out", "."]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        (folder / "notes.txt").write_text(run.stderr)
        if run.returncode != (ASSERTION_FIRED if self.kernel.asserts else 0):
            raise RuntimeError(f"{self.kernel.name}: exit {run.returncode}\n{run.stderr}")

    def has_run_in(self, folder):
        is_same_kernel = (folder / "checks.mlir").read_text() == self.text
        return is_same_kernel and np.load(folder / "before.npy").tobytes() == self.memory

    def lanes(self, folder):
        """The answer of each check that has one, by name, from the files that a run left."""
        if self.kernel.asserts:
            return {}
        memory = np.load(folder / "after/memory.npy")
        return {
            check.name: np.concatenate([memory[place] for place in places]).view(check.form.dtype)
            for check in self.kernel.checks
            if (places := self.places[check.name])
        }

    def messages(self, folder):
        """What the run printed, or the message of the assertion that ended it."""
        if self.kernel.asserts:
            notes = (folder / "notes.txt").read_text()
            return re.findall(r": assert: (?:.*: )?(.*)", notes)
        printed = folder / "after/stdout.txt"
        return printed.read_text().splitlines() if printed.exists() else []
