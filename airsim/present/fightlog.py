"""The lines of the log that tell of rolls, fights and losses."""

from collections.abc import Callable
from typing import Any

from airsim.base.language import phrase, tr
from airsim.present import words
from airsim.rules.events import Event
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


def shown(roll: Event) -> str:
    """A roll's result: successes over dice, or the face of a single die."""
    single = roll["kind"] in ("contest", "shot", "pick", "find")
    text = str(roll["result"]) if single else f"{roll['result']}/{roll['dice']}"
    return text + ("*" if roll["from_table"] else "") + str(roll.get("note", ""))


class FightNarrator:
    """Rolls wait for the event that they decide, and are told as part of it."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._words = words.Words(scenario)
        self._name = self._words.name
        self._rolls: list[Event] = []
        self._openers: list[str] = []
        self._changed: dict[str, dict[str, list[str]]] = {}
        self._attacking = ""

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
            return f"{value}+{shown(roll)}={value + roll['result']}{self._note(roll['owner'], of)}"

        return self._by_owner(self._take_rolls(), total, f" {tr('then')} ")

    def _on_roll(self, event: Event, _: dict[str, Any]) -> None:
        note = self._note(event["owner"], *_ROLLED_ON.get(event["kind"], ()))
        self._rolls.append(event | {"note": note})

    def _note(self, flight: str, *values: str) -> str:
        """The modifiers that are changing any of these values of a flight."""
        changed = self._changed.get(flight, {})
        names = dict.fromkeys(name for value in values for name in changed.get(value, ()))
        return f" [{', '.join(map(words.modifier, names))}]" if names else ""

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
        name, number = self._scenario.options.rule_set.stage_name, "{turn}.{stage}".format(**values)
        return f"{tr('Fight {fight}', **values)}, {tr(name, stage=number)}"

    def _on_initiative(self, event: Event, _: dict[str, Any]) -> str:
        rolls = sorted(self._take_rolls(), key=lambda roll: event["flights"].index(roll["owner"]))
        return tr("Initiative: {rolls}", rolls=self._by_owner(rolls, shown, f" {tr('then')} "))

    def _on_command(self, event: Event, values: dict[str, Any]) -> str:
        values["command"] = tr(words.COMMANDS[event["command"]])
        return tr("{flight} is told to: {command}", **values)

    def _on_target(self, event: Event, values: dict[str, Any]) -> str | None:
        if event["reason"] not in _TARGETING:
            return None  # The pass has already said so.
        text = tr(_TARGETING[event["reason"]], **values)
        if rolls := self._take_rolls():
            text += " " + tr("(among equals, by a roll of {roll})", roll=shown(rolls[0]))
        return text

    def _on_pursuit(self, event: Event, values: dict[str, Any]) -> str:
        own, *chasing = self._take_rolls()
        values |= {"speed": shown(own), "pursuers": self._by_owner(chasing, shown, "")}
        if event["bonus_against"]:
            rival = self._name(event["bonus_against"])
            values["speed"] += " " + tr("(+1 against {flight})", flight=rival)
        if event["escaped"]:
            values["result"] = tr("it escapes")
        elif event["caught_by"]:
            pursuers = self._words.names(event["caught_by"])
            values["result"] = tr("caught by {flights}", flights=pursuers)
        else:
            values["result"] = tr("neither caught nor clear")
        return tr("{flight} runs: speed {speed} against {pursuers}: {result}", **values)

    def _on_pass(self, event: Event, values: dict[str, Any]) -> str:
        rolls = {roll["kind"]: shown(roll) for roll in self._take_rolls()}
        values["speed"] = rolls.get("speed") or tr("{roll} (the same roll)", roll=event["reused"])
        no_dice = "0/0" + self._note(event["target"], "maneuver")
        values["maneuver"] = rolls.get("maneuver") or no_dice
        values["result"] = tr(_PASS_RESULTS[event["result"]])
        return tr(
            "{flight} on {target}: speed {speed} against maneuver {maneuver}: {result}", **values
        )

    def _on_damage(self, event: Event, values: dict[str, Any]) -> str:
        rolls, id = self._take_rolls(), event["flight"]
        if not rolls and "fight" not in event:
            return tr("Hits on {flight}: {hits}", **values)
        flak = "" if "fight" in event else self._note(id, "flak")
        if event["protection"] is None:
            values["flight"] += self._note(id, "survivability") + flak
            bursts: dict[str, list[Event]] = {}
            for roll in rolls:
                bursts.setdefault(roll["owner"], []).append(roll)
            values["shots"] = ", ".join(
                f"{self._name(id)} {' '.join(map(shown, shots))} (<{shots[0]['need']})"
                + self._note(id, self._gun_of(id))
                for id, shots in bursts.items()
            )
            return tr("Shots at {flight}: {shots}. Shots that kill: {hits}", **values)
        volleys = (f"{self._name(r['owner'])} {words.roll(r['kind'])} {shown(r)}" for r in rolls)
        values["volleys"] = ", ".join(volleys) + flak
        values["protection"] = f"{event['protection']}{self._note(id, 'protection')}"
        if len(rolls) > 1 and not self._scenario.options.pooled_hits:
            return tr("Hits on {flight}: {volleys}, each against protection {protection}", **values)
        return tr("Hits on {flight}: {volleys}: {hits} against protection {protection}", **values)

    def _gun_of(self, id: str) -> str:
        flight = self._scenario.flights.get(id)
        return "attack" if flight and flight.side == self._attacking else "defense"

    def _on_fortitude(self, event: Event, values: dict[str, Any]) -> str:
        (roll,) = self._take_rolls()
        total = "*" if roll["from_table"] else f" = {roll['total']}"
        values |= {"roll": f"{roll['dice']}d6{total}", "value": f"{roll['need']}{roll['note']}"}
        if event["passed"]:
            return tr("{flight} passes fortitude: {roll} against {value}", **values)
        return tr("{flight} fails fortitude: {roll} against {value}", **values)

    def _on_held_fire(self, event: Event, values: dict[str, Any]) -> str:
        if event["reason"] is None:
            return tr("{flight} does not fire", **values)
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
        contest = self._contest(event["values"], event["reason"])
        return tr(_ATTACKS[event["reason"]], side=words.side(event["side"]), contest=contest)

    def _on_fight_left(self, event: Event, values: dict[str, Any]) -> str:
        if event["fate"] == "withdrew" and event["reason"] is None:
            return tr("{flight} withdraws", **values)
        return tr(_EXITS[event["fate"]], **values)
