"""Moving a body at once and by compass. These calls need `systems = walk`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._handle import Handle, id_in
from ._native import CData, decode, lib
from .errors import Error
from .vectors import Numbers, Vec3, number, vector

if TYPE_CHECKING:
    from .bodies import Body


@dataclass(frozen=True)
class Move:
    """What came of a move."""

    moved: Vec3
    blocked: bool  # something stopped a part of it; a crate that gives way does not
    obstacle: Body | None  # what stood most squarely in the way
    normal: Vec3  # of that
    hits: tuple[Body, ...]  # the solids that it met, in order


def compass_name(bearing: float) -> str:
    """The nearest of the eight winds, such as "north east"."""
    return decode(lib.tn_compass_name(number(bearing)))


class Walker(Handle):
    """The part of a Body that walks."""

    __slots__ = ()

    def _move(self, function: Callable[..., CData], amount: object) -> Move:
        session = self._session
        result = self._helper("walking", function, amount)
        if result.status != lib.TN_OK:
            raise Error("out of memory")
        hits = tuple(map(session.body, result.hits[0 : result.hit_count]))
        return session.run(lambda: session.report(Move, result, hits=hits))

    def move_by(self, delta: Numbers) -> Move:
        """Moves now, sliding along walls and pushing dynamic bodies. Sensors answer at once."""
        return self._move(lib.tn_walk_by, vector(delta))

    def move_forward(self, distance: float) -> Move:
        """Along the facing and the pitch."""
        return self._move(lib.tn_walk_forward, number(distance))

    def strafe(self, distance: float) -> Move:
        """To the right."""
        return self._move(lib.tn_walk_strafe, number(distance))

    def move_up(self, distance: float) -> Move:
        return self._move(lib.tn_walk_up, number(distance))

    def jump(self, height: float) -> bool:
        """Returns False, and does nothing, unless it is a dynamic body on the ground."""
        return bool(self._call("walking", "jump", number(height)))

    def describe(self, target: Body) -> str:
        """Where the target is, such as "2 o'clock, 8 meters"."""
        words = self._helper("walking", lib.tn_walk_describe, id_in(self._session, target))
        return decode(words.text)
