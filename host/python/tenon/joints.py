"""Joints."""

from __future__ import annotations

import math

from ._handle import Handle
from ._native import CData, decode, ffi, lib
from .bodies import Body
from .errors import Error
from .vectors import Vec3, read_vec3

_MEASURES = ("x", "y", "z", "rx", "ry", "rz", "distance", "swing")
_ANGLES = ("rx", "ry", "rz", "swing")


def _measure(joint: CData, name: str | None) -> tuple[int, float]:
    """Its index, and the radians in a degree if it is an angle or else 1."""
    if name is None:
        free = [i for i in range(6) if not lib.tn_limit_is_locked(joint.limits[i])]
        if not free:
            raise Error(
                "this joint is locked every way, so name the measure: "
                '"rx" for a hinge, or "x" for a slider'
            )
        name = "distance" if len(free) == 6 else _MEASURES[free[0]]
    if name not in _MEASURES:
        raise Error(f'a joint has no measure "{name}", only {", ".join(_MEASURES)}')
    return _MEASURES.index(name), math.radians(1) if name in _ANGLES else 1


class Joint(Handle):
    """Once it is removed or broken, calls do nothing and it reads as zeros.

    A `measure` is x, y, z, rx, ry, rz, distance or swing. By default it is the one that the joint
    leaves free: a hinge's angle in degrees, a slider's travel or a distance joint's length.
    """

    __slots__ = ()
    _table = "joints"

    def _read(self) -> CData:
        return self._helper("joints", lib.tn_joint_read)

    def _definition(self) -> CData:
        return ffi.new("tn_joint *", self._helper("joints", lib.tn_joint_definition))

    @property
    def exists(self) -> bool:
        return bool(self._read().id)

    @property
    def name(self) -> str:
        return self._copy("joints", lib.tn_joint_read, lambda now: decode(now.name))

    @property
    def bodies(self) -> tuple[Body | None, ...]:
        state = self._read()
        return tuple(map(self._session.body, state.bodies))

    @property
    def force(self) -> Vec3:
        """On the second body, in the last tick in which it was awake."""
        state = self._read()
        return read_vec3(state.load.force)

    @property
    def torque(self) -> Vec3:
        state = self._read()
        return read_vec3(state.load.torque)

    def position(self, measure: str | None = None) -> float:
        index, unit = _measure(self._definition(), measure)
        state = self._read()
        return float(state.positions[index] / unit)

    def set_limits(self, least: float, most: float, measure: str | None = None) -> None:
        """Equal ends lock it, after which its measure has to be named."""
        joint = self._definition()
        index, unit = _measure(joint, measure)
        joint.limits[index] = lib.tn_limit_between(least * unit, most * unit)
        self._attempt("joints", "redefine", joint)

    def set_motor(
        self,
        *,
        speed: float | None = None,
        target: float | None = None,
        force: float = math.inf,
        frequency: float = 0,
        damping_ratio: float = 1,
        measure: str | None = None,
    ) -> None:
        """Holds a speed, or goes to a target, as a spring if it has a frequency.

        With none of the three, the motor is off.
        """
        if speed is not None and target is not None:
            raise Error("a motor takes a speed or a target, not both")
        joint = self._definition()
        index, unit = _measure(joint, measure)
        if frequency:
            drive = lib.tn_drive_frequency((target or 0) * unit, frequency, damping_ratio)
            drive.speed, drive.most_force = (speed or 0) * unit, force
        elif target is not None:
            drive = lib.tn_drive_target(target * unit, force)
        elif speed is not None:
            drive = lib.tn_drive_speed(speed * unit, force)
        else:
            drive = (lib.TN_DRIVE_NONE, 0, 0, 0, 0, math.inf)
        joint.drives[index] = drive
        self._attempt("joints", "redefine", joint)

    def set_strength(self, force: float = math.inf, torque: float = math.inf) -> None:
        """Beyond either, it breaks."""
        joint = self._definition()
        joint.break_force, joint.break_torque = force, torque
        self._attempt("joints", "redefine", joint)

    def __repr__(self) -> str:
        label = "" if self._session.closed else self.name
        return f"<Joint {label or hex(self._id)}>"
