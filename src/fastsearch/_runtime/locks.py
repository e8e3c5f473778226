"""Locks and lazy attributes that a `fork` cannot leave held by a thread that is gone."""

import os
import threading
from typing import TYPE_CHECKING

__all__ = ["Lock", "cached_property", "lock_for"]


class Lock:
    """`with lock():` takes this process's own."""

    def __init__(self) -> None:
        self._by_process: dict[int, threading.Lock] = {}

    def __call__(self) -> threading.Lock:
        return self._by_process.setdefault(os.getpid(), threading.Lock())


_named: dict[object, Lock] = {}


def lock_for(key: object) -> threading.Lock:
    """Keeps two threads from building the same thing."""
    return _named.setdefault(key, Lock())()


if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """Python 3.11's holds one lock for all instances. Here the first value to be made wins."""

        def __init__(self, func):
            self.func, self.__doc__ = func, func.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.func.__name__, self.func(instance))
