"""What has happened since a side last gave orders, in a few sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from airsim.base.language import tr, tr_count
from airsim.engine.views.view import View
from airsim.features.umpire.briefing import Briefing
from airsim.present import log, words
from airsim.present.blocks import short
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

# These are told as the log tells them.
_AS_LOGGED = (
    "delivered", "flight_arrived", "new_home", "site_arrived", "site_changed", "strength_changed",
)  # fmt: skip
_MOST_NAMED = 6
_Numbered = tuple[int, Event]  # with its place in the replay


class Sentence(NamedTuple):
    event: int | None  # its moment in the replay, if there is a replay
    text: str


def news_in(briefing: Briefing) -> list[Sentence]:
    """What matters most comes first: raids, losses and finds, and then what is new today."""
    earlier, last = briefing.earlier, None
    main, lesser = list[Sentence](), list[Sentence]()
    if earlier is not None:
        last = len(briefing.told) - 1
        teller = _Teller(earlier.scenario, briefing.side, briefing.told, briefing.since)
        main, lesser = list(teller.main()), list(teller.lesser())
        if not (main or lesser):
            main.append(Sentence(last, tr("Nothing to report.")))
        if earlier.over and briefing.today is not None:
            main += [Sentence(last, text) for text in _overnight(earlier, briefing.today)]
    if (opening := briefing.opening) is not None:
        main += [Sentence(last, one.text) for one in _logged(opening.scenario, opening.events)]
    return main + lesser


def _logged(scenario: Scenario, events: Sequence[Event], since: int = 0) -> Iterator[Sentence]:
    if any(event["type"] in _AS_LOGGED and event["turn"] >= since for event in events):
        for line in log.narrate(scenario, events):
            # What the phase began with was told before its first turn.
            is_old = events[line.event].get("reason") == "relocated" or "arrived" in line.kind
            is_told = is_old and events[-1]["type"] == "phase_ended"
            if line.kind in _AS_LOGGED and events[line.event]["turn"] >= since and not is_told:
                yield Sentence(line.event, f"{line.text}.")


def _overnight(yesterday: View, today: Scenario) -> Iterator[str]:
    """Whatever is stronger than the side last knew it to be."""
    naming = words.Words(today)
    replaced = [
        f"{naming.name(id)} +{today.flights[id].strength - was.strength}"
        for id, was in yesterday.flights.items()
        if id in today.flights and today.flights[id].strength > was.strength
    ]
    if replaced:
        yield tr("Replacements have come: {flights}.", flights=_listed(replaced))
    repaired = [
        f"{naming.name(id)} ({site.strength - site.damage}/{site.strength})"
        for id, site in today.sites.items()
        if id in yesterday.sites and site.strength - site.damage > yesterday.sites[id].strength
    ]
    if repaired:
        yield tr("Repaired: {sites}.", sites=_listed(repaired))


class _Teller:
    def __init__(self, scenario: Scenario, side: str, events: Sequence[Event], since: int) -> None:
        self._scenario, self._side, self._events, self._since = scenario, side, events, since
        self._naming = words.Words(scenario)

    def main(self) -> Iterator[Sentence]:
        yield from self._raids()
        yield from self._losses()
        if found := self._of("revealed"):
            yield Sentence(found[0][0], tr("You found {sites}.", sites=self._names(found, "site")))
        yield from self._points()
        yield from _logged(self._scenario, self._events, self._since)

    def lesser(self) -> Iterator[Sentence]:
        if fights := self._of("fight_opened"):
            hexes = _listed(self._naming.hex(event["hex"]) for _, event in fights)
            text = tr_count(
                "There was {count} fight, over {hexes}.",
                "There were {count} fights, over {hexes}.",
                len(fights),
                hexes=hexes,
            )
            yield Sentence(fights[0][0], text)
        if fire := [(n, event) for n, event in self._of("flak") if event["site"] is None]:
            hexes = _listed(self._naming.hex(event["hex"]) for _, event in fire)
            yield Sentence(fire[0][0], tr("Hidden flak fired at you over {hexes}.", hexes=hexes))
        if turned := self._of("turned_back"):
            text = tr("Flak turned back {flights}.", flights=self._names(turned, "flight"))
            yield Sentence(turned[0][0], text)
        fighting = {event["flight"] for _, event in self._of("fight_joined")}
        if seen := [(n, e) for n, e in self._of("sighted") if e["flight"] not in fighting]:
            strengths = {event["flight"]: event["strength"] for _, event in seen}
            flights = self._by_type(strengths.items())
            yield Sentence(seen[0][0], tr("You sighted {flights}.", flights=flights))

    def _of(self, *kinds: str) -> list[_Numbered]:
        numbered = enumerate(self._events)
        return [(n, e) for n, e in numbered if e["type"] in kinds and e["turn"] >= self._since]

    def _names(self, found: Iterable[_Numbered], key: str) -> str:
        return _listed([self._naming.name(event[key]) for _, event in found])

    def _is_own(self, event: Event) -> bool:
        return self._scenario.flights[event["flight"]].side == self._side

    def _raids(self) -> Iterator[Sentence]:
        by_site: dict[str, list[_Numbered]] = {}
        for number, event in self._of("bombed"):
            by_site.setdefault(event["site"], []).append((number, event))
        for id, raids in by_site.items():
            site, name = self._scenario.sites[id], self._naming.name(id)
            if site.side == self._side:
                text = tr("The enemy bombed {site}", site=name)
            else:
                flights = self._names(raids, "flight")
                text = tr("You bombed {site} with {flights}", site=name, flights=flights)
            left, damage = raids[-1][1]["strength"], sum(event["damage"] for _, event in raids)
            if damage and not left:
                outcome = tr("it is destroyed")
            elif damage:
                outcome = tr("strength {left} of {size} is left", left=left, size=site.strength)
            elif all(event["aim"] == "aircraft" for _, event in raids):
                outcome = tr("the bombs were aimed at the parked aircraft")
            else:
                outcome = tr("it took no damage")
            yield Sentence(raids[0][0], f"{text}: {outcome}.")

    def _by_type(self, aircraft: Iterable[tuple[str, int]]) -> str:
        """From so many of each flight."""
        types = Counter[str]()
        for id, count in aircraft:
            types[self._naming.aircraft(id)] += count
        return _listed(f"{count}\u00a0×\u00a0{name}" for name, count in types.items())

    def _losses(self) -> Iterator[Sentence]:
        for is_own in True, False:
            if losses := [(n, e) for n, e in self._of("loss") if self._is_own(e) == is_own]:
                lost = self._by_type((event["flight"], event["lost"]) for _, event in losses)
                text = tr("You lost {aircraft}.") if is_own else tr("The enemy lost {aircraft}.")
                yield Sentence(losses[0][0], text.format(aircraft=lost))
        if unseen := self._of("unseen_loss"):
            points = short(sum(event["points"] for _, event in unseen))
            text = tr(
                "The enemy lost aircraft out of your sight (points: {points}).", points=points
            )
            yield Sentence(unseen[0][0], text)

    def _points(self) -> Iterator[Sentence]:
        """All that has raised the side's score."""
        earned, first = Counter[str](), None
        kinds = "scored", "order_ended", "site_destroyed", "loss", "unseen_loss"
        for number, event in self._of(*kinds):
            if event["points"] and (source := self._source_of(event)):
                earned[source] += event["points"]
                first = number if first is None else first
        if earned:
            parts = _listed(f"{name} ({short(points)})" for name, points in earned.items())
            yield Sentence(first, tr("You scored for: {objectives}.", objectives=parts))

    def _source_of(self, event: Event) -> str | None:
        """None if the points are the enemy's."""
        if event["type"] == "scored":
            return words.objective_name(self._scenario, event["objective"])
        if event["type"] == "order_ended":
            return tr("the order of {flight}", flight=self._naming.name(event["flight"]))
        if event["type"] == "site_destroyed":
            is_own = self._scenario.sites[event["site"]].side == self._side
            return None if is_own else self._naming.name(event["site"])
        return None if event["type"] == "loss" and self._is_own(event) else tr("enemy aircraft")


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) <= _MOST_NAMED:
        return ", ".join(distinct)
    first = distinct[: _MOST_NAMED - 1]
    return tr("{names} and {count} more", names=", ".join(first), count=len(distinct) - len(first))
