"""Play one air phase, from the draws before it to the reckoning after it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final

from airsim import events
from airsim.dice.seeded import SeededDice
from airsim.phase import ground, metrics, missions, saving, tower
from airsim.phase.journal import Journal
from airsim.phase.pieces import Flight, OpenFight
from airsim.phase.score import tidy_sum
from airsim.phase.sky import LossReport, OrderReport, Sky, Tabletop
from airsim.phase.turns import play_turns
from airsim.scenario import loading
from airsim.scenario.model import Draw, Forces, Scenario
from airsim.version import FORMAT, VERSION

_CHANCE_STEPS: Final = 1_000_000


@dataclass
class Outcome:
    """What a study may know of a finished phase."""

    metrics: list[float]  # in the order of `metrics.columns`
    score: dict[str, float]
    lost: dict[str, int]  # by side
    draws: dict[str, Any]
    orders: tuple[OrderReport, ...]
    losses: list[LossReport]
    fights: list[OpenFight]


class Phase:
    """Run `run` of a seed. Call `play` once, after any of the methods that prepare for it."""

    def __init__(
        self, scenario: Scenario, seed: int, run: int = 0, number: int = 0, *,
        draw: bool = True, fixed: Mapping[str, Any] | None = None,
    ) -> None:  # fmt: skip
        """`number` tells the phases of a campaign apart, so that each has dice of its own.

        `fixed` holds draws that have fallen already, as `draws` gives them.
        """
        self._fixed: Mapping[str, Any] = fixed or {}
        self.picks: dict[str, tuple[int, ...]] = {}
        self.draws: dict[str, Any] = {}
        self.last_turn = scenario.turns
        self._running_score: dict[str, float] = {}
        plans = list(scenario.flights.values())
        absent: list[int] = []
        if draw and scenario.has_draws:
            lots = SeededDice(seed, run, number)
            for rank, plan in enumerate(plans):
                uncertain = scenario.uncertain.get(plan.id)
                if uncertain is not None:
                    picks = [self._pick(lots, plan.id, one) for one in uncertain.draws]
                    self.picks[plan.id] = tuple(picks)
                    plans[rank] = uncertain.plan_for(tuple(picks))
                    for place, drawn in enumerate(uncertain.draws):
                        self.draws[drawn.path] = drawn.options[picks[place]].plain()
                if plan.present < 1:
                    path = f"flights.{plan.id}.present"
                    present = _comes_up(lots, plan.id, "present", plan.present)
                    self.draws[path] = self._fixed.get(path, present)
                    if not self.draws[path]:
                        absent.append(rank)
        self.sky = Sky(scenario, plans, SeededDice(seed, run, number))
        for rank in absent:
            self.sky.roster[rank].present = self.sky.roster[rank].flies = False
        if scenario.doubtful_weather:
            self._draw_weather(SeededDice(seed, run, number) if draw else None)

    def _pick(self, lots: SeededDice, flight: str, draw: Draw) -> int:
        if draw.path in self._fixed:
            return [option.plain() for option in draw.options].index(self._fixed[draw.path])
        return lots.below(flight, draw.path, len(draw.options))

    def _draw_weather(self, lots: SeededDice | None) -> None:
        """With no lots to draw, all weather comes that can."""
        sky, rules = self.sky, self.sky.scenario.house_rules
        for number, path in sky.scenario.doubtful_weather.items():
            chance = rules.weather[number].chance
            if lots is not None:
                comes = _comes_up(lots, f"weather.{number}", "chance", chance)
                self.draws[path] = self._fixed.get(path, comes)
            if not self.draws.get(path, chance):
                sky.missed_weather.append(number)
        sky.modifiers = rules.in_force(sky.missed_weather)

    def seat(self, table: Tabletop) -> None:
        """Put every roll and choice to a table, and keep no events."""
        self.sky.tabletop = table
        self.sky.dice.watch(None, table.roll)

    def keep_journal(self, table: Tabletop | None = None) -> list[events.Event]:
        """Record events from now on, in the list returned."""
        sky = self.sky
        journal = Journal(sky.board)
        journal.flights, journal.turn = sky.flights, sky.turn
        sky.journal, sky.tabletop = journal, table
        sky.dice.watch(journal.rolled, None if table is None else table.roll)
        journal.add(events.PhaseBegun(FORMAT, VERSION))
        for path, value in self.draws.items():
            if path.startswith("flights."):
                journal.add(events.Drawn(path.split(".")[1], path, value))
        for number in sky.scenario.doubtful_weather:
            state = "missed" if number in sky.missed_weather else "drawn"
            journal.add(
                events.Weather(number, sky.scenario.house_rules.weather[number].kind, state)
            )
        return journal.events

    def field(self, forces: Forces) -> None:
        """Start from what earlier phases of a campaign have left."""
        for id, site in self.sky.sites.items():
            if id in forces.damage:
                site.strength = max(0, site.plan.strength - forces.damage[id])
            site.known = site.known or id in forces.revealed
            if id in forces.marches:
                column, row, passed = forces.marches[id]
                self.sky.move_site(site, self.sky.board.at(column, row))
                site.waypoints = site.plan.route[passed:]
        for flight in self._own_flights():
            if flight.id in forces.strength:
                flight.strength = min(forces.strength[flight.id], flight.plan.card.size)
            home = self.sky.sites.get(forces.airfield.get(flight.id, ""))
            if home is not None and home.kind == "airfield" and home.plan.side == flight.side:
                flight.home = home
            flight.hex = flight.home.hex

    def _own_flights(self) -> list[Flight]:
        return [flight for flight in self.sky.roster if not flight.plan.is_stranger]

    def leave(self, forces: Forces) -> None:
        """Enter what this phase has left."""
        for flight in self._own_flights():
            before = forces.strength.get(flight.id, flight.plan.strength)
            earlier = 0 if flight.plan.record is None else flight.plan.record.lost
            forces.strength[flight.id] = before - (flight.lost - earlier)
            if flight.home.id != flight.plan.airfield or flight.id in forces.airfield:
                forces.airfield[flight.id] = flight.home.id
        for id, site in self.sky.sites.items():
            forces.damage[id] = site.plan.strength - site.strength
            if site.known and site.plan.hidden:
                forces.revealed.add(id)
            if site.has_moved:
                forces.revealed.discard(id)
            if site.plan.route:
                column, row = self.sky.board.positions[site.hex]
                forces.marches[id] = column, row, site.waypoints_passed()

    def play(self, stop_after: int | None = None) -> None:
        sky = self.sky
        turns = sky.scenario.turns
        if sky.scenario.in_mid_game:
            saving.set_up(sky)
        last_turn = self.last_turn = turns if stop_after is None else min(stop_after, turns)
        play_turns(sky, last_turn)
        sky.clock.stop()
        # An empty sky does not end a game that is stopped, since new orders may fill it again.
        stopped = last_turn < turns
        # A game that was saved after its end has accounted for its orders already.
        told_before = sky.turn > turns and not sky.order_reports
        if not stopped:
            ground.score_survivors(sky)
        if not stopped and not told_before:
            for flight in sky.roster:
                if flight.has_order():
                    held_by = "" if flight.away else tower.why_never_launched(sky, flight)
                    missions.report_leftovers(sky, flight, held_by)
        self._running_score = sky.score  # A saved game goes on adding to the unrounded sums.
        sky.score = {side: tidy_sum(points) for side, points in sky.score.items()}
        if sky.journal is not None:
            reason = "stopped" if stopped else "last_turn" if sky.turn >= turns else "nothing_left"
            if stopped:
                sky.journal.turn = last_turn
            sky.journal.add(events.PhaseEnded(reason, dict(sky.score)))

    def outcome(self, read: Callable[[Sky], list[float]] | None = None) -> Outcome:
        """`read` is a `metrics.reader()`, for a caller that plays many phases."""
        sky = self.sky
        lost = dict.fromkeys(sky.score, 0)
        for flight in sky.roster:
            lost[flight.side] += flight.lost
        return Outcome(
            (read or metrics.reader())(sky), sky.score, lost, self.draws,
            tuple(sky.order_reports), sky.loss_reports, sky.every_fight,
        )  # fmt: skip

    def position(self) -> dict[str, Any]:
        return saving.as_scenario(self.sky, self.last_turn + 1, self.picks, self._running_score)


def _comes_up(lots: SeededDice, owner: str, kind: str, chance: float) -> bool:
    return lots.below(owner, kind, _CHANCE_STEPS) < chance * _CHANCE_STEPS


def as_fielded(scenario: Scenario, forces: Forces) -> Scenario:
    """A campaign's phase as an ordinary scenario, with the strengths and damage that it finds."""
    phase, tree = Phase(scenario, 0, draw=False), scenario.tree.clone()
    phase.field(forces)
    for flight in phase.sky.roster:
        if not flight.plan.is_stranger:
            entry = tree.get("flights", flight.id)
            entry.update(strength=flight.strength, airfield=flight.home.id)
            if not flight.strength:
                entry.update(grounded=True)
    for id, site in phase.sky.sites.items():
        entry, damage = tree.get(*scenario.entry_of(id)), site.plan.strength - site.strength
        entry.update(damage=damage or None, revealed=(site.known and site.plan.hidden) or None)
        if site.plan.route or site.hex != site.plan.hex:
            entry.update(hex=scenario.names.written(site.hex))
        if site.plan.route:
            entry.update(waypoints_passed=site.waypoints_passed())
    return loading.rebuild(tree)
