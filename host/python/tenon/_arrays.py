"""Callers' arrays, as checked copies that no other thread can change under the library."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import Error
from .vectors import LARGEST


def _table(given: ArrayLike, what: str, columns: int | None) -> NDArray[Any]:
    try:
        rows = np.array(given, np.float64, order="C")
    except ValueError as error:
        raise Error(f"{what} must be equal rows of numbers") from error
    if rows.ndim != 2 or columns not in (None, rows.shape[1]):
        raise Error(
            f"{what} must be rows of {columns or 'some'} numbers, not of shape {rows.shape}"
        )
    return rows


def numbers(given: ArrayLike, what: str, columns: int | None = None) -> NDArray[np.float32]:
    rows = _table(given, what, columns)
    if not (np.abs(rows) <= LARGEST).all():
        raise Error(f"{what} must be finite")
    return rows.astype(np.float32)


def indices(given: ArrayLike, what: str, count: int, columns: int | None) -> NDArray[np.uint32]:
    rows = _table(given, what, columns)
    wrong = rows[(rows < 0) | (rows >= count) | (rows != np.floor(rows))]
    if wrong.size:
        raise Error(f"{what} must hold whole numbers from 0 to {count - 1}, not {wrong[0]:g}")
    return rows.astype(np.uint32)
