"""What bodies, joints and ragdolls have in common."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ._session import Session
from .errors import Error

Copy = TypeVar("Copy")


class Handle:
    """Names something in a simulation by its id. Two that name the same are equal."""

    __slots__ = ("_id", "_session")
    _table = "bodies"  # whose ids these are
    _remover = "remove"

    def __init__(self, session: Session, id: int) -> None:
        self._session = session
        self._id = id

    @property
    def id(self) -> int:
        return self._id

    def remove(self) -> None:
        """A body's joints go with it, and a ragdoll's bodies."""
        self._session.soon(partial(self._session.invoke, self._table, self._remover, self._id))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Handle)
            and self._id == other._id
            and self._session is other._session
            and self._table == other._table
        )

    def __hash__(self) -> int:
        return hash(self._id)

    def _call(self, name: str, member: str, *arguments: object) -> Any:
        return self._session.call(name, member, self._id, *arguments)

    def _attempt(self, name: str, member: str, *arguments: object) -> None:
        self._session.attempt(name, member, self._id, *arguments)

    def _helper(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        return self._session.helper(name, function, self._id, *arguments)

    def _copy(self, name: str, function: Callable[..., Any], copy: Callable[[Any], Copy]) -> Copy:
        """As _helper, where the result points into the simulation."""
        table = self._session.tables[name]
        return self._session.run(lambda: copy(function(table, self._id)))


def id_in(session: Session, body: Handle) -> int:
    if not isinstance(body, Handle) or body._table != "bodies":
        raise TypeError(f"expected a body, not {type(body).__name__}")
    if body._session is not session:
        raise Error("that object belongs to another simulation")
    return body.id
