"""Python gets what C gets, and a keyword means what the ini's key means."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tenon

EXAMPLES = sorted(Path(os.environ["TENON_SOURCE"], "config").glob("*.ini"))


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.mark.parametrize("ini", EXAMPLES, ids=lambda ini: ini.stem)
def test_an_example_gives_the_hash_of_the_command(ini):
    summary = json.loads(output(os.environ["TENON_COMMAND"], "run", ini, "--json"))
    sim = tenon.Simulation(ini)
    for _ in range(sim.planned_ticks):
        sim.tick()
    assert sim.hash == int(summary["hash"], 16)


def test_the_beacon_game_says_what_its_twin_in_c_says(source):
    moves = "h\nlook\nf 20\nb 8\nr\nf2\nl\nf 4\nb 2\ndance\nf 1e9\nR 90\nlo\nf 14\nr\nf 2\nw\n"
    moves += "r 180\nf 2\nl\nf 4\nr\nf 6\nr\nf 5\nw\n"
    said = output(sys.executable, source / "host/examples/beacon.py", input=moves)
    assert said == output(os.environ["TENON_BEACON"], input=moves)
    assert "pushed" in said
    assert said.endswith("You found the beacon, with 2 coins.\n")


@pytest.mark.parametrize("number", [0, 1])
def test_a_readme_example_prints_what_the_readme_says(source, capsys, number):
    readme = (source / "host/python/README.md").read_text()
    code, printed = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.S)[number]
    exec(code, {})
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize("solver", ["rigid-prop", "body-world"])
@pytest.mark.parametrize("units", ["metre", "inch"])
def test_added_bodies_give_the_hash_of_their_sections(solver, units):
    base = f"[simulation]\nunits = {units}\n[modules]\nsolver = {solver}\n"
    written = tenon.Simulation.from_text(
        base + "[body a]\nsphere = 18 in\nvelocity = 1 0 0\ntag = ball\nmaterial = ice\nmask = 6\n"
        "[body c]\nposition = 0.1 -70.3 0\nvelocity = 0.3 0 0\nfriction = 0.3\n"
        "[body b]\nbox = 1 2 3\nposition = 0.1 50 0\ncount = 2 1 2\nmass = 3\npickable = off\n"
    )
    added = tenon.Simulation.from_text(base)
    added.add_body("a", sphere="18 in", velocity=(1, 0, 0), tag="ball", material="ice", mask=6)
    added.add_body("c", position=(0.1, -70.3, 0), velocity=[0.3, 0, 0], friction=np.float32(0.3))
    added.add_bodies(
        "b", box=np.array([1, 2, 3]), position=(0.1, 50, 0), count=(2, 1, 2), mass=3, pickable=False
    )
    assert added.hash == written.hash


def test_added_joints_cars_and_files_move_as_their_sections_do(yard, run, source):
    bucket = source / "config/levels/bucket.obj"
    written = yard(
        "[body door]\nbox = 1 0.1 2\nposition = 0.5 0 1.5\nrotation = 0 0 30\n"
        f"[body pail]\nmesh = {bucket}\nposition = 9 0 1\nspin = 0 90 0\n"
        "[joint hinge]\nkind = hinge\nb = door\nanchor = 0 0 1\nlimits = 0 110\nmotor_speed = 45\n"
        "[car van]\npreset = truck\nposition = 50 0 3\nspeed = 36 km/h\nfacing = 90\nfuel = 9\n"
    )
    added = yard()
    door = added.add_body("door", box=(1, 0.1, 2), position=(0.5, 0, 1.5), rotation=(0, 0, 30))
    added.add_body("pail", mesh=bucket, position=(9, 0, 1), spin=(0, 90, 0))
    added.add_joint(
        "hinge", kind="hinge", b=door, anchor=(0, 0, 1), limits=(0, 110), motor_speed=45
    )
    added.add_car("van", preset="truck", position=(50, 0, 3), speed="36 km/h", facing=90, fuel=9)
    run(written, 60)
    run(added, 60)
    assert added.joint("hinge").position() == pytest.approx(45, abs=1)
    assert added["van"].dashboard == written["van"].dashboard
    assert added.poses().tolist() == written.poses().tolist()


def test_a_snapshot_of_the_command_continues_here(source, tmp_path):
    ini, saved = source / "config/arena.ini", tmp_path / "saved"
    output(os.environ["TENON_COMMAND"], "run", ini, "--ticks", "100", "--save", saved)
    summary = json.loads(output(os.environ["TENON_COMMAND"], "run", ini, "--json"))
    sim = tenon.Simulation(ini)
    sim.restore(saved.read_bytes())
    while sim.ticks < sim.planned_ticks:
        sim.tick()
    assert sim.hash == int(summary["hash"], 16)
