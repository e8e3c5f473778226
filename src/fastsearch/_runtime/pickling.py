"""The format of pickles, which users keep from one version to the next.

A pickle names only public classes, so that private ones can move. Their objects are stored as a
tag and a dict of fields. The names of those fields are part of the format: a new field needs a
default on its class, and a renamed one a line in `_upgraded`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

FORMAT = 2

Fields = dict[str, Any]
_Packed = tuple[Fields, dict[str, tuple[str, "_Packed"]]]  # plain values, and private objects
_Class = TypeVar("_Class", bound=type)

_tags: dict[type, str] = {}
_classes: dict[str, Any] = {}


def stored_as(tag: str) -> Callable[[_Class], _Class]:
    """Lets a private class be a field of a `Stored` object. Its tag must never change."""

    def register(kind: _Class) -> _Class:
        _tags[kind], _classes[tag] = tag, kind
        return kind

    return register


def public_in(module: str) -> Callable[[_Class], _Class]:
    """Makes pickles and `help` name the module in which users find a class."""

    def place(kind: _Class) -> _Class:
        kind.__module__ = module
        return kind

    return place


class Stored:
    """A public class that pickles in this format."""

    __slots__ = ()

    def _stored_fields(self) -> Fields:
        return vars(self)

    def _restore(self, fields: Fields) -> None:
        for name, value in fields.items():
            setattr(self, name, value)

    def __getstate__(self) -> tuple[object, ...]:
        return FORMAT, *_packed(self._stored_fields())

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict) or len(state) == 2:
            self._restore(_upgraded(state))
        elif state[0] == FORMAT:
            self._restore(_unpacked(*state[1:]))
        else:
            raise ValueError(
                f"this {type(self).__name__} was pickled in format {state[0]}, by a later version "
                "of fastsearch; upgrade to open it"
            )


def _upgraded(state: Any) -> Fields:
    """Format 1 is Python's default: the attributes, or (None, the slots)."""
    fields: Fields = state if isinstance(state, dict) else state[1]
    return {("_numbering" if name == "_places" else name): fields[name] for name in fields}


def _packed(fields: Fields) -> _Packed:
    plain, private = {}, {}
    for name, value in fields.items():
        if type(value) in _tags:
            inner = value._asdict() if hasattr(value, "_asdict") else value.__getstate__()
            private[name] = _tags[type(value)], _packed(inner or {})
        else:
            plain[name] = value
    return plain, private


def _unpacked(plain: Fields, private: dict[str, tuple[str, _Packed]]) -> Fields:
    fields = dict(plain)
    for name, (tag, packed) in private.items():
        kind, inner = _classes[tag], _unpacked(*packed)
        if issubclass(kind, tuple):
            fields[name] = kind(**inner)
        else:
            fields[name] = object.__new__(kind)
            vars(fields[name]).update(inner)
    return fields


def aligned(value: Any) -> Any:
    """With a copy of any array in it that a pickle's out-of-band buffer left at an odd address."""
    if isinstance(value, np.ndarray):
        return value if value.flags.aligned else value.copy()
    if isinstance(value, dict):
        return {name: aligned(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(aligned, value))
    return value
