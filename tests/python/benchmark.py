"""benchmark.py TICKS_LIBRARY

A tick of 1,000 bodies with all poses read in Python, against the bare tick timed in C. Two equal
simulations take turns, twenty ticks at a time, so both meet the same machine. Each turn counts with
its least processor time of five runs.
"""

import sys
import time

import cffi
import numpy as np

import tenon

RUNS, TURNS, TICKS = 5, 12, 20
INI = """
[modules]
world = boxes
solver = {solver}
[scene]
gravity = 0 0 {gravity}
sleep = off
[block floor]
min = -100 -100 -1
max = 100 100 0
[body crate]
{keys}
"""
SCENES = {
    "a falling pile": (
        "rigid-prop",
        -9.81,
        "count = 10 10 10\nspacing = 1.1 1.1 1.1\nposition = 0 0 1\nrotation = 2 2 0",
    ),
    "stacks of ten": ("rigid-prop", -9.81, "count = 10 10 10\nspacing = 2 2 1\nposition = 0 0 0.5"),
    "one layer on a floor": (
        "rigid-prop",
        -9.81,
        "count = 40 25 1\nspacing = 2 2 1\nposition = 0 0 0.5",
    ),
    "flying, touching nothing": (
        "rigid-prop",
        0,
        "count = 10 10 10\nspacing = 3 3 3\nposition = 0 0 5\nvelocity = 1 0 0",
    ),
    "body-world, one layer": (
        "body-world",
        -9.81,
        "count = 40 25 1\nspacing = 2 2 1\nposition = 0 0 0.5\nvelocity = 1 0 0\nground_drag = 0",
    ),
}


def time_turns(text, native):
    """The seconds of each turn, in C and in Python."""
    twin, sim = tenon.Simulation.from_text(text), tenon.Simulation.from_text(text)
    turns = []
    for _ in range(TURNS):
        in_c = native.time_ticks(twin._session.sim, TICKS)
        start = time.thread_time()
        for _ in range(TICKS):
            sim.tick()
            poses = sim.poses()
        turns.append((in_c, time.thread_time() - start))
    assert poses.shape == (1000, 7)
    assert twin.hash == sim.hash
    return turns


def main(library):
    ffi = cffi.FFI()
    ffi.cdef("double time_ticks(void *sim, int count);")
    native = ffi.dlopen(library)
    print(f"{'Scene':26}{'C, us':>9}{'Python, us':>12}{'Ratio':>7}")
    for title, (solver, gravity, keys) in SCENES.items():
        text = INI.format(solver=solver, gravity=gravity, keys=keys)
        runs = [time_turns(text, native) for _ in range(RUNS)]
        in_c, in_python = np.min(runs, axis=0).mean(axis=0) * 1e6 / TICKS
        print(f"{title:26}{in_c:9.0f}{in_python:12.0f}{in_python / in_c:7.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
