"""The short way to read a board gives what the full reading gives."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsearch._spaces import boards


def reading(board):
    try:
        return boards.read_board(board)
    except (TypeError, ValueError) as error:
        return type(error), str(error)


@st.composite
def written_boards(draw):
    rows, columns = draw(st.integers(1, 3)), draw(st.integers(1, 4))
    tiles = draw(st.permutations(range(rows * columns)))
    if draw(st.booleans()):
        odd = st.sampled_from([0, 1, 12, -1, 256, True, False, 1.0, "x", None])
        tiles[draw(st.integers(0, len(tiles) - 1))] = draw(odd)
    nested = [tiles[at : at + columns] for at in range(0, len(tiles), columns)]
    if rows > 1 and draw(st.integers(0, 5)) == 0:
        nested[0].append(nested[-1].pop())
    gap, end = (draw(st.sampled_from(["", " ", ", ", "/", "\n", "\t", "-", "."])) for _ in "ab")
    text = end.join(gap.join(map(str, row)) for row in nested)
    array = np.array(tiles)
    forms = tiles, tuple(tiles), nested, text, str(nested), array, array.reshape(rows, columns)
    return draw(st.sampled_from(forms))


@settings(max_examples=600)
@given(written_boards())
def test_both_ways_agree(board):
    short = reading(board)
    with mock.patch.object(boards, "_read_plain", return_value=None):
        assert reading(board) == short


def test_a_batch_of_one_serves_as_a_board_or_a_goal(fs):
    start, goal = np.array([[[[1, 0], [3, 2]]], [[[0, 1], [3, 2]]]])
    assert fs.solve(start, goal).moves == "L"
    assert fs.solve_batch(start, goal).moves == ["L"]
    with pytest.raises(ValueError, match="the goal is 2 boards"):
        fs.solve(start, np.concatenate([goal, goal]))
    with pytest.raises(TypeError, match="given when it is made"):
        fs.Puzzle(2).solve(start, goal=goal)
