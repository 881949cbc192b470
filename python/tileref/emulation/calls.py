"""The torch function mode: it runs each call on the CPU, and says where the results are.

A mode is off while it handles a call, and belongs to one thread. So `emulating` turns it on again
wherever PyTorch calls back into the user's code, and in each new thread.
"""

import contextlib
import functools
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any

import pytest
import torch
import torch.utils._device as default_device

from tileref.emulation import arithmetic, generators, placement
from tileref.emulation.placement import GPU, is_on_gpu, names_gpu
from tileref.launcher import UnsupportedError

Options = dict[str, Any]
# It takes the function, its arguments and its keywords.
Handler = Callable[[Any, tuple[Any, ...], Options], Any]

NO_KERNEL = re.compile(r"Could not run '([\w:.]+)' with arguments from the '\w*CPU' backend")
NO_HALF_KERNEL = re.compile(r"\"(\w+)\" not implemented for '(Half|BFloat16)'")
MAY_HOLD_TENSORS = (torch.Tensor, tuple, list)


class _Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self, function: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        __tracebackhide__ = True
        if torch.compiler.is_dynamo_compiling():
            return function(*args, **kwargs or {})
        try:
            return _handler(function)(function, args, kwargs or {})
        except NotImplementedError as error:
            if placement.any_on_gpu(args, kwargs):
                _skip_if_cuda_only(str(error))
            raise


_MODE = _Mode()


@contextlib.contextmanager
def emulating(wanted: bool = True) -> Iterator[None]:
    """Turns the mode on or off in this thread. It lies under the user's own modes."""
    was_on = _switch(wanted)
    try:
        yield
    finally:
        _switch(was_on)


def _switch(wanted: bool) -> bool:
    core = torch._C
    modes = [core._pop_torch_function_stack() for _ in range(core._len_torch_function_stack())]
    stack = [mode for mode in reversed(modes) if mode is not _MODE]
    if wanted:  # PyTorch keeps the very bottom for the default device
        stack.insert(bool(stack) and isinstance(stack[0], default_device.DeviceContext), _MODE)
    for mode in stack:
        core._push_on_torch_function_stack(mode)
    return _MODE in modes


def install(patches: pytest.MonkeyPatch) -> None:
    run_thread = threading.Thread._bootstrap_inner  # type: ignore[attr-defined]
    patches.setattr(threading.Thread, "_bootstrap_inner", emulating()(run_thread))
    # For torch.save, torch.load and pickle. The lowest number is asked first.
    registry = [(0, _location_of, _restore), *torch.serialization._package_registry]
    patches.setattr(torch.serialization, "_package_registry", registry)


def _location_of(storage: Any) -> str | None:
    return str(GPU) if is_on_gpu(storage) else None


def _restore(storage: Any, location: str) -> Any:
    return placement.mark(storage) if names_gpu(location) else None


def _skip_if_cuda_only(message: str) -> None:
    if found := NO_KERNEL.match(message):
        name = found[1]
        if name.startswith("aten::") or torch._C._dispatch_has_kernel_for_dispatch_key(
            name, "CUDA"
        ):
            raise UnsupportedError(f"PyTorch has no CPU kernel for {name}")
    if found := NO_HALF_KERNEL.match(message):
        raise UnsupportedError(f"PyTorch has no CPU kernel for {found[1]} on {found[2]}")


@functools.lru_cache(maxsize=4096)
def _handler(function: Any) -> Handler:
    name = getattr(function, "__name__", "")
    if name == "__get__":
        name = getattr(function.__self__, "__name__", "")
        return _property(GPU_PROPERTIES[name]) if name in GPU_PROPERTIES else _call
    if handler := HANDLERS.get(function):
        return handler
    steps = [generators.drawing_on_gpu] * generators.is_random(name) + arithmetic.steps(name)
    is_factory = function in default_device._device_constructors()
    if not (steps or is_factory):
        return _call
    on_gpu = functools.reduce(lambda inner, step: step(inner), steps, function)

    def handle(function: Any, given: tuple[Any, ...], options: Options) -> Any:
        __tracebackhide__ = True
        if is_factory and options.get("device") is None and default_device.CURRENT_DEVICE:
            options = options | {"device": default_device.CURRENT_DEVICE}
        device = options.get("device")
        is_there = placement.any_on_gpu(given, options) if device is None else names_gpu(device)
        run = _from_data if function in FROM_DATA else _call
        return run(on_gpu if is_there else function, given, options)

    return handle


