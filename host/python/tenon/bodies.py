"""A body, and a group of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._definitions import GRID_KEYS, SHAPE_KEYS, definitions
from ._handle import id_in
from ._native import CData, attempt, decode, encode, ffi, lib
from ._sections import Keys, Value
from ._session import Session
from .errors import Error
from .vectors import (
    Numbers,
    Quat,
    Vec3,
    forward,
    number,
    quaternion,
    read_quat,
    read_vec3,
    vector,
)
from .walking import Walker

Number = TypeVar("Number", int, float)

_KINDS = ("dynamic", "fixed", "kinematic", "sensor", "actor")
# The keys of [body] that are fields of tn_body, and those that are among its flags.
_SAME_NAMES = {
    *("kind", "velocity", "spin", "mass", "density", "category", "mask", "user_data"),
    *("material", "friction", "bounciness", "rolling_resistance", "surface_velocity"),
    *("ground_drag", "damping", "gravity_scale", "max_speed", "facing", "pitch"),
}
_POSE = {"position", "rotation"}
_FLAGS = {
    "kind": lib.TN_BODY_LIQUID,
    "lock": lib.TN_BODY_LOCKS,
    "lock_rotation": lib.TN_BODY_LOCK_ROTATION,
    "one_way": lib.TN_BODY_ONE_WAY,
    "pickable": lib.TN_BODY_NO_PICKUP,
}


@dataclass(frozen=True)
class Contact:
    """Where a body bears on something."""

    other: Body
    point: Vec3
    normal: Vec3  # out of the other
    force: Vec3 | None  # on the body, if the solver tells
    shapes: tuple[int, ...]  # the body's and the other's
    materials: tuple[str, ...]


class _Field(Generic[Number]):
    """The number in tn_body that has the attribute's name."""

    def __init__(self, kind: type[Number]) -> None:
        self._convert: Callable[[Number], Number] = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, body: Body, owner: type) -> Number:
        if body is None:
            return self
        return self._convert(getattr(body._definition(), self._name))

    def __set__(self, body: Body, value: Number) -> None:
        body._redefine({self._name: self._convert(value)})


