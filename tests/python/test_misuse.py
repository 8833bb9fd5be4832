"""Mistakes give exceptions, and never a crash."""

import contextlib
import copy
import gc
import inspect
import itertools
import math
import sys
import threading

import pytest

import tenon

ORDINARY = (tenon.Error, TypeError, ValueError, OverflowError, AttributeError, IndexError)


def populate(sim):
    body = sim.add_body("crate", position=(0, 0, 3))
    return [
        body,
        sim.add_actor(position=(5, 0, 0.1)),
        sim.add_car(position=(20, 0, 2)),
        sim.add_kart(position=(30, 0, 1)),
        sim.add_joint(kind="hinge", b=body),
        sim.add_ragdoll(position=(40, 0, 0)),
        sim.build_level("#P", 1),
        sim.add_world("boxes", {"block b": {"min": (0, 9, 0), "max": (1, 10, 1)}}),
        sim.add_chunk(tenon.Terrain([[0, 1], [1, 0]], (2, 2), position=(0, 50, 0))),
        sim.bodies,
    ]


def use_everything(thing, values):
    """Reads and sets each public attribute, and calls each method. Returns how many worked."""
    worked = 0
    for name, member in inspect.getmembers(type(thing)):
        if name.startswith("_") or name in ("close", "from_text"):
            continue
        if inspect.isfunction(member):
            parameters = list(inspect.signature(member).parameters.values())[1:]
            count = sum(p.kind == p.POSITIONAL_OR_KEYWORD for p in parameters)
            lists = {(a,) + (b,) * (count - 1) if count else () for a in values for b in values}
            uses = [(getattr(thing, name), arguments) for arguments in lists]
        else:
            uses = [(getattr, (thing, name))] + [(setattr, (thing, name, v)) for v in values]
        for function, arguments in uses:
            with contextlib.suppress(*ORDINARY):
                function(*arguments)
                worked += 1
    return worked


def test_errors_carry_the_librarys_message(sim, tmp_path):
    with pytest.raises(tenon.Error, match=r"absent\.ini"):
        tenon.Simulation(tmp_path / "absent.ini")
    with pytest.raises(tenon.Error, match=r'text:2: .*did you mean "gravity"'):
        tenon.Simulation.from_text("[scene]\ngravty = 0 0 1")
    with pytest.raises(tenon.Error, match=r'^\[body\] .*did you mean "sphere"'):
        sim.add_body(sphear=1)
    with pytest.raises(tenon.Error, match="three numbers"):
        sim.gravity = (0, -10)
    with pytest.raises(tenon.Error, match="finite number, not nan"):
        sim.add_body().position = (0, 0, math.nan)
    with pytest.raises(tenon.Error, match='"scale" cannot be changed'):
        sim.add_body().set(scale=2)
    with pytest.raises(tenon.Error, match=r"command\(jump"):
        sim.add_actor().jump(1)
    with pytest.raises(tenon.Error, match="zero character"):
        sim.add_body(tag="a\0b")
    with pytest.raises(tenon.UnsupportedError, match='"walk"'):
        tenon.Simulation.from_text("").build_level("#", 1)
    with pytest.raises(KeyError, match="nobody"):
        sim["nobody"]


def test_a_misspelt_attribute_is_an_error(sim):
    with pytest.raises(AttributeError, match="gravty"):
        sim.gravty = (0, 0, -10)


def test_bytes_are_text_and_not_numbers(sim):
    assert sim.add_body(material=b"ice").material == "ice"


def test_a_removed_body_has_no_numbers_and_lies_in_no_direction(sim):
    player = sim.add_body(position=(3, 4, 5), facing=90, pitch=10)
    coin = sim.add_body(position=(9, 4, 5))
    coin.remove()
    assert (coin.mass, coin.friction, coin.gravity_scale, coin.category) == (0, 0, 0, 0)
    assert player.relative(coin) == coin.relative(player) == (0, 0, 0)
    assert player.bearing(coin) == 0
    player.look_at(coin)
    assert (player.facing, player.pitch) == (90, 10)
    player.look_at((3, 4, 9))
    assert (player.facing, player.pitch) == (90, 90)


