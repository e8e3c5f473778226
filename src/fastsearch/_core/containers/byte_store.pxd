# States that are a fixed number of bytes, numbered as they come, with a hash set to find them.
#
# A new state is first written as the draft, just past the last state, and then interned.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from fastsearch._core.containers.hash_set cimport (
    HashSet,
    Probe,
    empty_set,
    fill,
    grow_set,
    next_candidate,
    probe_for,
    remove,
    room_in,
    tag_of,
)
from fastsearch._core.containers.memory cimport Buffer, Owner, reserve
from fastsearch._core.monitor cimport Monitor


cdef struct ByteStore:
    Buffer states
    HashSet known
    size_t stride  # whole words, with zeros after the state's own bytes
    uint32_t count
    uint32_t most  # every number in `known` has been below this


cdef inline void set_up_store(ByteStore* store, Owner owner, size_t width) noexcept:
    owner.own(&store.states)
    owner.own(&store.known.slots)
    owner.own(&store.known.spare)
    store.stride = (width + 7) // 8 * 8


cdef inline int empty_store(ByteStore* store) except -1 nogil:
    empty_set(&store.known, store.most)
    store.count = store.most = 0
    return 0


cdef inline uint8_t* state_at(const ByteStore* store, size_t number) noexcept nogil:
    return <uint8_t*>store.states.data + number * store.stride


cdef inline uint8_t* new_draft(ByteStore* store) except NULL nogil:
    """Where to write all `stride` bytes of a state. The stored states may move."""
    reserve(&store.states, (store.count + <size_t>1) * store.stride)
    return state_at(store, store.count)


cdef inline uint64_t hash_of_state(const uint8_t* state, size_t stride) noexcept nogil:
    cdef uint64_t mixed = 0, word
    cdef size_t place
    for place in range(stride // 8):
        memcpy(&word, state + 8 * place, 8)
        mixed = (mixed ^ word) * 0xFF51AFD7ED558CCDULL
        mixed ^= mixed >> 32
    return mixed


cdef inline uint32_t tag_of_state(const uint8_t* state, size_t stride) noexcept nogil:
    return tag_of(hash_of_state(state, stride))


cdef inline Probe find_state(
    const ByteStore* store, const uint8_t* state, uint32_t tag
) noexcept nogil:
    cdef Probe probe = probe_for(&store.known, tag)
    while next_candidate(&store.known, &probe):
        if memcmp(state_at(store, probe.number), state, store.stride) == 0:
            break
    return probe


cdef inline uint32_t intern_draft(
    ByteStore* store, uint32_t tag, Monitor monitor
) except? 0xFFFFFFFFU nogil:
    """The number of the state that equals the draft, which is kept if it is the first such."""
    if store.count >= room_in(&store.known):
        grow_set(&store.known, store.count, monitor)
    cdef Probe probe = find_state(store, state_at(store, store.count), tag)
    if probe.number < store.count:
        return probe.number
    fill(&store.known, probe.slot, tag, store.count)
    store.count += 1
    store.most = max(store.most, store.count)
    return store.count - 1


cdef inline void keep_first(ByteStore* store, size_t count) noexcept nogil:
    """Forget the states from number `count` on. Their bytes stay until drafts replace them."""
    while store.count > count:
        store.count -= 1
        remove(&store.known, tag_of_state(state_at(store, store.count), store.stride), store.count)
