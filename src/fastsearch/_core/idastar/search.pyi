from typing import final

from typing_extensions import disjoint_base

from fastsearch._core.searcher import Searcher

RESTART: int

@disjoint_base
class Locked: ...

@final
class WorkCounter(Locked):
    price: float
    waiting: int
    def __init__(self, price: float = ...) -> None: ...
    @property
    def is_due(self) -> bool: ...
    @property
    def credit(self) -> float: ...
    def reset(self) -> None: ...
    def postpone(self, price: float) -> None: ...

@final
class Team(Locked):
    def __init__(self) -> None: ...

@disjoint_base
class IdaStar(Searcher):
    team: Team | None
    def __init__(self, counter: WorkCounter, bound_step: int) -> None: ...
    @property
    def ticket(self) -> int: ...
