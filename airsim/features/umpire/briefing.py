"""What a side is sent between two rounds. It is made from that side's views alone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from airsim.base import spelling
from airsim.base.language import tr, tr_count
from airsim.engine.views.standing import OwnFlight
from airsim.engine.views.view import View
from airsim.game.report import flights_table
from airsim.present import labels, map_features, words
from airsim.present.blocks import Block, Heading, Report, Table, Text, short
from airsim.present.editor_json import whereabouts
from airsim.present.labels import order_name
from airsim.reading.values import read_id
from airsim.reading.yamlfile import dump_yaml, one_line
from airsim.rules import events
from airsim.rules.events import Event
from airsim.scenario.aliases import names_in
from airsim.scenario.formats.orders import CANNOT_FLY
from airsim.scenario.limits import OrderLimits
from airsim.scenario.model import Scenario
from airsim.scenario.orderlimits import allowed_types
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.version import FORMAT


@dataclass(frozen=True)
class Briefing:
    game: str
    title: str  # of the game, for reading; orders files must give `game`
    side: str
    score: float
    number: int  # of the coming or the running phase
    name: str
    turns: range | None  # that the coming round plays, unless orders are given once a phase
    today: Scenario | None  # the position as the side knows it; none once the game is over
    now: View | None  # if anything has happened in the phase
    earlier: View | None  # the phase so far, or else the last one
    flights: Mapping[str, OwnFlight]  # unless all are on the ground, with a whole phase to plan
    taken_back: int  # how often the coming round has been played already

    @cached_property
    def told(self) -> list[Event]:
        """The events of `earlier`. A phase that is running is told as stopped."""
        view = self.earlier
        if view is None or view.over:
            return [] if view is None else view.events
        ending = events.PhaseEnded("stopped", {self.side: view.score})
        return [*view.events, events.record(view.events[-1]["turn"], {}, ending)]

    def orders_of(self, today: Scenario, flight: str) -> list[Any]:
        """Those that it has still to fly, as a file has them."""
        if not today.flights[flight].strength:
            return []
        if self.now is not None or today.flights[flight].is_aloft:
            return list(self.flights[flight].orders)
        return today.flights[flight].node.get("orders").plain() or []

    def standing_orders(self, today: Scenario) -> dict[str, list[Any]]:
        return {plan.id: self.orders_of(today, plan.id) for plan in self._own(today)}

    @property
    def setting(self) -> Scenario:
        if self.today is not None:
            return self.today
        assert self.earlier is not None
        return self.earlier.scenario

    @property
    def head(self) -> dict[str, object]:
        """What opens an orders file for the coming phase."""
        turn = {} if self.turns is None else {"turn": self.turns.start}
        return {
            "format": FORMAT,
            "game": self.game,
            "phase": self.number,
            **turn,
            "side": self.side,
        }

    def report(self) -> Report:
        title = f"{self.title}, {words.side(self.side)}"
        if self.name != self.title:
            title += f": {self.name}"
        blocks: list[Block] = [
            Text(tr("Your score is {score}.", score=short(self.score)), "answer")
        ]
        if self.today is None:
            blocks.append(Text(tr("The game is over."), "answer"))
        else:
            if self.turns is None:
                asked = tr(
                    "Give your orders for phase {number} below, and send them to the organiser."
                    " The phase ends with turn {turns}."
                )
            else:
                asked = tr(
                    "Give your orders for turn {turn} below, and send them to the organiser."
                    " The game then goes on to the end of turn {last}, of {turns}."
                )
            coming = self.turns or range(1, 2)
            asked = asked.format(
                number=self.number, turns=self.today.turns, turn=coming[0], last=coming[-1]
            )
            blocks.append(Text(asked, "answer"))
            if self.taken_back:
                text = tr(
                    "The organiser has taken back what was played from here. "
                    "Send your orders again, or send new ones."
                )
                blocks.append(Text(text, "answer"))
            blocks += self._today(self.today)
        if (view := self.earlier) is not None:
            blocks += [
                Heading(tr("The last phase") if view.over else tr("The phase so far")),
                Text(
                    tr(
                        "You scored {points}. See replay.html and log.txt.",
                        points=short(view.score),
                    )
                ),
                self._results(view),
            ]
            if view.over:
                blocks.append(
                    _objectives(view.scenario, map_features.earnings(view.scenario, self.told))
                )
        return Report(title, blocks)

    def _today(self, today: Scenario) -> Iterator[Block]:
        naming = words.Words(today)
        flights = [
            [_called(today, plan), _based(naming, plan), _strength(plan), _reach(today, plan)]
            for plan in self._own(today)
        ]
        headings = [
            tr("flight"),
            ", ".join([tr("aircraft"), tr("airfield")]),
            tr("strength"),
            tr("reach"),
        ]
        note = tr("Reach is in hexes: cruise times turns of endurance, in clear weather.")
        yield Table(tr("Your flights"), headings, flights, 2, note)
        aloft = [
            [_called(today, plan), whereabouts(naming, self.flights[plan.id])]
            for plan in self._own(today)
            if plan.is_aloft and plan.id in self.flights
        ]
        if self.now is not None:
            yield Table(tr("In the air"), [tr("flight"), tr("where and when")], aloft, 2)
        if rules := " ".join(limits_in_words(today.limits)):
            yield Text(tr("Limits on both sides' orders. {rules}", rules=rules))
        standings = {} if today.game is None else today.game.objectives
        yield _objectives(today, {id: one.points for id, one in standings.items()})
        forecast = [spell.caption for spell in map_features.spells(today)]
        yield Text(tr("Forecast: {weather}.", weather="; ".join(forecast) or tr("clear")))
        for title, own in (tr("Your sites and airfields"), True), (tr("Known enemy sites"), False):
            sites = [
                [
                    _called(today, site),
                    today.names.title(site.hex),
                    f"{site.strength - site.damage}/{site.strength}",
                    short(site.points),
                ]
                for site in today.sites.values()
                if (site.side == self.side) == own
            ]
            yield Table(title, [tr("name"), tr("hex"), tr("strength"), tr("points")], sites)
        enemies = [
            [
                f"{_called(today, today.flights[id])}: "
                f"{'?' if seen.strength is None else seen.strength} × {naming.aircraft(id)}",
                naming.last_seen(id),
            ]
            for id, seen in today.sightings.items()
        ]
        yield Table(tr("Enemy flights sighted"), [tr("flight"), tr("where and when")], enemies, 2)

    def _results(self, view: View) -> Table:
        """The run's table of flights, cut down to the side's own and to a phone's width."""
        table, rows, side = flights_table(view.scenario, self.told), [], ""
        for name, owner, _, order, outcome, lost in table.rows:
            side = owner or side
            if side == words.side(self.side) and (order != "-" or lost[0] != "0"):
                rows.append(
                    [
                        f"{name} (−{lost})" if name and lost[0] != "0" else name,
                        f"{order}: {outcome}",
                    ]
                )
        return Table(tr("Your orders and losses"), [tr("flight"), tr("outcome")], rows, 2)

    def template(self, today: Scenario) -> str:
        """An orders file with every flight, and no orders yet."""
        naming, lines = words.Words(today), []
        for plan in self._own(today):
            reach = _reach(today, plan)
            if not today.why_cannot_fly(plan.id):
                reach = tr("reach {hexes}", hexes=reach)
            about = ", ".join([_strength(plan), _based(naming, plan), reach])
            if (name := naming.name(plan.id)) != plan.id:
                about = f"{name}: {about}"
            if today.limits is not None and not today.why_cannot_fly(plan.id):
                about += "; " + ", ".join(map(order_name, allowed_types(today.limits, plan)))
            if plan.is_aloft and self.now is not None:
                about += "; " + whereabouts(naming, self.flights[plan.id])
            standing = [naming.planned(plan.id, leg.number, leg.leg) for leg in plan.legs()]
            if self.now is not None:
                ahead = self.orders_of(today, plan.id)
                standing = [naming.as_written(plan.id, ahead)] if ahead else []
            if standing:
                about += "; " + tr("unless you say otherwise: {orders}", orders=", ".join(standing))
            lines.append(f"  {one_line(plan.id)}:   # {' '.join(about.split())}\n")
        hex = one_line(today.names.written(next(iter(today.board.positions))))
        example = f"{{type: recon, hex: {hex}}}"
        advice = tr(
            "Write each flight's order after its colon, for example: {example}\n"
            "Several sorties go in a list: [{{...}}, {{...}}]. With [] a flight stays at home.",
            example=example,
        )
        if self.now is not None:
            advice += "\n" + tr(
                "In the air, [] sends it home. To change nothing, write: orders: same"
            )
        advice = "\n".join([advice, *limits_in_words(today.limits)])
        return dump_yaml(self.head, advice) + "orders:\n" + "".join(lines)

    def _own(self, today: Scenario) -> list[FlightPlan]:
        return [plan for plan in today.flights.values() if plan.side == self.side]


