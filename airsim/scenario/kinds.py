"""Which kind of file a tree is, going by what it holds, and which command takes each kind."""

from typing import NamedTuple

from airsim.base.language import phrase, tr
from airsim.reading.commandline import flag
from airsim.reading.nodes import Node


class Kind(NamedTuple):
    noun: str
    use: str
    keys: tuple[str, ...] = ()  # those at the top that only this kind has


KINDS = {
    "scenario": Kind(
        phrase("a scenario"),
        phrase("give it to airsim run, check or batch"),
        ("map", "airfields", "game"),
    ),
    "campaign": Kind(
        phrase("a campaign file"),
        phrase("give it to airsim campaign, or name one of its scenarios"),
        ("phases",),
    ),
    "study": Kind(
        phrase("a study file"), phrase("give it to airsim plan"), ("scenario", "budget", "goal")
    ),
    "dice": Kind(
        phrase("a dice file"), phrase("give it to airsim run SCENARIO {option}"), ("rolls", "seed")
    ),
    "roster": Kind(
        phrase("a roster file"),
        phrase("give it to airsim campaign CAMPAIGN {option}"),
        ("next_phase", "score", "lost"),
    ),
    "orders": Kind(
        phrase("an orders file"), phrase("give it to airsim run SCENARIO {option}"), ("orders",)
    ),
    "ground": Kind(phrase("a ground file"), phrase("give it to airsim umpire GAME {option}")),
    "fight": Kind(
        phrase("a fight file"), phrase("give it to airsim odds"), ("initiative", "attacking")
    ),
    "cards": Kind(
        phrase("a sheet of aircraft cards"),
        phrase(
            "give it to airsim aircraft or matchups, or name it in a scenario after `aircraft:`"
        ),
    ),
    "flights": Kind(
        phrase("a sheet of flights"),
        phrase("name it in a scenario after `flights:`, and give that to airsim run"),
    ),
    "fighters": Kind(
        phrase("a sheet of a fight's flights"),
        phrase("name it in a fight file after `flights:`, and give that to airsim odds"),
    ),
    "sheet": Kind(
        phrase("a spreadsheet"),
        phrase(
            "name it in a scenario after `aircraft:` or `flights:`, and give that to airsim run"
        ),
    ),
    "result": Kind(phrase("a result that airsim wrote"), phrase("no command reads it")),
    "schema": Kind(phrase("a schema for editors"), phrase("no command reads it")),
}


def kind_held(root: Node, wanted: str, named: str = "scenario") -> str | None:
    """The kind of file that a tree looks like, if any. `named` is what its name suggests.

    Any sign of the `wanted` kind settles it, so that a faulty file is reported for its faults.
    """
    top = root.respelled()
    if "version" in top and "map" in top.get("scenario", Node(None)).entries():
        return "scenario"  # a run's summary.json
    if "version" in top and top.keys() & {"metrics", "variants", "warnings"}:
        return "result"
    if "$schema" in top and "properties" in top:
        return "schema"
    signs = [name for name, kind in KINDS.items() if top.keys() & kind.keys]
    if "orders" in signs and not top.keys() & {"map", "airfields"}:
        return "orders"  # Its `game` is no sign of a scenario.
    changes = top.keys() & {"sites", "airfields", "flights", "weather"}
    if changes and "map" not in top and (wanted == "ground" or "turn" in top):
        return "ground"
    flights = top.get("flights", Node(None))
    keys = {key for flight in flights.entries().values() for key in flight.respelled()}
    if "scenario" not in signs and ("side" in keys or isinstance(flights.value, str)):
        signs.append("fight")
    if not signs and "choices" in top:
        signs = ["dice", "study"]
    elif not signs and keys and "aircraft" not in keys:
        signs = ["roster"]
    elif not signs and named != "scenario":
        signs = [named]
    return wanted if wanted in signs else next(iter(signs), None)


def mismatch(found: str, wanted: str) -> str:
    return tr(
        "this is {found}, and not {wanted}; {advice}",
        found=tr(KINDS[found].noun),
        wanted=tr(KINDS[wanted].noun),
        advice=tr(KINDS[found].use, option=flag(found)),
    )
