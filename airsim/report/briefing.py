"""What a side is sent between two phases. It is made from that side's views alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from airsim.knowledge.view import View
from airsim.language import tr
from airsim.reading.yamlfile import dump_yaml, one_line
from airsim.report import runs, setting, words
from airsim.report.blocks import Block, Heading, Report, Table, Text, short
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan
from airsim.version import FORMAT


@dataclass(frozen=True)
class Briefing:
    game: str
    side: str
    score: float
    number: int  # of the coming phase
    name: str
    today: Scenario | None  # none once the game is over
    yesterday: View | None

    @property
    def setting(self) -> Scenario:
        if self.today is not None:
            return self.today
        assert self.yesterday is not None
        return self.yesterday.scenario

    def report(self) -> Report:
        title = f"{self.game}, {self.side}: {self.name}"
        blocks: list[Block] = [
            Text(tr("Your score is {score}.", score=short(self.score)), "answer")
        ]
        if self.today is None:
            blocks.append(Text(tr("The game is over."), "answer"))
        else:
            asked = tr(
                "Write your orders for phase {number} in orders.yaml, and send it to the organiser."
                " The phase ends with turn {turns}.",
                number=self.number, turns=self.today.turns,
            )  # fmt: skip
            blocks += [Text(asked, "answer"), *self._today(self.today)]
        if self.yesterday is not None:
            view = self.yesterday
            gained = short(view.events[-1]["score"][self.side])
            blocks += [
                Heading(tr("The last phase")),
                Text(tr("You scored {points}. See replay.html and log.txt.", points=gained)),
                runs.flights_table(view.scenario, view.events),
                _objectives(view.scenario, setting.earnings(view.scenario, view.events)),
            ]
        return Report(title, blocks)

    def _today(self, today: Scenario) -> Iterator[Block]:
        naming = words.Words(today)
        yield Table(
            tr("Your flights"),
            [tr("flight"), tr("aircraft"), tr("airfield"), tr("strength"), tr("reach")],
            [
                [
                    _called(plan.id, plan.name),
                    naming.aircraft(plan.id),
                    naming.name(plan.airfield),
                    _strength(plan),
                    _reach(plan),
                ]
                for plan in self._own(today)
            ],
            3,
            tr("Reach is in hexes: cruise times turns of endurance, in clear weather."),
        )
        yield _objectives(today, {})
        forecast = [spell.caption for spell in setting.spells(today)]
        yield Text(tr("Forecast: {weather}.", weather="; ".join(forecast) or tr("clear")))
        yield Table(
            tr("Sites and airfields"),
            [tr("name"), tr("side"), tr("hex"), tr("strength"), tr("points")],
            [
                [
                    _called(id, site.name),
                    site.side,
                    today.names.label(site.hex),
                    f"{site.strength - site.damage}/{site.strength}",
                    short(site.points),
                ]
                for id, site in sorted(
                    today.sites.items(), key=lambda item: item[1].side != self.side
                )
            ],
            3,
        )
        yield Table(
            tr("Enemy flights sighted"),
            [tr("flight"), tr("aircraft"), tr("where and when"), tr("strength")],
            [
                [
                    id,
                    naming.aircraft(id),
                    naming.last_seen(id),
                    "?" if seen.strength is None else str(seen.strength),
                ]
                for id, seen in today.sightings.items()
            ],
            3,
        )

    def template(self, today: Scenario) -> str:
        """An orders file with every flight, and no orders yet."""
        naming, lines = words.Words(today), []
        for plan in self._own(today):
            about = f"{_strength(plan)} {naming.aircraft(plan.id)}, {naming.name(plan.airfield)}"
            about += f", {tr('reach')} {_reach(plan)}"
            if standing := [naming.planned(plan.id, leg.number, leg.leg) for leg in plan.legs()]:
                about += "; " + tr("unless you say otherwise: {orders}", orders=", ".join(standing))
            lines.append(f"  {one_line(plan.id)}:   # {' '.join(about.split())}\n")
        hex = one_line(today.names.written(next(iter(today.board.positions))))
        advice = tr(
            "Write each flight's order after its colon, for example: {example}\n"
            "Several sorties go in a list: [{{...}}, {{...}}]. With [] a flight stays at home.",
            example=f"{{type: patrol, hex: {hex}, radius: 2}}",
        )
        head = {"format": FORMAT, "game": self.game, "phase": self.number, "side": self.side}
        return dump_yaml(head, advice) + "orders:\n" + "".join(lines)

    def _own(self, today: Scenario) -> list[FlightPlan]:
        return [plan for plan in today.flights.values() if plan.side == self.side]


def _called(id: str, name: str) -> str:
    """Orders need the id."""
    return id if name == id else f"{id} ({name})"


def _strength(plan: FlightPlan) -> str:
    grounded = f" ({words.reason('grounded')})" if plan.grounded and plan.strength else ""
    return f"{plan.strength}/{plan.card.size}{grounded}"


def _reach(plan: FlightPlan) -> str:
    return f"{plan.card.cruise * plan.card.endurance} ({plan.card.cruise}×{plan.card.endurance})"


def _objectives(scenario: Scenario, earned: dict[str, float]) -> Table:
    naming = words.Words(scenario)
    rows = [
        [naming.objective(id) + _terms(scenario, id), setting.standing(one, earned.get(id, 0))]
        for id, one in scenario.objectives.items()
    ]
    return Table(tr("Your objectives"), [tr("objective"), tr("points")], rows)


def _terms(scenario: Scenario, id: str) -> str:
    """Whatever else it asks, in the file's own words."""
    entry = scenario.tree.get("objectives", id).plain()
    return "".join(
        f", {key} {entry[key]}" for key in ("turns", "troops", "from", "until") if key in entry
    )