def _called(today: Scenario, piece: FlightPlan | SitePlan) -> str:
    """By its name, and by its id too if orders could not use the name."""
    name = words.piece(piece)
    with suppress(ValueError):
        if spelling.id_meant(read_id(name), names_in(today.tree)) == piece.id:
            return name
    return f"{piece.id} ({name})"


def _based(naming: words.Words, plan: FlightPlan) -> str:
    return f"{naming.aircraft(plan.id)}, {naming.name(plan.airfield)}"


def _strength(plan: FlightPlan) -> str:
    return f"{plan.strength}/{plan.card.size}"


def _reach(today: Scenario, plan: FlightPlan) -> str:
    if code := today.why_cannot_fly(plan.id):
        return tr("cannot fly: {reason}", reason=tr(CANNOT_FLY[code]))
    return f"{plan.card.cruise * plan.card.endurance} ({plan.card.cruise}×{plan.card.endurance})"


def limits_in_words(limits: OrderLimits | None) -> Iterator[str]:
    """A sentence for each limit that binds both sides' orders."""
    if limits is None:
        return
    if radii := [f"{order_name(name)} {most}" for name, most in limits.radius.items()]:
        yield tr("The largest radius: {radii}.", radii=", ".join(radii))
    if limits.watch is not None:
        yield tr(
            "An intercept waits for the enemy at a hex within {most} of your sites and airfields.",
            most=limits.watch,
        )
    if limits.loads is not None:
        yield tr_count(
            "A sortie has at most {count} strike or landing.",
            "A sortie has at most {count} strikes or landings.",
            limits.loads,
        )
    if limits.is_standard:
        yield tr("An intercept of a flight that is not in sight needs a hex too.")


def _objectives(scenario: Scenario, earned: dict[str, float]) -> Table:
    naming = words.Words(scenario)
    rows = [
        [
            naming.objective(id) + _conditions(scenario, id),
            map_features.standing(one, earned.get(id, 0)),
        ]
        for id, one in scenario.objectives.items()
    ]
    return Table(tr("Your objectives"), [tr("objective"), tr("points")], rows)


def _conditions(scenario: Scenario, id: str) -> str:
    """Whatever else it asks."""
    entry = scenario.tree.get("objectives", id).plain()
    asked = {key: entry[key] for key in ("turns", "troops", "from", "until") if key in entry}
    return "".join(f", {labels.key(key)} {value}" for key, value in asked.items())
