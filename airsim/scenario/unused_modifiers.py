"""Warnings about modifiers that can never apply."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from airsim.base.errors import Notice
from airsim.base.language import localized, tr
from airsim.base.spelling import RUSSIAN_TERRAIN
from airsim.rules.board import Hex
from airsim.rules.combat.fight import Combatant, CombatRules
from airsim.rules.combat.rulesets import rule_set_name
from airsim.rules.modifiers import SURELY_FOUND, Modifier
from airsim.scenario.houserules import HouseRules

_OUT_OF_FIGHTS = {"sight", "cruise", "bombs", "bombs_faces", "flak"}
# What rules with a fortitude test read, besides the columns of a card.
_WITH_POOLS = {"fortitude", "speed_faces", "maneuver_faces", "fire_faces"}

Participants = Sequence[
    tuple[Combatant, str]
]  # each flight, with each type of order that it may have
Ground = Mapping[Hex | None, Collection[str]]  # the terrain wherever there is any


def unused_modifiers(
    rules: HouseRules,
    participants: Participants,
    ground: Ground,
    turns: range,
    options: CombatRules,
    *,
    on_map: bool,
) -> Iterator[Notice]:
    """Warn of each unused modifier, but of a spell of weather only if all of its own are unused."""
    reasons = [
        _why_unused(one, participants, ground, turns, options, on_map) for one in rules.modifiers
    ]
    used = {one.spell for one, why in zip(rules.modifiers, reasons, strict=True) if not why}
    for modifier, node, why in zip(rules.modifiers, rules.nodes, reasons, strict=True):
        if why and (modifier.spell is None or modifier.spell not in used):
            message = tr("it can never apply: {reason}", reason=why)
            yield node.notice("modifier_never_applies", message)


def _why_unused(
    modifier: Modifier,
    participants: Participants,
    ground: Ground,
    turns: range,
    options: CombatRules,
    on_map: bool,
) -> str:
    for key, wanted in modifier.traits.items():
        if not any(flight.traits(order)[key] in wanted for flight, order in participants):
            return tr("no flight has {key}: {values}", key=key, values=", ".join(wanted))
    suited = [flight for flight, order in participants if modifier.suits(flight.traits(order))]
    if not suited:
        return tr("no flight meets all of its conditions")
    if max(modifier.first_turn, turns.start) > min(modifier.last_turn, turns.stop - 1):
        return tr("its turns are not played")
    if modifier.terrain is not None:
        if not any(modifier.reaches(hex, terrain) for hex, terrain in ground.items()):
            kinds = [localized(one, RUSSIAN_TERRAIN.get(one)) for one in sorted(modifier.terrain)]
            return tr("there is no {terrain} here", terrain=" / ".join(kinds))
    elif modifier.areas and not frozenset.intersection(*modifier.areas):
        return tr("no hex lies in its area")
    read = set(options.rule_set.card_columns)
    if "fortitude_dice" in options.rule_set.keys:
        read |= _WITH_POOLS
    if on_map and not modifier.needs_fight:
        if modifier.grounds or modifier.found_on < SURELY_FOUND:
            return ""
        read |= _OUT_OF_FIGHTS | {"protection"}
    if not any(read & flight.under((modifier,)).credits.keys() for flight in suited):
        return tr(
            "it changes no value that these flights use there, under {rules} rules",
            rules=rule_set_name(options.combat),
        )
    return ""
