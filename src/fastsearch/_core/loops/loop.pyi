from typing_extensions import disjoint_base

from fastsearch._core.domains.domain import Domain
from fastsearch._core.searcher import Searcher

@disjoint_base
class Loop(Searcher):
    def __init__(self, domain: Domain) -> None: ...
    @property
    def domain(self) -> Domain: ...
