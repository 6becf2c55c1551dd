"""The sequence of a turn: what is settled for everybody at once, between the processes' parts."""

from airsim.engine.phase import effects, ground, movement, new_orders, touchdown, tower
from airsim.engine.phase.clock import COMBAT, DAWN, RECALL
from airsim.engine.phase.journal import Journal
from airsim.engine.phase.processes import fight_process, flight_process
from airsim.engine.phase.search import search_for
from airsim.engine.phase.sky import Sky
from airsim.rules import events


def start_flights(sky: Sky) -> None:
    for flight in sky.roster:
        if flight.flies:
            sky.clock.start(flight_process(sky, flight))
    sky.clock.play(sky.turn, DAWN)


def play_turn(sky: Sky) -> bool:
    """Play `sky.turn`. Returns whether anything can still happen in a later one."""
    clock, turn = sky.clock, sky.turn
    if sky.journal is not None:
        sky.journal.turn = turn
        tell_weather(sky, sky.journal)

    if sky.has_searches:
        for flight in sky.airborne:
            search_for(sky, flight)
    _take_off(sky)
    if sky.turning_about:
        new_orders.turn_about(sky)
    movement.move(sky)
    if sky.fights:
        for fight in sky.fights:
            if not fight.has_process:
                fight.has_process = True
                clock.start(fight_process(sky, fight))
        clock.play(turn, COMBAT)

    effects.carry_out_orders(sky)
    clock.let_act()
    effects.divert(sky)

    clock.play(turn, RECALL)
    touchdown.bring_home(sky)
    if sky.last_exit == turn:
        touchdown.clear_to_land(sky)
        clock.let_act()
        touchdown.release_followers(sky)
        clock.let_act()
    marching = bool(sky.scenario.columns) and ground.march(sky)
    return bool(sky.airborne) or marching or tower.anything_can_take_off(sky)


def _take_off(sky: Sky) -> None:
    sky.clock.play(sky.turn, DAWN)
    if tower.drop_void_orders(sky):
        sky.clock.let_act()
    sky.take_offs.clear()
    for wave, asking in enumerate(sky.asking):
        if asking or sky.journal is not None:
            tower.clear(sky, wave)
            sky.clock.let_act()


def tell_weather(sky: Sky, journal: Journal) -> None:
    rules = sky.scenario.house_rules
    for number, state in rules.changes(journal.turn, sky.scenario.first_turn):
        if number not in sky.missed_weather:
            journal.add(events.Weather(number, rules.weather[number].kind, state))
