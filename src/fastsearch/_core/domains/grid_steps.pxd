# What a step from a cell to its neighbour costs.
#
# Best-first searches add up rounded steps. Those sums are exact, so paths that have the same steps
# in any order tie. The cost that is reported is always the sum of true steps.

from libc.math cimport sqrt

from fastsearch._core.containers.memory cimport address


cdef struct StepCosts:
    const double* cells  # NULL if every open cell costs `least`
    double least
    double old_share, new_share  # of the costs of the cell left, and of the cell entered
    double offset  # adding this and taking it away rounds a cost
    double root_two  # rounded


cdef inline StepCosts step_costs_of(object terrain) except *:
    """The caller keeps the terrain alive."""
    from fastsearch._model.values import ROOT_TWO, rounding_offset

    cdef double least = terrain.least_cost
    cdef double old_share = 0.5 if terrain.step == "mean" else 0
    cdef const double* cells = <double*>address(terrain.costs, 8)
    return StepCosts(cells, least, old_share, 1 - old_share, rounding_offset(least), ROOT_TWO)


cdef inline StepCosts reversed_costs(StepCosts costs) noexcept nogil:
    costs.old_share, costs.new_share = costs.new_share, costs.old_share
    return costs


cdef inline double unit_cost(const StepCosts* costs, size_t old, size_t new) noexcept nogil:
    """For each unit of the step's length. Both cells must be open."""
    if costs.cells == NULL:
        return costs.least
    return costs.old_share * costs.cells[old] + costs.new_share * costs.cells[new]


cdef inline double true_step(double cost, bint is_diagonal) noexcept nogil:
    return cost * (sqrt(2) if is_diagonal else 1)


cdef inline double rounded_step(
    const StepCosts* costs, double cost, bint is_diagonal
) noexcept nogil:
    cost = (cost + costs.offset) - costs.offset
    return (cost * costs.root_two + costs.offset) - costs.offset if is_diagonal else cost
