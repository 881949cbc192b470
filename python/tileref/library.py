"""The declarations that the plugin needs of include/tileref, and where libtileref is."""

import ctypes
import functools
import math
import os
import time
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

MAX_RANK = 8


class LibraryError(RuntimeError):
    """A call failed. That says nothing of a mutant."""


class Error(Structure):
    _fields_ = (("message", c_char * 4096),)


class Argument(Structure):
    SCALAR, ARRAY, LIST = range(3)
    _fields_ = (
        ("kind", c_int),
        ("name", c_char_p),
        ("type", c_char_p),
        ("value", c_uint64),
        ("rank", c_int),
        ("shape", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
        ("allocation", c_uint64),
        ("allocation_size", c_uint64),
        ("is_read_only", c_bool),
    )


class Launch(Structure):
    _fields_ = (
        ("grid", c_uint32 * 3),
        ("arguments", POINTER(Argument)),
        ("argument_count", c_size_t),
        ("device", c_void_p),
    )


class Sizes(Structure):
    _fields_ = (("launch", Launch), ("constants", POINTER(Argument)), ("constant_count", c_size_t))


class KernelOptions(Structure):
    _fields_ = (
        ("path", c_char_p),
        ("opt_level", c_int),
        ("mutators", POINTER(c_char_p)),
        ("mutator_count", c_size_t),
        ("pins", c_char_p),
    )


class Outcome(Structure):
    FINISHED, FAULT, ASSERT, TIMEOUT, PAST_WORK_LIMIT, UNSUPPORTED = range(6)
    _fields_ = (
        ("ending", c_int),
        ("ran_mutant", c_bool),
        ("blames_mutant", c_bool),
        ("evidence", c_char * 256),
        ("printed", c_char_p),
    )


class Source(Structure):
    _fields_ = (("function", c_char_p), ("file", c_char_p), ("line", c_int), ("test", c_char_p))


class Effort(Structure):
    _fields_ = (("trips", c_uint64), ("lanes", c_double))


class Defect(Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("file", c_char_p),
        ("line", c_int),
        ("column", c_int),
        ("message", c_char_p),
        ("detail", c_char_p),
        ("variant", c_char_p),
        ("is_doubted", c_bool),
        ("is_sampled", c_bool),
    )


class StudyOptions(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("file", c_char_p),
        ("line", c_int),
        ("root", c_char_p),
        ("kernels", POINTER(c_void_p)),
        ("kernel_count", c_size_t),
        ("tests", POINTER(c_char_p)),
        ("test_count", c_size_t),
        ("waivers", c_void_p),
        ("waiver_count", c_size_t),
        ("waiver_file", c_char_p),
        ("threads", c_int),
        ("proof_seconds", c_double),
    )


class ProposalOptions(Structure):
    _fields_ = (
        ("function", POINTER(StudyOptions)),
        ("calls", POINTER(Sizes)),
        ("call_count", c_size_t),
        ("survivors", POINTER(c_char_p)),
        ("survivor_count", c_size_t),
        ("has_tried_views", c_bool),
        ("failed_calls", POINTER(Sizes)),
        ("failed_count", c_size_t),
        ("refused_calls", POINTER(Sizes)),
        ("refused_count", c_size_t),
        ("literals", POINTER(c_char_p)),
        ("literal_count", c_size_t),
    )


class Texts(Structure):
    _fields_ = (("items", POINTER(c_char_p)), ("count", c_size_t))


class Proposal(Structure):
    _fields_ = tuple((name, Texts) for name in ("requirements", "proved", "readonly", "trapped"))


class Use(Structure):
    _fields_ = (
        ("study", c_size_t),
        ("test", c_size_t),
        ("kernel", c_size_t),
        ("launches", c_size_t),
        ("bytes", c_uint64),
        ("seconds", c_double),
    )


class Job(Structure):
    _fields_ = (
        ("study", c_size_t),
        ("test", c_size_t),
        ("site", c_char_p),
        ("examines", c_bool),
        ("needs_new_worker", c_bool),
        ("seconds", c_double),
        ("budget", c_double),
    )


class Progress(Structure):
    _fields_ = tuple(
        (name, c_size_t) for name in ("total", "done", "recalled", "detected", "survived")
    )


class Keys(Structure):
    _fields_ = tuple((name, c_char_p) for name in ("code", "outputs", "alone"))


class Log(Structure):
    OTHER_BYTES, HUNG, OTHERS_AS_BEFORE, NO_OTHERS = range(4)
    MAX_REPLAYS = 64
    _fields_ = (("is_device_lost", c_bool), ("opaque", c_uint64 * 1024))


class Terms(Structure):
    _fields_ = (
        ("poisons", c_bool),
        ("most_launches", c_size_t),
        ("host_seconds", c_double),
        ("log", Log),
    )


class Result(Structure):
    _fields_ = (
        ("passed", c_bool),
        ("failure", c_char_p),
        ("trouble", c_char_p),
        ("is_worker_lost", c_bool),
        ("log", Log),
    )


class Site(Structure):
    _fields_ = (("id", c_char_p), ("key", c_char_p), ("is_live", c_bool), ("rank", c_int))


class Sighting(Structure):
    _fields_ = (
        ("launches", c_size_t),
        ("may_fail", c_bool),
        ("trap", c_char_p),
        ("original_harms", c_bool),
    )


class Tolerance(Structure):
    _fields_ = (
        ("text", c_char_p),
        ("file", c_char_p),
        ("line", c_int),
        ("column", c_int),
        ("rtol", c_double),
        ("atol", c_double),
    )


class Remedy(Structure):
    _fields_ = (
        ("text", c_char_p),
        ("file", c_char_p),
        ("line", c_int),
        ("column", c_int),
        ("is_verified", c_bool),
        ("is_requirement", c_bool),
    )


class ReportOptions(Structure):
    _fields_ = (
        ("folder", c_char_p),
        ("device", c_void_p),
        ("is_partial", c_bool),
        ("is_interrupted", c_bool),
        ("colour", c_bool),
        ("seconds", c_double),
    )


class Omission(Structure):
    _fields_ = (("name", c_char_p), ("cause", c_char_p), ("fails", c_bool))


class Summary(Structure):
    _fields_ = (("findings", c_void_p), ("is_clean", c_bool))


# Each function's result, then its parameters.
_ERROR = POINTER(Error)
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "cache_folder": (c_void_p,),
    "mutator_check": (c_bool, c_char_p, _ERROR),
    "grid_check": (c_bool, POINTER(c_uint32), _ERROR),
    "device_open": (c_void_p, c_int, c_char_p, _ERROR),
    "device_prepare": (c_bool, c_void_p, _ERROR),
    "device_close": (None, c_void_p),
    "device_trim": (c_bool, c_void_p, _ERROR),
    "device_arch": (c_char_p, c_void_p),
    "device_of": (c_bool, c_uint64, POINTER(c_int), _ERROR),
    "kernel_open": (c_void_p, POINTER(KernelOptions), POINTER(Launch), _ERROR),
    "kernel_close": (None, c_void_p),
    "kernel_has_assertion": (c_bool, c_void_p),
    "kernel_limit_work": (None, c_void_p, c_uint64),
    "kernel_stop": (None, c_void_p),
    "kernel_resume": (None, c_void_p),
    "kernel_substitute": (
        *(c_bool, c_void_p, c_char_p, c_bool),
        *(POINTER(Launch), POINTER(Log), POINTER(Outcome), _ERROR),
    ),
    "kernel_replay": (
        *(c_bool, c_void_p, POINTER(Log), c_size_t, c_bool),
        *(POINTER(Launch), POINTER(Log), POINTER(Outcome), _ERROR),
    ),
    "kernel_record": (c_bool, c_void_p, POINTER(Launch), _ERROR),
    "kernel_hash": (c_uint64, c_void_p),
    "kernel_digest": (c_bool, c_void_p, POINTER(Launch), POINTER(c_uint64), _ERROR),
    "kernel_digest_memory": (c_bool, c_void_p, POINTER(Launch), POINTER(c_uint64), _ERROR),
    "kernel_save": (c_bool, c_void_p, POINTER(Launch), c_char_p, c_char_p, _ERROR),
    "kernel_declare": (c_bool, c_void_p, c_void_p, POINTER(Sizes), _ERROR),
    "contract_create": (c_void_p,),
    "contract_destroy": (None, c_void_p),
    "contract_require": (c_bool, c_void_p, c_char_p, c_char_p, c_int, _ERROR),
    "contract_make_readonly": (None, c_void_p, c_char_p, c_char_p, c_int),
    "contract_check": (c_bool, c_void_p, POINTER(Sizes), POINTER(Error), _ERROR),
    "study_propose": (POINTER(Proposal), c_void_p, POINTER(ProposalOptions)),
    "proposal_destroy": (None, POINTER(Proposal)),
    "inspector_create": (c_void_p, c_char_p, c_bool),
    "inspector_destroy": (None, c_void_p),
    "inspector_run": (
        *(c_bool, c_void_p, c_void_p),
        *(POINTER(Launch), POINTER(Source), POINTER(Outcome), _ERROR),
    ),
    "inspector_try": (c_bool, c_void_p, c_void_p, POINTER(Launch), POINTER(Source), _ERROR),
    "inspector_vet": (
        *(c_bool, c_void_p, c_void_p),
        *(POINTER(Launch), POINTER(Source), POINTER(Effort), _ERROR),
    ),
    "inspector_count": (c_size_t, c_void_p),
    "inspector_defect": (Defect, c_void_p, c_size_t),
    "inspector_add": (c_bool, c_void_p, POINTER(Source), POINTER(Defect), _ERROR),
    "inspector_summary": (Summary, c_void_p, c_bool),
    "settings_create": (c_void_p,),
    "settings_destroy": (None, c_void_p),
    "settings_set": (c_bool, c_void_p, c_char_p, c_char_p, _ERROR),
    "settings_list_unlaunched": (None, c_void_p, c_char_p, c_char_p, c_int),
    "settings_waive": (c_bool, c_void_p, c_char_p, c_char_p, c_int, _ERROR),
    "settings_use_cache": (None, c_void_p, c_char_p, c_char_p),
    "settings_stop": (None, c_void_p),
    "settings_check": (c_bool, c_void_p, POINTER(c_void_p), c_size_t, _ERROR),
    "study_open": (c_void_p, POINTER(StudyOptions), c_void_p, c_char_p, _ERROR),
    "study_save_aliases": (c_bool, POINTER(StudyOptions), _ERROR),
    "study_narrow": (None, c_void_p),
    "study_add_tolerance": (None, c_void_p, c_size_t, POINTER(Tolerance)),
    "study_destroy": (None, c_void_p),
    "schedule_create": (
        *(c_void_p, POINTER(c_void_p), c_size_t),
        *(POINTER(Use), c_size_t, c_size_t, c_double),
    ),
    "schedule_destroy": (None, c_void_p),
    "schedule_next": (c_bool, c_void_p, c_size_t, POINTER(Job)),
    "schedule_allow_poison": (None, c_void_p),
    "schedule_forbid_schemata": (None, c_void_p),
    "schedule_terms": (Terms, c_void_p, c_size_t),
    "log_note": (None, POINTER(Log), c_int),
    "log_note_intake": (None, POINTER(Log), c_uint64),
    "schedule_allow_waiting": (None, c_void_p),
    "schedule_allow_replays": (None, c_void_p),
    "schedule_is_busy": (c_bool, c_void_p),
    "schedule_replays": (c_size_t, c_void_p, c_size_t, POINTER(c_char_p), POINTER(Log)),
    "schedule_record_replays": (None, c_void_p, c_size_t, POINTER(Result), POINTER(Log), c_size_t),
    "schedule_use_keys": (None, c_void_p, c_char_p, c_void_p, POINTER(Keys)),
    "schedule_freeze_cache": (None, c_void_p),
    "schedule_progress": (Progress, c_void_p),
    "schedule_complaint": (c_char_p, c_void_p, c_char_p),
    "precompiler_open": (c_void_p, c_void_p, c_char_p, c_int, _ERROR),
    "precompiler_close": (None, c_void_p),
    "precompiler_add": (None, c_void_p, c_void_p, c_bool),
    "precompiler_follow": (None, c_void_p, c_void_p),
    "precompiler_wait": (c_bool, c_void_p, c_void_p, c_char_p, c_double),
    "study_site_count": (c_size_t, c_void_p),
    "study_site": (Site, c_void_p, c_size_t),
    "study_has_mutant": (c_bool, c_void_p, c_size_t, c_size_t),
    "study_survives": (c_bool, c_void_p, c_size_t),
    "study_leans_on_constants": (c_bool, c_void_p, c_size_t),
    "study_revive": (None, c_void_p, c_size_t),
    "study_remedy": (None, c_void_p, c_size_t, POINTER(Remedy)),
    "log_open": (None, POINTER(Log), c_char_p),
    "log_read": (Sighting, POINTER(Log)),
    "kernel_spare_device": (None, c_void_p, c_bool),
    "kernel_product_precision": (c_double, c_void_p),
    "kernel_quantises": (c_bool, c_void_p),
    "kernel_find_store": (c_void_p, c_void_p, c_char_p, POINTER(c_int), POINTER(c_int)),
    "repository_root": (c_void_p, c_char_p),
    "report_omitting": (
        *(c_bool, POINTER(c_void_p), c_size_t, POINTER(Omission), c_size_t),
        *(c_void_p, c_void_p, POINTER(ReportOptions), POINTER(Summary), _ERROR),
    ),
    "report_clear": (c_bool, c_char_p, c_void_p, _ERROR),
}


