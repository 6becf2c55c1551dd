"""What the referee asks of the players, and how it takes their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from airsim.base import spelling
from airsim.base.errors import InputError, TooBigError
from airsim.base.language import tr
from airsim.engine.tabletop.decisions import FightView
from airsim.features.odds.report import brief_odds
from airsim.features.odds.solving import FightOdds
from airsim.features.referee.session import Answer, DecisionPoint
from airsim.present import words
from airsim.rules.combat.odds import solve
from airsim.rules.dice.base import SUCCESS_FACES, passes_fortitude
from airsim.rules.dice.seeded import DiceRoll
from airsim.scenario.numbering import Numbering

# About a third of a second, which covers any three flights.
_QUICK_BUDGET = 30_000
_VERDICTS = {"pass": 1, "p": 1, "пройден": 1, "да": 1, "fail": 0, "f": 0, "провален": 0, "нет": 0}


@dataclass(frozen=True)
class Question:
    """It has all that a policy's `Decision` has. A roll has no options, default or view."""

    text: str
    options: Sequence[str] = ()
    labels: Sequence[str] = ()
    odds: Sequence[str] = ()  # empty where they would take too long
    flight: str = ""  # or the site that rolls
    kind: str = "roll"
    default: str | None = None
    view: FightView | None = None


def about_decision(naming: words.Words, point: DecisionPoint, numbering: Numbering) -> Question:
    asked = point.decision.with_ids(numbering)
    name = naming.name
    if asked.kind == "target":
        text, labels = (
            tr("{flight} ({side}): which target?"),
            [name(id) for id in asked.options],
        )
    else:
        text, labels = (
            tr("{flight} ({side}): what does it do?"),
            [tr(words.COMMANDS[one]) for one in asked.options],
        )
    labels[asked.options.index(asked.default)] += " " + tr("(default)")
    try:
        solved = map(partial(_odds, point), point.decision.options)
        odds = [brief_odds(one, asked.flight) for one in solved]
    except TooBigError:
        odds = [""] * len(labels)
    text = text.format(flight=name(asked.flight), side=words.side(asked.view.side))
    return Question(text, labels=labels, odds=odds, **asked._asdict())


def _odds(asked: DecisionPoint, option: str) -> FightOdds:
    return FightOdds(
        asked.fight,
        asked.state,
        solve(asked.fight, asked.beginning(option), None, _QUICK_BUDGET),
    )


def about_roll(naming: words.Words, roll: DiceRoll) -> Question:
    values = roll._asdict() | {
        "owner": naming.name(roll.owner),
        "kind": words.roll(roll.kind),
    }
    if roll.kind == "fortitude":
        text = tr(
            "{owner} tests fortitude {need} with {dice}d6: the sum, or pass or fail?", **values
        )
    elif roll.kind == "find":
        text = tr(
            "The enemy searches for {owner}, and needs {need} or less: what was rolled?", **values
        )
    elif roll.kind in ("contest", "shot"):
        text = tr("{owner}, {kind}: what was rolled, from {lowest} to {highest}?", **values)
    else:
        text = tr("{owner} rolls {kind} with {dice}d6: how many successes?", **values)
        if roll.need != SUCCESS_FACES:
            text += " " + tr("(a die succeeds on {need} or less)", need=roll.need)
    return Question(text, flight=roll.owner)


def understand(
    naming: words.Words, text: str, question: DecisionPoint | DiceRoll, numbering: Numbering
) -> Answer:
    asked = question if isinstance(question, DiceRoll) else question.decision
    number = int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None
    if not isinstance(asked, DiceRoll):
        if number is not None and 1 <= number <= len(asked.options):
            return asked.options[number - 1]
        for option, shown in zip(asked.options, asked.with_ids(numbering).options, strict=True):
            label = naming.name(shown) if asked.kind == "target" else tr(words.COMMANDS[shown])
            if spelling.keyword(text) in (spelling.keyword(shown), spelling.keyword(label)):
                return option
        low, high = 1, len(asked.options)
    else:
        low, high = asked.lowest, asked.highest
        if asked.kind == "fortitude":
            low, high = asked.dice, 6 * asked.dice
            if text.casefold() in _VERDICTS:
                return _VERDICTS[text.casefold()]
        if number is not None and low <= number <= high:
            return (
                int(passes_fortitude(number, asked.need or 0))
                if asked.kind == "fortitude"
                else number
            )
    raise InputError(tr("Type a number from {low} to {high}.", low=low, high=high))
