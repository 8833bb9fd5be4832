"""Pieces of the level from a game's own arrays. They need `systems = chunks`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._native import CData, attempt, encode, ffi, lib, sized
from ._session import Session
from .errors import Error
from .vectors import Numbers, number, quaternion, vector

_HOLE: int = lib.TN_WORLD_CHUNK_HOLE
_TOP_SAMPLE = 65535


@dataclass(frozen=True, eq=False)
class _Part:
    """`material` is a name, or a list that `material_map` counts into, where None is a hole.

    `contents` are by default what the name means to the mesh world, which is mostly solid.
    """

    _: KW_ONLY
    position: Numbers = (0, 0, 0)
    rotation: Numbers = (0, 0, 0)
    material: str | Sequence[str | None] = ""
    contents: int = 0


@dataclass(frozen=True, eq=False)
class Mesh(_Part):
    """One-sided triangles: rows of three indices, counter-clockwise seen from the front."""

    vertices: ArrayLike
    triangles: ArrayLike
    material_map: ArrayLike | None = None  # a number for each triangle


@dataclass(frozen=True, eq=False)
class Hull(_Part):
    """The convex hull of some points."""

    points: ArrayLike


@dataclass(frozen=True, eq=False)
class Terrain(_Part):
    """A grid of heights whose first row is north, `size` wide and deep around its position.

    They are kept in 16 bits between the two ends of `height`, which are by default the least and
    the greatest. Give the same ends to tiles that meet.
    """

    heights: ArrayLike
    size: tuple[float, float]
    height: tuple[float, float] | None = None
    material_map: ArrayLike | None = None  # a number for each cell between four heights


class _Packer:
    """Fills in the structs of parts, and holds what they point to."""

    def __init__(self) -> None:
        self._held: list[CData] = []
        self._materials: dict[tuple[str, int], int] = {}

    def _hold(self, item: str, array: object) -> CData:
        self._held.append(ffi.from_buffer(item + "[]", array))
        return self._held[-1]

    def _material(self, name: str | None, contents: int) -> int:
        if name is None:
            return _HOLE
        index = self._materials.setdefault((name, contents), len(self._materials))
        if index == _HOLE:
            raise Error(f"a chunk has at most {_HOLE} materials")
        return index

    def _common(self, part: _Part) -> tuple[dict[str, Any], list[int]]:
        names = [part.material] if isinstance(part.material, str) else part.material or [""]
        numbers = [self._material(name, part.contents) for name in names]
        pose = vector(part.position), quaternion(part.rotation)
        return {"material": numbers[0], "pose": pose}, numbers

    def _map(self, given: ArrayLike | None, numbers: list[int], shape: tuple[int, ...]) -> CData:
        if given is None:
            return ffi.NULL
        cells = np.array(given)
        if cells.shape != shape:
            raise Error(f"the material_map must be of shape {shape}, not {cells.shape}")
        places = _arrays.indices(np.atleast_2d(cells), "the material_map", len(numbers), None)
        return self._hold("uint8_t", np.array(numbers, np.uint8)[places[::-1]].copy(order="C"))

    def _mesh(self, mesh: Mesh) -> dict[str, Any]:
        fields, numbers = self._common(mesh)
        vertices = _arrays.numbers(mesh.vertices, "the mesh's vertices", 3)
        triangles = _arrays.indices(mesh.triangles, "the mesh's triangles", len(vertices), 3)
        return fields | {
            "vertices": self._hold("tn_vec3", vertices),
            "vertex_count": len(vertices),
            "indices": self._hold("uint32_t", triangles),
            "triangle_count": len(triangles),
            "materials": self._map(mesh.material_map, numbers, (len(triangles),)),
        }

    def _hull(self, hull: Hull) -> dict[str, Any]:
        points = _arrays.numbers(hull.points, "the hull's points", 3)
        fields, _ = self._common(hull)
        return fields | {"points": self._hold("tn_vec3", points), "point_count": len(points)}

    def _field(self, terrain: Terrain) -> dict[str, Any]:
        fields, numbers = self._common(terrain)
        heights = _arrays.numbers(terrain.heights, "the terrain's heights")[::-1].astype(float)
        rows, columns = heights.shape
        if min(rows, columns) < 2:
            raise Error(f"a terrain needs 2 heights each way, and has {rows} by {columns}")
        least, most = heights.min(), heights.max()
        low, high = map(number, (least, most) if terrain.height is None else terrain.height)
        if least < np.float32(low) or most > np.float32(high):
            raise Error(f"the heights run from {least:g} to {most:g}, beyond {low:g} to {high:g}")
        step = (high - low or 1) / _TOP_SAMPLE
        samples = np.rint((heights - low) / step).clip(0, _TOP_SAMPLE).astype(np.uint16, order="C")
        width, depth = map(number, terrain.size)
        corner = lib.tn_pose_apply(fields["pose"], (-width / 2, -depth / 2, low))
        return fields | {
            "samples": self._hold("uint16_t", samples),
            "columns": columns,
            "rows": rows,
            "spacing": (width / (columns - 1), depth / (rows - 1), step),
            "pose": (corner, fields["pose"][1]),
            "materials": self._map(terrain.material_map, numbers, (rows - 1, columns - 1)),
        }

    def pack(self, parts: Sequence[Mesh | Hull | Terrain], site: Numbers) -> CData:
        meshes = [self._mesh(part) for part in parts if isinstance(part, Mesh)]
        hulls = [self._hull(part) for part in parts if isinstance(part, Hull)]
        fields = [self._field(part) for part in parts if isinstance(part, Terrain)]
        if not parts or len(meshes) + len(hulls) + len(fields) < len(parts):
            raise TypeError("a chunk's parts are each a Mesh, a Hull or a Terrain")
        materials = [(encode(name), contents, 0) for name, contents in self._materials]
        arrays = {
            "materials": ffi.new("tn_world_chunk_material[]", materials),
            "meshes": ffi.new("tn_world_chunk_mesh[]", meshes),
            "hulls": ffi.new("tn_world_chunk_hull[]", hulls),
            "fields": ffi.new("tn_world_chunk_height_field[]", fields),
        }
        self._held += [materials, arrays]
        return sized(
            "tn_world_chunk_parts",
            material_count=len(materials),
            mesh_count=len(meshes),
            hull_count=len(hulls),
            field_count=len(fields),
            site=vector(site),
            **arrays,
        )


class Prepared:
    """A chunk's memory, which lasts while the level, a checkpoint or a Chunk refers to it."""

    def __init__(
        self, session: Session, parts: Sequence[Mesh | Hull | Terrain], site: Numbers
    ) -> None:
        self._session = session
        self.made = ffi.new("tn_world_chunk **")
        packer = _Packer()
        session.attempt("chunks", "prepare", packer.pack(parts, site), self.made)

    def __del__(self) -> None:
        chunk, self.made[0] = self.made[0], ffi.NULL
        if chunk:
            table = self._session.tables["chunks"]
            self._session.later(lambda: table.release(table, chunk))


class Chunk:
    """A piece of the level. It can come and go at little cost, and a rollback undoes either."""

    def __init__(self, session: Session, level: set[Prepared], prepared: Prepared) -> None:
        self._session = session
        self._level = level
        self._prepared = prepared

    def _add(self) -> None:
        if self._prepared not in self._level and (chunk := self._prepared.made[0]):
            attempt(lib.tn_world_chunk_add, self._session.tables["chunks"], chunk)
            self._level.add(self._prepared)

    def _remove(self) -> None:
        if self._prepared in self._level and (chunk := self._prepared.made[0]):
            self._session.invoke("chunks", "remove", chunk.key)
            self._level.remove(self._prepared)

    def add(self) -> None:
        """Puts it back after `remove`."""
        self._session.run(self._add)

    def remove(self) -> None:
        self._session.soon(self._remove)
