"""Serves one Python reference to tileref-mutate, which embeds this file and runs it with -c.

The arguments are the reference's file and function. wire.h describes the messages.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import inspect
import io
import os
import struct
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

CHANNEL = 3
ANSWERED, FAILED, LACKING = range(3)
IN, OUT, INOUT, SCRATCH = range(4)
NARROW_TYPES = {"i1": "bool", "i4": "int8", "u4": "uint8", "f16": "float16", "f64": "float64"}

# -c puts the current folder first, where any file could pass for NumPy.
sys.path[:] = [entry for entry in sys.path if entry]
try:
    import numpy as np

    LACK = ""
except ImportError as cause:
    LACK = f"needs NumPy in {sys.executable} ({cause}); TILEREF_PYTHON can name another Python"


class MisuseError(Exception):
    """The reference does not keep to its interface. The text goes on from "the reference"."""


class Buffer(NamedTuple):
    name: str
    role: int
    array: Any


def word(value: int) -> bytes:
    return struct.pack("<Q", value)


def blob(data: bytes) -> bytes:
    return word(len(data)) + data


def take_word(stream: io.BufferedIOBase, code: str = "Q") -> Any:
    return struct.unpack("<" + code, stream.read(8))[0]


def take_blob(stream: io.BufferedIOBase) -> bytes:
    return stream.read(take_word(stream))


def numpy_type(name: str) -> Any:
    if name in NARROW_TYPES:
        return np.dtype(NARROW_TYPES[name])
    if name[0] in "iu":
        return np.dtype(f"{name[0]}{int(name[1:]) // 8}")
    return np.dtype("float32")


def wire_type(dtype: Any) -> str:
    return "<f8" if dtype.kind == "f" else "<i8"


def read_request(request: bytes) -> tuple[dict[str, Any], list[Buffer]]:
    stream = io.BytesIO(request)
    params = {}
    for _ in range(take_word(stream)):
        name = take_blob(stream).decode()
        params[name] = take_word(stream, "qdQ"[take_word(stream)])
    buffers = []
    for _ in range(take_word(stream)):
        name = take_blob(stream).decode()
        dtype = numpy_type(take_blob(stream).decode())
        role = take_word(stream)
        shape = [take_word(stream) for _ in range(take_word(stream))]
        values = np.frombuffer(take_blob(stream), wire_type(dtype))
        buffers.append(Buffer(name, role, values.astype(dtype).reshape(shape)))
    return params, buffers


@functools.cache
def load(path: str, name: str) -> Callable[..., Any]:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    loader = importlib.machinery.SourceFileLoader("tileref_reference", path)
    spec = importlib.machinery.ModuleSpec(loader.name, loader, origin=path)
    spec.has_location = True
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        known = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        raise MisuseError(f"is not a function of {path}, which has: {', '.join(known) or 'none'}")
    return function


def call(function: Callable[..., Any], offered: dict[str, Any]) -> Any:
    positional = []
    named = {}
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            named.update({key: value for key, value in offered.items() if key not in parameters})
        elif parameter.kind is parameter.VAR_POSITIONAL:
            continue
        elif name not in offered and parameter.default is parameter.empty:
            raise MisuseError(f"takes '{name}', but the case has only: {', '.join(offered)}")
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(offered.get(name, parameter.default))
        elif name in offered:
            named[name] = offered[name]
    return function(*positional, **named)


def name_results(result: Any, buffers: list[Buffer]) -> Mapping[str, Any]:
    outputs = [buffer.name for buffer in buffers if buffer.role in (OUT, INOUT)]
    if not isinstance(result, Mapping):
        if result is None or len(outputs) != 1:
            kind = "nothing" if result is None else f"a {type(result).__name__}"
            raise MisuseError(f"returned {kind}, not a dict of its outputs: {', '.join(outputs)}")
        return {outputs[0]: result}
    for name, value in result.items():
        if name == "stdout" and name not in outputs and not isinstance(value, str):
            raise MisuseError(f"returned 'stdout' as a {type(value).__name__}, not as a str")
        if name != "stdout" and name not in outputs:
            raise MisuseError(f"returned {name!r}, but the outputs are: {', '.join(outputs)}")
    for buffer in buffers:
        if buffer.role == OUT and buffer.name not in result:
            raise MisuseError(f"returned no '{buffer.name}'")
    return result


def encode_result(buffer: Buffer, result: Any) -> bytes:
    wanted = buffer.array
    array: Any = np.ma.asarray(result)
    if array.shape != wanted.shape and not array.size == wanted.size == 1:
        raise MisuseError(f"returned '{buffer.name}' with shape {array.shape}, not {wanted.shape}")
    if array.dtype.kind not in "biuf":
        raise MisuseError(f"returned '{buffer.name}' as {array.dtype}, not as real numbers")
    values = array.filled(0)
    if wanted.dtype.kind != "f" and values.dtype.kind == "f":
        is_whole = (np.abs(values.astype("f8")) < 2.0**63) & (values == np.floor(values))
        if not is_whole.all():
            raise MisuseError(f"returned values that are not integers for '{buffer.name}'")
    is_put = ~np.ma.getmaskarray(array)
    return blob(is_put.tobytes()) + blob(values.astype(wire_type(wanted.dtype)).tobytes())


def answer(path: str, name: str, request: bytes) -> bytes:
    params, buffers = read_request(request)
    offered = {buffer.name: buffer.array.copy() for buffer in buffers} | params
    results = name_results(call(load(path, name), offered), buffers)
    reply = [word(ANSWERED)]
    for buffer in buffers:
        if buffer.role != IN:
            untouched: Any = np.ma.MaskedArray(buffer.array, mask=True)
            reply.append(encode_result(buffer, results.get(buffer.name, untouched)))
    text = results.get("stdout")
    reply.append(
        word(isinstance(text, str)) + blob(text.encode() if isinstance(text, str) else b"")
    )
    return b"".join(reply)


def describe(exception: BaseException, path: str) -> str:
    frames = traceback.extract_tb(exception.__traceback__)
    places = [f" at {path}:{frame.lineno}" for frame in frames if frame.filename == path]
    return f"raised {type(exception).__name__}{''.join(places[-1:])}: {exception}"


def reply_to(path: str, name: str, request: bytes) -> bytes:
    if LACK:
        return word(LACKING) + blob(LACK.encode())
    try:
        return answer(path, name, request)
    except MisuseError as misuse:
        failure = str(misuse)
    except (Exception, SystemExit) as exception:
        failure = describe(exception, path)
    return word(FAILED) + blob(failure.encode(errors="replace"))


def serve(path: str, name: str) -> None:
    os.set_inheritable(CHANNEL, False)
    with open(CHANNEL, "rb", closefd=False) as requests, open(CHANNEL, "wb") as replies:
        while requests.peek(1):
            replies.write(blob(reply_to(path, name, take_blob(requests))))
            replies.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2])