class Body(Walker):
    """An object of the scene. Once it is removed, calls do nothing and it reads as zeros."""

    __slots__ = ()

    mass = _Field(float)
    density = _Field(float)
    friction = _Field(float)
    bounciness = _Field(float)
    rolling_resistance = _Field(float)
    ground_drag = _Field(float)
    damping = _Field(float)
    gravity_scale = _Field(float)
    category = _Field(int)
    mask = _Field(int)
    user_data = _Field(int)

    def _read(self) -> CData:
        return self._helper("bodies", lib.tn_body_read)

    def _definition(self) -> CData:
        body = ffi.new("tn_body *", lib.tn_body_default())
        found = self._call("bodies", "definition", body)
        return body if found or self.exists else ffi.new("tn_body *")

    def _redefine(self, fields: dict[str, CData], cleared: int = 0, flags: int = 0) -> None:
        def change() -> None:
            body = ffi.new("tn_body *", lib.tn_body_default())
            self._session.invoke("bodies", "definition", self._id, body)
            body.flags = body.flags & ~cleared | flags
            for field, value in fields.items():
                setattr(body.pose if field in _POSE else body, field, value)
            attempt(self._session.invoke, "bodies", "redefine", self._id, body)

        self._session.run(change)

    def set(self, *, parts: Iterable[Keys] = (), tag: str | None = None, **keys: Value) -> None:
        """Changes any keys of [body], and None gives one its default back.

        A shape key or `parts` replaces all of its shapes.
        """
        parts = list(parts)
        if not GRID_KEYS.isdisjoint(keys):
            raise Error("count, pyramid and spacing are for add_bodies")
        kind = "dynamic" if self.kind == "actor" else self.kind
        (new,) = definitions(self._session.metre, {"kind": kind, **keys}, parts)
        names = keys.keys() & _SAME_NAMES
        unused = keys.keys() - names - _FLAGS.keys() - _POSE
        if parts or keys.keys() & SHAPE_KEYS:
            names |= {"shapes", "shape_count", "shape_materials"}
            unused -= SHAPE_KEYS | {"scale", "up"}
        if unused:
            raise Error(f'"{min(unused)}" cannot be changed by itself')
        if "density" in keys:
            names.add("mass")
        fields = {name: getattr(new, name) for name in names}
        fields |= {name: getattr(new.pose, name) for name in keys.keys() & _POSE}
        if tag is not None:
            fields["tag"] = encode(tag)
        cleared = sum(_FLAGS.get(key, 0) for key in keys)
        self._redefine(fields, cleared, new.flags & cleared)

    @property
    def exists(self) -> bool:
        return bool(self._read().id)

    @property
    def name(self) -> str:
        return self._copy("bodies", lib.tn_body_read, lambda now: decode(now.name))

    @property
    def tag(self) -> str:
        return self._copy("bodies", lib.tn_body_tag, decode)

    @tag.setter
    def tag(self, tag: str) -> None:
        self._redefine({"tag": encode(tag)})

    @property
    def material(self) -> str:
        return self._copy("bodies", lib.tn_body_definition, lambda now: decode(now.material))

    @material.setter
    def material(self, name: str) -> None:
        self._redefine({"material": encode(name)})

    @property
    def surface_velocity(self) -> Vec3:
        """Of a conveyor belt or a liquid's current, in the body's own axes."""
        body = self._definition()
        return read_vec3(body.surface_velocity)

    @surface_velocity.setter
    def surface_velocity(self, velocity: Numbers) -> None:
        self._redefine({"surface_velocity": vector(velocity)})

    @property
    def max_speed(self) -> float | None:
        limit: float = self._definition().max_speed
        return None if math.isnan(limit) else limit

    @max_speed.setter
    def max_speed(self, limit: float | None) -> None:
        self._redefine({"max_speed": math.nan if limit is None else float(limit)})

    @property
    def kind(self) -> str:
        """One of dynamic, fixed, kinematic, sensor, liquid and actor."""
        if self._definition().flags & lib.TN_BODY_LIQUID:
            return "liquid"
        return _KINDS[int(self._read().kind)]

    @property
    def position(self) -> Vec3:
        """Of its centre, or of an actor's feet. Setting it teleports."""
        return read_vec3(self._helper("bodies", lib.tn_body_position))

    @position.setter
    def position(self, position: Numbers) -> None:
        self._helper("bodies", lib.tn_body_set_position, vector(position))

    @property
    def rotation(self) -> Quat:
        """It can also be set to degrees about x, then y, then z."""
        now = self._read()
        return read_quat(now.pose.rotation)

    @rotation.setter
    def rotation(self, rotation: Numbers) -> None:
        self._call("bodies", "place", (self.position, quaternion(rotation)))

    @property
    def velocity(self) -> Vec3:
        return read_vec3(self._helper("bodies", lib.tn_body_velocity))

    @velocity.setter
    def velocity(self, velocity: Numbers) -> None:
        self._helper("bodies", lib.tn_body_set_velocity, vector(velocity))

    @property
    def spin(self) -> Vec3:
        """Its angular velocity, in degrees a second."""
        now = self._read()
        return read_vec3(now.spin) * math.degrees(1)

    @spin.setter
    def spin(self, spin: Numbers) -> None:
        self._call("bodies", "set_velocity", self.velocity, vector(spin) * math.radians(1))

    @property
    def facing(self) -> float:
        """A compass bearing: 0 is north and 90 is east. It turns no shape."""
        return float(lib.tn_bearing_wrap(self._definition().facing))

    @facing.setter
    def facing(self, bearing: float) -> None:
        self._call("bodies", "face", number(bearing), self.pitch)

    @property
    def pitch(self) -> float:
        """How far it looks up."""
        return float(self._definition().pitch)

    @pitch.setter
    def pitch(self, degrees: float) -> None:
        self._call("bodies", "face", self.facing, number(degrees))

    @property
    def forward(self) -> Vec3:
        """The direction of the facing and the pitch."""
        return forward(self.facing, self.pitch)

    def turn(self, degrees: float) -> float:
        """To the right. Returns the new facing."""
        self.facing += degrees
        return self.facing

    def tilt(self, degrees: float) -> float:
        """Upward. Returns the new pitch."""
        self.pitch += degrees
        return self.pitch

    def look_at(self, target: Body | Numbers) -> None:
        """Sets the facing and the pitch. A target straight above or below leaves the facing."""
        x, y, z = self._way_to(target)
        if x or y:
            self.facing = lib.tn_atan2(x, y)
        if x or y or z:
            self.pitch = lib.tn_atan2(z, lib.tn_length((x, y, 0)))

    def _way_to(self, target: Body | Numbers) -> Vec3:
        """Zero if either is gone."""
        if not isinstance(target, Body):
            point = vector(target)
            return point - self.position if self.exists else Vec3(0, 0, 0)
        id_in(self._session, target)
        return self._way_to(target.position) if target.exists else Vec3(0, 0, 0)

    def relative(self, target: Body | Numbers) -> Vec3:
        """How far a body or a point is to its right, ahead and above: where to play a sound."""
        way, facing, pitch = self._way_to(target), self.facing, self.pitch
        axes = forward(facing + 90), forward(facing, pitch), forward(facing, pitch + 90)
        return Vec3(*map(way.dot, axes))

    def bearing(self, target: Body | Numbers) -> float:
        """How far to `turn` to face a body or a point, from -180 to 180."""
        x, y, _ = self._way_to(target)
        return math.remainder(lib.tn_atan2(x, y) - self.facing, 360) if x or y else 0

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        now = self._read()
        return read_vec3(now.bounds.min), read_vec3(now.bounds.max)

    @property
    def asleep(self) -> bool:
        return bool(self._read().flags & lib.TN_OBJECT_ASLEEP)

    @property
    def ground(self) -> Body | None:
        return self._session.body(self._read().ground)

    @property
    def on_ground(self) -> bool:
        return bool(self._read().ground)

    def kick(self, change: Numbers) -> None:
        """Adds to the velocity, whatever the mass."""
        self._helper("bodies", lib.tn_body_kick, vector(change))

    def apply_impulse(self, impulse: Numbers, point: Numbers) -> None:
        """A blow at a point in space, which moves a heavy body less."""
        self._call("bodies", "add_impulse", vector(impulse), vector(point))

    def apply_force(self, force: Numbers, torque: Numbers = (0, 0, 0)) -> None:
        """Pushes on the centre of mass during the next `tick` or `advance`."""
        self._call("bodies", "add_force", vector(force), vector(torque))

    def apply_load(
        self, force: Numbers, torque: Numbers = (0, 0, 0), mass: float = 0, inertia: float = 0
    ) -> None:
        """A force that lets it sleep, with the mass that has to be moved along with it."""
        load = self._id, vector(force), vector(torque), number(mass), number(inertia)
        self._session.attempt("bodies", "add_load", ffi.new("tn_load *", load))

    def wake(self) -> None:
        self._helper("bodies", lib.tn_body_wake)

    def ignore(self, other: Body, ignored: bool = True) -> None:
        """Lets the two pass through each other, or collide again."""
        self._attempt("bodies", "ignore", id_in(self._session, other), bool(ignored))

    def distance(self, other: Body | Numbers) -> float:
        """From its position to another's or to a point; infinite for a body that is gone."""
        if not isinstance(other, Body):
            return self._way_to(other).length if self.exists else math.inf
        return float(self._helper("bodies", lib.tn_body_distance, id_in(self._session, other)))

    def overlaps(self, other: Body) -> bool:
        return bool(self._call("queries", "overlaps", id_in(self._session, other)))

    @property
    def sensors(self) -> Group:
        """Those that it is in."""
        session = self._session
        return Group(
            session, session.run(session.gather, "tn_id", "queries", "sensors_of", self._id)
        )

    @property
    def contacts(self) -> list[Contact]:
        """Where it bears on other things now."""
        session = self._session

        def copy() -> list[Contact]:
            found = session.gather("tn_body_contact", "bodies", "contacts", self._id)
            return [
                session.report(
                    Contact,
                    contact,
                    force=None if math.isnan(contact.force.x) else read_vec3(contact.force),
                    shapes=tuple(contact.shapes),
                    materials=tuple(map(decode, contact.materials)),
                )
                for contact in found
            ]

        return session.run(copy)

    @property
    def entity(self) -> dict[str, str]:
        """The level's keys for a door, a lift or a trigger of `systems = entities`."""

        def copy() -> dict[str, str]:
            record = self._session.invoke("entities", "record", self._id)
            fields = [record.fields + i for i in range(record.field_count if record else 0)]
            return {decode(field.key): decode(field.value) for field in fields}

        return self._session.run(copy)

    def _meeting(self, find: Callable[..., CData]) -> tuple[Body, float] | None:
        def copy(event: CData) -> tuple[Body, float]:
            other = lib.tn_event_other(event, self._id)
            return self._session.wrap(self._session, other), event.speed

        return self._copy("events", find, lambda event: copy(event) if event else None)

    def landed(self) -> float | None:
        """How fast it fell, if it landed in this frame."""
        landing = self._meeting(lib.tn_event_landed)
        return landing[1] if landing else None

    def collided(self) -> tuple[Body, float] | None:
        """What it first ran into in this frame, and how fast."""
        return self._meeting(lib.tn_event_collided)

    def entered(self, tag: str | None = None) -> Body | None:
        """The first sensor that it entered in this frame, or the first with the tag."""
        session = self._session
        if tag is None:
            return session.body(self._helper("events", lib.tn_event_entered))
        arguments = session.tables["bodies"], self._id, encode(tag)
        return session.body(session.helper("events", lib.tn_event_entered_tag, *arguments))

    def left(self) -> Body | None:
        """The first sensor that it left in this frame."""
        return self._session.body(self._helper("events", lib.tn_event_left))

    def triggered(self) -> Body | None:
        """The first to enter this sensor in this frame."""
        return self._session.body(self._helper("events", lib.tn_event_triggered))

    def __repr__(self) -> str:
        label = "" if self._session.closed else self.name or self.tag
        return f"<{type(self).__name__} {label or hex(self._id)}>"


