"""The folder that a side is sent."""

from pathlib import Path

from airsim.base import files, language
from airsim.base.errors import InputError
from airsim.features.umpire import pages
from airsim.features.umpire.briefing import Briefing
from airsim.features.umpire.situation import template
from airsim.game.files import write_log
from airsim.present import board_json
from airsim.present.blocks import Plot
from airsim.reading.yamlfile import dump_yaml, read_yaml
from airsim.scenario.model import Scenario
from airsim.version import VERSION

_MAP = "map"  # in the note of what was written


def hand_out(folder: Path, briefing: Briefing, *, with_map: bool) -> None:
    """They are made again only when what they rest on has changed, or the map is now wanted."""
    note, ending = folder.with_name(f".{folder.name}"), briefing.ending and briefing.ending.text
    grounds = [VERSION, language.current(), briefing.round, briefing.score, ending]
    mark = files.fingerprint([*grounds, repr(briefing.turns), briefing.told])
    written = note.read_text("ascii", "replace").split() if note.is_file() else []
    has_enough = _MAP in written or not with_map
    if not (has_enough and [one for one in written if one != _MAP] == [mark, *_names_in(folder)]):
        _write_handouts(folder, briefing, with_map)
        files.write_text(note, " ".join([mark, *_names_in(folder), *([_MAP] if with_map else [])]))


def _names_in(folder: Path) -> list[str]:
    names = ("briefing.html", "known.yaml", "orders.yaml", pages.REPLAY, "log.txt")
    return [name for name in names if (folder / name).is_file()]


def _write_handouts(folder: Path, briefing: Briefing, with_map: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    today, earlier, map_url = briefing.today, briefing.earlier, None
    if earlier is not None:
        write_log(folder, earlier.scenario, briefing.told, {}, pages.replay_title(briefing))
    for name, draw in pages.replays(briefing).items():
        files.write_text(folder / name, draw())
    if today is not None:
        document = today.to_dict()
        document["map"].pop("picture", None)  # Its path is on the organiser's computer.
        files.write_text(folder / "known.yaml", dump_yaml(document))
        if not _holds_orders(folder / "orders.yaml"):
            files.write_text(folder / "orders.yaml", template(briefing, today))
        map_url = _map_picture(today, briefing.name) if with_map else None
    files.write_text(folder / "briefing.html", pages.briefing_page(briefing, map_url))


def _map_picture(today: Scenario, title: str) -> str:
    from airsim.present.plots import style, tracks

    plot = Plot("map", title, lambda: tracks.known_map(today, title))
    return board_json.data_url(style.render(plot, "png"), "png")


def _holds_orders(path: Path) -> bool:
    """Somebody may have filled the template in where it lies."""
    try:
        return any(
            node.value is not None for node in read_yaml(path, []).get("orders").entries().values()
        )
    except InputError:
        return path.exists()
