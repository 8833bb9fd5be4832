"""A simulation: opening, time, and saved states."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._handle import id_in
from ._native import CData, attempt, decode, encode, failure, ffi, lib, take_bytes
from ._sections import Keys, written
from ._session import Opener, Session
from .actors import Actor
from .bodies import Body, Group, read_poses
from .building import Building
from .chunks import Prepared
from .errors import Error, NotFoundError
from .events import Event, read_events
from .joints import Joint
from .levels import TextMap
from .ragdolls import Ragdoll
from .vectors import Numbers, Vec3, number, read_vec3, vector
from .vehicles import Car, Kart, Vehicle

Path: TypeAlias = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=Body)
Opened = TypeVar("Opened", bound="Simulation")

BODY_WORLD = "[modules]\nsolver = body-world\nsystems = walk, car, chunks\n"


def _wrap(session: Session, id: int) -> Body:
    """An object in the class that it has now. Within a run."""
    if session.invoke("actors", "read", id, ffi.NULL, ffi.NULL):
        return Actor(session, id)
    if not lib.tn_vehicle_find(session.host, id, ffi.new("tn_vehicle *")):
        return Body(session, id)
    if "cars" in session.tables and session.invoke("cars", "read", id, ffi.NULL, ffi.NULL):
        return Car(session, id)
    if "wheels" in session.tables and session.invoke("wheels", "kart", id, ffi.new("tn_kart *")):
        return Kart(session, id)
    return Vehicle(session, id)


def _text_opener(text: str, path: Path) -> Opener:
    texts = encode(text), encode(path)
    return lambda *rest: int(lib.tn_sim_open_text(*texts, *rest))


@dataclass(frozen=True)
class Checkpoint:
    """A quick copy of the state, which only its own simulation takes back."""

    _session: Session = field(repr=False)
    _state: bytes = field(repr=False)
    _chunks: frozenset[Prepared] = field(repr=False)


class Simulation(Building):
    """An ini's plugins, running. Any thread may use it, and the calls take turns.

    With no ini it is the body world: the solver `body-world`, walking, cars, chunks and no gravity.
    `settings` change the ini's, as in {"scene.gravity": (0, 0, -9.81)}. `plugin_path` is a folder,
    or several, to search before the package's own plugins.
    """

    __slots__ = ("__weakref__", "_level", "_listed")  # so that `sim.gravty = ...` is an error

    def __init__(
        self,
        path: Path | None = None,
        settings: Keys | None = None,
        *,
        plugin_path: Path | Iterable[Path] = (),
    ) -> None:
        if path is None:
            self._open(_text_opener(BODY_WORLD, "text"), settings, plugin_path)
        else:
            name = encode(path)
            self._open(lambda *rest: int(lib.tn_sim_open(name, *rest)), settings, plugin_path)

    @classmethod
    def from_text(
        cls: type[Opened],
        text: str,
        settings: Keys | None = None,
        *,
        path: Path = "text",
        plugin_path: Path | Iterable[Path] = (),
    ) -> Opened:
        """`path` names the text in messages, and relative paths start from its folder."""
        sim = cls.__new__(cls)
        sim._open(_text_opener(text, path), settings, plugin_path)
        return sim

    def _open(self, opener: Opener, settings: Keys | None, folders: Path | Iterable[Path]) -> None:
        given = (settings or {}).items()
        for key, _ in given:
            if "." not in key:
                raise Error(f'a setting is named as "scene.gravity" is, and "{key}" has no section')
        overrides = [f"{key}={written(value)}" for key, value in given if value is not None]
        listed = [folders] if isinstance(folders, str | os.PathLike) else folders
        session = Session(opener, overrides, os.pathsep.join(map(os.fsdecode, listed)))
        session.wrap = _wrap
        tiles = "walking" in session.tables and session.call("walking", "ini_map")
        self._level = TextMap(session, tiles) if tiles else None
        self._session, self._chunks = session, set()
        self._listed = ffi.new("tn_id[]", 0)

    def close(self) -> None:
        """Frees it now, and not when the last reference goes. Any later use raises Error."""
        self._session.close()

    @property
    def closed(self) -> bool:
        return self._session.closed

    def __repr__(self) -> str:
        return "<Simulation, closed>" if self.closed else f"<Simulation at tick {self.ticks}>"

    def __enter__(self: Opened) -> Opened:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        session = self._session
        return session.run(function, session.sim, *arguments)

    def tick(self) -> None:
        """Runs one tick, as a frame of its own. Other Python threads run meanwhile."""
        session, error = self._session, ffi.new("tn_error *")
        if status := session.run(lib.tn_sim_tick, session.sim, error):
            raise failure(status, error)

    def advance(self, seconds: float) -> float:
        """Runs the ticks that are due, at most 8. Returns how far the time is into the next."""
        fraction = ffi.new("float *")
        attempt(self._ask, lib.tn_sim_advance, seconds, fraction)
        return float(fraction[0])

    @property
    def ticks(self) -> int:
        """How many have run."""
        return int(self._ask(lib.tn_sim_ticks))

    @property
    def planned_ticks(self) -> int:
        """How many the ini asks `tenon run` for."""
        return int(self._ask(lib.tn_sim_planned_ticks))

    @property
    def dt(self) -> float:
        """The seconds in a tick."""
        return self._session.dt

    @property
    def metre(self) -> float:
        """One metre in the simulation's unit of length."""
        return self._session.metre

    @property
    def hash(self) -> int:
        """Equal for equal states, in C and in Python."""
        return int(self._ask(lib.tn_sim_hash))

    @property
    def events(self) -> list[Event]:
        """What has happened since the last `tick` or `advance` began, in order."""
        return self._session.run(read_events, self._session)

    @property
    def gravity(self) -> Vec3:
        return read_vec3(self._session.call("bodies", "gravity"))

    @gravity.setter
    def gravity(self, gravity: Numbers) -> None:
        self._session.call("bodies", "set_gravity", vector(gravity))

    @property
    def origin(self) -> Vec3:
        """Where on the map all positions are measured from: the sum of the shifts."""
        return read_vec3(self._session.call("origin", "site"))

    def shift_origin(self, to: Numbers) -> None:
        """Takes `to` from every position, so that a large world stays exact near the player."""
        self._session.attempt("origin", "shift", vector(to))

    @property
    def settings(self) -> dict[str, str]:
        """Each "SECTION.KEY" that had a value when it opened, as written."""
        buffer = ffi.new("glue_buffer *")
        self._ask(lib.glue_list_settings, buffer)
        words = take_bytes(buffer).decode(errors="replace").split("\0")
        rows = (words[i : i + 4] for i in range(0, len(words) - 1, 4))
        return {f"{kind} {name}".rstrip() + f".{key}": value for kind, name, key, value in rows}

    def describe_keys(self, section: str) -> dict[str, str]:
        """What each key of a chosen plugin's kind of section is for, such as those of "body"."""
        session = self._session

        def copy() -> dict[str, str]:
            index = 0
            while plugin := lib.tn_sim_plugin(session.sim, index):
                for kind in (plugin.section_kinds + i for i in range(plugin.section_kind_count)):
                    if decode(kind.name) == section:
                        keys = [kind.settings + i for i in range(kind.setting_count)]
                        return {decode(key.name): decode(key.help) for key in keys}
                index += 1
            raise NotFoundError(f"no chosen plugin reads [{section}]")

        return session.run(copy)

    @property
    def level(self) -> TextMap | None:
        """The text map of the ini's [tiles]."""
        return self._level

    def _list(self) -> CData:
        """Every id, until the next call. Within a run."""
        bodies, ids = self._session.tables["bodies"], self._listed
        if (count := bodies.list(bodies, ids, len(ids))) != len(ids):
            self._listed = ids = ffi.new("tn_id[]", count)
            bodies.list(bodies, ids, count)
        return ids

    @property
    def bodies(self) -> Group:
        """Every object, actors and vehicles included."""
        session = self._session
        return session.run(lambda: Group(session, ffi.new("tn_id[]", list(self._list()))))

    def __iter__(self) -> Iterator[Body]:
        return iter(self.bodies)

    def group(self, bodies: Iterable[Body]) -> Group:
        """Keep one to read the poses of the same bodies in every frame."""
        return Group(
            self._session, ffi.new("tn_id[]", [id_in(self._session, body) for body in bodies])
        )

    def poses(self, fraction: float = 1) -> NDArray[np.float32]:
        """Those of all `bodies`, as in Group.poses."""
        session = self._session
        return session.run(lambda: read_poses(session, self._list(), fraction))

    def get(self, name: str, kind: type[Kind]) -> Kind:
        """As sim[name], for a type checker to know that it is an Actor, say."""
        body = self[name]
        if not isinstance(body, kind):
            raise NotFoundError(f'"{name}" is no {kind.__name__}')
        return body

    def _ids(self, table: str) -> list[int]:
        return self._session.run(self._session.walk, table, "next")

    @property
    def actors(self) -> list[Actor]:
        return [Actor(self._session, id) for id in self._ids("actors")]

    @property
    def joints(self) -> list[Joint]:
        return [Joint(self._session, id) for id in self._ids("joints")]

    @property
    def ragdolls(self) -> list[Ragdoll]:
        return [Ragdoll(self._session, id) for id in self._ids("ragdolls")]

    def joint(self, name: str) -> Joint:
        if id := self._session.call("joints", "find", encode(name)):
            return Joint(self._session, id)
        raise NotFoundError(f'there is no joint named "{name}"')

    def clear(self) -> None:
        """Removes every object. Worlds and gravity stay."""
        self._session.helper("bodies", lib.tn_bodies_clear)

    def explode(self, centre: Numbers, radius: float, strength: float) -> None:
        """Gives each square metre `strength` N s at the centre, fading to none at the radius."""
        self._session.call("bodies", "explode", vector(centre), number(radius), number(strength))

    def send(self, name: str, input: str, activator: Body | None = None) -> int:
        """Gives a level's entities an input such as "Open". Returns how many will get it."""
        id = 0 if activator is None else id_in(self._session, activator)
        return int(self._session.call("entities", "send", encode(name), encode(input), id))

    def _save(self, purpose: int) -> bytes:
        buffer = ffi.new("glue_buffer *")
        lib.glue_save(self._session.sim, purpose, buffer)
        return take_bytes(buffer)

    def save(self) -> bytes:
        """A snapshot, which can be stored, and which C and the `tenon` command read too."""
        return self._session.run(self._save, lib.TN_STATE_SNAPSHOT)

    def checkpoint(self) -> Checkpoint:
        """Quicker than `save`, for rollback."""
        session, purpose = self._session, lib.TN_STATE_CHECKPOINT
        return session.run(
            lambda: Checkpoint(session, self._save(purpose), frozenset(self._chunks))
        )

    def restore(self, saved: bytes | Checkpoint) -> None:
        """After a refusal nothing has changed."""
        session = self._session
        if not isinstance(saved, Checkpoint):
            state = bytes(memoryview(saved))  # No other thread can change a copy.
            attempt(self._ask, lib.tn_sim_restore, state, len(state))
            return
        checkpoint = saved
        if checkpoint._session is not session:
            raise Error("that checkpoint belongs to another simulation")

        def roll_back() -> None:
            attempt(lib.tn_sim_restore, session.sim, checkpoint._state, len(checkpoint._state))
            self._chunks &= checkpoint._chunks
            self._chunks |= checkpoint._chunks

        session.run(roll_back)
