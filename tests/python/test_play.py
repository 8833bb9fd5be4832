"""Each part of the package, used as a game would use it."""

import math

import numpy as np
import pytest
from pytest import approx

import tenon


def test_a_dropped_ball_reports_its_landing_and_its_weight(sim, run):
    ball = sim.add_body(sphere=0.5, position=(0, 0, 5.5), mass=2, material="oak", bounciness=0)
    events = {event.name: event for event in run(sim, 90)}
    assert events["landed"].speed == approx(10, rel=0.03)
    hit = events["collision_started"]
    assert (hit.a, hit.other(ball), hit.material_a) == (ball, sim.world, "oak")
    assert hit.impulse == approx(20, rel=0.05)
    assert ball.ground == sim.world
    assert sum(contact.force.z for contact in ball.contacts) == approx(20, rel=0.02)


def test_kicks_ignore_mass_and_impulses_forces_and_loads_do_not(sim):
    sim.gravity = (0, 0, 0)
    a, b, c, d = sim.add_bodies(mass=4, position=(0, 0, 5), count=(4, 1, 1), spacing=(3, 0, 0))
    a.kick((0, 2, 0))
    b.apply_impulse((0, 8, 0), b.position)
    c.apply_force((0, 480, 0))
    d.apply_load((0, 480, 0))
    sim.tick()
    assert [body.velocity.y for body in (a, b, c, d)] == approx([2] * 4)


def test_an_explosion_throws_all_but_along_a_locked_axis(sim):
    crate = sim.add_body(position=(2, 2, 5), lock=("x", "rz"))
    sim.explode((0, 0, 5), 10, 1000)
    sim.tick()
    assert crate.velocity.x == 0
    assert crate.velocity.y > 0


def test_a_body_of_half_the_liquids_density_floats_half_out(sim, run):
    sim.add_body(kind="liquid", box=(20, 20, 4), position=(0, 0, 2))
    ball = sim.add_body(sphere=0.5, density=500, position=(0, 0, 4))
    run(sim, 120)
    assert ball.position.z == approx(4, abs=0.05)
    assert tenon.Contents.WATER in sim.contents_at((5, 5, 1))


def test_changing_some_keys_keeps_the_others(sim):
    sim.define_material("ice", friction=0.05)
    body = sim.add_body(
        density=100, position=(1, 2, 3), spin=(0, 0, 90), material="ice", tag="a;\n"
    )
    body.set(box=(2, 2, 2), damping=0.5, rotation=(0, 0, 180))
    assert (body.position, body.tag, body.damping) == ((1, 2, 3), "a;\n", 0.5)
    assert (body.mass, body.friction, body.spin.z) == approx((800, 0.05, 90))
    assert body.rotation == approx((0, 0, 1, 0), abs=1e-6)
    assert body.rotation.rotate((1, 0, 0)) == approx((-1, 0, 0), abs=1e-6)
    assert body.distance((1, 5, 7)) == 5
    body.friction = 0.5
    assert body.friction == 0.5
    body.set(friction=None, kind="fixed")
    assert (body.kind, body.friction) == ("fixed", approx(0.05))


def test_parts_make_one_body(sim):
    parts = [{"box": (1, 1, 1), "density": 10}, {"sphere": 1, "position": (0, 0, 3), "density": 3}]
    assert sim.add_body(parts=parts).mass == approx(10 + 4 * math.pi)


def test_poses_are_rows_that_can_lie_between_ticks(sim):
    lifts = sim.add_bodies(kind="kinematic", velocity=(0, 0, 60), count=(3, 1, 1))
    fraction = sim.advance(1.25 / 60)
    assert sim.poses().tolist() == [[*lift.position, *lift.rotation] for lift in lifts]
    assert lifts[1:].poses(fraction)[:, :3] == approx(np.array([[1, 0, 0.25], [2, 0, 0.25]]))
    assert sim.group([]).poses().shape == (0, 7)


def test_an_actor_obeys_commands_and_can_be_tuned(sim, run):
    sim.add_actor("player", position=(0, 0, 0.01), yaw=90, max_speed=3)
    player = sim.get("player", tenon.Actor)
    player.command(forward=1)
    run(sim, 60)
    assert player.velocity == approx((0, 3, 0), abs=1e-3)
    assert (player.facing, player.mode) == (0, "grounded")
    player.tune(max_speed="18 km/h")
    run(sim, 60)
    assert player.velocity.y == approx(5, abs=1e-3)
    player.command(jump=True)
    sim.tick()
    assert player.last_step.jumped
    with pytest.raises(tenon.Error, match='input "dash"'):
        player.command(dash=True)


