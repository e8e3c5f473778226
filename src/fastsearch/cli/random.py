"""`fastsearch random`."""

import argparse

from fastsearch._compiled import Puzzle
from fastsearch._spaces.boards import read_board, square_shape
from fastsearch._spaces.goals import is_goal_name
from fastsearch.cli.arguments import add_output_options, add_puzzle_options, count
from fastsearch.cli.board_text import board_lines
from fastsearch.cli.boards import given_shape, settle_goal
from fastsearch.cli.output import Output, refuse_loss

_BLOCK = 1 << 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("count", nargs="?", type=count, default=1, help="how many; by default one")
    parser.add_argument("--seed", type=int, help="the same seed gives the same boards")
    parser.add_argument("--depth", type=count, help="each exactly this many moves from the goal")
    add_puzzle_options(parser)
    add_output_options(parser, records=False)


def run(arguments: argparse.Namespace) -> int:
    refuse_loss(arguments)
    settle_goal(arguments)
    cells = 9 if is_goal_name(arguments.goal) else len(read_board(arguments.goal, "the goal")[0])
    puzzle = Puzzle(given_shape(arguments) or square_shape(cells), arguments.goal)
    boards = puzzle.random(arguments.count, seed=arguments.seed, depth=arguments.depth)
    with Output(arguments) as output:
        for begin in range(0, len(boards) or 1, _BLOCK):
            block = boards[begin : begin + _BLOCK].reshape(-1, len(puzzle.goal))
            output.write(board_lines(block, puzzle.shape))
    return 0
