"""The one owner of a tn_sim, through which every call into it goes.

cffi releases the interpreter's lock in each call, so a session has a lock of its own. Inside
`Session.run` the simulation is open and nothing else can change it: another thread waits, and a
finalizer or a signal handler that interrupts this one is refused. So memory that the simulation
owns is read in the same `run` as the call that gave the pointer. Runs do not nest.
"""

from __future__ import annotations

import dataclasses
import logging
import math
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ._native import CData, attempt, decode, encode, ffi, gather, lib, sized, take_bytes
from .errors import Error, UnsupportedError
from .vectors import read_pose, read_vec3

if TYPE_CHECKING:
    from .bodies import Body

Result = TypeVar("Result")
Opener = Callable[[CData, CData, CData], int]

_logger = logging.getLogger("tenon")

# For each table, the plugin of ours that offers it.
_PROVIDERS = {
    **dict.fromkeys(
        ("actors", "bodies", "casts", "events", "joints", "materials", "origin", "queries"), "scene"
    ),
    "carry": "carry",
    "cars": "car",
    "chunks": "chunks",
    "entities": "entities",
    "ragdolls": "ragdoll",
    "walking": "walk",
    "wheels": "wheel",
}

_READERS: dict[str, Callable[[CData], object]] = {
    "bool": bool,
    "float": float,
    "float | None": lambda number: None if math.isnan(number) else number,
    "int": int,
    "Pose": read_pose,
    "str": decode,
    "Vec3": read_vec3,
}


@cache
def _readers(kind: type) -> list[tuple[str, Callable[[CData], object] | None]]:
    return [(field.name, _READERS.get(str(field.type))) for field in dataclasses.fields(kind)]


class Tables(dict[str, CData]):
    """The interfaces that the chosen plugins offer, by the name of their type less "tn_"."""

    def __missing__(self, name: str) -> CData:
        raise UnsupportedError(
            f'no chosen plugin offers tenon.{name}/1; add "{_PROVIDERS[name]}" to the systems in '
            "[modules]"
        )


class Session:
    wrap: Callable[[Session, int], Body]  # gives an object its class

    def __init__(self, opener: Opener, overrides: Iterable[str], plugin_path: str = "") -> None:
        self.closed = True
        self._busy = False
        self._lock = threading.RLock()
        self._chores: deque[Callable[[], object]] = deque()
        self._log = ffi.new("glue_buffer *")

        texts = [encode(text) for text in overrides]
        array, folders = ffi.new("char *[]", texts), encode(plugin_path)
        self._options = texts, array, folders  # which the library goes on reading
        options = sized(
            "tn_sim_options",
            override_count=len(texts),
            overrides=array,
            plugin_path=folders,
            context=self._log,
            log=lib.glue_log,
        )
        opened = ffi.new("tn_sim **")
        try:
            attempt(opener, options, opened)
            self.sim, self.closed = opened[0], False
        finally:
            self._tidy()
        self.host = lib.tn_sim_host(self.sim)
        self.metre: float = self.host.metre
        self.dt: float = self.host.dt
        self.tables = Tables()
        for name, plugin in _PROVIDERS.items():
            table = ffi.cast(
                f"tn_{name} *", lib.tn_sim_table(self.sim, b"tenon.%b/1" % name.encode())
            )
            if table and table.size < ffi.sizeof(f"tn_{name}"):
                raise UnsupportedError(
                    f'the "{plugin}" on the plugin path is older than this package'
                )
            if table:
                self.tables[name] = table
        if self.host.thread_count > 1:
            _threaded.add(self)

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a simulation and its objects cannot be copied; store its save() and names")

    def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        # A context manager of our own would keep the lock if Ctrl-C came in its first lines.
        try:
            with self._lock:
                if self.closed:
                    raise Error("the simulation is closed")
                if self._busy:
                    raise Error(
                        "the simulation is in the middle of another call; a finalizer or a signal "
                        "handler can only remove objects from it, or close it"
                    )
                try:
                    self._busy = True
                    return function(*arguments)
                finally:
                    self._busy = False
        finally:
            if self._chores or self._log.size:
                self._tidy()

    def _do_chores(self) -> None:
        while self._chores and not self.closed:
            self._chores.popleft()()

    def _tidy(self) -> None:
        with self._lock:
            if self._busy:
                return
            try:
                self._busy = True
                self._do_chores()
                lines = take_bytes(self._log).decode(errors="replace").split("\0")[:-1]
            finally:
                self._busy = False
        for line in lines:
            _logger.log(logging.WARNING if line[0] == "W" else logging.INFO, "%s", line[1:])

    def later(self, chore: Callable[[], object]) -> None:
        """It is run after the next call. This takes no lock, so it is safe in any finalizer."""
        self._chores.append(chore)

    def soon(self, chore: Callable[[], object]) -> None:
        """It is run now, or else after the call that this one has interrupted."""
        with self._lock:
            if self._busy:
                self.later(chore)
            else:
                self.run(chore)

    def close(self) -> None:
        with self._lock:
            if not self.closed:
                self.soon(self._free)

    def _free(self) -> None:
        self.closed = True
        lib.tn_sim_close(self.sim)

    def abandon(self) -> None:
        self._lock, self.closed = threading.RLock(), True

    # Each of these four is a run.

    def call(self, name: str, member: str, *arguments: object) -> Any:
        return self.run(self.invoke, name, member, *arguments)

    def attempt(self, name: str, member: str, *arguments: object) -> None:
        attempt(self.call, name, member, *arguments)

    def helper(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Makes an inline call of the headers whose first parameter is a table."""
        return self.run(function, self.tables[name], *arguments)

    def body(self, id: int) -> Body | None:
        return self.run(self.body_or_none, id)

    # These are for use within a run.

    def invoke(self, name: str, member: str, *arguments: object) -> Any:
        """Calls a function of a table."""
        table = self.tables[name]
        return getattr(table, member)(table, *arguments)

    def gather(self, item: str, name: str, member: str, *arguments: object) -> CData:
        """The same for one that ends with an array and its capacity."""
        return gather(item, partial(self.invoke, name, member, *arguments))

    def walk(self, name: str, member: str, *arguments: object) -> list[int]:
        """And for one that gives the id after another."""
        ids = [0]
        while id := self.invoke(name, member, *arguments, ids[-1]):
            ids.append(id)
        return ids[1:]

    def body_or_none(self, id: int) -> Body | None:
        return self.wrap(self, id) if id else None

    def report(self, kind: Callable[..., Result], struct: CData, /, **given: object) -> Result:
        """Fills a dataclass from the struct's fields of the same names, by their annotations."""
        for name, read in _readers(kind):
            if name not in given:
                given[name] = (read or self.body_or_none)(getattr(struct, name))
        return kind(**given)


# A child process has none of the threads, and would wait for them for ever.
_threaded: weakref.WeakSet[Session] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: list(map(Session.abandon, _threaded)))
