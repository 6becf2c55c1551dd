"""A game in progress: setting it up from a scenario, and writing it back as one."""

from typing import Any

from airsim.engine.phase import missions, new_orders
from airsim.engine.phase.pieces import COMPLETED, Flight, OpenFight
from airsim.engine.phase.search import hardest_to_find
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.scenario.spec import FlightStateSpec, GameSpec, OpenFightSpec, RecordSpec, given


def set_up(sky: Sky) -> None:
    """Put everything where a scenario that starts in mid-game says it is."""
    game = sky.scenario.game or GameSpec.model_construct()
    for side, points in game.score.items():
        sky.score[side] += points
    sky.fights_opened, sky.stages = game.fights, game.stages
    sky.covered = {(zone.side, zone.hex): zone.turns for zone in game.covered}
    sky.progress = {id: one.progress for id, one in game.objectives.items()}
    sky.earned = {id: float(one.points) for id, one in game.objectives.items()}
    sky.dice.skip(
        {(id, kind): count for id, kinds in game.rolled.items() for kind, count in kinds.items()}
    )
    aloft = []
    for flight in sky.roster:
        if flight.plan.record is not None:
            for name, count in given(flight.plan.record).items():
                setattr(flight, name, count)
        if (state := flight.plan.state) is not None:
            flight.ready = state.ready or 0
            flight.alarm, flight.alarm_for = state.alarm or 0, state.alarm_for or ""
            if state.hex is not None and flight.flies and flight.strength:
                flight.hex = state.hex
                _put_aloft(sky, flight, state)
                aloft.append((flight, state))
    for flight, state in aloft:
        _resume_order(sky, flight, state)
    for number in sorted({state.fight for _, state in aloft if state.fight}):
        members = [(flight, state) for flight, state in aloft if state.fight == number]
        if len({flight.side for flight, _ in members}) > 1 and not sky.rehearsal:
            saved = game.open_fights.get(str(number), OpenFightSpec.model_construct())
            _resume_fight(sky, number, saved, members)


def _put_aloft(sky: Sky, flight: Flight, state: FlightStateSpec) -> None:
    flight.sorties = max(1, flight.sorties)
    flight.took_off = sky.turn - state.turns_flown
    flight.avoids_flak = bool(flight.order.avoid)
    flight.broken, flight.rounds = (
        state.broken,
        state.ammunition_used if "ammunition_used" in sky.options.rule_set.keys else 0,
    )
    flight.fought_in, flight.evades = sky.turn - 1, state.evades
    legs = list(flight.mission.legs())
    flight.take_up(legs[state.leg])
    flight.loads, flight.done = state.loads, tuple(legs[: state.leg + (state.result == COMPLETED)])
    sky.enter_air(flight)
    if sky.journal is not None:
        sky.journal.took_off(flight, resumed=True)
    flight.unfound = sky.has_searches and not state.fight and _begins_unfound(sky, flight, state)
    if flight.unfound and sky.journal is not None:
        sky.journal.add(events.Search(flight.id, False, None, None))


def _begins_unfound(sky: Sky, flight: Flight, state: FlightStateSpec) -> bool:
    """A saved game says so. In a position that somebody wrote, nobody has searched yet."""
    seen = sky.scenario.sightings.get(flight.id)
    is_settled = sky.scenario.game is not None or (seen is not None and seen.in_sight)
    return state.unfound or not (is_settled or hardest_to_find(sky, flight) is None)


def _resume_order(sky: Sky, flight: Flight, state: FlightStateSpec) -> None:
    flight.quarry_got_away = state.quarry_got_away
    if not flight.has_order():
        flight.result = COMPLETED  # There is nothing for it to fail.
        missions.go_home(sky, flight)
        return
    quarry = sky.flights[state.quarry] if state.quarry else flight.order.pick_quarry(flight, sky)
    flight.quarry = None if quarry is None else sky.flights[quarry.id]
    patrols = flight.patrols
    missions.begin(sky, flight)
    flight.patrols = patrols or flight.patrols
    flight.waypoints = flight.order.via[state.waypoints_passed :]
    flight.pass_waypoints()
    flight.progress, flight.result = state.progress, state.result or ""
    if state.broken and state.fight is None:
        missions.fail(sky, flight, "failed_fortitude")
        missions.go_home(sky, flight)
    elif state.homebound:
        missions.fail(sky, flight, "ordered")
        missions.go_home(sky, flight)
    elif missions.is_over(flight):
        missions.move_on(sky, flight)


def _resume_fight(
    sky: Sky, number: int, saved: OpenFightSpec, members: list[tuple[Flight, FlightStateSpec]]
) -> None:
    fight = sky.open_fight(members[0][0].hex if saved.hex is None else saved.hex, number)
    if saved.initiative:
        members = sorted(members, key=lambda member: saved.initiative.index(member[0].id))
    if sky.journal is not None:
        sky.journal.add(events.FightOpened(number, sky.journal.place(fight.hex), None, None))
    for flight, state in members:
        seat = fight.seat(flight)
        seat.target, seat.stages = state.target or "", state.stages
        seat.command, seat.cornered = state.command or "", state.cornered
        if sky.journal is not None:
            sky.journal.joined(number, flight)
    if sky.journal is not None:
        for seat in fight.seats:
            if seat.target:
                sky.journal.targeted(seat.flight.id, seat.target, "resumed")
                sky.journal.events[-1]["fight"] = number
    fight.opened = bool(saved.initiative) and "initiative" in sky.options.rule_set.keys
    fight.attacking, fight.stages = saved.attacking or "", saved.stages
    fight.slipped, fight.opener = list(saved.slipped), saved.opener or ""


