from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from fastsearch._core.machine cimport seconds

cdef double TICK = 0.03  # seconds between visits to the GIL, which may have to be waited for


class Halt(Exception):
    """Ends one search with a limit, from however deep in it."""

    def __init__(self, ending):
        self.ending = ending


class OutOfMemory(Halt, MemoryError):
    """Outside a search nothing catches it, and the user sees a MemoryError."""

    def __str__(self):
        return "there is not enough memory"


class OutOfTime(Exception):
    """A table is not ready by its deadline. The next call to ask for it goes on from there."""


cdef int halt(int ending) except -1 nogil:
    with gil:
        raise OutOfMemory(ending) if ending == MAX_MEMORY else Halt(ending)


cdef class Monitor:
    """Long work calls `poll` every millisecond or so.

    Signals reach only the main thread. Any other is stopped by an exception from `on_tick`.
    """

    def __init__(self, on_tick=None):
        self.on_tick = on_tick
        self.timeout = self.deadline = INFINITY
        self.next_tick = seconds() + TICK

    cdef void start(self) noexcept nogil:
        """Begin a new search, with all of `timeout` before it."""
        self.deadline = self.timeout if self.timeout == INFINITY else seconds() + self.timeout
        self.bound = 0

    cdef double spent(self) noexcept nogil:
        """How much of its timeout the search has used: 0 if it has none."""
        return 0 if self.timeout == INFINITY else seconds() - (self.deadline - self.timeout)

    cdef int poll(self) except -1 nogil:
        cdef double now = seconds()
        self.now = now
        if now >= self.deadline:
            halt(TIMEOUT)
        if now >= self.next_tick:
            self.next_tick = now + TICK
            with gil:
                PyErr_CheckSignals()
                if self.on_tick is not None:
                    self.on_tick(self)
        return 0
