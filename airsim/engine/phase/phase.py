"""One air phase, which can be played a turn at a time, and copied between turns."""

from collections.abc import Mapping
from typing import Any

from airsim.engine.phase import ground, missions, new_orders, saving, tower
from airsim.engine.phase.draws import Draws
from airsim.engine.phase.forces import bring_in
from airsim.engine.phase.journal import Journal
from airsim.engine.phase.score import tidy_sum
from airsim.engine.phase.sky import Sky, Tabletop
from airsim.engine.phase.turns import play_turn, start_flights, tell_weather
from airsim.rules import events
from airsim.rules.dice.seeded import SeededDice
from airsim.scenario.model import Forces, Scenario
from airsim.scenario.plans import Mission
from airsim.version import FORMAT, VERSION


class Phase:
    """All of its state is plain data in `sky`. The SimPy processes start with its first step."""

    def __init__(self, sky: Sky, draws: Draws) -> None:
        self.sky = sky
        self.draws = draws
        self.turn = sky.turn  # the one about to be played
        self.over = False
        self._is_quiet = False  # Nothing is in the air, and nothing can take off or march.
        self._is_running = False
        self._has_new_orders = False  # Some flight has yet to take them.

    def send(self, id: str, orders: tuple[Mission, ...]) -> None:
        """New orders, which the flight takes as the coming turn begins."""
        flight = self.sky.flights[id]
        flight.orders_sent = orders if new_orders.are_news(flight, orders) else None
        waiting = [new_orders.not_yet_taken(one) for one in self.sky.roster]
        self._has_new_orders = waiting.count(None) < len(waiting)

    def wake(self, scenario: Scenario | None = None) -> None:
        """Get ready for a change to the pieces. Their processes start afresh with the next step."""
        was = self.sky
        was.clock.stop()
        self.sky = sky = was.copy(scenario)
        self.seat(was.tabletop)
        if sky.journal is not None and was.journal is not None:
            sky.journal.events = was.journal.events  # Observers follow this very list.
            for turn in range(sky.journal.turn + 1, self.turn):  # These were too quiet to play.
                sky.journal.turn = turn
                tell_weather(sky, sky.journal)
            sky.journal.turn = self.turn
        self._is_quiet = self._is_running = False

    def step(self) -> None:
        """Play one turn. The last one ends the phase."""
        if self._has_new_orders:
            self.wake()
            self.sky.turn = self.turn
            self._has_new_orders = new_orders.take_all(self.sky)
        if not self._is_quiet:
            self.sky.turn = self.turn
            self._start_processes()
            self._is_quiet = not play_turn(self.sky)
        self.turn += 1
        if self.turn > self.sky.scenario.turns:
            self._end()

    def finish(self) -> None:
        """Play the turns that are left."""
        while not self.over and (self._has_new_orders or not self._is_quiet):
            self.step()
        if not self.over:
            self.turn = self.sky.scenario.turns + 1
            self._end()

    def stop(self) -> None:
        """End it before its last turn. Orders stay open, and no survival is scored."""
        if self.sky.journal is not None:
            self.sky.journal.turn = max(self.sky.scenario.first_turn, self.turn - 1)
        self._close("stopped")

    def copy(self) -> "Phase":
        """A phase that goes on by itself from here, with the same dice. Nobody is seated at it."""
        other = Phase(self.sky.copy(), self.draws)
        other.turn, other.over, other._is_quiet = self.turn, self.over, self._is_quiet
        other._has_new_orders = self._has_new_orders
        other.seat(None)
        return other

    def use_dice(self, dice: SeededDice) -> None:
        """From now on. Each stream is read on from the place that the earlier dice had come to."""
        dice.skip(self.sky.dice.taken())
        self.sky.dice = dice
        self.seat(self.sky.tabletop)

    def seat(self, table: Tabletop | None) -> None:
        """Put every roll and choice from now on to a table."""
        sky = self.sky
        sky.tabletop = table
        listener = None if sky.journal is None else sky.journal.rolled
        sky.dice.watch(listener, None if table is None else table.roll)

    @property
    def events(self) -> list[events.Event]:
        return [] if self.sky.journal is None else self.sky.journal.events

    def position(self) -> dict[str, Any]:
        """As a scenario that goes on from the coming turn."""
        return saving.as_scenario(self.sky, self.turn)

    def _start_processes(self) -> None:
        if not self._is_running:
            self._is_running = True
            start_flights(self.sky)

    def _end(self) -> None:
        sky = self.sky
        ground.score_survivors(sky)
        # A game that was saved after its end has accounted for its orders already.
        if sky.turn <= sky.scenario.turns or sky.order_reports:
            self._start_processes()  # Each flight's process knows what it waits for.
            for flight in sky.roster:
                if flight.has_order() or flight.later:
                    held_by = "" if flight.away else tower.why_never_launched(sky, flight)
                    missions.report_leftovers(sky, flight, held_by)
        self._close("last_turn" if sky.turn >= sky.scenario.turns else "nothing_left")

    def _close(self, reason: str) -> None:
        sky, self.over = self.sky, True
        sky.clock.stop()
        sky.score = {side: tidy_sum(points) for side, points in sky.score.items()}
        if sky.journal is not None:
            sky.journal.add(events.PhaseEnded(reason, dict(sky.score)))


