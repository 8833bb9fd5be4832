"""Keyword arguments as an ini's keys.

The library reads them itself, as a section of a small simulation, the stage, and the package copies
the definition from there. So keys, units, ranges, OBJ files and messages are the ini's own, and
none is written down twice.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._native import encode, lib
from ._session import Session
from .errors import Error

Value: TypeAlias = "str | float | np.generic | os.PathLike[str] | Iterable[Any] | None"
Keys: TypeAlias = Mapping[str, Value]

_QUOTES = {'"': '"\u201c\u201d', "'": "'\u2018\u2019"}  # and what the reader takes for each
_NEEDS_QUOTES = re.compile(f"[;#]|^[ {''.join(_QUOTES.values())}]| $")


def as_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return repr(float(value))
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return " ".join(map(as_text, value))
    return str(value)


def written(value: object) -> str:
    """A value as an ini would have it."""
    text = as_text(value)
    if "\n" in text or "\r" in text:
        raise Error(f"a setting takes one line, and {text[:80]!r} has more")
    if not _NEEDS_QUOTES.search(text):
        return text
    for quote, alike in _QUOTES.items():
        if set(alike).isdisjoint(text):
            return quote + text + quote
    raise Error(f"a setting cannot be quoted if it holds both kinds of quote, as {text!r} does")


def _checked(keys: Keys) -> list[tuple[str, str]]:
    for key in keys:
        if not re.fullmatch(r"[a-z0-9_]+", key):
            raise Error(f'a key is one word in lower case, and "{key}" is not')
    return [(key, written(value)) for key, value in keys.items() if value is not None]


def lines(keys: Keys) -> str:
    """Lines of "key = value"."""
    return "".join(f"{key} = {value}\n" for key, value in _checked(keys))


def overrides(title: str, keys: Keys) -> tuple[str, ...]:
    return tuple(f"{title}.{key}={value}" for key, value in _checked(keys))


def staged(
    metre: float, titles: Iterable[str], settings: Iterable[str], system: str = ""
) -> Session:
    """A simulation of those sections alone. One that is named "new" has no name in messages."""
    text = encode(
        f"[simulation]\nunits = {'metre' if metre == 1 else 'inch'}\n[modules]\n"
        + (f"systems = {system}\n" if system else "solver = rigid-prop\n")
        + "".join(f"[{title}]\n" for title in titles)
    )
    try:
        return Session(lambda *rest: int(lib.tn_sim_open_text(text, b"stage", *rest)), settings)
    except Error as error:
        message = re.sub(r"^stage:\d+: ", "", str(error)).replace(" new]", "]")
        raise type(error)(message) from None
