"""Sees through the view that `G.subgraph` gives, which runs Python code for each edge read."""

from typing import Any

from networkx.classes.coreviews import FilterAdjacency, FilterMultiAdjacency
from networkx.classes.filters import no_filter, show_nodes


def unfiltered(views: tuple[Any, Any], is_multigraph: bool) -> tuple[Any, set[Any] | None]:
    """The dicts under a graph's successors and predecessors, and the nodes that they show.

    Views of any other kind come back as they are, with None.
    """
    ahead, behind = views
    if (
        type(ahead) is type(behind) is (FilterMultiAdjacency if is_multigraph else FilterAdjacency)
        and ahead.NODE_OK is behind.NODE_OK
        and type(ahead.NODE_OK) is show_nodes
        and type(ahead.NODE_OK.nodes) is set
        and (ahead.EDGE_OK is no_filter or behind.EDGE_OK is no_filter)  # one wraps the other
        and type(ahead._atlas) is type(behind._atlas) is dict
    ):
        return (ahead._atlas, behind._atlas), ahead.NODE_OK.nodes
    return views, None
