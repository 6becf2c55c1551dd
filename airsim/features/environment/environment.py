"""A `Game` behind PettingZoo's parallel interface."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from airsim.base import language
from airsim.base.errors import InputError, suggestion
from airsim.base.language import tr
from airsim.commands import arguments
from airsim.commands.policies import OnePerSide
from airsim.features.environment.observing import COLUMNS, FIRST_CANDIDATE, Offer, Sizes, shapes_of
from airsim.game.game import Game
from airsim.orders import ORDERS
from airsim.orders.planning_context import Keys
from airsim.scenario.model import Scenario

BySide = dict[str, Any]


class Environment(ParallelEnv):  # type: ignore[misc]
    """Each side chooses an action for each of its flights, and then a turn is played.

    Attributes:
        game: The episode's `Game`, with both sides' secrets.
        columns: The names of the columns of each array in an observation.
        order_types: The types of order, in the order of their codes.
    """

    render_mode = None
    columns = COLUMNS

    def __init__(self, scenario: Scenario, sizes: Sizes, policies: OnePerSide) -> None:
        self.metadata = {"name": "airsim", "render_modes": []}
        self._scenario, self._sizes, self._policies = scenario, sizes, policies
        self._lang, self.order_types = language.current(), list(ORDERS)
        self._seed, self._next_run = arguments.seed_of(None, secret=True), 0
        self._offers: dict[str, Offer] = {}
        self._paid: dict[str, float] = {}
        self.game = self._new_game()
        self.possible_agents = list(scenario.sides)
        self.agents: list[str] = []
        self.observation_spaces, self.action_spaces = {}, {}
        actions = FIRST_CANDIDATE + sizes.candidates
        for side in scenario.sides:
            flights = len(self.game.view(side).flights)
            shapes = shapes_of(flights, sizes).items()
            arrays = spaces.Dict({name: spaces.Box(-np.inf, np.inf, one) for name, one in shapes})
            masks = spaces.Tuple([spaces.MultiBinary(actions) for _ in range(flights)])
            self.observation_spaces[side] = spaces.Dict(observation=arrays, action_mask=masks)
            self.action_spaces[side] = spaces.MultiDiscrete(np.full(flights, actions))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[BySide, BySide]:
        """Begin run 0 of the seed; or without one, the next run of the last seed."""
        with language.speaking(self._lang):
            if seed is not None:
                self._seed, self._next_run = arguments.seed_of(seed), 0
            self.game = self._new_game()
            self._next_run += 1
            self.agents = [] if self.game.over else list(self.possible_agents)
            self._paid = dict.fromkeys(self.possible_agents, 0.0)
            return self._observe()

    def step(self, actions: Mapping[str, Any]) -> tuple[BySide, BySide, BySide, BySide, BySide]:
        """Play a turn. A side that is left out keeps its orders."""
        with language.speaking(self._lang):
            if not self.agents:
                raise InputError(tr("no game is being played; call reset"))
            orders = {side: self._orders(side, action) for side, action in actions.items()}
            for side, own in orders.items():
                if own:
                    self.game.order(side, own)
            self.game.step()
            observations, infos = self._observe()
        sides, over = self.possible_agents, self.game.over
        self.agents = [] if over else self.agents
        ended, truncated = dict.fromkeys(sides, over), dict.fromkeys(sides, False)
        return observations, self._rewards(), ended, truncated, infos

    def _new_game(self) -> Game:
        return Game(self._scenario, seed=self._seed, run=self._next_run, policies=self._policies)

    def _orders(self, side: str, action: Any) -> dict[str, list[Keys]]:
        if side not in self.agents:
            advice = suggestion(str(side), self.agents)
            raise InputError(tr("there is no side {side!r}; {advice}", side=side, advice=advice))
        space, numbers = self.action_spaces[side], np.asarray(action)
        if not space.contains(numbers):
            message = tr(
                "the action of {side} must be a whole number from 0 to {most} for each of its "
                "flights ({count}), not {action!r}",
                side=side, most=FIRST_CANDIDATE + self._sizes.candidates - 1, count=len(space),
                action=action,
            )  # fmt: skip
            raise InputError(message)
        return self._offers[side].orders(numbers.tolist())

    def _observe(self) -> tuple[BySide, BySide]:
        observations, infos = {}, {}
        for side in self.possible_agents:
            offer = self._offers[side] = Offer(self.game.view(side), self._sizes)
            observations[side] = {"observation": offer.arrays(), "action_mask": offer.masks()}
            infos[side] = {
                "flights": list(offer.view.flights), "enemies": offer.enemies, "sites": offer.sites,
                "candidates": offer.candidates,
            }  # fmt: skip
        return observations, infos

    def _rewards(self) -> dict[str, float]:
        """They add up to a side's margin. The enemy's score is secret until the end."""
        due = scores = {side: float(offer.view.score) for side, offer in self._offers.items()}
        if self.game.over:
            due = {side: 2 * own - sum(scores.values()) for side, own in scores.items()}
        paid, self._paid = self._paid, due
        return {side: due[side] - paid[side] for side in due}
