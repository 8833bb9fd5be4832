"""The keys of a [body] and its [shape] sections, as tn_body."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import _arrays
from ._native import CData, decode, encode_optional, ffi, keeping, lib
from ._sections import Keys, as_text, overrides, staged
from .errors import Error
from .vectors import quaternion, vector

FILE_KEYS = frozenset({"model", "hull", "mesh"})
SHAPE_KEYS = FILE_KEYS | {"box", "sphere", "capsule", "cylinder"}
GRID_KEYS = frozenset({"count", "pyramid", "spacing"})

# Where no key gives one of these, the stage fills it in, but that is for the real simulation to do.
_DERIVED = (
    *("mass", "density", "centre", "inertia", "inertia_products", "ground_drag"),
    *("friction", "bounciness", "rolling_resistance", "surface_velocity"),
)


class _Convex(NamedTuple):
    """A hull or a mesh from memory."""

    kind: int
    pointer: CData


def _take_arrays(keys: dict[str, Any]) -> _Convex | None:
    """Puts a box of the same size in their place, since a stage reads only files."""
    given = [
        key for key in ("hull", "mesh") if not isinstance(keys.get(key), str | os.PathLike | None)
    ]
    if not given:
        return None
    key = given[0]
    if rivals := {k for k in (*SHAPE_KEYS, "scale", "up") if keys.get(k) is not None} - {key}:
        raise Error(f'a {key} from arrays cannot have "{min(rivals)}" too')
    arrays = keys.pop(key)
    if key == "mesh" and not (isinstance(arrays, Sequence) and len(arrays) == 2):
        raise Error("a mesh is an OBJ file's path, or a pair of vertices and triangles")
    vertices = _arrays.numbers(arrays[0] if key == "mesh" else arrays, f"the {key}'s vertices", 3)
    if len(vertices) == 0:
        raise Error(f"the {key} has no vertices")
    convex = ffi.new("tn_convex *", {"vertex_count": len(vertices)})
    buffers = [ffi.from_buffer("tn_vec3[]", vertices)]
    convex.vertices = buffers[0]
    if key == "mesh":
        triangles = _arrays.indices(arrays[1], "the mesh's triangles", len(vertices), 3)
        buffers.append(ffi.from_buffer("uint32_t[]", triangles))
        convex.indices, convex.face_count = buffers[1], len(triangles)
    keys["box"] = np.maximum(np.ptp(vertices.astype(float), axis=0), 0.04)
    kind = lib.TN_SHAPE_MESH if key == "mesh" else lib.TN_SHAPE_CONVEX
    return _Convex(kind, keeping(convex, buffers))


def _read(metre: float, part_count: int, settings: tuple[str, ...]) -> list[CData]:
    stage = staged(metre, ["body new", *(f"shape {i}" for i in range(part_count))], settings)
    given = {line.partition("=")[0] for line in settings}
    derived = [field for field in _DERIVED if f"body new.{field}" not in given]
    default, bodies = lib.tn_body_default(), []
    for id in stage.run(stage.walk, "bodies", "next"):
        body = ffi.new("tn_body *", stage.helper("bodies", lib.tn_body_definition, id))
        body.name = ffi.NULL
        for field in derived:
            setattr(body, field, getattr(default, field))
        bodies.append(keeping(body, stage))
    return bodies


# A game's bullets differ only in where they start, and its sweeps only in where they go.
_read_again = lru_cache(maxsize=16)(_read)


def _put_arrays(body: CData, convexes: list[_Convex | None], parts: list[Keys]) -> list[CData]:
    """Returns what it now points to. Each part's shapes have had its number as their material."""
    shapes = ffi.new("tn_shape[]", list(body.shapes[0 : body.shape_count]))
    named = [part.get("material") for part in parts]
    names = [encode_optional(None if name is None else as_text(name)) for name in (None, *named)]
    materials = ffi.new("char *[]", body.shape_count)
    for i, shape in enumerate(shapes):
        number = int(decode(body.shape_materials[i]) or 0) if body.shape_materials else 0
        materials[i] = names[number]
        if convex := convexes[number]:
            shape.kind, shape.convex, shape.half = convex.kind, convex.pointer, (0, 0, 0)
    return [shapes, materials, names, convexes]


def definitions(metre: float, keys: Keys, parts: Iterable[Keys] = ()) -> list[CData]:
    """One for each copy that the section makes, with no name. The rotation may be a Quat."""
    own: dict[str, Any] = {key: value for key, value in keys.items() if value is not None}
    parts = list(parts)
    if not all(isinstance(part, Mapping) for part in parts):
        raise TypeError('parts is a list of mappings, such as [{"sphere": 1}]')
    shaped: list[dict[str, Any]] = [{**part, "body": "new"} for part in parts]
    convexes = [_take_arrays(section) for section in (own, *shaped)]
    if any(convexes):
        shaped = [{**part, "material": i + 1} for i, part in enumerate(shaped)]

    is_one = GRID_KEYS.isdisjoint(own)
    apart: dict[str, Sequence[float]] = {}
    for key in ("position", "velocity", "rotation"):
        value = own.get(key)
        if isinstance(value, tuple | list | np.ndarray) and str not in map(type, value):
            if key == "rotation" and (is_one or len(value) == 4):
                apart[key] = quaternion(own.pop(key))
            elif is_one:
                apart[key] = vector(own.pop(key))

    settings = overrides("body new", own)
    for i, part in enumerate(shaped):
        settings += overrides(f"shape {i}", part)
    lasts = is_one and all(FILE_KEYS.isdisjoint(section) for section in (own, *shaped))
    request = metre, len(parts), settings
    originals = _read_again(*request) if lasts else _read(*request)
    arrays = _put_arrays(originals[0], convexes, parts) if any(convexes) else None

    bodies = []
    for original in originals:
        body = ffi.new("tn_body *", original[0])
        for key, numbers in apart.items():
            setattr(body if key == "velocity" else body.pose, key, numbers)
        if arrays:
            body.shapes, body.shape_materials = arrays[:2]
        bodies.append(keeping(body, original, arrays))
    return bodies
