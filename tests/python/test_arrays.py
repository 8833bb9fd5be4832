"""Shapes and levels from memory."""

import gc
import math

import numpy as np
import pytest
from pytest import approx

import tenon

DOWN = (0, 0, -1)
CORNER = [(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1)]  # a tetrahedron of 1 m3
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
SQUARE = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], [(0, 1, 2), (0, 2, 3)]


@pytest.mark.parametrize("key", ["hull", "mesh"])
def test_arrays_make_the_body_that_their_file_makes(yard, tmp_path, key):
    lines = [f"v {x} {y} {z}" for x, y, z in CORNER]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in FACES]
    (tmp_path / "a ;b.obj").write_text("\n".join(lines))
    arrays = np.asfortranarray(CORNER) if key == "hull" else (CORNER, np.array(FACES))
    read, given = yard(), yard()
    read.add_body(density=7, up="z", **{key: tmp_path / "a ;b.obj"})
    assert given.add_body(density=7, **{key: arrays}).mass == approx(7)
    above = [(x / 4 + 0.1, y / 4 + 0.1, 9) for x in range(-1, 13) for y in range(-1, 9)]
    assert given.distances(above, DOWN) == approx(read.distances(above, DOWN))
    assert given.raycast((0.3, 0.2, 9), DOWN).point.z == approx(0.8)


def test_parts_from_arrays_keep_their_places_and_materials(sim):
    row = {"hull": CORNER, "count": (2, 1, 1), "position": (0, 5, 0), "material": "tin"}
    ball = {"sphere": 1, "position": (0, 9, 0)}
    sim.add_body(parts=[row, ball], box=(1, 1, 1), material="oak", density=3, position=(0, 0, 5))
    hits = [sim.raycast((x, y, 9), DOWN) for x, y in [(0, 0), (0.3, 5.2), (3.3, 5.2), (0, 9)]]
    assert [hit.material for hit in hits] == ["oak", "tin", "tin", "oak"]
    assert [hit.point.z for hit in hits] == approx([5.5, 5.8, 5.8, 6], abs=1e-4)
    assert hits[0].body.mass == approx(3 + 6 + 4 * math.pi, rel=0.01)


def test_a_terrain_is_the_one_that_its_file_makes(tmp_path):
    samples = np.random.default_rng(1).integers(0, 65536, (5, 5))
    samples.astype("<u2").tofile(tmp_path / "hills.raw")
    read, given = tenon.Simulation(), tenon.Simulation()
    keys = {"size": (40, 20), "height": (-3, 5), "position": (7, 0, 1)}
    read.add_world("terrain", file=tmp_path / "hills.raw", **keys)
    given.add_chunk(tenon.Terrain(samples / 65535 * 8 - 3, **keys))
    above = [(x, y, 9) for x in range(-12, 27, 3) for y in range(-9, 10, 3)]
    expected = read.distances(above, DOWN)
    assert np.isfinite(expected).all()
    assert given.distances(above, DOWN) == approx(expected, abs=1e-4)


def test_a_chunks_parts_have_materials_holes_and_contents():
    sim = tenon.Simulation()
    cells = {"material": ["grass", "mud", None], "material_map": [[0, 1], [2, 0]]}
    sim.add_chunk(
        tenon.Terrain(np.ones((3, 3)), (4, 4), **cells),
        tenon.Mesh(*SQUARE, [1, 0], material=["tile", "rug"], position=(10, 0, 0)),
        tenon.Hull(CORNER, contents=tenon.Contents.WATER, position=(20, 0, 0)),
    )
    places = [(-1, 1), (1, 1), (-1, -1), (1, -1), (11.5, 0.5), (10.5, 1.5)]
    hits = [sim.raycast((x, y, 9), DOWN) for x, y in places]
    assert [hit and hit.material for hit in hits] == ["grass", "mud", None, "grass", "rug", "tile"]
    assert hits[0].point.z == approx(1)
    assert sim.contents_at((20.1, 0.1, 0.1)) == tenon.Contents.WATER


def test_chunks_and_worlds_keep_their_sites_when_the_origin_shifts():
    sim, far = tenon.Simulation(), (1e6, 0, 0)
    sim.add_chunk(tenon.Mesh(*SQUARE), site=far)
    sim.add_world("boxes", {"block b": {"min": (5, 0, 0), "max": (7, 2, 1)}}, site=far)
    sim.shift_origin(far)
    assert sim.origin == far
    assert sim.distances([(1, 1, 9), (6, 1, 9)], DOWN) == approx([9, 8])


def test_a_rollback_brings_back_a_chunk_that_nothing_else_refers_to():
    sim = tenon.Simulation()
    without = sim.checkpoint()
    sim.add_chunk(tenon.Mesh(*SQUARE))
    with_it = sim.checkpoint()
    for checkpoint, distance in [(without, math.inf), (with_it, 9)] * 2:
        sim.restore(checkpoint)
        gc.collect()
        sim.add_chunk(tenon.Hull(CORNER)).remove()
        assert sim.distances((1, 1, 9), DOWN) == approx([distance])


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (tenon.Mesh(CORNER, [(0, 1, 4)]), "from 0 to 3, not 4"),
        (tenon.Mesh(CORNER, [(0, 1, 2**32)]), "from 0 to 3"),
        (tenon.Mesh(CORNER, [0, 1, 2]), "rows of 3"),
        (tenon.Mesh(CORNER, FACES, [0]), r"shape \(4,\)"),
        (tenon.Hull([(0, 0, 0), (1, 1)]), "equal rows"),
        (tenon.Hull([*CORNER, (math.nan, 0, 0)]), "finite"),
        (tenon.Hull(CORNER[:3]), "hull 0"),
        (tenon.Terrain([[1, 2]], (1, 1)), "2 heights each way"),
        (tenon.Terrain([[1, 2], [3, 4]], (1, 1), (0, 3)), "beyond 0 to 3"),
        (tenon.Terrain([[1, 2], [3, 4]], (0, 1)), "height field 0"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(sim, part, cause):
    with pytest.raises(tenon.Error, match=cause):
        sim.add_chunk(part)
