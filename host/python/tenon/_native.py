"""The shared library, and text, arrays and failures on their way in and out."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from ._declarations import ffi
from .errors import Error, UnsupportedError

__all__ = [
    "CData",
    "attempt",
    "decode",
    "encode",
    "encode_optional",
    "failure",
    "ffi",
    "gather",
    "keeping",
    "lib",
    "sized",
    "take_bytes",
]

CData: TypeAlias = Any

# It is never unloaded, since a daemon thread can still be in a tick as the interpreter ends.
lib = ffi.dlopen(
    str(Path(__file__).with_name("libtenon.dll" if os.name == "nt" else "libtenon.so")),
    getattr(os, "RTLD_NODELETE", 0),
)


def encode(text: str | os.PathLike[str]) -> CData:
    """A C string. A struct that points to it does not keep it alive."""
    encoded = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise Error(f"text cannot hold a zero character, as {encoded[:80]!r} does")
    return ffi.new("char[]", encoded)


def encode_optional(text: str | None) -> CData:
    return ffi.NULL if text is None else encode(text)


def decode(text: CData) -> str:
    return str(ffi.string(text), errors="replace") if text else ""


def sized(struct: str, /, **fields: object) -> CData:
    """A new struct of a type that begins with its size."""
    return ffi.new(struct + " *", {"size": ffi.sizeof(struct), **fields})


def keeping(pointer: CData, *targets: object) -> CData:
    """The same pointer, which now keeps alive what its struct points to."""
    return ffi.gc(pointer, lambda _: targets)


def take_bytes(buffer: CData) -> bytes:
    """Empties a glue_buffer."""
    try:
        if buffer.lacks_memory:
            raise Error("out of memory")
        return bytes(ffi.buffer(buffer.bytes, buffer.size))
    finally:
        lib.glue_empty(buffer)


def failure(status: int, error: CData) -> Error:
    kind = UnsupportedError if status == lib.TN_UNSUPPORTED else Error
    # The library knows keyword arguments by the command line's name for them.
    return kind(decode(error.message).removeprefix("--set: "))


def attempt(function: Callable[..., int], *arguments: object) -> None:
    """Makes a call that ends with a tn_error, and raises its failure."""
    error = ffi.new("tn_error *")
    if status := function(*arguments, error):
        raise failure(status, error)


def gather(item: str, fill: Callable[[CData, int], int], capacity: int = 32) -> CData:
    """All that a call finds, where it takes an array and its capacity and returns a count."""
    while True:
        items = ffi.new(item + "[]", capacity)
        count = fill(items, capacity)
        if count < capacity:
            found = ffi.new(item + "[]", count)
            ffi.memmove(found, items, ffi.sizeof(found))
            return found
        capacity = 2 * count
