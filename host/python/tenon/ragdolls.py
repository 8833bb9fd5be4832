"""Ragdolls. They need `systems = ragdoll`."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._handle import Handle
from ._native import CData, ffi, gather
from .bodies import Group


def _rows(poses: ArrayLike) -> tuple[CData, int]:
    rows = _arrays.numbers(poses, "the bones' poses", 7)
    return ffi.from_buffer("tn_pose[]", rows), len(rows)


class Ragdoll(Handle):
    """Bodies and joints that a game may push or change like any others."""

    __slots__ = ()
    _table = "ragdolls"
    _remover = "despawn"

    @property
    def bodies(self) -> Group:
        """One for each bone; a person's first is the pelvis."""
        ids = gather("tn_id", lambda ids, n: int(self._call("ragdolls", "read", ids, ffi.NULL, n)))
        return Group(self._session, ids)

    def poses(self) -> NDArray[np.float32]:
        """A row for each bone: where its anchor is, and how it has turned from the rest pose."""
        poses = gather(
            "tn_pose", lambda *room: int(self._call("ragdolls", "read", ffi.NULL, *room))
        )
        return np.frombuffer(ffi.buffer(poses), np.float32).reshape(-1, 7)

    def set_poses(self, poses: ArrayLike) -> None:
        """Teleports the bones, as from an animation."""
        self._attempt("ragdolls", "set_pose", *_rows(poses))

    def drive(self, poses: ArrayLike | None = None, strength: float = 1) -> None:
        """Turns the joints toward such poses, or the rest pose. A strength of 0 makes it limp."""
        rows = (ffi.NULL, 0) if poses is None else _rows(poses)
        self._attempt("ragdolls", "drive", *rows, strength)
