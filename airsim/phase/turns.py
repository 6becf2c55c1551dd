"""The sequence of a turn: what is settled for everybody at once, between the processes' parts."""

from airsim import events
from airsim.phase import effects, ground, movement, touchdown, tower
from airsim.phase.clock import COMBAT, DAWN, DUSK, LANDING, NEXT_ORDERS, RECALL, TAKE_OFF
from airsim.phase.journal import Journal
from airsim.phase.processes import fight_process, flight_process
from airsim.phase.sky import Sky


def play_turns(sky: Sky, last_turn: int) -> None:
    clock, newest_fight = sky.clock, 0
    for flight in sky.roster:
        if flight.flies:
            clock.start(flight_process(sky, flight))
    clock.play(sky.turn, DAWN)  # A saved game may have no turn left to do this.
    for turn in range(sky.turn, last_turn + 1):
        sky.turn = turn
        if sky.journal is not None:
            sky.journal.turn = turn
            _tell_weather(sky, sky.journal)

        _take_off(sky)
        movement.move(sky)
        for fight in sky.fights:
            if fight.number > newest_fight:
                newest_fight = fight.number
                clock.start(fight_process(sky, fight))
        if sky.fights:
            clock.play(turn, COMBAT)

        effects.carry_out_orders(sky)
        clock.play(turn, NEXT_ORDERS)
        effects.divert(sky)

        clock.play(turn, RECALL)
        touchdown.bring_home(sky)
        if sky.last_exit == turn:
            clock.play(turn, LANDING)
            touchdown.release_followers(sky)
            clock.play(turn, DUSK)
        marching = bool(sky.scenario.columns) and ground.march(sky)
        if not (sky.airborne or marching) and not tower.anything_can_take_off(sky):
            return


def _take_off(sky: Sky) -> None:
    sky.clock.play(sky.turn, DAWN)
    if tower.drop_void_orders(sky):
        sky.clock.play(sky.turn, DAWN)
    sky.take_offs.clear()
    for wave, asking in enumerate(sky.asking):
        if asking or sky.journal is not None:
            tower.clear(sky, wave)
            sky.clock.play(sky.turn, TAKE_OFF + wave)


def _tell_weather(sky: Sky, journal: Journal) -> None:
    rules = sky.scenario.house_rules
    for number, state in rules.changes(sky.turn, sky.scenario.first_turn):
        if number not in sky.missed_weather:
            journal.add(events.Weather(number, rules.weather[number].kind, state))
