from collections import Counter
from functools import partial
from itertools import product
from types import SimpleNamespace

import pytest

from airsim.rules.dice.base import Dice
from airsim.rules.dice.enumerated import EnumeratedDice
from airsim.rules.dice.seeded import SeededDice

QUESTIONS = {
    "pool": lambda dice: dice.pool("a", "fire", 5, 2),
    "fortitude": lambda dice: dice.fortitude("a", 2, 7),
    "pick": lambda dice: dice.pick("a", 3),
    "against": lambda dice: dice.against(2, "a", "maneuver", 4),
    "pass": lambda dice: dice.make_pass("a", 5, "b", 3),
    "exceed": lambda dice: dice.exceed((("a", "fire", 3, 3), ("b", "gunners", 2, 2)), 2),
    "contest": lambda dice: dice.contest("a", 7, "b", 9),
    "kills": lambda dice: dice.kills((("a", 2, 19), ("b", 2, 40)), 2),
}


def exact(question):
    dice, chances = EnumeratedDice(10_000), Counter()
    for answer, chance, _ in dice.outcomes(lambda: question(dice)):
        chances[answer] += chance
    return chances


def rolls(dice, owner="a", kind="speed", count=40):
    return [dice.pool(owner, kind, 10) for _ in range(count)]


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_seeded_dice_answer_as_often_as_the_enumerator_says(question):
    seen = Counter(question(SeededDice(7, run)) for run in range(10_000))
    assert {answer: n / 10_000 for answer, n in seen.items()} == pytest.approx(
        exact(question), abs=0.02
    )


@pytest.mark.parametrize("name", ["against", "pass", "exceed"])
def test_the_enumerators_short_cuts_equal_the_single_rolls(name):
    def from_single_rolls(dice):
        compound = {key: getattr(Dice, key) for key in ("against", "make_pass", "exceed")}
        return QUESTIONS[name](
            SimpleNamespace(**{key: partial(method, dice) for key, method in compound.items()})
        )

    assert exact(from_single_rolls) == pytest.approx(exact(QUESTIONS[name]))


def test_chances_worked_out_by_hand():
    assert exact(QUESTIONS["fortitude"])[True] == pytest.approx(21 / 36)
    wins = sum(7 + mine > 9 + theirs for mine, theirs in product(range(10), repeat=2))
    assert exact(QUESTIONS["contest"])[True] == pytest.approx(wins / 92)


def test_rankings_with_ties_rolled_again():
    exact_dice = EnumeratedDice(10)
    exact_dice.rank([0, 1], ["a", "b"], [2, 1])
    assert exact_dice.rankings == pytest.approx({(0, 1): 4 / 5, (1, 0): 1 / 5})
    exact_dice.rank([0, 1, 2], ["a", "b", "c"], [2, 1, 3])
    seen = Counter(
        tuple(SeededDice(1, run).rank([0, 1, 2], ["a", "b", "c"], [2, 1, 3]))
        for run in range(10_000)
    )
    assert {order: n / 10_000 for order, n in seen.items()} == pytest.approx(
        exact_dice.rankings, abs=0.02
    )


def test_a_stream_does_not_feel_the_others():
    busy = SeededDice(1)
    rolls(busy, "b")
    rolls(busy, "a", "fire")
    assert rolls(busy) == rolls(SeededDice(1))


def test_neighbouring_seeds_runs_and_phases_share_nothing():
    streams = [
        tuple(rolls(SeededDice(*address))) for address in product((1, 2, 12), (0, 1, 2), (0, 1))
    ]
    assert len(set(streams)) == len(streams)


@pytest.mark.parametrize("taken", [1, 15, 16, 17, 32])
def test_dice_go_on_from_where_others_stopped(taken):
    first, second = SeededDice(3), SeededDice(3)
    rolls(first, count=taken)
    second.skip(first.taken())
    assert rolls(second) == rolls(first)