def test_nothing_is_copied_behind_the_simulations_back(sim):
    with pytest.raises(TypeError, match=r"save\(\)"):
        copy.deepcopy(sim.add_body())


def test_a_refusal_changes_nothing(sim):
    sim.add_body("row.2")
    saved = sim.save()
    with pytest.raises(tenon.Error, match=r"row\.2"):
        sim.add_bodies("row", count=(4, 1, 1))
    with pytest.raises(tenon.Error):
        sim.restore(saved[:-9])
    assert sim.bodies == [sim["row.2"]]


def test_another_simulations_objects_are_refused(sim, yard):
    other = yard()
    with pytest.raises(tenon.Error, match="another simulation"):
        sim.add_body().ignore(other.add_body())
    with pytest.raises(tenon.Error, match="another simulation"):
        sim.restore(other.checkpoint())


def test_a_removed_body_reads_as_zeros_and_leaves_its_successor_alone(sim):
    old = sim.add_body(position=(1, 2, 3), tag="old")
    old.remove()
    new = sim.add_body(position=(4, 5, 6))
    old.position = (7, 8, 9)
    old.remove()
    assert (old.exists, old.position, old.tag, new.position) == (False, (0, 0, 0), "", (4, 5, 6))


def test_a_body_keeps_its_simulation_alive(yard):
    body = yard().add_body(tag="survivor")
    gc.collect()
    assert body.tag == "survivor"


def test_nothing_reaches_a_closed_simulation(sim):
    things = populate(sim)
    twin = copy.copy(sim)
    sim.close()
    for thing in (twin, *things):
        use_everything(thing, [1, "P", (0, 0, 1), things[0]])
    for use in (twin.tick, things[0].remove, lambda: things[0].position):
        with pytest.raises(tenon.Error, match="closed"):
            use()


def test_closing_in_the_middle_of_a_call_waits_for_its_end(sim):
    class Closer:
        def __float__(self):
            sim.close()
            return 0.1

    sim.add_body()
    sim.advance(Closer())
    assert sim.closed


@pytest.mark.parametrize("stale", [False, True])
def test_wrong_arguments_leave_a_simulation_that_runs(sim, stale):
    things = populate(sim)
    before = sim.checkpoint()
    values = [None, -1, 1e38, math.nan, "", (1e38, 1, 1), (math.nan,) * 3, (0, 0, 0), things[0]]
    for thing in (*things, sim.world, sim):
        if stale:
            sim.clear()
        assert use_everything(thing, values) > 0
        sim.tick()
    with contextlib.suppress(tenon.Error):
        sim.restore(before)
    sim.tick()


def test_a_tick_lets_other_threads_run(sim):
    """With so long a switch interval, only a call that releases the lock gives them a turn."""
    ticking, interval = threading.Event(), sys.getswitchinterval()
    thread = threading.Thread(target=lambda: ticking.wait() and ticking.clear())
    sim.add_bodies(count=(5, 5, 5), position=(0, 0, 1))
    sys.setswitchinterval(1000)
    try:
        thread.start()
        ticking.set()
        for _ in range(100000):
            if ticking.is_set():
                sim.tick()
        assert not ticking.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_take_turns_until_it_is_closed(sim):
    sim.add_bodies(count=(3, 3, 3))
    endings, busy = [], threading.Barrier(4)

    def repeat(work):
        try:
            for turn in itertools.count():
                work()
                if turn == 20:
                    busy.wait(60)
        except tenon.Error as error:
            endings.append(str(error))

    works = (sim.tick, lambda: (sim.events, sim.poses()), lambda: sim.add_body().remove())
    threads = [threading.Thread(target=repeat, args=[work]) for work in works]
    for thread in threads:
        thread.start()
    busy.wait(60)
    sim.close()
    for thread in threads:
        thread.join()
    assert endings == ["the simulation is closed"] * 3
