# An open-addressing hash set of numbered items, which the caller stores and compares.
#
# A slot holds 32 bits of the item's hash and its stamped number, as in `stamped_array.pxd`.
# So a probe rarely touches the items, growing never does, and emptying costs nothing.
#
# To look an item up:
#
#     probe = probe_for(table, tag)
#     while next_candidate(table, &probe):
#         if the item numbered probe.number is the one:
#             return probe.number
#     fill(table, probe.slot, tag, the next number)

from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, release, resize_zeroed
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.monitor cimport Monitor

cdef enum:
    FIRST_BITS = 16  # stays in the second-level cache
    BLOCK = 512
    MAX_ITEMS = 1 << 29  # leaves the stamps room to rise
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


cdef struct Probe:
    Slot* slot  # the last one looked at
    uint32_t number  # of the item in it: ABSENT or more if it is free
    uint32_t tag
    uint32_t next_index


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


cdef inline Probe probe_for(const HashSet* table, uint32_t tag) noexcept nogil:
    return Probe(NULL, ABSENT, tag, tag >> table.shift)


cdef inline bint next_candidate(const HashSet* table, Probe* probe) noexcept nogil:
    """Go on to the next item with the probe's tag. If there is none, stop at a free slot."""
    while True:
        probe.slot = <Slot*>table.slots.data + probe.next_index
        probe.number = number_in(table, probe.slot)
        probe.next_index = (probe.next_index + 1) & table.mask
        if probe.number >= ABSENT:
            return False
        if probe.slot.tag == probe.tag:
            return True


cdef inline void fill(HashSet* table, Slot* slot, uint32_t tag, uint32_t number) noexcept nogil:
    slot.tag = tag
    slot.stamp = table.base + number


cdef inline void insert(HashSet* table, uint32_t tag, uint32_t number) noexcept nogil:
    """Add an item that is known not to be there."""
    cdef Probe probe = probe_for(table, tag)
    while next_candidate(table, &probe):
        pass
    fill(table, probe.slot, tag, number)


cdef inline void remove(HashSet* table, uint32_t tag, uint32_t number) noexcept nogil:
    """Later items move back into the hole, so that none is cut off from its first slot."""
    cdef Probe probe = probe_for(table, tag)
    while next_candidate(table, &probe) and probe.number != number:
        pass
    cdef Slot* hole = probe.slot
    cdef Slot* slot = next_slot(table, hole)
    while number_in(table, slot) < ABSENT:
        if (slot - first_slot(table, slot.tag)) & table.mask >= (slot - hole) & table.mask:
            hole[0] = slot[0]
            hole = slot
        slot = next_slot(table, slot)
    hole.stamp = 0


cdef inline int empty_set(HashSet* table, uint32_t used) except -1 nogil:
    """Empty a set whose numbers were all below `used`, and shrink it to its first size."""
    if table.base == 0 or table.base + 2 * <uint64_t>used > MAX_ITEMS:
        release(&table.slots)
        release(&table.spare)
        table.base = 1
    else:
        table.base += 2 * used  # `grow_set` may have been halted half-way
    table.shift = 32 - FIRST_BITS
    table.mask = (1 << FIRST_BITS) - 1
    return resize_zeroed(&table.slots, sizeof(Slot) << FIRST_BITS)


cdef inline int grow_set(HashSet* table, uint32_t used, Monitor monitor) except -1 nogil:
    """Double the slots. Tags keep their order, so both arrays are walked from end to end."""
    cdef Slot moving[BLOCK]
    cdef size_t block, index, live, count = <size_t>table.mask + 1
    cdef HashSet grown = table[0]
    cdef const Slot* old = <Slot*>table.slots.data
    if table.spare.capacity < 2 * count * sizeof(Slot):
        release(&table.spare)
        resize_zeroed(&table.spare, 2 * count * sizeof(Slot))
    grown.slots = table.spare
    grown.base += used  # past whatever the spare slots still hold
    grown.shift -= 1
    grown.mask = 2 * table.mask + 1
    for block in range(count // BLOCK):
        if block % 1024 == 1023:
            monitor.poll()
        live = 0  # the slots in use are gathered first, since a branch would mispredict
        for index in range(block * BLOCK, (block + 1) * BLOCK):
            moving[live] = old[index]
            live += number_in(table, old + index) < used
        for index in range(live):
            insert(&grown, moving[index].tag, number_in(table, moving + index))
    table.spare.data, table.slots.data = table.slots.data, table.spare.data
    table.spare.capacity, table.slots.capacity = table.slots.capacity, table.spare.capacity
    table.base, table.shift, table.mask = grown.base, grown.shift, grown.mask
    return 0
