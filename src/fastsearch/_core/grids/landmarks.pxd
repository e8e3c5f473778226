# The ALT heuristic (Goldberg and Harrelson, 2005): distances from every cell to a few landmarks.
# By the triangle inequality, the difference between two cells' distances to one landmark cannot
# overestimate the distance between them.

from libc.stdint cimport int32_t

cdef enum:
    LANDMARKS = 8
    FAR = 1 << 30  # no distance is stored as more


cdef struct GoalDistances:
    # For each landmark, the range of the goals' distances to it.
    int32_t least[LANDMARKS]
    int32_t most[LANDMARKS]


cdef inline int32_t lower_bound(const int32_t* own, const GoalDistances* goals) noexcept nogil:
    cdef int32_t farther = 0, nearer = 0  # apart, so that neither waits for the other
    cdef int landmark
    for landmark in range(LANDMARKS):
        farther = max(farther, own[landmark] - goals.most[landmark])
        nearer = max(nearer, goals.least[landmark] - own[landmark])
    return max(farther, nearer)