def test_a_motor_takes_a_slider_to_its_target_and_an_overloaded_rope_breaks(sim, run):
    piston = sim.add_body(position=(0, 0, 5))
    slider = sim.add_joint(kind="slider", b=piston, axis=(0, 1, 0))
    slider.set_motor(target=2)
    weight = sim.add_body(position=(9, 0, 5), mass=10)
    rope = sim.add_joint("rope", kind="distance", b=weight, anchor=(9, 0, 8), limits=(0, 3))
    run(sim, 120)
    assert (slider.position(), piston.position.y, rope.position()) == approx((2, 2, 3), abs=0.01)
    assert rope.force.z == approx(100, rel=0.01)
    rope.set_strength(force=50)
    assert [event.text for event in run(sim, 2) if event.name == "broke"] == ["rope"]
    assert sim.joints == [slider]


def test_vehicles_drive(sim, run):
    car = sim.add_car("car", position=(0, 0, 2), facing=90)
    kart = sim.add_kart("kart", position=(0, 20, 0.5), preset="arcade")
    for vehicle in (sim["car"], sim["kart"]):
        vehicle.drive(throttle=1)
    run(sim, 90)
    for vehicle in (car, kart):
        assert vehicle.position.x > 1
        assert vehicle.speed > 1
    assert car.speed_words == f"{car.speed * 3.6:.0f} kilometers per hour"
    assert [wheel.ground for wheel in kart.wheels] == [sim.world] * 4


def test_a_kart_faces_where_it_drives(sim, run):
    kart = sim.add_kart(position=(0, 0, 0.5), yaw=30)
    assert kart.facing == approx(60, abs=1e-3)
    assert kart.turn(140) == approx(200, abs=1e-3)
    kart.drive(throttle=1)
    run(sim, 90)
    ahead = kart.position + kart.velocity.normalized()
    assert kart.facing == approx(200, abs=1)
    assert kart.relative(ahead) == approx((0, 1, 0), abs=0.05)
    kart.look_at(kart.position + tenon.Vec3(-1, 0, 1))
    assert (kart.facing, kart.pitch) == approx((270, 45), abs=1e-2)


@pytest.mark.parametrize(("kind", "measure"), [("hinge", "rx"), ("slider", "x")])
def test_a_locked_joint_is_unlocked_by_its_measures_name(sim, run, kind, measure):
    joint = sim.add_joint(kind=kind, b=sim.add_body(position=(0, 0, 5)), limits=(0, 0))
    with pytest.raises(tenon.Error, match=f'"{measure}" for a {kind}'):
        joint.set_limits(0, 3)
    joint.set_limits(0, 3, measure)
    joint.set_motor(target=2)
    run(sim, 120)
    assert joint.position() == approx(2, abs=0.01)


def test_a_text_map_that_a_restore_brought_back_can_be_removed_again(sim):
    level, other = sim.build_level("#P#", 1), sim.build_level("#", 1)
    saved = sim.save()
    for _ in range(2):
        level.remove()
        assert sim.bodies == other.walls
        sim.restore(saved)


def test_a_ragdoll_falls_and_can_be_stood_up_again(sim, run):
    person = sim.add_ragdoll("bob", mass=60, velocity=(1, 0, 0))
    standing = person.poses()
    assert sum(bone.mass for bone in person.bodies) == approx(60)
    run(sim, 120)
    assert sim["bob.head"].position.z < 1
    person.set_poses(standing)
    assert sim["bob.head"].position.z > 1.5
    person.remove()
    assert sim.bodies == []


def test_a_walker_is_stopped_by_a_maps_wall_and_enters_a_sensor(sim):
    level = sim.build_level("###\n#é#\n#P#\n###", 2)
    up = (0, 0, 1)
    player = sim.add_body(kind="kinematic", sphere=0.5, position=level.point("P") + up)
    coin = sim.add_body(kind="sensor", sphere=0.5, position=level.point("é") + up, tag="coin")
    assert player.describe(coin) == "12 o'clock, 2 meters"
    move = player.move_forward(10)
    assert (move.blocked, move.obstacle.tag) == (True, "wall")
    assert move.moved.y == approx(2.5, abs=0.01)
    assert (player.entered("coin"), coin.triggered(), player.sensors) == (coin, player, [coin])
    level.remove()
    level.remove()
    assert sim.with_tag("wall") == []


@pytest.mark.parametrize("kind", ["add_body", "add_actor"])
def test_a_listener_knows_where_a_sound_is(sim, kind):
    listener = getattr(sim, kind)(position=(1, 1, 1))
    listener.facing = 45
    assert listener.turn(45) == 90
    bell = sim.add_body(kind="sensor", position=(4, -2, 2))
    assert listener.relative(bell) == approx((3, 3, 1))
    assert listener.bearing(bell) == approx(45)
    assert listener.bearing((0, 2, 0)) == approx(-135)
    assert listener.describe(bell) == "2 o'clock, 4 meters, 1 meter above"
    listener.look_at(bell)
    assert listener.relative(bell) == approx((0, math.sqrt(19), 0), abs=1e-4)
    assert listener.tilt(100) == 90


