"""Adding to a running simulation what an ini's sections add at its start."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping

from ._definitions import GRID_KEYS, definitions
from ._handle import id_in
from ._native import CData, attempt, decode, encode, encode_optional, ffi, lib, sized
from ._sections import Keys, Value, lines, overrides, staged
from .actors import Actor
from .bodies import Body, Group
from .chunks import Chunk, Hull, Mesh, Prepared, Terrain
from .errors import Error
from .joints import Joint
from .levels import TextMap, World
from .queries import EVERY_CATEGORY, Queries
from .ragdolls import Ragdoll
from .vectors import Numbers, quaternion, read_vec3, vector
from .vehicles import Car, Kart


class Building(Queries):
    """The part of a Simulation that adds things.

    `keys` are those of the ini's section. A value is a number, a sequence, a bool, a path, or text
    as the ini would have it, such as "18 in". A key that is None is left out.
    """

    __slots__ = ("_chunks",)
    _chunks: set[Prepared]  # those in the level

    def _add(self, table: str, *arguments: object) -> int:
        id = ffi.new("tn_id *")
        self._session.attempt(table, "add", *arguments, id)
        return int(id[0])

    def _add_body(self, body: CData, name: str | None, tag: str | None) -> int:
        texts = encode_optional(name), encode_optional(tag)
        body.name, body.tag = texts
        return self._add("bodies", body)

    def add_body(
        self,
        name: str | None = None,
        *,
        tag: str | None = None,
        parts: Iterable[Keys] = (),
        **keys: Value,
    ) -> Body:
        """As [body]. Each of the `parts` has the keys of a [shape].

        In place of a file, `hull` takes points, and `mesh` a pair of vertices and triangles.
        """
        if not GRID_KEYS.isdisjoint(keys):
            raise Error("add_body makes one body; add_bodies takes a count or a pyramid")
        (body,) = definitions(self._session.metre, keys, parts)
        return Body(self._session, self._add_body(body, name, tag))

    def add_bodies(
        self,
        name: str | None = None,
        *,
        tag: str | None = None,
        parts: Iterable[Keys] = (),
        **keys: Value,
    ) -> Group:
        """As a [body] with a `count` or a `pyramid`. They are named NAME.0, NAME.1 and so on."""
        ids: list[int] = []
        try:
            for body in definitions(self._session.metre, keys, parts):
                ids.append(self._add_body(body, name and f"{name}.{len(ids)}", tag))
        except Error:
            for id in reversed(ids):
                self._session.call("bodies", "remove", id)
            raise
        return Group(self._session, ffi.new("tn_id[]", ids))

    def add_actor(
        self,
        name: str | None = None,
        *,
        position: Numbers | None = None,
        spawn: int | None = None,
        velocity: Numbers = (0, 0, 0),
        yaw: float | None = None,
        pitch: float = 0,
        mover: str | None = None,
        solid: bool = True,
        mass: float = 80,
        knockback: bool = False,
        tag: str | None = None,
        user_data: int = 0,
        **settings: Value,
    ) -> Actor:
        """As [actor]. Other keys are its mover's settings."""
        flags = lib.TN_ACTOR_KNOCKBACK * bool(knockback) | lib.TN_ACTOR_NOT_SOLID * (not solid)
        spawns, start_yaw = self.spawns, 0.0
        if spawn is not None and position is not None:
            raise Error("an actor takes a position or a spawn point, not both")
        if spawn is not None and spawn not in range(len(spawns)):
            raise Error(f"there is no spawn point {spawn}; the level has {len(spawns)}")
        if position is None and spawns:
            position, start_yaw = spawns[spawn or 0]
            flags |= lib.TN_ACTOR_MOVE_ASIDE * bool(solid)
        texts = {"name": name, "tag": tag, "mover": mover, "settings": lines(settings)}
        encoded = {field: encode_optional(text) for field, text in texts.items()}
        actor = sized(
            "tn_actor",
            flags=flags,
            user_data=user_data,
            position=vector((0, 0, 0) if position is None else position),
            velocity=vector(velocity),
            yaw=start_yaw if yaw is None else yaw,
            pitch=pitch,
            mass=mass,
            **encoded,
        )
        return Actor(self._session, self._add("actors", actor))

    def add_joint(
        self, name: str | None = None, *, a: Body | str = "world", b: Body | str, **keys: Value
    ) -> Joint:
        """As [joint], with the bodies as they stand now."""
        if keys.keys() & {"count", "step", "spacing"}:
            raise Error("add_joint makes one joint; call it for each")
        ends = [self[end] if isinstance(end, str) else end for end in (a, b)]
        ids = [id_in(self._session, end) for end in ends]
        # Proxies that are not turned give each frame as an offset in the world's axes.
        names = [
            "world" if end == self.world else side for side, end in zip("ab", ends, strict=True)
        ]
        settings = [
            *overrides("body a", {"position": ends[0].position}),
            *overrides("body b", {"position": ends[1].position}),
            *overrides("joint new", {"a": names[0], "b": names[1], **keys}),
        ]
        stage = staged(self._session.metre, ["body a", "body b", "joint new"], settings)
        id = stage.call("joints", "next", 0)
        joint = ffi.new("tn_joint *", stage.helper("joints", lib.tn_joint_definition, id))
        joint.bodies = ids
        for frame, end in zip(joint.frames, ends, strict=True):
            if not isinstance(end, Actor):
                frame.position = lib.tn_unrotate(end.rotation, frame.position)
                back = lib.tn_quat_invert(end.rotation)
                frame.rotation = lib.tn_quat_multiply(back, frame.rotation)
        return Joint(self._session, self._add("joints", joint, encode_optional(name)))

    def add_car(self, name: str | None = None, *, tag: str | None = None, **keys: Value) -> Car:
        """As [car]."""
        cars = self._session.tables["cars"]
        stage = staged(self._session.metre, ["car new"], overrides("car new", keys), "car")
        id = stage.call("bodies", "next", 0)
        now, model = ffi.new("tn_car *"), sized("tn_car_model")
        stage.call("cars", "read", id, now, model)
        original = ffi.new("tn_body *", stage.helper("bodies", lib.tn_body_definition, id))
        body = self.add_body(
            name,
            tag=decode(original.tag) if tag is None else tag,
            kind="kinematic",
            sphere=model.radius,
            position=read_vec3(original.pose.position),
            facing=original.facing,
        )
        self._session.run(lambda: attempt(cars.set_model, cars, body.id, model))
        car = Car(self._session, body.id)
        car.set_speed(now.speed)
        car.set_load(now.load)
        if math.isfinite(now.fuel):
            car.fit_tank(now.fuel)
        return car

    def add_kart(
        self,
        name: str | None = None,
        *,
        position: Numbers = (0, 0, 0),
        yaw: float = 0,
        **keys: Value,
    ) -> Kart:
        """As [kart]."""
        if not GRID_KEYS.isdisjoint(keys):
            raise Error("add_kart makes one kart; call it for each")
        id = self._add("wheels", encode_optional(name), vector(position), yaw, encode(lines(keys)))
        return Kart(self._session, id)

    def add_ragdoll(
        self,
        name: str | None = None,
        *,
        actor: Actor | None = None,
        position: Numbers = (0, 0, 0),
        rotation: Numbers = (0, 0, 0),
        velocity: Numbers = (0, 0, 0),
        height: float | None = None,
        mass: float | None = None,
        category: int = 1,
        mask: int = EVERY_CATEGORY,
        user_data: int = 0,
    ) -> Ragdoll:
        """A limp person as [ragdoll] makes it, or one in an actor's place."""
        ragdoll = sized(
            "tn_ragdoll",
            actor=0 if actor is None else id_in(self._session, actor),
            user_data=user_data,
            category=category,
            mask=mask,
            pose=(vector(position), quaternion(rotation)),
            velocity=vector(velocity),
            height=math.nan if height is None else height,
            mass=math.nan if mass is None else mass,
        )
        return Ragdoll(
            self._session, self._add("ragdolls", ragdoll, encode_optional(name), ffi.NULL, 0)
        )

    def spawn_ragdolls(self, section: str) -> None:
        """Makes the people of the ini's [ragdoll NAME], in place of those that it made before."""
        self._session.attempt("ragdolls", "spawn", encode(section))

    def define_material(self, name: str, **keys: Value) -> None:
        """As [material]. It changes all that is made of it, now and later."""
        surface = ffi.new("tn_surface *")
        stage = staged(self._session.metre, ["material new"], overrides("material new", keys))
        stage.call("materials", "read", b"new", surface)
        self._session.attempt("materials", "define", encode(name), surface)

    def add_world(
        self,
        plugin: str,
        sections: Mapping[str, Keys] | None = None,
        *,
        site: Numbers = (0, 0, 0),
        **keys: Value,
    ) -> World:
        """Loads a level, with the keys of the plugin's own section and any other sections.

        Its zero is put at `site`, which is a place on the map, as `origin` is.
        """
        own = {plugin: keys} if keys else {}
        return World(self._session, plugin, {**own, **(sections or {})}, vector(site))

    def add_chunk(self, *parts: Mesh | Hull | Terrain, site: Numbers = (0, 0, 0)) -> Chunk:
        """Makes more of the level from arrays. Keep tens of chunks, each of many parts.

        They are measured from `site`, which is a place on the map, as `origin` is.
        """
        chunk = Chunk(self._session, self._chunks, Prepared(self._session, parts, site))
        chunk.add()
        return chunk

    def _text_map(self, member: str, source: CData, tile_size: float) -> TextMap:
        tiles = ffi.new("tn_map **")
        self._session.attempt("walking", member, source, tile_size, tiles)
        return self._session.run(TextMap, self._session, tiles[0])

    def build_level(self, text: str, tile_size: float) -> TextMap:
        """Each "#" is a wall, "." and " " are floor, and any other character marks a point."""
        return self._text_map("build_map", encode(text), tile_size)

    def load_level(self, path: str | os.PathLike[str], tile_size: float) -> TextMap:
        """The same from a file."""
        return self._text_map("load_map", encode(path), tile_size)
