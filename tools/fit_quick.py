"""Fits the weights of `quick`'s score, and rewrites `weights.py`.

    python tools/fit_quick.py

It takes about two minutes on one core. The beam solves random boards that are made here, so no
benchmark's board is ever seen. In each layer one board turns out to lie on the solution. Logistic
regression teaches the score to tell that board from others of its layer, and the better score then
plays the next round. Left to itself that makes some boards look better than the goal, so a penalty
keeps every score above the goal's by a multiple of the Manhattan distance.
"""

import textwrap
import time
from pathlib import Path

import numpy as np

import fastsearch as fs
from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.puzzles.optimal.stages import ConflictStage
from fastsearch._core.puzzles.quick import features, weights
from fastsearch._core.puzzles.quick.beam import BLANK_PULL, Beam
from fastsearch._core.puzzles.quick.quick_search import QuickSearch
from fastsearch._core.puzzles.quick.score import Score
from fastsearch._core.puzzles.quick.solver import outer_lines
from fastsearch._core.puzzles.quick.tables import score_tables
from fastsearch._model.options import Options

TEMPERATURE = 96  # a board that scores this much more is e times less likely to be on the solution
LEAST_SLOPE = 48  # above the goal's score, for each step of Manhattan distance
PENALTY = 0.1  # for a board that scores less
RIVALS = 6  # of each board on the solution
SINGLES = features.DISTANCES + features.CONFLICTS
PAIRS = features.pair_numbers()


