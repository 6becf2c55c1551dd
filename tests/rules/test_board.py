import math
from itertools import product

import networkx as nx
import pytest

from airsim.rules.board import LAYOUTS, Board
from airsim.rules.hexnames import HexNames


def route(board, start, goal):
    return [board.positions[hex] for hex in board.route(board.at(*start), board.at(*goal))]


@pytest.mark.parametrize(
    ("layout", "diagonals"),
    [
        ("flat-even", {(3, 5), (5, 5)}),
        ("flat-odd", {(3, 3), (5, 3)}),
        ("pointy-even", {(5, 3), (5, 5)}),
        ("pointy-odd", {(3, 3), (3, 5)}),
    ],
)
def test_neighbours(layout, diagonals):
    board = Board(8, 8, layout)
    found = {board.positions[hex] for hex in board.graph[board.at(4, 4)]}
    assert found == {(3, 4), (5, 4), (4, 3), (4, 5)} | diagonals


@pytest.mark.parametrize(
    ("layout", "size"), list(product(LAYOUTS, [(7, 6), (1, 9), (9, 1), (2, 8)]))
)
def test_distances_areas_and_centres_agree_with_the_graph(layout, size):
    board = Board(*size, layout)
    for one, lengths in nx.all_pairs_shortest_path_length(board.graph):
        assert {other: board.distance(one, other) for other in board.positions} == lengths
        for radius in (1, 3, 50):
            assert sorted(board.area(one, radius)) == sorted(
                h for h, n in lengths.items() if n <= radius
            )
    for one, other in board.graph.edges:
        assert math.dist(board.centre(one), board.centre(other)) == pytest.approx(1)


def test_blocked_hexes_are_no_nodes_but_ranges_ignore_them():
    board = Board(5, 3, "pointy-even", [(3, 1), (3, 2)])
    assert len(board.graph) == 13
    assert board.distance(board.at(1, 1), board.at(5, 1)) == 4
    assert route(board, (1, 1), (5, 1)) == [(2, 1), (2, 2), (3, 3), (4, 3), (4, 2), (5, 1)]


def test_a_step_takes_the_straightest_way_then_the_lowest_column_then_the_lowest_row():
    assert route(Board(9, 9, "pointy-even"), (1, 1), (4, 2))[0] == (2, 1)
    assert route(Board(9, 9, "pointy-even"), (4, 3), (4, 5))[0] == (3, 4)
    assert route(Board(9, 9), (1, 4), (3, 4))[0] == (2, 3)


@pytest.mark.parametrize("written", ["0806", "H6", "h6", "Н6", "H-6", [8, 6], "331", 331, "Мост"])
def test_every_notation(written):
    names = HexNames(board := Board(16, 11))
    for name in ("331", "Мост"):
        names.add_place(name, board.at(8, 6))
    assert names.parse(written) == board.at(8, 6)


def test_a_place_is_looked_up_first_and_every_hex_reads_back():
    names = HexNames(board := Board(120, 3))
    names.add_place("0101", board.at(2, 2))
    assert names.parse("0101") == board.at(2, 2)
    assert names.parse("AB2") == board.at(28, 2)
    assert all(names.parse(names.written(hex)) == hex for hex in board.positions)
