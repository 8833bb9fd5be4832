"""Find the beacon: a small game for a terminal, and the twin of beacon.c.

It reads a command a line and answers in plain sentences, with no colour, cursor movement or
drawing, so a screen reader can speak all of it.
"""

import re
import sys

import tenon

INI = """
[modules]
solver = body-world
systems = walk
"""

MAP = """
    ###########
    #C...#...B#
    #....#....#
    #.X..#..###
    #.........#
    #P..##...C#
    ###########
"""

HELP = """\
Type forward or back, and a number of meters if you want more than one.
Type left or right, and a number of degrees if you do not want 90.
Type where for the beacon, look for what is ahead, help, or quit.
The first letter is enough."""

COMMAND = re.compile(r"([a-z]+)\s*([-+]?\d*\.?\d+)?")
TILE_METRES = 2
LARGEST_AMOUNT = 1000


def counted(amount: float, noun: str) -> str:
    whole = int(amount + 0.5)
    return f"{whole} {noun}{'' if whole == 1 else 's'}"


class Game:
    def __init__(self, sim: tenon.Simulation) -> None:
        self.sim = sim
        self.coins = 0
        self.over = False
        level = sim.build_level(MAP, TILE_METRES)
        self.player = sim.add_body(kind="kinematic", sphere=0.4, position=level.point("P"))
        self.beacon = sim.add_body(kind="sensor", sphere=1, position=level.point("B"))
        for spot in level.points("C"):
            sim.add_body(kind="sensor", sphere=0.5, position=spot, tag="coin")
        sim.add_body(box=(1, 1, 1), position=level.point("X"), tag="crate")

    def say_where(self) -> None:
        print(f"Beacon at {self.player.describe(self.beacon)}.")

    def look(self) -> None:
        if hit := self.sim.raycast(self.player.position, self.player.forward, ignore=self.player):
            print(f"{hit.body.tag.capitalize()} in {counted(hit.distance, 'meter')}.")

    def walk(self, metres: float) -> None:
        move = self.player.move_forward(metres)
        # Sensors answer at once. A removed coin has no tag, so each is found only once.
        while coin := self.player.entered("coin"):
            coin.remove()
            self.coins += 1
            print(f"Coin. That makes {self.coins}.")
        if self.beacon.triggered() == self.player:
            print(f"You found the beacon, with {counted(self.coins, 'coin')}.")
            self.over = True
            return
        if move.blocked and move.obstacle:
            print(f"{move.obstacle.tag.capitalize()}.", end=" ")
        elif move.hits:
            print(f"{move.hits[0].tag.capitalize()} pushed.", end=" ")
        print(f"You walked {counted(move.moved.length, 'meter')}.")
        self.say_where()

    def turn(self, degrees: float) -> None:
        print(f"Facing {tenon.compass_name(self.player.turn(degrees))}.")

    def obey(self, line: str) -> None:
        command = COMMAND.fullmatch(line.strip().lower())
        word, number = (command[1], command[2]) if command else ("?", "")
        letter = word[0] if abs(float(number or 0)) <= LARGEST_AMOUNT else "?"
        if letter == "l" and word.startswith("lo"):
            self.look()
        elif letter in "fb":
            self.walk(float(number or 1) * (1 if letter == "f" else -1))
        elif letter in "lr":
            self.turn(float(number or 90) * (1 if letter == "r" else -1))
        elif letter == "w":
            self.say_where()
        elif letter == "q":
            self.over = True
        else:
            print(HELP if letter == "h" else "Not understood. Type help for the commands.")


def main() -> None:
    with tenon.Simulation.from_text(INI) as sim:
        game = Game(sim)
        print(f"Find the beacon. You are facing north.\n{HELP}")
        game.say_where()
        while not game.over:
            sys.stdout.flush()
            if not (line := sys.stdin.readline()):
                break
            game.obey(line)
            sim.tick()


if __name__ == "__main__":
    main()
