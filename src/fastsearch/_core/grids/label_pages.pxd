# The labels of a search that needs only those along its frontier.
#
# A page is a run of cells. It has a slot of memory from when one of them gets a label until all of
# them are expanded. Before and after that it shares a slot whose labels never change.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport Buffer, reserve, resize_zeroed
from fastsearch._core.machine cimport rarely

cdef enum:
    PAGE = 64  # cells
    UNREACHED = 0  # the slot whose labels are all infinite
    FINISHED = 1  # the slot whose labels no other beats


cdef struct LabelPages:
    const uint8_t* passable
    size_t size  # cells
    Buffer slot_numbers  # uint32, by page
    Buffer waiting  # uint8, by page: how many of its open cells are not yet expanded
    Buffer slots
    size_t slot_count
    size_t free_slot  # or UNREACHED; each holds the number of the next
    size_t first_page, end_page  # none outside these has been reached


cdef inline int empty_pages(LabelPages* pages) except -1 nogil:
    cdef size_t count = pages.size // PAGE + 1
    resize_zeroed(&pages.slot_numbers, count * sizeof(uint32_t))
    reserve(&pages.waiting, count)
    reserve(&pages.slots, 2 * PAGE * sizeof(uint64_t))
    memset(slot_at(pages, UNREACHED), 0, PAGE * sizeof(uint64_t))
    memset(slot_at(pages, FINISHED), 0xFF, PAGE * sizeof(uint64_t))
    cdef size_t page
    for page in range(pages.first_page, pages.end_page):
        (<uint32_t*>pages.slot_numbers.data)[page] = UNREACHED
    pages.slot_count, pages.free_slot, pages.first_page, pages.end_page = 2, UNREACHED, count, 0
    return 0


cdef inline uint64_t* slot_at(const LabelPages* pages, size_t number) noexcept nogil:
    return <uint64_t*>pages.slots.data + number * PAGE


cdef inline uint64_t* paged_label(const LabelPages* pages, size_t cell) noexcept nogil:
    """It may be written only after `reach_cell`."""
    return slot_at(pages, (<uint32_t*>pages.slot_numbers.data)[cell // PAGE]) + cell % PAGE


cdef inline int reach_cell(LabelPages* pages, size_t cell) except -1 nogil:
    cdef size_t other, number, page = cell // PAGE
    cdef uint8_t waiting = 0
    if rarely((<uint32_t*>pages.slot_numbers.data)[page] == UNREACHED):
        if (number := pages.free_slot) == UNREACHED:
            number = pages.slot_count
            reserve(&pages.slots, (number + 1) * PAGE * sizeof(uint64_t))
            pages.slot_count += 1
        else:
            pages.free_slot = slot_at(pages, number)[0]
        memset(slot_at(pages, number), 0, PAGE * sizeof(uint64_t))
        for other in range(page * PAGE, min((page + 1) * PAGE, pages.size)):
            waiting += pages.passable[other]
        (<uint32_t*>pages.slot_numbers.data)[page] = number
        (<uint8_t*>pages.waiting.data)[page] = waiting
        pages.first_page = min(pages.first_page, page)
        pages.end_page = max(pages.end_page, page + 1)
    return 0


cdef inline void finish_cell(LabelPages* pages, size_t cell) noexcept nogil:
    cdef uint32_t* number = <uint32_t*>pages.slot_numbers.data + cell // PAGE
    cdef uint8_t* waiting = <uint8_t*>pages.waiting.data + cell // PAGE
    waiting[0] -= 1
    if rarely(waiting[0] == 0):
        slot_at(pages, number[0])[0] = pages.free_slot
        pages.free_slot, number[0] = number[0], FINISHED
