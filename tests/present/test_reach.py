"""The reach that the editors shade is what a flight would fly under the forecast."""

import pytest

import airsim
from airsim.engine.phase.forces import sky_at_start
from airsim.present.editor_json import board_entry, plan_entry

MUD = {"mud": {"add": {"cruise": -2}}}


def day(weather, turns=8, **flight):
    """One flight, which flies 4 hexes a turn for 3 turns."""
    fields = {"east": {"side": "soviet", "hex": "0206"}, "west": {"side": "german", "hex": "1801"}}
    return airsim.load(
        {
            "turns": turns,
            "map": {"columns": 18, "rows": 11},
            "aircraft": {"Slow": {"base": "Po-2", "cruise": 4, "endurance": 3}},
            "airfields": fields,
            "flights": {"eye": {"aircraft": "Slow", "airfield": "east"} | flight},
            "weather_kinds": MUD,
            "weather": weather,
        }
    )


def reach(scenario):
    """The flight's entry, and its turn of arrival by hex."""
    plan = plan_entry(scenario, [])
    (flight,) = plan["flights"]
    table = plan["reaches"][flight["reach"]]
    by_steps = dict(enumerate(table.get("bySteps", ())))
    turns = table.get("byHex") or [
        by_steps.get(n, 0) for n in board_entry(scenario)["steps"]["east"]
    ]
    return flight, dict(zip(scenario.board.positions, turns, strict=True))


def along_the_row(scenario):
    """The turns for the 14 hexes to the east of the airfield."""
    _, turns = reach(scenario)
    return "".join(str(turns[scenario.board.at(column, 6)]) for column in range(3, 17))


@pytest.mark.parametrize(
    ("weather", "turns", "expected", "delay"),
    [
        ([], 8, "11112222333300", None),
        ([], 2, "11112222000000", None),
        ([{"kind": "mud"}], 8, "11223300000000", None),
        (
            [{"kind": "mud", "until": 2}],
            8,
            "11223333445500",
            None,
        ),  # A later take-off goes further.
        ([{"kind": "fog", "until": 2}], 4, "33334444000000", {"until": 3, "isWeather": True}),
        ([{"kind": "fog"}], 8, "00000000000000", {"until": None, "isWeather": True}),
    ],
)
def test_weather_and_the_last_turn_shorten_or_delay_it(weather, turns, expected, delay):
    scenario = day(weather, turns)
    assert (along_the_row(scenario), reach(scenario)[0].get("delay")) == (expected, delay)


def test_it_begins_after_a_turnaround_or_where_the_flight_is():
    resting = day([], state={"ready": 4})
    assert along_the_row(resting) == "44445555666600"
    assert reach(resting)[0]["delay"] == {"until": 4, "isWeather": False}
    assert along_the_row(day([], state={"hex": "1206", "turns_flown": 2})) == "00000111111111"


def test_under_an_area_of_weather_it_keeps_to_the_routes_that_are_flown():
    scenario = day([{"kind": "mud", "area": {"around": "0705", "radius": 2}}])
    sky, (_, turns) = sky_at_start(scenario), reach(scenario)
    me = sky.flights["eye"]
    errors = []
    for hex, turn in turns.items():
        flown = sky.turns_to_fly(me, me.hex, scenario.board.route(me.hex, hex), 1)
        errors.append(abs(min(flown, 4) - (turn or 4)))
    assert along_the_row(scenario) != along_the_row(day([]))
    assert max(errors) <= 1
    assert sum(errors) < len(errors) / 20
