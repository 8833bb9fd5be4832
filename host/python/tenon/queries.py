"""Questions about space."""

from __future__ import annotations

import enum
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._definitions import SHAPE_KEYS, definitions
from ._handle import id_in
from ._native import CData, attempt, encode, ffi, gather, keeping, lib
from ._sections import Keys, Value
from ._session import Session
from .bodies import Body, Group
from .errors import Error, NotFoundError
from .vectors import Numbers, Vec3, read_vec3, vector

Ignored: TypeAlias = Body | Iterable[Body] | None

EVERY_CATEGORY = 2**64 - 1
_WORLD = 1  # TN_ID_WORLD
_HIT_FIELDS = np.dtype(
    {
        "names": ["body", "distance"],
        "formats": [np.uint64, np.float32],
        "offsets": [ffi.offsetof("tn_cast_hit", name) for name in ("body", "distance")],
        "itemsize": ffi.sizeof("tn_cast_hit"),
    }
)


class Contents(enum.IntFlag):
    """What fills a piece of space."""

    SOLID = lib.TN_CONTENTS_SOLID
    WATER = lib.TN_CONTENTS_WATER
    SLIME = lib.TN_CONTENTS_SLIME
    LAVA = lib.TN_CONTENTS_LAVA
    PLAYER_CLIP = lib.TN_CONTENTS_PLAYER_CLIP
    MONSTER_CLIP = lib.TN_CONTENTS_MONSTER_CLIP
    LADDER = lib.TN_CONTENTS_LADDER
    TRIGGER = lib.TN_CONTENTS_TRIGGER
    PROP = lib.TN_CONTENTS_PROP
    ACTOR = lib.TN_CONTENTS_ACTOR
    ROAD = lib.TN_CONTENTS_ROAD
    OFF_ROAD = lib.TN_CONTENTS_OFF_ROAD
    BOOST = lib.TN_CONTENTS_BOOST
    WALL = lib.TN_CONTENTS_WALL
    FALL = lib.TN_CONTENTS_FALL
    ANY_LIQUID = WATER | SLIME | LAVA
    ANY_SOLID = SOLID | PROP | ACTOR


@dataclass(frozen=True)
class Hit:
    """What starts inside something has the distance 0 and no normal."""

    body: Body  # `sim.world` for the level
    point: Vec3
    normal: Vec3
    distance: float
    material: str
    shape: int


@dataclass(frozen=True)
class Passage:
    """A ray's way through one shape, or one piece of the level."""

    entry: Hit
    exit: Vec3
    exit_normal: Vec3
    exit_distance: float


