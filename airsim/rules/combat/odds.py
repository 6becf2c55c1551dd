"""How a fight ends and how long it takes: solved exactly, or sampled."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from airsim.base.errors import TooBigError
from airsim.rules.combat.chain import Beginning, Chain, Layer, step_cost
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import SeededDice

Vector = NDArray[np.float64]
Matrix = Any  # dense while it is small, where that is several times faster, and else sparse

_MOST_DENSE = 250
_NEGLIGIBLE = 1e-12
_LENGTH_TAIL = 1e-6
_LONGEST_LISTED = 400
# A sampled fight in which nothing has changed for so long is taken never to end.
_QUIET_STAGES = 300
_MOST_STALEMATES = 50


@dataclass(frozen=True)
class Endings:
    states: list[tuple[State, float]]  # each with its chance; one with flights present is open
    lengths: list[float]  # the chance that it ends with the first stage, the second...
    mean_stages: float | None  # none if it may never end
    runs: int | None = None  # none if exact
    stage_counts: Counter[int] | None = None


def solve(fight: Fight, begin: Beginning, stages: int | None, budget: int) -> Endings:
    """Find the exact odds. Raises TooBigError once more than `budget` steps have been played."""
    chain = Chain(fight, begin, stages, budget)
    states = chain.endings.states + chain.layers[0].states
    over = len(chain.endings.states)
    start = np.zeros(len(states))
    for destination, chance in chain.start:
        start[_column(destination, over)] += chance
    final = np.zeros(len(states))
    lengths = np.zeros(_LONGEST_LISTED if stages is None else stages)
    mean = 0.0
    for weight, stage in _stage_matrices(chain):
        reached, going_on = _advance(
            stage, start, over, len(lengths), _LENGTH_TAIL if stages is None else 0
        )
        lengths[: len(going_on) - 1] -= weight * np.diff(going_on)
        played = sum(going_on[:-1])
        if stages is None:
            reached, played = _absorb(stage, start, over)
        final += weight * reached
        mean += weight * played
    if not abs(final.sum() - 1) < 1e-9:
        raise TooBigError  # It ends so seldom that floating point cannot follow it.
    never_ends = stages is None and final[over:].sum() > _NEGLIGIBLE
    chances = [pair for pair in zip(states, final.tolist(), strict=True) if pair[1] > 0]
    if stages is None and not never_ends:
        chances = [(state, chance) for state, chance in chances if not state.present]
    possible = np.flatnonzero(lengths > _NEGLIGIBLE)
    listed = lengths[: possible[-1] + 1].clip(0).tolist() if len(possible) else []
    return Endings(chances, listed, None if never_ends else float(mean))


def sample(
    fight: Fight, begin: Beginning, stages: int | None, runs: int, seed: int, budget: float
) -> Endings:
    """Play the fight `runs` times, or fewer if the budget runs out."""
    outcomes: Counter[State] = Counter()
    played: Counter[int] = Counter()
    ended: Counter[int] = Counter()
    stalemates = 0
    for run in range(runs):
        dice = SeededDice(seed, run)
        state, count, quiet = begin(dice), 0, 0
        while state.present and count != stages and quiet < _QUIET_STAGES:
            before = state.present, state.strength, state.stages, state.elapsed
            fight.options.rule_set.play_stage(fight, state, dice)
            count += 1
            unchanged = before == (state.present, state.strength, state.stages, state.elapsed)
            quiet = quiet + 1 if unchanged and stages is None else 0
        outcomes[State(tuple(sorted(state.present)), state.strength, fate=state.fate)] += 1
        played[count] += 1
        ended[count] += not state.present
        stalemates += quiet == _QUIET_STAGES
        budget -= 2 * count * step_cost(fight)
        if stalemates == _MOST_STALEMATES or budget < 0:
            break
    total = outcomes.total()
    longest = min(max((count for count, n in ended.items() if n), default=0), _LONGEST_LISTED)
    return Endings(
        [(state, n / total) for state, n in outcomes.items()],
        [ended[count] / total for count in range(1, longest + 1)],
        None if stalemates else sum(count * n for count, n in played.items()) / total,
        total,
        played,
    )


def _column(destination: Any, endings: int) -> Any:
    """Vectors hold the endings first, and then the states of a layer."""
    return np.where(destination < 0, -1 - destination, destination + endings)


class _Step:
    """A layer's transitions as arrays, with each ending leading to itself."""

    def __init__(self, layer: Layer, following: Layer, endings: int) -> None:
        self.shape = endings + len(layer.states), endings + len(following.states)
        over = np.arange(endings)
        self.rows = np.concatenate([over, np.array(layer.sources, int) + endings])
        self.columns = np.concatenate([over, _column(np.array(layer.destinations, int), endings)])
        self.chances = np.concatenate([np.ones(endings), layer.chances])
        kinds = {mask: kind for kind, mask in enumerate({-1: None} | dict.fromkeys(layer.rankings))}
        self.masks = list(kinds)
        self.kinds = np.array([0] * endings + [kinds[mask] for mask in layer.rankings], int)
        self._matrices: dict[tuple[bool, ...], Matrix] = {}

    def under(self, ranking: int) -> tuple[bool, ...]:
        return tuple(bool(mask >> ranking & 1) for mask in self.masks)

    def matrix(self, open_kinds: tuple[bool, ...], dense: bool) -> Matrix:
        if open_kinds not in self._matrices:
            taken = np.array(open_kinds)[self.kinds]
            rows, columns, chances = self.rows[taken], self.columns[taken], self.chances[taken]
            if dense:
                size = self.shape[0] * self.shape[1]
                flat = np.bincount(rows * self.shape[1] + columns, chances, size)
                matrix: Matrix = flat.reshape(self.shape)
            else:
                matrix = sparse.csr_array((chances, (rows, columns)), self.shape)
            self._matrices = {open_kinds: matrix}
        return self._matrices[open_kinds]


