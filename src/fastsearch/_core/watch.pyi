from collections.abc import Callable

from typing_extensions import disjoint_base

class Halt(Exception):
    ending: int
    def __init__(self, ending: int) -> None: ...

class OutOfMemory(Halt, MemoryError): ...

@disjoint_base
class Watch:
    on_tick: Callable[[Watch], object] | None
    def __init__(self, on_tick: Callable[[Watch], object] | None = None) -> None: ...
    @property
    def work(self) -> int: ...
    @property
    def bound(self) -> float: ...