class Queries:
    """The part of a Simulation that answers questions.

    A cast sees what has any of its `contents`, and of the bodies those whose category has a bit of
    its `mask`. It passes through `ignore`, which is a body or several.
    """

    __slots__ = ("_session",)
    _session: Session

    def _filter(self, ignore: Ignored, contents: int, mask: int) -> CData:
        ignored = [ignore] if isinstance(ignore, Body) else ignore or ()
        ids = ffi.new("tn_id[]", [id_in(self._session, body) for body in ignored])
        return keeping(ffi.new("tn_cast_filter *", (contents, len(ids), ids, mask)), ids)

    def _hit(self, hit: CData) -> Hit | None:
        return self._session.report(Hit, hit) if hit.body else None

    def _shape(self, position: Numbers, keys: Keys) -> CData:
        if others := keys.keys() - SHAPE_KEYS - {"rotation", "scale", "up"}:
            raise Error(f'a query takes a shape and its rotation, not "{min(others)}"')
        if all(keys.get(key) is None for key in SHAPE_KEYS):
            raise Error("a query needs a shape, such as sphere=0.5")
        (body,) = definitions(self._session.metre, {"position": vector(position), **keys})
        shape = ffi.new("tn_shape *", body.shapes[0])
        shape.offset = lib.tn_pose_multiply(body.pose, shape.offset)
        return keeping(shape, body)

    def _search(self, member: str, *arguments: object) -> Group:
        session = self._session
        return Group(session, session.run(session.gather, "tn_id", "queries", member, *arguments))

    @property
    def world(self) -> Body:
        """The static level, as hits, events and joints name it."""
        return Body(self._session, _WORLD)

    def find(self, name: str) -> Body | None:
        """As sim[name], with None for a name that nothing has."""
        if name == "world":
            return self.world
        return self._session.body(self._session.call("bodies", "find", encode(name)))

    def __getitem__(self, name: str) -> Body:
        if body := self.find(name):
            return body
        raise NotFoundError(f'there is no object named "{name}"')

    def __contains__(self, item: str | Body) -> bool:
        if isinstance(item, Body):
            return item._session is self._session and item.exists
        return self.find(item) is not None

    def raycast(
        self,
        origin: Numbers,
        direction: Numbers,
        reach: float = math.inf,
        ignore: Ignored = None,
        *,
        contents: int = Contents.ANY_SOLID,
        mask: int = EVERY_CATEGORY,
    ) -> Hit | None:
        """The first thing along a line, or None."""
        ray = ffi.new("tn_ray *", (vector(origin), vector(direction), reach))
        hit, seen = ffi.new("tn_cast_hit *"), self._filter(ignore, contents, mask)

        def cast() -> Hit | None:
            self._session.invoke("casts", "rays", ray, 1, seen, hit)
            return self._hit(hit)

        return self._session.run(cast)

    def distances(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: float = math.inf,
        ignore: Ignored = None,
        *,
        contents: int = Contents.ANY_SOLID,
        mask: int = EVERY_CATEGORY,
    ) -> NDArray[np.float32]:
        """How far each of many rays gets, or infinity. They may share an origin or a direction."""
        starts = _arrays.numbers(np.atleast_2d(origins), "the origins", 3)
        ways = _arrays.numbers(np.atleast_2d(directions), "the directions", 3)
        if len(starts) != len(ways) and 1 not in (len(starts), len(ways)):
            raise Error(f"there are {len(starts)} origins for {len(ways)} directions")
        rays = np.empty((len(ways) if len(starts) == 1 else len(starts), 7), np.float32)
        rays[:, :3], rays[:, 3:6], rays[:, 6] = starts, ways, reach
        hits, seen = ffi.new("tn_cast_hit[]", len(rays)), self._filter(ignore, contents, mask)
        self._session.call(
            "casts", "rays", ffi.from_buffer("tn_ray[]", rays), len(rays), seen, hits
        )
        found = np.frombuffer(ffi.buffer(hits), _HIT_FIELDS)
        return np.where(found["body"], found["distance"], np.float32(math.inf))

    def pierce(
        self,
        origin: Numbers,
        direction: Numbers,
        reach: float = math.inf,
        ignore: Ignored = None,
        *,
        contents: int = Contents.ANY_SOLID,
        mask: int = EVERY_CATEGORY,
    ) -> list[Passage]:
        """All that a line passes through, in order."""
        ray = ffi.new("tn_ray *", (vector(origin), vector(direction), reach))
        session, seen = self._session, self._filter(ignore, contents, mask)

        def cast() -> list[Passage]:
            passages = session.gather("tn_passage", "casts", "pierce", ray, seen)
            return [session.report(Passage, way, entry=self._hit(way.entry)) for way in passages]

        return session.run(cast)

    def sweep(
        self,
        position: Numbers,
        move: Numbers,
        ignore: Ignored = None,
        *,
        contents: int = Contents.ANY_SOLID,
        mask: int = EVERY_CATEGORY,
        **shape: Value,
    ) -> Hit | None:
        """The first thing that a convex shape meets, such as `sphere=0.5`, or None."""
        hit, seen = ffi.new("tn_cast_hit *"), self._filter(ignore, contents, mask)
        swept, way = self._shape(position, shape), vector(move)

        def cast() -> Hit | None:
            attempt(self._session.invoke, "casts", "sweep", swept, way, seen, hit)
            return self._hit(hit)

        return self._session.run(cast)

    def overlap(
        self,
        position: Numbers,
        ignore: Ignored = None,
        *,
        contents: int = Contents.ANY_SOLID,
        mask: int = EVERY_CATEGORY,
        **shape: Value,
    ) -> Group:
        """All that shares space with a convex shape."""
        count = ffi.new("uint32_t *")
        probe, seen = self._shape(position, shape), self._filter(ignore, contents, mask)

        def fill(ids: CData, capacity: int) -> int:
            self._session.attempt("casts", "overlap", probe, seen, ids, capacity, count)
            return int(count[0])

        return Group(self._session, gather("tn_id", fill))

    def in_radius(self, centre: Numbers, radius: float) -> Group:
        """The bodies whose position is so near, nearest first."""
        return self._search("in_radius", vector(centre), radius)

    def in_bounds(self, least: Numbers, most: Numbers) -> Group:
        """The bodies whose bounds overlap these."""
        return self._search("in_bounds", (vector(least), vector(most)))

    def at_point(self, point: Numbers) -> Group:
        """The bodies whose shape holds the point."""
        return self._search("at_point", vector(point))

    def contents_at(self, point: Numbers) -> Contents:
        """What is there, such as water."""
        place = vector(point)

        def ask() -> Contents:
            view = self._session.invoke("queries", "view")
            return Contents(view.contents(view, place, lib.TN_MASK_ALL))

        return self._session.run(ask)

    def with_tag(self, tag: str) -> Group:
        ids, text = [0], encode(tag)
        while id := self._session.helper("bodies", lib.tn_body_next_with_tag, text, ids[-1]):
            ids.append(id)
        return Group(self._session, ffi.new("tn_id[]", ids[1:]))

    def nearest_with_tag(self, point: Numbers, tag: str) -> Body | None:
        id = self._session.helper(
            "bodies", lib.tn_body_nearest_with_tag, vector(point), encode(tag)
        )
        return self._session.body(id)

    @property
    def spawns(self) -> list[tuple[Vec3, float]]:
        """The position and yaw of each of the worlds' spawn points."""

        def copy() -> list[tuple[Vec3, float]]:
            spawns, index = [], 0
            while world := self._session.invoke("queries", "world", index):
                level = world.geometry(world)
                zero = read_vec3(self._session.invoke("origin", "world_position", world))
                for spawn in (level.spawns + i for i in range(level.spawn_count)):
                    spawns.append((read_vec3(spawn.position) + zero, spawn.yaw))
                index += 1
            return spawns

        return self._session.run(copy)
