"""A fight as a Markov chain, found by playing its steps with every answer that dice can give."""

from collections.abc import Callable
from functools import partial

from airsim.rules.combat.fight import NOBODY, Fight, State, played
from airsim.rules.dice.base import Dice
from airsim.rules.dice.enumerated import EnumeratedDice

Beginning = Callable[[Dice], State]  # plays up to the start of a stage


def step_cost(fight: Fight) -> int:
    """What a step costs of the budget. Its time grows with the square of the flights."""
    return max(1, len(fight.flights) ** 2 // 20)


class Layer:
    """The distinct states that one step can meet, and where each of them can lead.

    A destination is a place in the next layer or, if negative, ending number -1 - destination.
    """

    def __init__(self) -> None:
        self.states: list[State] = []
        self.places: dict[tuple[object, ...], int] = {}
        self.explored = 0
        self.sources: list[int] = []
        self.destinations: list[int] = []
        self.chances: list[float] = []
        self.rankings: list[int] = []

    def place_of(self, state: State) -> int:
        place = self.places.setdefault(state.key(), len(self.states))
        if place == len(self.states):
            self.states.append(state)
        return place


class Chain:
    def __init__(self, fight: Fight, begin: Beginning, stages: int | None, budget: int) -> None:
        """Explore that many stages, or all. The budget counts the steps played, by their cost."""
        dice = EnumeratedDice(budget // step_cost(fight))
        steps = fight.options.rule_set.steps
        self.endings = Layer()
        self.layers = [Layer() for _ in steps]
        self.start = [
            (self._destination(state, self.layers[0]), chance)
            for state, chance, _ in dice.outcomes(partial(begin, dice))
        ]
        self.rankings = list(dice.rankings.values())
        depth = 0
        while self.layers[0].explored < len(self.layers[0].states) and depth != stages:
            depth += 1
            for number, step in enumerate(steps):
                layer, following = self.layers[number], self.layers[(number + 1) % len(steps)]
                # With a single step, the layer grows as it is explored.
                unexplored = range(layer.explored, len(layer.states))
                layer.explored = unexplored.stop
                for source in unexplored:
                    for state, chance, rankings in dice.outcomes(
                        partial(played, step, fight, layer.states[source], dice)
                    ):
                        layer.sources.append(source)
                        layer.destinations.append(self._destination(state, following))
                        layer.chances.append(chance)
                        layer.rankings.append(rankings)

    def _destination(self, state: State, following: Layer) -> int:
        if state.departures:
            state = _without_history(state)
        return following.place_of(state) if state.present else -1 - self.endings.place_of(state)


def _without_history(state: State) -> State:
    """Forget all but the fate and strength of flights that have left, so that states merge."""
    if not state.present:
        return State((), state.strength, fate=state.fate)
    kept = State(state.present, attacking=state.attacking, elapsed=state.elapsed)
    for me, strength in enumerate(state.strength):
        if me in state.present:
            kept.add(
                strength, state.broken[me], state.target[me], state.stages[me],
                state.rounds[me], state.command[me], me in state.cornered,
            )  # fmt: skip
        else:
            kept.add(strength, False, NOBODY, 0, 0, "", False)
    kept.fate = state.fate
    return kept
