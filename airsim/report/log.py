"""The log of a run: every roll with its pool, and a reason for everything that stops."""

from collections.abc import Callable, Iterable
from typing import Any

from airsim.events import Event
from airsim.language import phrase, tr
from airsim.reading.yamlfile import cell_text
from airsim.report import words
from airsim.report.blocks import Line, short
from airsim.scenario.model import Scenario

_PASS_RESULTS = {
    "shot": phrase("a shot"),
    "level": phrase("no shot"),
    "shaken_off": phrase("shaken off"),
}
_TARGETING = {
    "chose": phrase("{flight} targets {target}"),
    "resumed": phrase("{flight} targets {target}"),
    "turned_on": phrase("{flight} gets on the tail of {target}"),
    "caught": phrase("{flight} loses its target"),
}
_EXITS = {
    "withdrew": phrase("{flight} withdraws: {reason}"),
    "slipped": phrase("{flight} slips away"),
    "held": phrase("{flight} remains when the fight ends"),
    "destroyed": phrase("{flight} is destroyed"),
    "recalled": phrase("{flight} breaks off: endurance"),
}
_ATTACKS = {
    "first_strike": phrase("{side} attacks, having the first strike"),
    "cornered": phrase("{side} attacks next, as the enemy failed to withdraw"),
    "spotting": phrase("Spotting: {contest}. {side} attacks"),
    "initiative": phrase("Initiative: {contest}. {side} attacks next"),
}
_WEATHER = {
    "drawn": phrase("Drawn: there will be {weather}"),
    "missed": phrase("Drawn: there will be no {weather}"),
    "begins": phrase("Weather sets in: {weather}"),
    "ends": phrase("Weather clears: {weather}"),
}
# The values of its owner on which each kind of roll depends.
_ROLLED_ON = {
    "initiative": ("speed", "maneuver"),
    "speed": ("speed", "speed_faces"),
    "maneuver": ("maneuver", "maneuver_faces"),
    "fire": ("firepower", "fire_faces"),
    "gunners": ("gunners", "accuracy"),
    "bombs": ("bombs", "bombs_faces"),
    "fortitude": ("fortitude",),
}
_ENDINGS = {
    "last_turn": phrase("The phase ends with its last turn"),
    "nothing_left": phrase("The phase ends: nothing is in the air, and nothing can take off"),
    "stopped": phrase("The game stops here"),
}


def narrate(scenario: Scenario, events: Iterable[Event]) -> list[Line]:
    narrator, lines, turn = _Narrator(scenario), list[Line](), None
    for index, event in enumerate(events):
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


def _shown(roll: Event) -> str:
    """A roll's result: successes over dice, or the face of a single die."""
    single = roll["kind"] in ("contest", "shot", "pick")
    text = str(roll["result"]) if single else f"{roll['result']}/{roll['dice']}"
    return text + ("*" if roll["from_table"] else "") + str(roll.get("note", ""))


