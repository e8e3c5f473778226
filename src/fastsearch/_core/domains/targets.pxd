# The goals of a route, and the distances that estimate how far they are.

from libc.math cimport asin, cos, fabs, sin, sqrt
from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.searcher cimport Query

cdef enum Metric:
    NO_METRIC
    MANHATTAN
    OCTILE
    EUCLIDEAN
    HAVERSINE


cdef inline Metric metric_named(object name) except *:
    if not isinstance(name, str):
        return NO_METRIC
    return <Metric><int>("zero", "manhattan", "octile", "euclidean", "haversine").index(name)


cdef inline bint is_target(const Query* query, uint64_t state) noexcept nogil:
    cdef const uint32_t* first = query.goals
    cdef size_t half, count = query.goal_count
    while count > 1:
        half = count // 2
        first += half if first[half] <= state else 0
        count -= half
    return first[0] == state


cdef inline double plane_distance(
    Metric metric, double across, double along, double straight, double diagonal
) noexcept nogil:
    """For `across` and `along` of 0 or more. Octile is in steps of the two costs given."""
    if metric == MANHATTAN:
        return straight * (across + along)
    if metric == OCTILE:
        return straight * fabs(across - along) + diagonal * min(across, along)
    return sqrt(across * across + along * along)


cdef inline double arc_between(const double* here, const double* there) noexcept nogil:
    """Half the angle between two points that are (longitude, latitude) in degrees."""
    cdef double degree = 3.141592653589793 / 180  # M_PI is no part of standard C
    cdef double east = sin(fabs(here[0] - there[0]) * degree / 2)
    cdef double north = sin(fabs(here[1] - there[1]) * degree / 2)
    cdef double narrowing = cos(here[1] * degree) * cos(there[1] * degree)
    return asin(sqrt(min(north * north + narrowing * (east * east), 1.0)))