def begin_phase(
    scenario: Scenario,
    seed: int,
    run: int = 0,
    number: int = 0,
    *,
    journal: bool = False,
    forces: Forces | None = None,
    fixed: Mapping[str, Any] | None = None,
) -> Phase:
    """Run `run` of a seed, before its first turn. It keeps events only with a `journal`.

    In a campaign, `number` gives each phase dice of its own, and `forces` are what the earlier
    phases have left. `fixed` holds draws that have fallen already.
    """
    draws = Draws(scenario, SeededDice(seed, run, number), fixed or {})
    return _set_up(scenario, draws, SeededDice(seed, run, number), journal, forces, False)


def begin_rehearsal(scenario: Scenario, run: int | None = None) -> Phase:
    """A phase in which nobody fires. Nothing is drawn at random either, unless a `run` is named."""
    draws = Draws(scenario, None if run is None else SeededDice(0, run), {})
    return _set_up(scenario, draws, SeededDice(0), True, None, True)


def _set_up(
    scenario: Scenario, draws: Draws, dice: SeededDice, journal: bool, forces: Forces | None,
    rehearsal: bool,
) -> Phase:  # fmt: skip
    sky = Sky(scenario, draws.plans, dice, draws.missed_weather)
    sky.rehearsal = rehearsal
    for id in draws.absent:
        sky.flights[id].present = sky.flights[id].flies = False
    phase = Phase(sky, draws)
    if journal:
        sky.journal = _opened_journal(sky, draws)
        phase.seat(None)
    if forces is not None:
        bring_in(sky, forces)
    if scenario.in_mid_game:
        saving.set_up(sky)
        for flight in sky.roster:
            if flight.plan.new_missions is not None:
                phase.send(flight.id, flight.plan.new_missions)
    if phase.turn > scenario.turns:
        phase._end()
    return phase


def _opened_journal(sky: Sky, draws: Draws) -> Journal:
    journal = Journal(sky.board, sky.flights, sky.turn)
    journal.add(events.PhaseBegun(FORMAT, VERSION))
    for side, points in sky.scenario.handicap_due.items():
        journal.add(events.Handicap(side, points))
    for path, value in draws.values.items():
        if path.startswith("flights."):
            journal.add(events.Drawn(path.split(".")[1], path, value))
    for number in sky.scenario.doubtful_weather:
        state = "missed" if number in sky.missed_weather else "drawn"
        journal.add(events.Weather(number, sky.scenario.house_rules.weather[number].kind, state))
    return journal