def _call(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    __tracebackhide__ = True
    if options.get("pin_memory") and not names_gpu(options.get("device")):
        return placement.pin(_call(function, given, options | {"pin_memory": False}))
    device = options.get("device")
    if device is None:
        result = function(*given, **options)
        if isinstance(result, MAY_HOLD_TENSORS) and type(result) is not torch.Size:
            placement.inherit(result, (given, options))
    elif names_gpu(device):
        result = function(*given, **options | {"device": "cpu"})
        placement.mark_new(result, (given, options))
    else:
        result = function(*given, **options)
    return result


def _from_data(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """On the CPU, these may share the memory of what they are given."""
    data = given[0] if given else options.get("data", options.get("obj"))
    is_tensor, device = isinstance(data, torch.Tensor), options.get("device")
    to_gpu = is_tensor and is_on_gpu(data) if device is None else names_gpu(device)
    plain = options | ({"device": "cpu"} if to_gpu else {})
    pins = plain.pop("pin_memory", False)
    result = function(*given, **plain)
    if is_tensor and not result.is_meta:
        result = placement.moved(result, data, to_gpu)
    elif to_gpu:
        result = placement.mark(result.detach().clone().requires_grad_(result.requires_grad))
    return placement.pin(result) if pins else result


def _property(answer: object) -> Handler:
    def get(function: Any, given: tuple[Any, ...], options: Options) -> Any:
        return answer if is_on_gpu(given[0]) else function(*given, **options)

    return get


def _device(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """A bare number names a device of the accelerator."""
    if len(given) == 1 and type(given[0]) is int:
        return function("cuda", given[0])
    return function(*given, **options)


def _parse_to(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """`Module.to` reads its arguments with this."""
    target = given[0] if given else options.get("device")
    given, options = _aimed_at_cpu(given, options)
    parsed = function(*given, **options)
    is_there = is_on_gpu(target) if isinstance(target, torch.Tensor) else names_gpu(target)
    return (GPU, *parsed[1:]) if is_there else parsed


def _aimed_at_cpu(given: tuple[Any, ...], options: Options) -> tuple[tuple[Any, ...], Options]:
    if given and names_gpu(given[0]):
        return ("cpu", *given[1:]), options
    return given, options | {"device": "cpu"} if names_gpu(options.get("device")) else options


def _to(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """`Tensor.to` and `Tensor.type_as`."""
    source = given[0]
    target = given[1] if given[1:] else options.get("device", options.get("other"))
    if target is None or isinstance(target, torch.dtype | type):  # `float` is a type too
        target = source
    to_gpu = is_on_gpu(target) if isinstance(target, torch.Tensor) else names_gpu(target)
    rest, options = _aimed_at_cpu(given[1:], options)
    return placement.moved(function(source, *rest, **options), source, to_gpu)


def _cuda(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    device = given[1] if given[1:] else options.get("device")
    if not (device is None or names_gpu(device)):
        raise RuntimeError(f"Invalid device, must be cuda device: {device}")
    layout = options.get("memory_format", torch.preserve_format)
    return placement.moved(given[0].cpu(memory_format=layout), given[0], to_gpu=True)


def _cpu(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    return placement.moved(function(*given, **options), given[0], to_gpu=False)


def _type(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """`Tensor.type`, where a name such as torch.cuda.FloatTensor says the device too."""
    source = given[0]
    kind = given[1] if given[1:] else options.get("dtype")
    if kind is None:
        name = function(source)
        return name.replace("torch.", "torch.cuda.") if is_on_gpu(source) else name
    if isinstance(kind, torch.dtype) or kind is torch.Tensor:
        return _call(function, given, options)
    name = kind if isinstance(kind, str) else f"{kind.__module__}.{kind.__name__}"
    return placement.moved(function(source, name.replace(".cuda", "")), source, ".cuda" in name)


def _pin_memory(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    if is_on_gpu(given[0]):
        raise RuntimeError("cannot pin a CUDA tensor: only dense CPU tensors can be pinned")
    return given[0] if placement.is_pinned(given[0]) else placement.pin(given[0].clone())


def _deepcopy(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """Its second argument holds the copies so far, which are no inputs."""
    result = function(*given, **options)
    placement.inherit(result, given[0])
    return result


def _register_hook(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    tensor, hook = (*given, *options.values())
    if not is_on_gpu(tensor):
        return function(tensor, hook)
    return function(tensor, lambda grad: hook(grad if grad is None else placement.mark(grad)))


def _gradients(function: Any, given: tuple[Any, ...], options: Options) -> Any:
    """`torch.autograd.grad`: each is where its input is."""
    results = function(*given, **options)
    for result, source in zip(results, given[1], strict=False):
        if result is not None and placement.any_on_gpu(source):
            placement.mark(result)
    return results


GPU_PROPERTIES = {"device": GPU, "is_cuda": True, "is_cpu": False}
FROM_DATA = (torch.tensor, torch.as_tensor, torch.asarray)
HANDLERS: dict[object, Handler] = {
    torch.device: _device,
    torch._C._nn._parse_to: _parse_to,
    torch.autograd.grad: _gradients,
    torch.Tensor.to: _to,
    torch.Tensor.type_as: _to,
    torch.Tensor.cuda: _cuda,
    torch.Tensor.cpu: _cpu,
    torch.Tensor.type: _type,
    torch.Tensor.get_device: _property(0),
    torch.Tensor.pin_memory: _pin_memory,
    torch.Tensor.is_pinned: lambda _, given, options: placement.is_pinned(given[0]),
    torch.Tensor.__deepcopy__: _deepcopy,
    torch.Tensor.register_hook: _register_hook,
}
