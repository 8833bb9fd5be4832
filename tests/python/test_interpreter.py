"""Finalizers, signals, forks and exits, each in an interpreter of its own."""

import subprocess
import sys

import pytest

SCRIPTS = {
    "finalizers remove bodies in the middle of other calls": """
class Sprite:
    def __init__(self):
        self.body, self.cycle = sim.add_body(tag="x" * 200000, position=(0, 0, 9)), self
    def __del__(self):
        self.body.remove()
sim.add_bodies(kind="sensor", box=(30, 30, 30), count=(30, 1, 1), spacing=(0, 0, 0))
gc.set_threshold(20)
for _ in range(30):
    sprite = Sprite()
    sim.tick()
    del sprite
    assert [event.name for event in sim.events].count("entered") == 30
gc.collect()
assert len(sim.bodies) == 30
""",
    "a simulation is collected along with a finalizer that uses it": """
class Game:
    def __del__(self):
        try:
            ends.append(self.body.position)
        except tenon.Error as error:
            ends.append(error)
ends, game = [], Game()
game.body, game.cycle = sim.add_body(), game
del sim, game
gc.collect()
assert len(ends) == 1
""",
    "a signal handler meddles, and Ctrl-C leaves it usable": """
def meddle(*_):
    if armed:
        armed.clear()
        with contextlib.suppress(tenon.Error):
            sim.restore(start)
        raise KeyboardInterrupt
sim.add_bodies(tag="crate", count=(3, 3, 1), spacing=(0.9, 0.9, 0))
start, armed = sim.checkpoint(), []
signal.signal(signal.SIGALRM, meddle)
signal.setitimer(signal.ITIMER_REAL, 0.0003, 0.0003)
def play():
    armed.append(True)
    while armed:
        sim.tick()
        [body.tag for body in sim], sim.events
for _ in range(300):
    with contextlib.suppress(KeyboardInterrupt):
        play()
signal.setitimer(signal.ITIMER_REAL, 0)
thread = threading.Thread(target=sim.restore, args=[start])
thread.start()
thread.join()
assert sim.ticks == 0
""",
    "it exits while another thread is in a tick": """
sim.add_bodies(count=(8, 8, 8), spacing=(0.9, 0.9, 0.9))
started = threading.Event()
def tick():
    while True:
        started.set()
        sim.tick()
threading.Thread(target=tick, daemon=True).start()
started.wait()
""",
    "a child process is refused a simulation whose threads it lacks": """
threaded = tenon.Simulation(settings={"simulation.threads": 2})
if (child := os.fork()) == 0:
    sim.tick()
    assert threaded.closed
    sys.exit()
assert os.waitpid(child, 0)[1] == 0
threaded.tick()
""",
}
START = """
import contextlib, gc, os, signal, sys, threading, tenon
sim = tenon.Simulation()
"""


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_interpreter_survives(name):
    command = [sys.executable, "-W", "ignore", "-c", START + SCRIPTS[name]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
