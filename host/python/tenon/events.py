"""What happened in a frame."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from ._native import decode, ffi
from ._session import Session
from .bodies import Body
from .vectors import Vec3


@dataclass(frozen=True)
class Event:
    name: str  # such as "landed"; the README of the plugin that raises it says what a and b are
    tick: int
    a: Body | None
    b: Body | None
    point: Vec3
    normal: Vec3  # out of b
    speed: float | None
    detail: str  # what `text` or else `number` is, such as "gear"
    text: str
    number: float
    # Of "collision_started" and "impact".
    impulse: float | None
    material_a: str
    material_b: str
    shape_a: int
    shape_b: int

    def involves(self, body: Body) -> bool:
        return body in (self.a, self.b)

    def other(self, body: Body) -> Body | None:
        return self.b if body == self.a else self.a


def read_events(session: Session) -> list[Event]:
    """Within a run."""
    events = []
    count, body = ffi.new("uint32_t *"), cache(session.body_or_none)
    listed = session.invoke("events", "list", count)
    for event in (listed + i for i in range(count[0])):
        impact = ffi.new("tn_impact *")
        is_impact = session.invoke("events", "impact", event, impact)
        events.append(
            session.report(
                Event,
                event,
                a=body(event.a),
                b=body(event.b),
                impulse=impact.impulse if is_impact and impact.impulse >= 0 else None,
                material_a=decode(impact.materials[0]),
                material_b=decode(impact.materials[1]),
                shape_a=impact.shapes[0],
                shape_b=impact.shapes[1],
            )
        )
    return events
