"""The log of a run: every roll with its pool, and a reason for everything that stops."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

from airsim.base.language import phrase, tr
from airsim.present import words
from airsim.present.blocks import Line, short
from airsim.present.fightlog import FightNarrator, shown
from airsim.present.terms import Terms
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

_WEATHER = {
    "drawn": phrase("Drawn: there will be {weather}"),
    "missed": phrase("Drawn: there will be no {weather}"),
    "begins": phrase("Weather sets in: {weather}"),
    "ends": phrase("Weather clears: {weather}"),
}
_ENDINGS = {
    "last_turn": phrase("The phase ends with its last turn"),
    "nothing_left": phrase("The phase ends: nothing is in the air, and nothing can take off"),
    "stopped": phrase("The game stops here"),
}

# Events that always read the same way. Each other type has a method, `_on_` and its name.
_SENTENCES = {
    "delivered": phrase("{flight} lands troops at {hex}: {troops}"),
    "fight_ended": phrase("Fight {fight} is over"),
    "flight_arrived": phrase("{flight} has arrived at {airfield}, with strength {strength}"),
    "homebound": phrase("{flight} makes for {airfield}"),
    "loss": phrase("{flight} loses {lost}, and has {strength} left"),
    "lost_sight": phrase("{flight} is lost from sight over {hex}"),
    "on_task": phrase("{flight} counts turn {progress} of its order over {hex}"),
    "pulled_back": phrase("{flight} goes back to {hex}, where its route was crossed"),
    "revealed": phrase("{flight} reveals {site}"),
    "site_arrived": phrase("{site} is new at {hex}"),
    "turned_back": phrase("{flight} is turned back by flak: {reason}"),
}


def narrate(scenario: Scenario, events: Sequence[Event]) -> list[Line]:
    return _lines(_Narrator(scenario), events, 0, len(events))


class GrowingLog:
    """The log of a game in progress. It tells again only what may have changed: the last turn."""

    def __init__(self) -> None:
        self._settled: Sequence[Event] = ()
        self._lines: list[Line] = []
        self._narrator: _Narrator | None = None  # as it was after the settled events

    def lines(self, scenario: Scenario, events: Sequence[Event]) -> list[Line]:
        known = len(self._settled)
        last_turn = bisect_left(events, events[-1]["turn"], key=lambda event: event["turn"])
        if self._narrator is None or known > last_turn or events[:known] != self._settled:
            known, self._lines, self._narrator = 0, [], _Narrator(scenario)
        self._narrator = self._narrator.copy(scenario)
        self._lines += _lines(self._narrator, events, known, last_turn)
        self._settled = events[:last_turn]
        return self._lines + _lines(self._narrator.copy(scenario), events, last_turn, len(events))


def _lines(narrator: "_Narrator", events: Sequence[Event], start: int, stop: int) -> list[Line]:
    """The lines of the events from `start`, which must be the first event of its turn."""
    lines, turn = list[Line](), None
    for index, event in enumerate(events[start:stop], start):
        if event["turn"] != turn:
            turn = event["turn"]
            lines.append(Line(index, 0, "turn", tr("Turn {turn}", turn=turn)))
        if text := narrator.tell(event):
            depth = 2 if "stage" in event and event["type"] != "stage" else 1
            lines.append(Line(index, depth, event["type"], text))
    return lines


def key(scenario: Scenario, events: Iterable[Event]) -> str:
    """How to read the rolls."""
    text = tr(scenario.options.rule_set.roll_key)
    if any(event.get("from_table") for event in events):
        text += " " + tr("Rolls marked * came from the table.")
    return text


def as_text(lines: Iterable[Line]) -> str:
    return "".join(
        ("\n" if line.kind == "turn" else "") + "  " * line.depth + line.text + "\n"
        for line in lines
    )


class _Narrator(FightNarrator):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._take_off: Event | None = None
        self._cruise_notes: dict[tuple[str, int], str] = {}
        self._took_off: dict[str, tuple[int, float | None]] = {}

    def copy(self, scenario: Scenario) -> "_Narrator":
        """A side's scenario grows as it meets the enemy, so the copy takes the latest."""
        other = _Narrator(scenario)
        for name, value in vars(self).items():
            if isinstance(value, dict | list):
                setattr(other, name, value.copy())
        return other

    def tell(self, event: Event) -> str | None:
        values: dict[str, Any] = dict(event)
        for field in ("flight", "target", "prey", "site", "airfield", "quarry"):
            if event.get(field):
                values[field] = self._name(event[field])
        if event.get("hex"):
            values["hex"] = self._words.hex(event["hex"])
        if event.get("reason"):
            values["reason"] = words.reason(event["reason"])
        if event.get("order_type"):
            values["order"] = self._words.order(event["order_type"], event["terms"])
        if event["type"] in _SENTENCES:
            return tr(_SENTENCES[event["type"]], **values)
        text: str | None = getattr(self, "_on_" + event["type"])(event, values)
        return text

    def _on_phase_begun(self, event: Event, _: dict[str, Any]) -> None:
        """The title says all there is to say."""

    def _on_modified(self, event: Event, _: dict[str, Any]) -> None:
        flight = event["flight"]
        if "at" in event and self._took_off.get(flight) != (event["turn"], event["at"]):
            self._cruise_notes.setdefault((flight, event["turn"]), self._note(flight, "cruise"))
        self._changed[flight] = event["values"]

    def _on_weather(self, event: Event, _: dict[str, Any]) -> str:
        return tr(_WEATHER[event["state"]], weather=self._words.weather(event["number"]))

    def _on_handicap(self, event: Event, _: dict[str, Any]) -> str:
        return tr("{side} begins with a handicap", side=words.side(event["side"])) + _points(event)

    def _on_search(self, event: Event, values: dict[str, Any]) -> str | None:
        if event["need"] is None:
            return tr("{flight} has not been found by the enemy", **values)
        note, rolls = f" [{words.modifier(event['modifier'])}]", self._take_rolls()
        if not rolls and event["found"]:  # A rehearsal rolls no dice.
            return None
        if not rolls:
            return tr("{flight} cannot be found", **values) + note
        values |= {"roll": shown(rolls[0]), "need": f"{event['need']}{note}"}
        if event["found"]:
            return tr("{flight} is found: {roll} against {need}", **values)
        return tr("{flight} is not found: {roll} against {need}", **values)

    def _on_site_moved(self, event: Event, values: dict[str, Any]) -> str:
        values["path"] = " ".join(map(self._words.hex, event["path"]))
        if event["arrived"]:
            return tr("{site} moves {path}, and has arrived", **values)
        return tr("{site} moves {path}", **values)

    def _on_scored(self, event: Event, _: dict[str, Any]) -> str:
        side, objective = words.side(event["side"]), self._words.objective(event["objective"])
        return tr("{side} scores for {objective}", side=side, objective=objective) + _points(event)

    def _on_drawn(self, event: Event, values: dict[str, Any]) -> str:
        _, _, *keys = event["path"].split(".")
        if keys == ["present"]:
            there = tr("is present") if event["value"] else tr("is absent")
            return tr("Drawn: {flight} {presence}", presence=there, **values)
        terms = Terms.of(self._scenario)
        what = [tr("order {number}", number=int(keys[1]) + 1), terms.setting(".".join(keys[2:]))]
        values["what"] = ", ".join(filter(None, what))
        values["drawn"] = terms.value(event["path"], event["value"])
        return tr("Drawn for {flight}, {what}: {drawn}", **values)

    def _on_orders_given(self, event: Event, values: dict[str, Any]) -> str:
        if not event["orders"]:
            return tr("New orders for {flight}: none", **values)
        orders = self._words.as_written(event["flight"], event["orders"])
        return tr("New orders for {flight}: {orders}", flight=values["flight"], orders=orders)

    def _on_site_changed(self, event: Event, values: dict[str, Any]) -> str:
        if event["hex"] is None:
            return tr("{site} is hidden, and its place is no longer known", **values)
        if event["how"] == "removed":
            return tr("On the ground: {site} is removed", **values)
        if event["how"] == "added":
            text = tr("On the ground: {site} appears at {hex}, with strength {strength}", **values)
        else:
            text = tr("On the ground: {site} is now at {hex}, with strength {strength}", **values)
        if event["hidden"] is None or (event["how"] == "added" and not event["hidden"]):
            return text
        return f"{text} ({tr('hidden') if event['hidden'] else tr('no longer hidden')})"

    def _on_strength_changed(self, event: Event, values: dict[str, Any]) -> str:
        return tr("The organiser sets the strength of {flight} to {strength}", **values)

    def _on_take_off(self, event: Event, values: dict[str, Any]) -> str | None:
        values["aircraft"] = self._words.aircraft(event["flight"])
        self._took_off[event["flight"]] = event["turn"], event.get("at")
        if event["resumed"]:
            return tr("{flight} ({strength} x {aircraft}) is in the air over {hex}", **values)
        self._take_off = values
        return None

    def _on_order_begun(self, event: Event, values: dict[str, Any]) -> str:
        if event["quarry"] and "flight" not in event["terms"]:
            values["order"] += f" ({values['quarry']})"
        take_off, self._take_off = self._take_off, None
        if take_off is None:
            return tr("{flight} goes on with its order: {order}", **values)
        values = take_off | values
        return tr("{flight} ({strength} x {aircraft}) takes off from {airfield}: {order}", **values)

    def _on_waiting(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"].endswith("never_took_off"):  # The other flight may yet take off.
            values["reason"] = words.reason(event["reason"].replace("never_took_off", "not_in_air"))
        return tr("{flight} stays on the ground: {reason}", **values)

    def _on_move(self, event: Event, values: dict[str, Any]) -> str:
        flight, values["path"] = event["flight"], " ".join(map(self._words.hex, event["path"]))
        # Cruise is settled when a flight sets out, whatever weather it then flies into.
        note = self._cruise_notes.get((flight, event["turn"]), self._note(flight, "cruise"))
        return tr("{flight} flies {path}", **values) + note

    def _on_sighted(self, event: Event, values: dict[str, Any]) -> str:
        values["aircraft"] = self._words.aircraft(event["flight"])
        return tr("{flight} ({strength} x {aircraft}) is sighted over {hex}", **values)

    def _on_unseen_loss(self, event: Event, _: dict[str, Any]) -> str:
        return tr("The enemy loses aircraft out of sight") + _points(event)

    def _on_flak(self, event: Event, values: dict[str, Any]) -> str:
        if event["site"] is None:
            return tr("Hidden flak fires at {flight} over {hex}", **values)
        return tr("{site} fires at {flight} over {hex}", **values)

    def _on_bombed(self, event: Event, values: dict[str, Any]) -> str:
        rolled = "".join(map(shown, self._take_rolls()))  # A modifier can leave it no dice.
        values["roll"] = rolled or "0/0" + self._note(event["flight"], "bombs")
        if event["flight"] is None:
            values |= {"flight": tr("An unseen flight"), "roll": event["hits"]}
        if event["aim"] == "aircraft":
            return tr("{flight} bombs the aircraft at {site}: hits {roll}", **values)
        return tr("{flight} bombs {site}: hits {roll}, strength left {strength}", **values)

    def _on_site_destroyed(self, event: Event, values: dict[str, Any]) -> str:
        return tr("{site} is destroyed", **values) + _points(event)

    def _on_new_home(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"] == "relocated":
            return tr("{flight} has moved to {airfield}, as its airfield is destroyed", **values)
        if event["reason"] != "destroyed":
            return tr("{flight} is now based at {airfield}", **values)
        return tr("{flight} diverts to {airfield}, as its airfield is destroyed", **values)

    def _on_order_ended(self, event: Event, values: dict[str, Any]) -> str:
        outcome = words.outcome(event["result"], event["reason"])
        return f"{values['flight']}, {values['order']}: {outcome}{_points(event)}"

    def _on_landed(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"] == "returned":
            return tr("{flight} lands at {airfield}, its order over", **values)
        return tr("{flight} is back at {airfield}: {reason}", **values)

    def _on_phase_ended(self, event: Event, _: dict[str, Any]) -> str:
        return tr(_ENDINGS[event["reason"]])


def _points(event: Event) -> str:
    return " " + tr("(points: {points})", points=short(event["points"])) if event["points"] else ""
