# The components that hold a query's goals. Queries in a row that have one set of goals share the
# list, so that none takes time in proportion to the set.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport qsort

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.searcher cimport Query


cdef struct GoalComponents:
    const uint32_t* goals  # whose they are; NULL if there is no list
    Buffer numbers  # uint64, sorted
    size_t count


cdef inline int add_component(GoalComponents* listed, uint64_t number) except -1 nogil:
    # Most goals lie in the component of the one before, which leaves little to sort.
    if not listed.count or (<uint64_t*>listed.numbers.data)[listed.count - 1] != number:
        reserve(&listed.numbers, (listed.count + 1) * sizeof(uint64_t))
        (<uint64_t*>listed.numbers.data)[listed.count] = number
        listed.count += 1
    return 0


cdef inline void close_list(GoalComponents* listed, const Query* query) noexcept nogil:
    if listed.count > 1:
        qsort(listed.numbers.data, listed.count, sizeof(uint64_t), compare_numbers)
    listed.goals = query.goals


cdef inline uint64_t last_up_to(const GoalComponents* listed, uint64_t number) noexcept nogil:
    """The highest that is no more than `number` or, if there is none, the lowest."""
    cdef const uint64_t* first = <uint64_t*>listed.numbers.data
    cdef size_t half, count = listed.count
    while count > 1:
        half = count // 2
        first += half if first[half] <= number else 0
        count -= half
    return first[0]


cdef inline int compare_numbers(const void* one, const void* other) noexcept nogil:
    cdef uint64_t first = (<uint64_t*>one)[0], second = (<uint64_t*>other)[0]
    return (first > second) - (first < second)
