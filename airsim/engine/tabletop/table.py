"""The base of everything that rolls or chooses in a fight in the place of doctrine."""

from airsim.engine.phase.sky import Sky
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll


class DefaultTable:
    """By itself it leaves every roll to the seeded dice, and every choice to doctrine."""

    now = (0, 0)  # the turn, and the stage of the fight in that turn

    def begin_stage(self, sky: Sky, stage: int) -> None:
        self.now = sky.turn, stage

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        """A table that shows the fight to somebody takes note of its state here."""

    def roll(self, roll: DiceRoll) -> int | None:
        return None

    def command(self, fight: Fight, state: State, flight: int) -> str:
        return state.command[flight]

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        return default