def test_with_no_ini_it_is_the_body_world(run):
    sim = tenon.Simulation(settings={"scene.gravity": tenon.EARTH_GRAVITY})
    sim.add_body(kind="fixed", box=(99, 99, 1), position=(0, 0, -0.5))
    wall = sim.add_body(kind="fixed", box=(9, 1, 9), position=(20, 5, 0))
    player = sim.add_body(box=(0.8, 0.8, 1.6), position=(0, 0, 0.8))
    car = sim.add_car(position=(20, 0, 2), speed=15)
    run(sim, 2)
    assert player.jump(1.5)
    landings, crashes, gears = [], [], []
    for _ in range(90):
        sim.tick()
        landings += filter(None, [player.landed()])
        crashes += filter(None, [car.crashed()])
        gears += filter(None, [car.gear_changed()])
    assert landings == approx([math.sqrt(2 * 9.81 * 1.5)], rel=0.03)
    assert crashes == [(wall, approx(15, rel=0.03))]
    assert gears[-1] == 1


@pytest.mark.parametrize("text", ["a ;b", "#1", '"é"', " it's "])
def test_text_stays_text(sim, text):
    body = sim.add_body(text, tag=text, material=text)
    assert (body.name, body.tag, body.material) == (text, text, text)


def test_a_levels_door_opens_when_it_is_told_to(tmp_path, run):
    corners = ["0 0 0", "0 1 0", "0 0 1"], ["0 0 0", "0 0 1", "1 0 0"], ["0 0 0", "1 0 0", "0 1 0"]
    corners += (["64 0 0", "0 0 64", "0 64 0"],)
    faces = "".join(f"( {a} ) ( {b} ) ( {c} ) wood 0 0 0 1 1\n" for a, b, c in corners)
    level = tmp_path / "gate.map"
    level.write_text(
        f'{{\n"classname" "worldspawn"\n{{\n{faces}}}\n}}\n'
        f'{{\n"classname" "func_door"\n"targetname" "gate"\n"sounds" "3"\n{{\n{faces}}}\n}}\n'
    )
    sim = tenon.Simulation.from_text(
        "[modules]\nworld = brush\nsystems = entities", {"brush.file": level}
    )
    (door,) = sim
    assert door.entity["sounds"] == "3"
    assert sim.send("gate", "Open") == 1
    assert door in [event.a for event in run(sim, 5) if event.name == "opening"]


def test_queries_find_what_is_there(sim):
    row = sim.add_bodies(kind="fixed", position=(2, 0, 1), count=(40, 1, 1), spacing=(2, 0, 0))
    start, east = (0, 0, 1), (1, 0, 0)
    assert sim.raycast(start, east, 1) is None
    assert sim.raycast(start, east, 20, row[0]).distance == approx(3.5)
    assert sim.raycast(start, (0, 0, -1)).body == sim.world
    assert [way.exit.x for way in sim.pierce(start, east)] == approx(np.arange(40) * 2 + 2.5)
    assert sim.sweep(start, (9, 0, 0), sphere=0.5).distance == approx(1, abs=1e-3)
    assert sim.overlap((3, 0, 1), capsule=(0.1, 2), rotation=(0, 90, 0)) == row[:2]
    assert sim.in_radius(start, 1000) == row
    assert sim.at_point((4, 0, 1)) == [row[1]]


def test_a_world_can_be_added_and_removed(sim):
    world = sim.add_world("boxes", {"block roof": {"min": (-1, -1, 4), "max": (1, 1, 5)}})
    assert sim.raycast((0, 0, 1), (0, 0, 1)).distance == approx(3)
    world.remove()
    world.remove()
    assert sim.raycast((0, 0, 1), (0, 0, 1)) is None


@pytest.mark.parametrize("keep", [tenon.Simulation.save, tenon.Simulation.checkpoint])
def test_a_restored_state_continues_as_before(sim, run, keep):
    sim.add_bodies(position=(0, 0, 2), rotation=(10, 20, 0), count=(2, 2, 2))
    run(sim, 20)
    saved = keep(sim)
    run(sim, 20)
    later = sim.hash
    sim.clear()
    sim.restore(saved)
    run(sim, 20)
    assert sim.hash == later


def test_settings_change_the_ini(yard):
    sim = yard(settings={"scene.gravity": (0, 0, -2), "simulation.rate": 50, "scene.sleep": False})
    assert (sim.gravity, sim.dt) == ((0, 0, -2), approx(0.02))
    assert sim.settings["scene.sleep"] == "off"
    assert sim.settings["block floor.max"] == "200 200 0"
    assert "radius" in sim.describe_keys("body")["sphere"]


def test_the_librarys_notes_are_logged(caplog):
    caplog.set_level("INFO", "tenon")
    tenon.Simulation.from_text("[parkour]\n")
    assert "parkour" in caplog.text


def test_a_text_maps_points_keep_their_place_among_its_walls_when_the_origin_shifts():
    sim = tenon.Simulation()
    sim.shift_origin((5, 0, 0))
    level = sim.build_level("#P", tile_size=2)
    sim.shift_origin((100, 20, 0))
    assert level.point("P") == (-97, -19, 0)
    assert sim.raycast((-97, -19, 0.5), (-1, 0, 0)).distance == approx(1)
