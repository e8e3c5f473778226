# An open-addressing hash set of numbered items, which the caller stores and compares.
#
# A slot holds 32 bits of the item's hash and its stamped number, as in `stamped_array.pxd`.
# So a probe rarely touches the items, growing never does, and emptying costs nothing.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport Buffer, release, resize_zeroed
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.watch cimport Watch

cdef enum:
    FIRST_BITS = 14  # stays in the second-level cache
    KEPT_BYTES = 1 << 24
    BYTES_PER_ITEM = 48  # at worst: a quarter full, beside the slots that it grew from


cdef struct Slot:
    uint32_t tag
    uint32_t stamp


cdef struct HashSet:
    Buffer slots
    Buffer spare  # what the set grows into
    uint32_t base
    uint32_t shift  # takes a tag to its first slot
    uint32_t mask


cdef inline uint32_t tag_of(uint64_t bits) noexcept nogil:
    return (bits * 0x9E3779B97F4A7C15ULL) >> 32


cdef inline size_t room_in(const HashSet* table) noexcept nogil:
    """How many items it may hold before `grow_set`."""
    return table.mask >> 1


cdef inline Slot* first_slot(const HashSet* table, uint32_t tag) noexcept nogil:
    return <Slot*>table.slots.data + (tag >> table.shift)


cdef inline Slot* next_slot(const HashSet* table, const Slot* slot) noexcept nogil:
    return <Slot*>table.slots.data + ((slot - <Slot*>table.slots.data + 1) & table.mask)


cdef inline uint32_t number_in(const HashSet* table, const Slot* slot) noexcept nogil:
    """ABSENT or more if the slot is free."""
    return slot.stamp - table.base


cdef inline void fill(HashSet* table, Slot* slot, uint32_t tag, uint32_t number) noexcept nogil:
    slot.tag = tag
    slot.stamp = table.base + number


cdef inline int empty_set(HashSet* table, uint32_t used) except -1 nogil:
    """Empty a set whose numbers were all below `used`, and shrink it to its first size."""
    if table.base == 0 or <uint64_t>table.base + used > ABSENT // 2:
        release(&table.slots)
        release(&table.spare)
        table.base = 1
    else:
        table.base += used
    table.shift = 32 - FIRST_BITS
    table.mask = (1 << FIRST_BITS) - 1
    return resize_zeroed(&table.slots, sizeof(Slot) << FIRST_BITS)


cdef inline int grow_set(HashSet* table, uint32_t used, Watch watch) except -1 nogil:
    """Double the slots. Tags keep their order, so both arrays are walked from end to end."""
    cdef size_t index, count = <size_t>table.mask + 1
    cdef HashSet grown = table[0]
    cdef const Slot* old = <Slot*>table.slots.data
    cdef Slot* slot
    if table.spare.capacity < 2 * count * sizeof(Slot):
        release(&table.spare)
        resize_zeroed(&table.spare, 2 * count * sizeof(Slot))
    else:
        memset(table.spare.data, 0, 2 * count * sizeof(Slot))
    grown.slots = table.spare
    grown.shift -= 1
    grown.mask = 2 * table.mask + 1
    for index in range(count):
        if index % 0x100000 == 0xFFFFF:
            watch.poll()
        if number_in(table, old + index) < used:
            slot = first_slot(&grown, old[index].tag)
            while slot.stamp:
                slot = next_slot(&grown, slot)
            slot[0] = old[index]
    table.spare.data, table.slots.data = table.slots.data, table.spare.data
    table.spare.capacity, table.slots.capacity = table.slots.capacity, table.spare.capacity
    table.shift, table.mask = grown.shift, grown.mask
    if table.spare.capacity > KEPT_BYTES:
        release(&table.spare)
    return 0
