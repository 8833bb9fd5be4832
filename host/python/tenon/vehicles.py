"""Cars, which are easy to follow by ear, and karts, which have wheels and suspension."""

from __future__ import annotations

from dataclasses import dataclass

from ._native import decode, ffi, lib
from .bodies import Body
from .vectors import Pose, Vec3, number, quaternion, read_quat


@dataclass(frozen=True)
class Dashboard:
    """A car as it is now."""

    kilometres_an_hour: float
    reversing: bool
    engine_on: bool
    gear: int  # -1 is reverse and 0 neutral
    rpm: float
    rpm_fraction: float
    engine_pitch: float  # at which to play its sound
    fuel: float  # litres; infinite without a tank
    fuel_fraction: float
    out_of_fuel: bool
    load: float
    weight: float
    odometer: float


@dataclass(frozen=True)
class KartStatus:
    """A kart as it is now."""

    drifting: bool
    drift_level: int
    drift_charge: float
    steer_angle: float
    lean: float
    boost: float  # seconds left
    laps: int
    waypoint: int
    lap_time: float


@dataclass(frozen=True)
class Wheel:
    pose: Pose
    radius: float
    travel: float
    compression: float
    ground: Body | None
    material: str
    point: Vec3
    normal: Vec3
    load: float
    slip_along: float
    slip_across: float


class Vehicle(Body):
    """A body that any system drives."""

    __slots__ = ()

    def drive(
        self, throttle: float = 0, brake: float = 0, steer: float = 0, handbrake: bool = False
    ) -> None:
        """These hold until the next call. Right is positive, and braking at rest reverses."""
        pedals = map(number, (throttle, brake, steer))
        controls = ffi.new("tn_controls *", (*pedals, bool(handbrake)))

        def control() -> None:
            if table := lib.tn_vehicle_find(self._session.host, self._id, ffi.new("tn_vehicle *")):
                table.set_controls(table, self._id, controls)

        self._session.run(control)

    @property
    def speed(self) -> float:
        """Along its facing, and negative in reverse."""
        vehicle = ffi.new("tn_vehicle *")
        self._session.run(lib.tn_vehicle_find, self._session.host, self._id, vehicle)
        return float(vehicle.speed)


class Car(Vehicle):
    """A car or a truck of `systems = car`."""

    __slots__ = ()

    @property
    def dashboard(self) -> Dashboard:
        return self._session.report(Dashboard, self._helper("cars", lib.tn_car_read))

    @property
    def speed_words(self) -> str:
        """Such as "54 kilometers per hour"."""
        words = self._helper("cars", lib.tn_car_speed_words)
        return decode(words.text)

    @property
    def gear_words(self) -> str:
        words = self._helper("cars", lib.tn_car_gear_words)
        return decode(words.text)

    def crashed(self) -> tuple[Body, float] | None:
        """What it first drove into in this frame, and the speed that it lost."""
        return self._meeting(lib.tn_event_crashed)

    def gear_changed(self) -> int | None:
        """The gear that it last changed to in this frame."""
        return self._copy(
            "events", lib.tn_event_gear_changed, lambda event: int(event.number) if event else None
        )

    def set_engine(self, on: bool) -> bool:
        """Returns whether it runs. It does not start on an empty tank."""
        return bool(self._call("cars", "set_engine", bool(on)))

    def set_speed(self, speed: float) -> None:
        self._call("cars", "set_speed", number(speed))

    def set_load(self, kilograms: float) -> None:
        self._call("cars", "set_load", number(kilograms))

    def fit_tank(self, litres: float) -> None:
        """The tank starts full."""
        self._call("cars", "fit_tank", number(litres))

    def refuel(self, litres: float) -> float:
        """Returns the litres that fitted."""
        return float(self._call("cars", "refuel", number(litres)))


class Kart(Vehicle):
    """A kart or a bike of `systems = wheel`."""

    __slots__ = ()

    @property
    def facing(self) -> float:
        """The compass bearing of its nose. Setting this or the pitch turns the chassis."""
        x, y, _ = self.rotation.rotate((1, 0, 0))
        return float(lib.tn_bearing_wrap(lib.tn_atan2(x, y)))

    @facing.setter
    def facing(self, bearing: float) -> None:
        turn = quaternion((0, 0, self.facing - number(bearing)))
        self.rotation = read_quat(lib.tn_quat_multiply(turn, self.rotation))

    @property
    def pitch(self) -> float:
        x, y, z = self.rotation.rotate((1, 0, 0))
        return float(lib.tn_atan2(z, lib.tn_length((x, y, 0))))

    @pitch.setter
    def pitch(self, degrees: float) -> None:
        self.rotation = quaternion((0, -number(degrees), 90 - self.facing))

    @property
    def status(self) -> KartStatus:
        kart, drift = ffi.new("tn_kart *"), ffi.new("tn_drift *")
        self._call("wheels", "kart", kart)
        self._call("wheels", "drift", drift)
        return self._session.report(
            KartStatus, kart, drift_level=drift.level, drift_charge=drift.charge
        )

    @property
    def wheels(self) -> list[Wheel]:
        """Front to rear, and left before right."""
        session = self._session

        def copy() -> list[Wheel]:
            wheels: list[Wheel] = []
            wheel = ffi.new("tn_wheel *")
            while session.invoke("wheels", "wheel", self._id, len(wheels), wheel):
                wheels.append(session.report(Wheel, wheel))
            return wheels

        return session.run(copy)

    def boost(self, seconds: float) -> None:
        self._call("wheels", "boost", number(seconds))

    def respawn(self) -> None:
        """Puts it back where it last drove safely."""
        self._call("wheels", "respawn")