class Trainer:
    """Plays on one shape, with the blank's home in the last cell."""

    def __init__(self, rows, columns):
        self.puzzle = fs.Puzzle((rows, columns))
        self.cells = rows * columns
        self.layout = Layout(rows, columns, bytes(self.puzzle.goal))
        self.geometry = features.Geometry(rows, columns, self.cells - 1)
        self.exact = ConflictStage(self.layout).build()(self.layout, WorkCounter())
        self.cell_pairs = self._pairs(features.CELL_STEPS, 0)
        self.home_pairs = self._pairs(features.HOME_STEPS, len(features.CELL_STEPS))

    def _pairs(self, steps, first):
        """Each pair once: its step's start in PAIRS, and its two places, with -1 off the board."""
        reached = self.geometry.cells_at(steps)
        place, step = np.nonzero((reached < 0) | (np.arange(len(steps)) < len(steps) // 2))
        return (first + step) * features.HEADINGS**2, place, reached[place, step]

    def play(self, current, boards, width, random):
        """Returns the loss's gradient, and the moves made for each step of Manhattan distance."""
        score = Score(self.layout, score_tables(self.geometry, tuple(current.tolist())))
        beam = Beam(score)
        search = QuickSearch(self.exact, beam, outer_lines(self.layout, self.cells - 1))
        search.configure(Options(1 << 30, width=width, workers=1))
        gradient, moves = np.zeros(len(current)), 0
        for board in boards:
            beam.samples = []
            steps = search.solve(board.tobytes()).steps
            moves += len(steps)
            is_direct = len(beam.samples) == len(steps)  # or else the beam stalled
            samples = beam.samples[random.integers(4) : len(steps) : 4]
            layers = self._layers(board, steps, samples)
            gradient += self._gradient(layers, current, score, is_direct)
        return gradient, moves / self.puzzle.heuristic(boards).sum()

    def _layers(self, board, steps, samples):
        """By layer, the board on the solution and then its rivals; last, the goal."""
        tiles = bytearray((tile - 1) % self.cells for tile in board.ravel().tolist())
        blank, path = tiles.index(self.cells - 1), [bytes(tiles)]
        for move in steps:
            cell = blank + (-self.layout.columns, -1, 1, self.layout.columns)[move]
            tiles[blank], tiles[cell], blank = tiles[cell], tiles[blank], cell
            path.append(bytes(tiles))
        rows = [
            path[depth] + b"".join((rivals * 2)[depth % len(rivals) :][:RIVALS])
            for depth, rivals in samples
            if len(rivals) >= RIVALS
        ]
        rows.append(path[-1] * (RIVALS + 1))
        return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, RIVALS + 1, self.cells)

    def _gradient(self, layers, current, score, is_direct):
        singles, pairs = self.features(layers.reshape(-1, self.cells))
        scores = singles @ current[:SINGLES] + current[PAIRS].ravel()[pairs].sum(axis=0)
        is_too_low = scores - scores[-1] < LEAST_SLOPE * singles[:, 0]
        offsets = np.array([score.offsets(layer[0].tobytes(), BLANK_PULL) for layer in layers])
        blanks = layers.argmax(axis=2)
        scores = scores.reshape(blanks.shape) + np.take_along_axis(offsets, blanks, axis=1)
        odds = np.exp((scores.min(axis=1, keepdims=True) - scores) / TEMPERATURE)
        errors = (np.eye(RIVALS + 1)[0] - odds / odds.sum(axis=1, keepdims=True)).ravel()
        errors = is_direct * errors - PENALTY * is_too_low
        errors[-1] += PENALTY * is_too_low.sum()
        by_pair = np.bincount(pairs.ravel(), np.tile(errors, len(pairs)), PAIRS.size)
        gradient = np.bincount(PAIRS.ravel(), by_pair)
        gradient[:SINGLES] = errors @ singles
        return gradient

    def features(self, boards):
        """By board, the sums that the first weights multiply; by pair and board, where in PAIRS."""
        geometry, cells, numbers = self.geometry, np.arange(self.cells), np.arange(len(boards))
        distances = geometry.distances.reshape(self.cells**2, -1).take(
            boards + cells * self.cells, 0
        )
        grids = boards.reshape(-1, geometry.rows, geometry.columns)
        conflicts = self._conflicts(grids, geometry.row)
        conflicts += self._conflicts(grids.swapaxes(1, 2), geometry.column)
        by_cell = np.full((self.cells + 1, len(boards)), features.WALL)
        by_home = np.full((self.cells + 1, len(boards)), features.BLANK)
        by_cell[:-1] = by_home[boards.T, numbers] = geometry.headings[cells[:, None], boards.T]
        pairs = [
            start[:, None] + (headings * features.HEADINGS)[one] + headings[other]
            for headings, (start, one, other) in [
                (by_cell, self.cell_pairs),
                (by_home, self.home_pairs),
            ]
        ]
        return np.hstack([np.ones(self.cells) @ distances, conflicts]), np.vstack(pairs)

    def _conflicts(self, grids, line_of):
        """How many there are in the inner rows of these grids, and how many in the outer two."""
        is_own = (line_of[grids] == np.arange(grids.shape[1])[:, None]) & (grids < self.cells - 1)
        left, right = np.triu_indices(grids.shape[2], 1)
        is_reversed = grids[..., left] > grids[..., right]
        counts = (is_own[..., left] & is_own[..., right] & is_reversed).sum(axis=2)
        return np.stack([counts[:, 1:-1].sum(axis=1), counts[:, 0] + counts[:, -1]], axis=1)


def first_guess():
    return [25, 48, 30, -14, -16, 120, 240, *[0] * (PAIRS.max() + 1 - SINGLES)]


def fit(start, shapes, rounds, width, rate, seed):
    """Stochastic gradient descent with RMSProp's steps, which shrink to nothing by the end."""
    random, trainers = np.random.default_rng(seed), [Trainer(*shape) for shape in shapes]
    current, squares, ratios = np.array(start, float), 0, []
    rates = np.full(len(current), rate)
    rates[1:3] /= 4  # squared distances are large
    for number in range(rounds):
        trainer = trainers[number % len(trainers)]
        count = max(400 // trainer.cells, 1)
        boards = trainer.puzzle.random(count, seed=int(random.integers(1 << 32, 1 << 62)))
        gradient, ratio = trainer.play(np.rint(current).astype(int), boards, width, random)
        squares = 0.99 * squares + 0.01 * gradient**2
        spread = np.sqrt(squares / (1 - 0.99 ** (number + 1)))
        current -= rates * (1 - number / rounds) * gradient / (spread + 2)
        ratios.append(ratio)
        if (number + 1) % max(rounds // 5, 1) == 0:
            print(f"{time.process_time():.0f} s: {np.mean(ratios):.3f} x Manhattan", flush=True)
            ratios = []
    return np.rint(current).astype(int).tolist()


def main():
    shapes = [(7, 7), (6, 6), (5, 5), (8, 8)]
    rough = fit(first_guess(), shapes, rounds=300, width=200, rate=2.0, seed=1)
    # Fitting on narrow boards too gains little there, and loses more on large ones.
    shapes = [(7, 7), (6, 6), (5, 5), (7, 7), (6, 6)]
    fitted = fit(rough, shapes, rounds=1000, width=600, rate=1.5, seed=3)
    Path(weights.__file__).write_text(
        '"""The weights that `features.py` describes. Written by tools/fit_quick.py."""\n\n'
        f'_TEXT = """\n{textwrap.fill(" ".join(map(str, fitted)), 100)}\n"""\n\n'
        "WEIGHTS = tuple(map(int, _TEXT.split()))\n"
    )


if __name__ == "__main__":
    main()
