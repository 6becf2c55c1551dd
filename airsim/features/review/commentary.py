"""The moments of a reviewed game in words, and its curve for the replay."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from airsim.base.language import phrase, tr, tr_count
from airsim.features.review.breakdown import Breakdown
from airsim.features.review.moments import Moment
from airsim.features.review.transcript import RecordedChoice, RecordedNews
from airsim.present import log, words
from airsim.present.blocks import Line, number, percent
from airsim.present.terms import Terms
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

_MOST_CONSEQUENCES = 3
_KINDS = {
    "luck": phrase("luck"),
    "choice": phrase("choice"),
    "orders": phrase("new orders"),
    "ground": phrase("ground changes"),
}


class Commentary:
    def __init__(self, scenario: Scenario, events: Sequence[Event], breakdown: Breakdown) -> None:
        self.scenario, self.events, self.breakdown = scenario, events, breakdown
        self._naming = words.Words(scenario)
        self._lines = [line for line in log.narrate(scenario, events) if line.kind != "turn"]

    def _line_from(self, event: int) -> int:
        return bisect_left(self._lines, event, key=lambda line: line.event)

    def logged_at(self, event: int) -> int:
        """A roll has no line in the log, and is told by the event that it decides."""
        return self._lines[self._line_from(event)].event

    def span_of(self, moment: Moment) -> tuple[int, int]:
        """The first and last event of a moment in the log."""
        return self.logged_at(moment.entries[0].event), self.logged_at(moment.entries[-1].event)

    def when(self, event: int) -> str:
        """The turn, and in a fight the stage, as the log writes them."""
        told = self.events[event]
        return f"{told['turn']}.{told['stage']}" if "stage" in told else str(told["turn"])

    def side_of(self, choice: RecordedChoice) -> str:
        return self.scenario.flights[choice.flight].side

    def option(self, choice: RecordedChoice, option: str) -> str:
        if choice.kind == "target":
            return tr("target {flight}", flight=self._naming.name(option))
        return tr(words.COMMANDS[option])

    def choice(self, choice: RecordedChoice) -> str:
        return f"{self._naming.name(choice.flight)}: {self.option(choice, choice.chosen)}"

    def text(self, moment: Moment) -> str:
        if moment.choice is not None:
            return self.choice(moment.choice)
        if moment.news is not None:
            return self._news(moment.news)
        first, last = self.span_of(moment)
        start, stop = self._line_from(first), self._line_from(last) + 1
        while stop < len(self._lines) and _is_harm(self._lines[stop]):
            stop += 1
        harm = [line.text for line in self._lines[start:stop] if _is_harm(line)]
        head = (
            self._lines[start].text if first == last else self._rolls_in_brief(moment, first, last)
        )
        if len(harm) > _MOST_CONSEQUENCES:
            harm[_MOST_CONSEQUENCES:] = ["…"]
        return "; ".join([head, *harm])

    def _news(self, news: RecordedNews) -> str:
        parts = [self._lines[self._line_from(event)].text for event in news.told]
        parts += [
            tr("New weather: {weather}", weather=self._naming.weather(n)) for n in news.weather
        ]
        if len(parts) > _MOST_CONSEQUENCES:
            parts[_MOST_CONSEQUENCES:] = ["…"]
        return "; ".join(parts)

    def turn_of(self, moment: Moment, event: int) -> str:
        """As `when`. New weather has no event in the turn in which it is announced."""
        return self.when(event) if moment.news is None else str(moment.news.answer["turn"])

    def _rolls_in_brief(self, moment: Moment, first: int, last: int) -> str:
        rolls = tr_count("{count} roll", "{count} rolls", len(moment.entries))
        told = [self.events[entry.event] for entry in moment.entries]
        if self.when(first) != self.when(last):
            rolls = tr("{rolls}, up to {when}", rolls=rolls, when=self.when(last))
        fights = {event.get("fight") for event in told}
        if len(fights) == 1 and None not in fights:
            return f"{tr('Fight {fight}', fight=fights.pop())}: {rolls}"
        kinds = dict.fromkeys(
            tr("fights") if "fight" in event else words.roll(event["kind"])
            if event["type"] == "roll" else tr("random values")
            for event in told
        )  # fmt: skip
        return f"{', '.join(kinds).capitalize()}: {rolls}"

    def measure(self) -> str:
        metric, side = self.breakdown.metric, self.breakdown.side
        is_margin = metric.name == f"side.{side}.margin"
        return tr("margin") if is_margin else Terms.of(self.scenario).metric(metric.name)

    def curve(self) -> dict[str, Any]:
        """The points of the replay's curve, beginning with the start of the game."""
        breakdown = self.breakdown

        def outlook(value: float, chance: float) -> dict[str, Any]:
            side, metric = words.side(breakdown.side), self.measure()
            return {
                "value": value,
                "chance": chance,
                "valueText": tr("expected {metric} {value}", metric=metric, value=number(value)),
                "chanceText": tr("{side} wins {chance}", side=side, chance=percent(chance)),
            }

        opening = outlook(breakdown.expected.mean, breakdown.chance.mean)
        points: list[dict[str, Any]] = [{"first": 0, "last": 0} | opening]
        for moment in breakdown.moments:
            # The log lists new orders by flight, and the review in the order of their sending.
            first, last = (max(event, points[-1]["last"]) for event in self.span_of(moment))
            swing = tr(_KINDS[moment.kind])
            swing += " " + number(moment.swing.mean, signed=True)
            if not (moment.sure or moment.swing.always_zero):
                swing += f" ({tr('within noise')})"
            points.append(
                {"first": first, "last": last, "isChoice": moment.kind != "luck"}
                | {"gain": breakdown.good * moment.swing.mean * moment.sure}
                | {"text": f"{self.text(moment)}. {swing.capitalize()}", "swingText": swing}
                | outlook(moment.value.mean, moment.chance.mean)
            )
        return {"points": points}


def _is_harm(line: Line) -> bool:
    return line.kind in ("loss", "site_destroyed")