class _Narrator:
    """Rolls wait for the event that they decide, and are told as part of it."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._words = words.Words(scenario)
        self._name = self._words.name
        self._rolls: list[Event] = []
        self._take_off: Event | None = None
        self._openers: list[str] = []
        self._changed: dict[str, dict[str, list[str]]] = {}
        self._cruise_notes: dict[tuple[str, int], str] = {}
        self._took_off: dict[str, tuple[int, float | None]] = {}
        self._attacking = ""

    def tell(self, event: Event) -> str | None:
        values: dict[str, Any] = dict(event)
        for field in ("flight", "target", "prey", "site", "airfield", "quarry"):
            if event.get(field):
                values[field] = self._name(event[field])
        if "hex" in event:
            values["hex"] = self._words.hex(event["hex"])
        if event.get("reason"):
            values["reason"] = words.reason(event["reason"])
        if event.get("order_type"):
            values["order"] = self._words.order(event["order_type"], event["terms"])
        teller: Callable[[Event, dict[str, Any]], str | None] = getattr(
            self, "_on_" + event["type"]
        )
        return teller(event, values)

    def _take_rolls(self) -> list[Event]:
        rolls, self._rolls = self._rolls, []
        return rolls

    def _by_owner(self, rolls: list[Event], show: Callable[[Event], str], joiner: str) -> str:
        results: dict[str, list[str]] = {}
        for roll in rolls:
            results.setdefault(roll["owner"], []).append(show(roll))
        return ", ".join(f"{self._name(id)} {joiner.join(own)}" for id, own in results.items())

    def _contest(self, values: dict[str, int], of: str) -> str:
        def total(roll: Event) -> str:
            value = values[roll["owner"]]
            return f"{value}+{_shown(roll)}={value + roll['result']}{self._note(roll['owner'], of)}"

        return self._by_owner(self._take_rolls(), total, f" {tr('then')} ")

    def _on_phase_begun(self, event: Event, _: dict[str, Any]) -> None:
        """The title says all there is to say."""

    def _on_roll(self, event: Event, _: dict[str, Any]) -> None:
        self._rolls.append(
            event | {"note": self._note(event["owner"], *_ROLLED_ON.get(event["kind"], ()))}
        )

    def _note(self, flight: str, *values: str) -> str:
        """The modifiers that are changing any of these values of a flight."""
        changed = self._changed.get(flight, {})
        names = dict.fromkeys(name for value in values for name in changed.get(value, ()))
        return f" [{', '.join(map(words.modifier, names))}]" if names else ""

    def _on_modified(self, event: Event, _: dict[str, Any]) -> None:
        flight = event["flight"]
        if "at" in event and self._took_off.get(flight) != (event["turn"], event["at"]):
            self._cruise_notes.setdefault((flight, event["turn"]), self._note(flight, "cruise"))
        self._changed[flight] = event["values"]

    def _cruise_note(self, flight: str, turn: int) -> str:
        """Cruise is settled when a flight sets out, whatever it flies into."""
        return self._cruise_notes.get((flight, turn), self._note(flight, "cruise"))

    def _on_weather(self, event: Event, _: dict[str, Any]) -> str:
        return tr(_WEATHER[event["state"]], weather=self._words.weather(event["number"]))

    def _on_site_moved(self, event: Event, values: dict[str, Any]) -> str:
        values["path"] = " ".join(map(self._words.hex, event["path"]))
        if event["arrived"]:
            return tr("{site} moves {path}, and has arrived", **values)
        return tr("{site} moves {path}", **values)

    def _on_scored(self, event: Event, _: dict[str, Any]) -> str:
        objective = self._words.objective(event["objective"])
        return tr(
            "{side} scores for {objective}", side=event["side"], objective=objective
        ) + _points(event)

    def _on_drawn(self, event: Event, values: dict[str, Any]) -> str:
        _, _, *keys = event["path"].split(".")
        if keys == ["present"]:
            there = tr("is present") if event["value"] else tr("is absent")
            return tr("Drawn: {flight} {presence}", presence=there, **values)
        value = event["value"]
        if keys[-1] == "hex" and isinstance(value, list):
            value = self._words.hex(value)
        what = tr("order {number}", number=int(keys[1]) + 1) + "".join(
            f", {key}" for key in keys[2:]
        )
        return tr(
            "Drawn for {flight}, {what}: {drawn}", what=what, drawn=cell_text(value), **values
        )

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
        return tr(
            "{flight} ({strength} x {aircraft}) takes off from {airfield}: {order}",
            **(take_off | values),
        )

    def _on_waiting(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"].endswith("never_took_off"):  # It may yet.
            values["reason"] = words.reason(event["reason"].replace("never_took_off", "not_in_air"))
        return tr("{flight} stays on the ground: {reason}", **values)

    def _on_move(self, event: Event, values: dict[str, Any]) -> str:
        return tr(
            "{flight} flies {path}",
            **values | {"path": " ".join(map(self._words.hex, event["path"]))},
        ) + self._cruise_note(event["flight"], event["turn"])

    def _on_pulled_back(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} goes back to {hex}, where its route was crossed", **values)

    def _on_flak(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{site} fires at {flight} over {hex}", **values)

    def _on_turned_back(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} is turned back by flak: {reason}", **values)

    def _on_fight_opened(self, event: Event, values: dict[str, Any]) -> str:
        if event["flight"] is None:
            return tr("Fight {fight} is going on at {hex}", **values)
        self._openers = [event["flight"], event["prey"]]
        return tr("Fight {fight} opens at {hex}: {flight} attacks {prey}", **values)

    def _on_fight_joined(self, event: Event, values: dict[str, Any]) -> str | None:
        if event["flight"] in self._openers:
            self._openers.remove(event["flight"])
            return None
        return tr("{flight} joins fight {fight} from {hex}", **values)

    def _on_stage(self, _: Event, values: dict[str, Any]) -> str:
        stage = tr(
            self._scenario.options.rule_set.stage_name, stage="{turn}.{stage}".format(**values)
        )
        return tr("Fight {fight}", **values) + f", {stage}"

    def _on_initiative(self, event: Event, _: dict[str, Any]) -> str:
        rolls = sorted(self._take_rolls(), key=lambda roll: event["flights"].index(roll["owner"]))
        return tr("Initiative: {rolls}", rolls=self._by_owner(rolls, _shown, f" {tr('then')} "))

    def _on_command(self, event: Event, values: dict[str, Any]) -> str:
        values["command"] = tr(words.COMMANDS[event["command"]])
        return tr("{flight} is told to: {command}", **values)

    def _on_target(self, event: Event, values: dict[str, Any]) -> str | None:
        if event["reason"] not in _TARGETING:
            return None  # The pass has already said so.
        text = tr(_TARGETING[event["reason"]], **values)
        if rolls := self._take_rolls():
            text += " " + tr("(among equals, by a roll of {roll})", roll=_shown(rolls[0]))
        return text

    def _on_pursuit(self, event: Event, values: dict[str, Any]) -> str:
        own, *chasing = self._take_rolls()
        values |= {"speed": _shown(own), "pursuers": self._by_owner(chasing, _shown, "")}
        if event["bonus_against"]:
            rival = self._name(event["bonus_against"])
            values["speed"] += " " + tr("(+1 against {flight})", flight=rival)
        if event["escaped"]:
            values["result"] = tr("it escapes")
        elif event["caught_by"]:
            values["result"] = tr(
                "caught by {flights}", flights=self._words.names(event["caught_by"])
            )
        else:
            values["result"] = tr("neither caught nor clear")
        return tr("{flight} runs: speed {speed} against {pursuers}: {result}", **values)

    def _on_pass(self, event: Event, values: dict[str, Any]) -> str:
        rolls = {roll["kind"]: _shown(roll) for roll in self._take_rolls()}
        values["speed"] = rolls.get("speed") or tr("{roll} (the same roll)", roll=event["reused"])
        values["maneuver"] = rolls.get("maneuver") or "0/0" + self._note(
            event["target"], "maneuver"
        )
        values["result"] = tr(_PASS_RESULTS[event["result"]])
        return tr(
            "{flight} on {target}: speed {speed} against maneuver {maneuver}: {result}", **values
        )

    def _on_damage(self, event: Event, values: dict[str, Any]) -> str:
        rolls, id = self._take_rolls(), event["flight"]
        flak = "" if "fight" in event else self._note(id, "flak")
        if event["protection"] is None:
            values["flight"] += self._note(id, "survivability") + flak
            bursts: dict[str, list[Event]] = {}
            for roll in rolls:
                bursts.setdefault(roll["owner"], []).append(roll)
            values["shots"] = ", ".join(
                f"{self._name(id)} {' '.join(map(_shown, shots))} (<{shots[0]['need']})"
                + self._note(id, self._gun_of(id))
                for id, shots in bursts.items()
            )
            return tr("Shots at {flight}: {shots}. Shots that kill: {hits}", **values)
        values["volleys"] = (
            ", ".join(
                f"{self._name(roll['owner'])} {words.roll(roll['kind'])} {_shown(roll)}"
                for roll in rolls
            )
            + flak
        )
        values["protection"] = f"{event['protection']}{self._note(id, 'protection')}"
        if len(rolls) > 1 and not self._scenario.options.pooled_hits:
            return tr("Hits on {flight}: {volleys}, each against protection {protection}", **values)
        return tr("Hits on {flight}: {volleys}: {hits} against protection {protection}", **values)

    def _gun_of(self, id: str) -> str:
        flight = self._scenario.flights.get(id)
        return "attack" if flight and flight.side == self._attacking else "defense"

    def _on_loss(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} loses {lost}, and has {strength} left", **values)

    def _on_fortitude(self, event: Event, values: dict[str, Any]) -> str:
        (roll,) = self._take_rolls()
        total = "*" if roll["from_table"] else f" = {roll['total']}"
        values |= {"roll": f"{roll['dice']}d6{total}", "value": f"{roll['need']}{roll['note']}"}
        if event["passed"]:
            return tr("{flight} passes fortitude: {roll} against {value}", **values)
        return tr("{flight} fails fortitude: {roll} against {value}", **values)

    def _on_held_fire(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} does not fire: {reason}", **values)

    def _on_ammunition(self, event: Event, _: dict[str, Any]) -> str:
        left = ", ".join(f"{self._name(id)} {n}" for id, n in event["rounds_left"].items())
        return tr("Rounds left: {rounds}", rounds=left)

    def _on_withdrawal(self, event: Event, values: dict[str, Any]) -> str:
        values["contest"] = self._contest(event["values"], "initiative")
        values["result"] = tr("it escapes") if event["escaped"] else tr("it fails")
        return tr("{flight} tries to withdraw: {contest}: {result}", **values)

    def _on_attacker(self, event: Event, _: dict[str, Any]) -> str:
        self._attacking = event["side"]
        return tr(
            _ATTACKS[event["reason"]],
            side=event["side"],
            contest=self._contest(event["values"], event["reason"]),
        )

    def _on_fight_left(self, event: Event, values: dict[str, Any]) -> str:
        return tr(_EXITS[event["fate"]], **values)

    def _on_fight_ended(self, _: Event, values: dict[str, Any]) -> str:
        return tr("Fight {fight} is over", **values)

    def _on_on_task(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} counts turn {progress} of its order over {hex}", **values)

    def _on_revealed(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} reveals {site}", **values)

    def _on_delivered(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} lands troops at {hex}: {troops}", **values)

    def _on_bombed(self, event: Event, values: dict[str, Any]) -> str:
        rolled = "".join(map(_shown, self._take_rolls()))  # A modifier can leave it no dice.
        values["roll"] = rolled or "0/0" + self._note(event["flight"], "bombs")
        if event["aim"] == "aircraft":
            return tr("{flight} bombs the aircraft at {site}: hits {roll}", **values)
        return tr("{flight} bombs {site}: hits {roll}, strength left {strength}", **values)

    def _on_site_destroyed(self, event: Event, values: dict[str, Any]) -> str:
        return tr("{site} is destroyed", **values) + _points(event)

    def _on_new_home(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"] != "destroyed":
            return tr("{flight} is now based at {airfield}", **values)
        return tr("{flight} diverts to {airfield}, as its airfield is destroyed", **values)

    def _on_order_ended(self, event: Event, values: dict[str, Any]) -> str:
        outcome = words.outcome(event["result"], event["reason"])
        return f"{values['flight']}, {values['order']}: {outcome}{_points(event)}"

    def _on_homebound(self, _: Event, values: dict[str, Any]) -> str:
        return tr("{flight} makes for {airfield}", **values)

    def _on_landed(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"] == "returned":
            return tr("{flight} lands at {airfield}, its order over", **values)
        return tr("{flight} is back at {airfield}: {reason}", **values)

    def _on_phase_ended(self, event: Event, _: dict[str, Any]) -> str:
        return tr(_ENDINGS[event["reason"]])


def _points(event: Event) -> str:
    return " " + tr("(points: {points})", points=short(event["points"])) if event["points"] else ""
