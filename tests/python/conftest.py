import os
from pathlib import Path

import pytest

import tenon

YARD = """
[modules]
world = boxes
solver = rigid-prop
mover = source, kinematic
systems = walk, car, wheel, ragdoll, carry, buoyancy, entities, chunks
[scene]
gravity = 0 0 -10
[block floor]
min = -200 -200 -1
max = 200 200 0
"""


@pytest.fixture
def source():
    return Path(os.environ["TENON_SOURCE"])


@pytest.fixture
def yard():
    """Opens a floor with every system, and any more sections."""
    return lambda more="", settings=None: tenon.Simulation.from_text(YARD + more, settings)


@pytest.fixture
def sim(yard):
    with yard() as opened:
        yield opened


@pytest.fixture
def run():
    """Ticks, and returns the events."""

    def ticks(sim, count):
        events = []
        for _ in range(count):
            sim.tick()
            events += sim.events
        return events

    return ticks