def _stage_matrices(chain: Chain) -> Iterator[tuple[float, Matrix]]:
    """A whole stage under each initiative ranking that makes a difference, and its chance."""
    layers, endings = chain.layers, len(chain.endings.states)
    steps = [_Step(layer, layers[(n + 1) % len(layers)], endings) for n, layer in enumerate(layers)]
    dense = max(max(step.shape) for step in steps) <= _MOST_DENSE
    weights: dict[tuple[tuple[bool, ...], ...], float] = {}
    for ranking, chance in enumerate(chain.rankings):
        effect = tuple(step.under(ranking) for step in steps)
        weights[effect] = weights.get(effect, 0) + chance
    for effect, weight in weights.items():
        stage = steps[-1].matrix(effect[-1], dense)
        for step, open_kinds in zip(steps[-2::-1], effect[-2::-1], strict=True):
            stage = step.matrix(open_kinds, dense) @ stage
        yield weight, stage


def _advance(
    stage: Matrix, mass: Vector, over: int, count: int, tail: float
) -> tuple[Vector, list[float]]:
    """Play up to `count` stages from a distribution over states.

    Returns the new distribution, and the chance that the fight is still on before each stage.
    """
    forward = stage.T
    open_states = (np.arange(len(mass)) >= over).astype(float)
    going_on = [float(open_states.dot(mass))]
    while len(going_on) <= count and going_on[-1] > tail:
        mass = forward.dot(mass)
        going_on.append(float(open_states.dot(mass)))
    return mass, going_on


def _absorb(stage: Matrix, start: Vector, over: int) -> tuple[Vector, float]:
    """The final distribution over states, and the mean number of stages until it is reached.

    It lies in the closed classes of the chain: the endings, and fights that can never end.
    """
    if isinstance(stage, np.ndarray):
        # Nearly every fight ends, and then finding the classes would take longer than the rest.
        with suppress(TooBigError):
            rested, stages = _pass_through(stage, start, np.arange(over, len(start)))
            if abs(rested.sum() - 1) < _NEGLIGIBLE:
                return rested, stages
    _, classes = csgraph.connected_components(sparse.csr_array(stage), connection="strong")
    sources, destinations = stage.nonzero()
    leaky = classes[sources[classes[sources] != classes[destinations]]]
    passing = np.flatnonzero(np.isin(classes, leaky))
    # In order of classes the system is block triangular, and factorises with little fill.
    return _pass_through(stage, start, passing[np.argsort(classes[passing], kind="stable")])


def _pass_through(stage: Matrix, start: Vector, passing: NDArray[np.intp]) -> tuple[Vector, float]:
    leaving = stage[passing]
    inner = leaving[:, passing].T
    try:
        if isinstance(stage, np.ndarray):
            visits = np.linalg.solve(np.eye(len(passing)) - inner, start[passing])
        elif len(passing):
            system = sparse.csc_array(sparse.eye_array(len(passing)) - inner)
            visits = linalg.splu(system, permc_spec="NATURAL").solve(start[passing])
        else:
            visits = np.zeros(0)
    except (np.linalg.LinAlgError, RuntimeError):  # The system is singular.
        raise TooBigError from None
    rested = start + leaving.T @ visits
    rested[passing] = 0
    return rested, float(visits.sum())
