"""Finding routes on graphs and grids: the choice of a method, and those behind `auto`."""
