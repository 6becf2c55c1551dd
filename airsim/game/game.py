"""One air phase that can be stepped, viewed, copied, saved, opened and finished."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any, cast

from airsim.base import files, language
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.files import Destination
from airsim.base.language import tr
from airsim.commands import arguments
from airsim.commands.arguments import OrderFiles, Overrides, ScenarioSource
from airsim.commands.policies import OnePerSide, policies_of
from airsim.engine.commanders import ask_commanders
from airsim.engine.live import LivePhase, Sent, warnings_about
from airsim.engine.phase import metrics
from airsim.engine.phase.phase import Phase, begin_phase
from airsim.engine.tabletop.policies import Policies, PolicyTable
from airsim.engine.tabletop.scripted import DiceFileTable
from airsim.engine.views.view import View, fire_by_site, sightings_by_true_id
from airsim.game.files import RUN_FILES
from airsim.game.result import GameSoFar, Run, run_result
from airsim.game.saves import Save
from airsim.game.start import Start, load_start, start_of
from airsim.present.result import WarningEntry, image_format_of
from airsim.rules.dice.seeded import SeededDice
from airsim.rules.events import Event
from airsim.scenario import loading
from airsim.scenario.formats.dice import Choice, Script, load_dice
from airsim.scenario.known import check_side
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source
from airsim.version import stamp


class Game:
    """An air phase that is played a turn at a time.

    Stepped to its end, it has the events of `run` with the same arguments.

    Args:
        scenario: A path, the name of a shipped scenario, a dict, or what `load` returned.
        seed: The same seed gives the same game. Without one, a long secret seed is drawn.
        run: Which run of that seed's batch to play, from 0.
        dice: A dice file, with rolls and choices from the table.
        policies: By side, a function that is given each `Decision` in a fight.
        commanders: By side, a function that is given the side's `View` before each turn, and
            returns orders by flight, or None.
        orders: One side's orders, or both sides', laid over the scenario.
        overrides: Changes to the scenario, as `{dotted path: value}`.
        lang: "en" or "ru", for errors and reports. The default is AIRSIM_LANG, or "en".
    """

    def __init__(
        self,
        scenario: ScenarioSource,
        *,
        seed: int | None = None,
        run: int | None = None,
        dice: Source | None = None,
        policies: OnePerSide = None,
        commanders: OnePerSide = None,
        orders: OrderFiles = None,
        overrides: Overrides = None,
        lang: str | None = None,
    ) -> None:
        with language.speaking(lang):
            loaded, stored = load_start(scenario, overrides, orders, seed)
            start = start_of(loaded, stored, seed, run, dice, is_secret=True)
            self._begin(with_players(start, policies, commanders))

    @staticmethod
    def open(
        path: str | os.PathLike[str],
        *,
        policies: OnePerSide = None,
        commanders: OnePerSide = None,
        lang: str | None = None,
    ) -> "Game":
        """The game that `save` wrote, at the turn where it was saved.

        Args:
            path: Its file. The summary.json of a run opens too, where that run ended.
            policies: Those that are to choose from now on. A file holds only what they chose.
            commanders: Those that are to give orders from now on.
            lang: As for `Game`.
        """
        with language.speaking(lang):
            scenario, stored = load_start(path, None, None)
            if stored is None:
                message = tr("this is not a saved game; to begin one, give it to airsim.Game")
                raise InputError(Problem(message, os.fspath(path)))
            game = Game._from_start(start_of(scenario, stored, None, None, None))
            game._play_until(stored.turn or (stored.stop_after or scenario.turns) + 1)
            game._start = with_players(game._start, policies, commanders)
            return game

    @property
    def scenario(self) -> Scenario:
        """The scenario with which it began, with both sides' secrets."""
        return self._start.scenario

    @property
    def seed(self) -> int:
        """The seed with which it began. Whoever knows it can foresee the dice."""
        return self._start.seed

    @property
    def turn(self) -> int:
        """The turn about to be played. Once the game is over, it is one more than the last."""
        return self._phase.turn

    @property
    def over(self) -> bool:
        """Whether its last turn has been played."""
        return self._phase.over

    @property
    def events(self) -> list[Event]:
        """All that has happened so far, with both sides' secrets."""
        return list(self._phase.events)

    def step(self) -> None:
        """Play one turn. If a function of yours or a dice file fails, the game stays as it was."""
        with language.speaking(self._lang):
            self._refuse_if_over()
            with self._undone_on_failure():
                self._play_until(self.turn + 1)

    def order(self, side: str, orders: Source) -> list[WarningEntry]:
        """Give new orders for the coming turn, and return warnings. If one is faulty, none counts.

        Args:
            side: The side's id.
            orders: By flight, an order or a list of them; or the path of an orders file. A flight
                that is not named keeps its orders, and `[]` sends one home.
        """
        with language.speaking(self._lang):
            self._refuse_if_over()
            sent, read = self._live.read_orders(self.view(side), orders)
            if sent["orders"]:
                self._live.take(sent)
            return [cast(WarningEntry, asdict(one)) for one in warnings_about(read)]

    def change(self, ground: Source) -> list[WarningEntry]:
        """Change the ground before the coming turn, and return warnings. It is all or nothing.

        Args:
            ground: A ground file or a dict, with any of `sites`, `airfields`, `flights` and
                `weather`. None in the place of a site removes it.
        """
        with language.speaking(self._lang):
            self._refuse_if_over()
            sent, notices = self._live.read_change(ground)
            if sent["ground"]:
                self._live.take(sent)
            return [cast(WarningEntry, asdict(one)) for one in notices]

    def view(self, side: str) -> View:
        """What one side knows now.

        Args:
            side: The side's id.
        """
        with language.speaking(self._lang):
            return self._live.view(check_side(self.scenario, side))

    def copy(self, *, seed: int | None = None) -> "Game":
        """A game that goes on by itself from here.

        Args:
            seed: For fresh dice from this turn on. Without it, the copy has the same dice.
        """
        other = Game.__new__(Game)
        other._start, other._lang = self._start, self._lang
        other._live, other._dice_file = (
            self._live.copy(),
            self._dice_file and self._dice_file.copy(),
        )
        other._choices = list(self._choices)
        if seed is not None:
            with language.speaking(self._lang):
                seeds = {
                    turn: one for turn, one in self._start.later_seeds.items() if turn < self.turn
                }
                seeds[self.turn] = arguments.seed_of(seed)
            other._start = replace(self._start, later_seeds=seeds)
        return other

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game to a file that `Game.open` reads. It holds both sides' secrets.

        Args:
            path: A new file, or an untouched save of this same game.
        """
        with language.speaking(self._lang):
            save = Save(
                files.expand_home(path), self._start.identity, (self.scenario.origin.source,)
            )
            document = stamp() | {"turn": self.turn} | self._as_repeated().to_dict()
            document["position"] = self._position()
            comment = tr("A saved game, with both sides' secrets.")
            save.write(
                {key: value for key, value in document.items() if value is not None}, comment
            )

    def finish(
        self,
        *,
        side: str | None = None,
        out: Destination | None = None,
        plots: str | bool | None = "png",
    ) -> Run:
        """Play the turns that are left, and return what `run` returns.

        Args:
            side: Give only what this side knows.
            out: The folder for its log, plots and replay. Without one, nothing is written.
            plots: The format of the plots: "png", "svg", or None for no plots.
        """
        with language.speaking(self._lang), files.protecting(RUN_FILES):
            side, image_format = arguments.side_of(side, self.scenario), image_format_of(plots)
            with self._undone_on_failure():
                self._play_until(self.scenario.turns + 1)
            return run_result(self._played(), partial(files.claim, out), image_format, side)

    def __repr__(self) -> str:
        return f"<Game {self.scenario.name!r}: {'over' if self.over else f'turn {self.turn}'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """SimPy's processes cannot be pickled, so the game is played again where it arrives."""
        players = [
            {side: one.packed() for side, one in own.items()}
            for own in (self._start.policies, self._start.commanders)
        ]
        return _again, (self._as_repeated(), self.turn, self._lang, *players)

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __copy__(self) -> "Game":
        return self.copy()

    # The rest is for airsim's own commands.

    @staticmethod
    def _from_start(start: Start) -> "Game":
        game = Game.__new__(Game)
        game._begin(start)
        return game

    @staticmethod
    def _resumed(start: Start, events: list[Event], position: Mapping[str, Any]) -> "Game":
        """A game with these events behind it, even if the rules have been corrected since."""
        turn, history = position["first_turn"], json.dumps(events)
        earlier = [sent for sent in start.sent if sent["turn"] < turn]
        with suppress(InputError):
            game = Game._from_start(replace(start, sent=earlier))
            game._play_until(turn)
            if json.dumps(game.events[1:]) == json.dumps(events[1:]):  # The first has the version.
                game._start = start
                game._take_what_was_sent()
                return game
        scenario = loading.restore(position)
        game = Game._from_start(Start(scenario, start.seed, start.run, phase=start.phase))
        game._phase.events[:] = json.loads(history)
        game._live = LivePhase(game._phase, cache(start.fielded), start.phases_to_come)
        game._start = start
        game._live.sent = earlier
        game._take_what_was_sent()
        return game

    def _begin(self, start: Start) -> None:
        scenario, script = start.scenario, start.script or Script()
        for choice in script.choices if start.policies else ():
            if (side := scenario.flights[choice.flight].side) in start.policies:
                message = tr("{side} has a policy, which makes its choices; remove this", side=side)
                raise InputError(choice.node.problem(message))
        self._start, self._lang = start, language.current()
        phase = begin_phase(
            scenario, start.seed, start.run, start.phase, journal=True, forces=start.forces
        )
        self._live = LivePhase(phase, cache(start.fielded), start.phases_to_come)
        self._dice_file = None if start.script is None else DiceFileTable(script, scenario)
        self._choices: list[Choice] = []  # that the policies have made
        self._take_what_was_sent()

    @property
    def _phase(self) -> Phase:
        return self._live.phase

    def _play_until(self, turn: int) -> None:
        """Up to the start of that turn, or to the end."""
        start, phase = self._start, self._phase
        while phase.turn < turn and not phase.over:
            if (seed := start.later_seeds.get(phase.turn)) is not None:
                phase.use_dice(SeededDice(seed, start.run, start.phase))
            choosing = PolicyTable(start.policies, start.seed, start.run, self._dice_file)
            phase.seat(choosing if start.policies else self._dice_file)
            self._step()
            self._choices += [Choice(*one) for one in choosing.taken]

    def _step(self) -> None:
        """With whoever is seated at the phase."""
        ask_commanders(self._live, self._start.commanders, self._start.seed, self._start.run)
        self._live.step()
        self._take_what_was_sent()

    def _take_what_was_sent(self) -> None:
        """In a game that is being played again."""
        for sent in self._start.sent:
            if sent["turn"] == self.turn and not self.over:
                self._take(sent)

    def _take(self, sent: Sent) -> None:
        if "dice" in sent:
            scenario = self._live.scenario
            self._dice_file = DiceFileTable(load_dice(sent["dice"], scenario), scenario)
        self._live.take(sent)

    def _refuse_if_over(self) -> None:
        if self.over:
            raise InputError(tr("The game is over."))

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        before = self._live.copy(with_observers=False), self._dice_file and self._dice_file.copy()
        choices = len(self._choices)
        try:
            yield
        except BaseException:
            self._live, self._dice_file = before
            del self._choices[choices:]
            raise

    def _as_repeated(self) -> Start:
        """Its start with all that was sent and chosen, so that it repeats with no user's code."""
        ahead = [sent for sent in self._start.sent if sent["turn"] > self.turn]
        start = replace(self._start, sent=[*self._live.sent, *ahead])
        if not (self._choices or start.policies):
            return start
        script = start.script or Script()
        return replace(start, script=replace(script, choices=[*script.choices, *self._choices]))

    def _played(self) -> GameSoFar:
        """The game so far. One that is not over is told as stopped, and can still go on."""
        phase, table = self._phase, self._dice_file
        if not self.over:
            phase = phase.copy()
            phase.stop()
        scenario, values = metrics.of_one_game(phase.sky)
        notices: list[Notice] = table.leftovers() if table and self.over else []
        return GameSoFar(
            self._as_repeated(), scenario, None if self.over else self.turn - 1, phase.events,
            values, notices, table.skipped if table else 0, self.copy()._position,
        )  # fmt: skip

    def _position(self) -> dict[str, Any]:
        """As a scenario that goes on from here."""
        state, start = self._phase.position(), self._start
        is_whole = self.scenario.view is None and len(self.scenario.sides) == 2
        views = [self.view(side) for side in self.scenario.sides if is_whole]
        for view in views:
            if seen := sightings_by_true_id(view):
                state["sightings"] = dict(sorted((state.get("sightings", {}) | seen).items()))
        if is_whole:
            state.pop("fired_on", None)
            if fire := [one for view in views for one in fire_by_site(view)]:
                state["fired_on"] = fire
        seeds = [start.seed, *(one for turn, one in start.later_seeds.items() if turn <= self.turn)]
        state["game"] = start.identity | {"seed": seeds[-1]} | state.pop("game")
        if rolls := (self._dice_file or DiceFileTable(Script(), self.scenario)).history():
            state["game"]["table_rolls"] = rolls
        return stamp() | {key: value for key, value in state.items() if key != "version"}


def with_players(start: Start, policies: OnePerSide, commanders: OnePerSide) -> Start:
    return replace(
        start,
        policies=policies_of(policies, start.scenario),
        commanders=policies_of(commanders, start.scenario, "commanders"),
    )


def _again(start: Start, turn: int, lang: str, policies: Policies, commanders: Policies) -> Game:
    with language.speaking(lang):
        game = Game._from_start(replace(start, policies={}, commanders={}))
        game._play_until(turn)
        game._start = replace(start, policies=policies, commanders=commanders)
        return game