class Group(Sequence[Body]):
    """A fixed list of bodies, whose poses can be read in one call."""

    def __init__(self, session: Session, ids: CData) -> None:
        self._session = session
        self._ids = ids

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, index: int) -> Body: ...

    @overload
    def __getitem__(self, index: slice) -> Group: ...

    def __getitem__(self, index: int | slice) -> Body | Group:
        if isinstance(index, slice):
            return Group(self._session, ffi.new("tn_id[]", list(self._ids)[index]))
        id = self._ids[range(len(self))[index]]
        return self._session.run(self._session.wrap, self._session, id)

    def __iter__(self) -> Iterator[Body]:
        session = self._session
        return iter(session.run(lambda: [session.wrap(session, id) for id in self._ids]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        is_listed = len(self) <= 20 and not self._session.closed
        return f"<Group {list(self)}>" if is_listed else f"<Group of {len(self)}>"

    def poses(self, fraction: float = 1) -> NDArray[np.float32]:
        """A row for each: its position and then its quaternion, as x y z x y z w.

        With the fraction that `advance` returns, they lie between the last two ticks.
        """
        return self._session.run(read_poses, self._session, self._ids, fraction)


def read_poses(session: Session, ids: CData, fraction: float) -> NDArray[np.float32]:
    """Within a run."""
    bodies, poses = session.tables["bodies"], np.empty((len(ids), 7), np.float32)
    bodies.poses(bodies, ids, len(ids), fraction, ffi.from_buffer("tn_pose[]", poses))
    return poses
