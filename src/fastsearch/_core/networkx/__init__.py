"""NetworkX's searches in NetworkX's own order, over a graph's dicts or a copy of them."""
