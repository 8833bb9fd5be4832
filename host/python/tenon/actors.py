"""Characters that a mover moves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ._native import CData, decode, encode, encode_optional, ffi, lib
from ._sections import Value, as_text, lines
from .bodies import Body
from .errors import Error
from .vectors import Vec3, number, read_vec3
from .walking import Move

_COMMAND_NUMBERS = ("forward", "side", "up", "yaw", "pitch")


@dataclass(frozen=True)
class Step:
    """What an actor's last tick did."""

    jumped: bool
    landed: bool
    hit_wall: bool
    stepped_up: bool
    footstep: bool
    landing_speed: float
    fall_damage: float
    step_rise: float  # the sudden change of height on stairs, for a camera to smooth


class Actor(Body):
    """A character that a mover moves, by its `command`."""

    __slots__ = ()

    def _command(self) -> CData:
        return ffi.new("tn_command *", self._helper("actors", lib.tn_actor_command))

    def _state(self) -> CData:
        return ffi.new("tn_actor_state *", self._helper("actors", lib.tn_actor_read))

    def command(self, **inputs: float) -> None:
        """Changes those inputs, which then hold. The rest stay as they are.

        They are `forward`, `side` and `up` from -1 to 1, `yaw` and `pitch`, the buttons such as
        `jump` and `duck`, and any button or axis of a chosen plugin's own.
        """
        numbers = {name: number(value) for name, value in inputs.items()}
        session = self._session

        def change() -> None:
            command = ffi.new("tn_command *")
            session.invoke("actors", "command", self._id, command)
            for name, value in numbers.items():
                if name in _COMMAND_NUMBERS:
                    setattr(command, name, value)
                elif mask := lib.tn_input_mask(session.host, encode(name)):
                    lib.tn_input_write(command, mask, value)
                else:
                    raise Error(f'no chosen plugin has an input "{name}"')
            session.invoke("actors", "set_command", self._id, command)

        session.run(change)

    def _redefine(self, fields: dict[str, CData], cleared: int = 0, flags: int = 0) -> None:
        raise Error("an actor keeps the keys that it was added with; tune changes its mover's")

    def _move(self, function: Callable[..., CData], amount: object) -> Move:
        raise Error("an actor is moved by its mover; use command(forward=1)")

    def jump(self, height: float) -> bool:
        """Not for actors."""
        raise Error("an actor is moved by its mover; use command(jump=True)")

    @property
    def yaw(self) -> float:
        """0 is +x and 90 is +y."""
        return float(self._command().yaw)

    @yaw.setter
    def yaw(self, degrees: float) -> None:
        self.command(yaw=degrees)

    @property
    def facing(self) -> float:
        """The yaw as a compass bearing."""
        return float(lib.tn_bearing_wrap(90 - self.yaw))

    @facing.setter
    def facing(self, bearing: float) -> None:
        self.command(yaw=90 - bearing)

    @property
    def pitch(self) -> float:
        return float(self._command().pitch)

    @pitch.setter
    def pitch(self, degrees: float) -> None:
        self.command(pitch=degrees)

    @property
    def mode(self) -> str:
        """The mover's word for what it is doing, such as "grounded"."""
        session = self._session
        return session.run(lambda: decode(session.invoke("actors", "mode_name", self._id)))

    @property
    def eye(self) -> Vec3:
        return read_vec3(lib.tn_actor_eye(self._state()))

    @property
    def water_level(self) -> int:
        """0 is dry, 1 the feet, 2 the waist and 3 the eyes."""
        state = self._state()
        return int(state.mover.water_level)

    @property
    def last_step(self) -> Step:
        result = ffi.new("tn_actor_result *")
        self._call("actors", "read", ffi.NULL, result)
        flags = {
            name: bool(result.move.flags & getattr(lib, "TN_MOVE_" + name.upper()))
            for name in ("jumped", "landed", "hit_wall", "stepped_up", "footstep")
        }
        return self._session.report(Step, result.move, **flags)

    @property
    def held(self) -> Body | None:
        """The prop that it carries, under `systems = carry`."""
        return self._session.body(self._call("carry", "held"))

    def tune(self, **settings: Value) -> None:
        """Changes those of its mover's settings, in turn. None gives back the ini's value."""
        for key, value in settings.items():
            text = None if value is None else as_text(value)
            self._attempt("actors", "tune", encode(key), encode_optional(text))

    def set_mover(self, mover: str, **settings: Value) -> None:
        """Gives it another of the chosen movers. It keeps its position and velocity."""
        self._attempt("actors", "set_mover", encode(mover), encode(lines(settings)))
