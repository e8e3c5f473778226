from fastsearch._core.domains.layout cimport Layout
from fastsearch._core.idastar.search cimport IdaStar

cdef enum:
    SHARED_DEPTH = 12  # a team shares out the nodes that are this deep


cdef class TileSearch(IdaStar):
    cdef Layout layout
