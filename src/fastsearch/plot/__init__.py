"""Pictures of a search. They need Matplotlib: `pip install matplotlib`.

Each function draws on `ax`, or else on a new figure, and returns the axes.
"""

try:
    import matplotlib  # noqa: F401
except ModuleNotFoundError as error:
    advice = "pictures need Matplotlib: pip install matplotlib"
    raise ModuleNotFoundError(advice, name="matplotlib") from error

from fastsearch.plot._boards import solution
from fastsearch.plot._distances import distances
from fastsearch.plot._maps import search
from fastsearch.plot._trees import tree

__all__ = ["distances", "search", "solution", "tree"]
