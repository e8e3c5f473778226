cimport cython

from fastsearch._core.containers.memory cimport address
from fastsearch._core.grids.landmarks cimport FAR


@cython.final
cdef class GridHeuristic:
    """`straight` and `diagonal` are the least that a step of each kind can cost."""

    def __init__(self, terrain, landmarks, double straight, double diagonal):
        if landmarks is not None:
            self.table, self.unit = landmarks
            self.distances = <int32_t*>address(self.table, 4)
        self.is_symmetric = terrain.costs is None or terrain.step == "mean"
        self.columns = terrain.passable.shape[1]
        self.straight = straight
        self.detour = diagonal - straight if terrain.neighbors == 8 else straight

    cdef void set_goals(self, const Query* query) noexcept nogil:
        cdef size_t index
        cdef int32_t row, column
        cdef Box* box = self.boxes
        self.box_count = query.goal_count if query.goal_count <= MOST_BOXES else 1
        for index in range(query.goal_count):
            row, column = query.goals[index] // self.columns, query.goals[index] % self.columns
            if index < self.box_count:
                self.boxes[index] = Box(row, row, column, column)
            else:  # the goals are sorted
                box[0] = Box(box.top, row, min(box.left, column), max(box.right, column))
        if self.distances != NULL:
            measure_goals(self, query)


cdef void measure_goals(GridHeuristic heuristic, const Query* query) noexcept nogil:
    cdef GoalDistances* goals = &heuristic.goals
    cdef size_t index
    cdef int32_t landmark, distance
    for landmark in range(LANDMARKS):
        # Where the way back may cost less, a goal's being far from a landmark proves nothing.
        goals.least[landmark], goals.most[landmark] = FAR if heuristic.is_symmetric else 0, 0
    for index in range(query.goal_count):
        for landmark in range(LANDMARKS):
            distance = heuristic.distances[<size_t>query.goals[index] * LANDMARKS + landmark]
            goals.least[landmark] = min(goals.least[landmark], distance)
            goals.most[landmark] = max(goals.most[landmark], distance)
