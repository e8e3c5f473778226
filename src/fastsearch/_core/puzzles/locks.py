"""Locks that keep two threads from building the same thing."""

import os
import threading

_locks: dict[object, threading.Lock] = {}

if hasattr(os, "register_at_fork"):  # a thread that holds a lock does not live on in the child
    os.register_at_fork(after_in_child=_locks.clear)


def lock_for(key: object) -> threading.Lock:
    return _locks.setdefault(key, threading.Lock())
