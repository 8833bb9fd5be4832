"""Points, directions and rotations. Any sequence of numbers serves as an argument."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ._native import CData, lib
from .errors import Error

Numbers: TypeAlias = Iterable[float]

LARGEST = 3.4e38  # that the library's numbers hold


class Vec3(NamedTuple):
    """x is east, y is north and z is up. It is a tuple whose operators are those of a vector."""

    x: float
    y: float
    z: float

    @property
    def length(self) -> float:
        return math.hypot(*self)

    def dot(self, other: Numbers) -> float:
        x, y, z = vector(other)
        return self.x * x + self.y * y + self.z * z

    def normalized(self) -> Vec3:
        """Of length 1, unless it is zero."""
        return self / (self.length or 1)

    def __add__(self, other: Numbers) -> Vec3:  # type: ignore[override]
        x, y, z = vector(other)
        return Vec3(self.x + x, self.y + y, self.z + z)

    def __radd__(self, other: Numbers) -> Vec3:
        return self + other

    def __sub__(self, other: Numbers) -> Vec3:
        return self + -vector(other)

    def __rsub__(self, other: Numbers) -> Vec3:
        return -self + other

    def __mul__(self, scale: float) -> Vec3:  # type: ignore[override]
        scale = float(scale)
        return Vec3(self.x * scale, self.y * scale, self.z * scale)

    def __rmul__(self, scale: float) -> Vec3:  # type: ignore[override]
        return self * scale

    def __truediv__(self, divisor: float) -> Vec3:
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> Vec3:
        return self * -1


class Quat(NamedTuple):
    """A rotation, as a unit quaternion."""

    x: float
    y: float
    z: float
    w: float

    def rotate(self, direction: Numbers) -> Vec3:
        """Such as (0, 0, 1), for where a body's own up now points."""
        return read_vec3(lib.tn_rotate(self, vector(direction)))


class Pose(NamedTuple):
    position: Vec3
    rotation: Quat


EARTH_GRAVITY = Vec3(0, 0, -9.81)  # in metres


def forward(facing: float, pitch: float = 0) -> Vec3:
    """The direction of a compass bearing, tilted upward by the pitch."""
    return read_vec3(lib.tn_view_forward(90 - number(facing), number(pitch)))


def number(value: float) -> float:
    """The library would pass over a call with a number that is not finite, and say nothing."""
    if not math.fabs(value) <= LARGEST:
        raise Error(f"expected a finite number, not {value}")
    return float(value)


def vector(numbers: Numbers) -> Vec3:
    """Checks the count, since cffi would fill a short sequence up with zeros."""
    given = tuple(map(number, numbers))
    if len(given) != 3:
        raise Error(f"expected three numbers, not {len(given)}")
    return Vec3(*given)


def quaternion(numbers: Numbers) -> Quat:
    """From a quaternion's four numbers, or from degrees about x, then y, then z."""
    given = tuple(map(number, numbers))
    if len(given) == 4:
        return Quat(*given)
    return read_quat(lib.tn_quat_from_angles(vector(given)))


def read_vec3(value: CData) -> Vec3:
    return Vec3(value.x, value.y, value.z)


def read_quat(value: CData) -> Quat:
    return Quat(value.x, value.y, value.z, value.w)


def read_pose(value: CData) -> Pose:
    return Pose(read_vec3(value.position), read_quat(value.rotation))