@functools.cache
def path() -> str:
    """$TILEREF_LIBRARY, or else the library that the wheel carries."""
    return os.path.abspath(
        os.environ.get("TILEREF_LIBRARY") or Path(__file__).with_name("libtileref.so")
    )


@functools.cache
def load() -> dict[str, Any]:
    try:
        library = ctypes.CDLL(path())
    except OSError as error:
        advice = "install the wheel, or set TILEREF_LIBRARY to a built libtileref.so"
        raise LibraryError(f"{error}; {advice}") from None
    functions = {name: getattr(library, f"tileref_{name}") for name in _FUNCTIONS}
    for name, (result, *parameters) in _FUNCTIONS.items():
        functions[name].restype = result
        functions[name].argtypes = parameters
    return functions


def call(name: str, *arguments: Any) -> Any:
    """Calls tileref_NAME. If it takes an error, that is supplied, and raised when it is set."""
    if _FUNCTIONS[name][-1] is not _ERROR:
        return load()[name](*arguments)
    error = Error()
    result = load()[name](*arguments, error)
    if not result:
        raise LibraryError(decode(error.message))
    return result


def encode(text: object) -> bytes:
    return str(text).encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def array(element: Any, items: list[Any]) -> tuple[Any, int]:
    """A C array and its length, as the library's functions and options take them."""
    return (element * len(items))(*items), len(items)


def take_text(address: int) -> bytes:
    """Reads a string that the caller must free, and frees it."""
    text = ctypes.string_at(address)
    ctypes.CDLL(None).free(c_void_p(address))
    return text


def seconds_until(deadline: float) -> float:
    """From a time.monotonic() that may be infinite, to a budget, where 0 is no limit."""
    return 0 if math.isinf(deadline) else max(deadline - time.monotonic(), 1e-9)