def as_scenario(sky: Sky, next_turn: int) -> dict[str, Any]:
    """The position as a scenario that goes on from `next_turn`, with this run's draws fixed."""
    scenario, written = sky.scenario, sky.scenario.names.written
    document = scenario.to_dict()
    for key in ("first_turn", "game"):
        document.pop(key, None)
    head = {key: document.pop(key) for key in ("format", "name", "turns")}
    for id, site in sky.sites.items():
        entry = document[scenario.entry_of(id)[0]][id]
        damage = site.plan.strength - site.strength
        for key in ("damage", "hidden", "revealed", "last_known"):
            entry.pop(key, None)
        entry |= _filled(damage=damage, hidden=site.hidden, revealed=site.known and site.hidden)
        entry |= _filled(scored=site.scored)
        if not site.known and site.last_known is not None:
            entry["last_known"] = written(site.last_known)
        if site.plan.route or site.hex != site.plan.hex:
            entry["hex"] = written(site.hex)
        if site.plan.route:
            entry["waypoints_passed"] = site.waypoints_passed()
    for number in scenario.doubtful_weather:
        document["weather"][number]["chance"] = int(number not in sky.missed_weather)
    for flight in [one for one in sky.roster if not one.plan.is_unknown_enemy]:
        document["flights"][flight.id] = flight_entry(sky, flight, next_turn)
    rolled: dict[str, dict[str, int]] = {}
    for (id, kind), count in sorted(sky.dice.taken().items()):
        rolled.setdefault(id, {})[kind] = count
    game = _filled(
        score=dict(sky.score),
        handicap=dict(scenario.handicap),
        fights=sky.fights_opened,
        stages=sky.stages,
        open_fights={fight.number: _fight_entry(sky, fight) for fight in sky.fights},
        covered=[
            {"side": side, "hex": written(hex), "turns": sky.covered.get((side, hex), 0)}
            for side, hex in scenario.zones
        ],
        objectives={
            id: {"progress": progress, "points": sky.earned.get(id, 0)}
            for id, progress in sorted(sky.progress.items())
        },
        rolled=rolled,
    )
    return head | {"first_turn": next_turn} | document | {"game": game}


def flight_entry(sky: Sky, flight: Flight, next_turn: int) -> dict[str, Any]:
    """A flight as it stands, with the orders that are left to it."""
    entry: dict[str, Any] = flight.plan.node.plain()
    sorties = [flight.sortie, *flight.later] if flight.has_order() else flight.later
    orders = [sortie.node.plain() for sortie in sorties]
    if flight.has_order() and not flight.flies_again:
        orders[0].pop("repeat", None)
    for key in ("orders", "present", "state", "record"):
        entry.pop(key, None)
    entry |= {"airfield": flight.home.id, "strength": flight.strength}
    if not (flight.strength or flight.lost):  # The organiser has taken its aircraft away.
        entry["grounded"] = True
    if not flight.present:
        entry["present"] = 0
    if orders:
        entry |= {"order": orders[0]} if len(orders) == 1 else {"orders": orders}
    if flight.away:
        state = _state_entry(sky, flight, next_turn)
    else:
        state = _filled(ready=flight.ready if flight.ready > next_turn else 0)
        state |= _filled(alarm_for=flight.alarm_for, alarm=flight.alarm_for and flight.alarm)
    if (waiting := new_orders.not_yet_taken(flight)) is not None:
        state["new_orders"] = [sortie.node.plain() for sortie in waiting]
    counts = {name: getattr(flight, name) for name in RecordSpec.model_fields}
    counts["orders_used"] += sorties[0].number if sorties else flight.next_number
    record = _filled(**counts)
    return entry | _filled(state=state, record=record)


def _state_entry(sky: Sky, flight: Flight, next_turn: int) -> dict[str, Any]:
    state = _filled(
        hex=sky.scenario.names.written(flight.hex),
        turns_flown=next_turn - flight.took_off,
        leg=len(list(flight.sortie.legs())) - len(list(flight.mission.legs())),
        loads=flight.loads if sky.scenario.limits else 0,
        waypoints_passed=0 if flight.homebound else len(flight.order.via) - len(flight.waypoints),
        progress=flight.progress,
        result=flight.result if flight.has_order() else "",
        homebound=flight.homebound,
        unfound=flight.unfound,
        quarry=flight.quarry and flight.quarry.id,
        quarry_got_away=flight.quarry_got_away,
        broken=flight.broken,
        ammunition_used=flight.rounds,
        evades=list(flight.evades) if flight.fought_in == next_turn - 1 else [],
    )
    if flight.fight is not None:
        seat = next(seat for seat in flight.fight.seats if seat.flight is flight)
        state |= _filled(
            fight=flight.fight.number,
            target=seat.target,
            stages=seat.stages,
            command=seat.command,
            cornered=seat.cornered,
        )
    return state


def _fight_entry(sky: Sky, fight: OpenFight) -> dict[str, Any]:
    ranked = fight.opened and "initiative" in sky.options.rule_set.keys
    return _filled(
        hex=sky.scenario.names.written(fight.hex),
        stages=fight.stages,
        initiative=[seat.flight.id for seat in fight.seats] if ranked else [],
        attacking=fight.attacking,
        opener=fight.opener,
        slipped=list(fight.slipped),
    )


def _filled(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
