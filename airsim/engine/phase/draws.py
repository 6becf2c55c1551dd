"""What is left to chance before a phase begins: random orders, absent flights, doubtful weather."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

from airsim.rules.dice.seeded import SeededDice
from airsim.scenario.model import Draw, Scenario

_CHANCE_STEPS: Final = 1_000_000


class Draws:
    """With no dice, every flight is present, all weather comes, and first options are taken.

    `fixed` holds draws that have fallen already, as `values` gives them.
    """

    def __init__(
        self, scenario: Scenario, dice: SeededDice | None, fixed: Mapping[str, Any]
    ) -> None:
        self._fixed = fixed
        self.values: dict[str, Any] = {}  # by path
        self.plans = list(scenario.flights.values())
        self.absent: list[str] = []
        self.missed_weather: list[int] = []
        if dice is not None and scenario.has_draws:
            self._draw_flights(scenario, dice)
        for number, path in scenario.doubtful_weather.items():
            chance = scenario.house_rules.weather[number].chance
            if dice is not None:
                self._draw_chance(dice, path, f"weather.{number}", "chance", chance)
            if not self.values.get(path, chance):
                self.missed_weather.append(number)

    def _draw_flights(self, scenario: Scenario, dice: SeededDice) -> None:
        for rank, plan in enumerate(self.plans):
            uncertain = scenario.uncertain.get(plan.id)
            if uncertain is not None:
                picks = tuple([self._pick(dice, plan.id, one) for one in uncertain.draws])
                self.plans[rank] = uncertain.plan_for(picks)
                if plan.given_up or plan.new_missions is not None:
                    kept: dict[str, Any] = {
                        "given_up": plan.given_up,
                        "new_missions": plan.new_missions,
                    }
                    self.plans[rank] = replace(self.plans[rank], **kept)
            path = f"flights.{plan.id}.present"
            if plan.present < 1 and not self._draw_chance(
                dice, path, plan.id, "present", plan.present
            ):
                self.absent.append(plan.id)

    def _pick(self, dice: SeededDice, flight: str, draw: Draw) -> int:
        if draw.path in self._fixed:
            place = [option.plain() for option in draw.options].index(self._fixed[draw.path])
        else:
            place = dice.below(flight, draw.path, len(draw.options))
        self.values[draw.path] = draw.options[place].plain()
        return place

    def _draw_chance(
        self, dice: SeededDice, path: str, owner: str, kind: str, chance: float
    ) -> bool:
        comes = dice.below(owner, kind, _CHANCE_STEPS) < chance * _CHANCE_STEPS
        self.values[path] = self._fixed.get(path, comes)
        return bool(self.values[path])
