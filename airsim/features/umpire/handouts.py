"""The folder that a side is sent."""

from pathlib import Path
from typing import Any

from airsim.base import files, language
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.features.umpire.briefing import Briefing
from airsim.game.files import write_log, write_replay
from airsim.game.report import view_title
from airsim.present import board_json, forms, scripts
from airsim.present.blocks import Plot
from airsim.present.editor_json import position_entry
from airsim.reading.yamlfile import dump_yaml, read_yaml
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import FOR_THE_ORGANISER
from airsim.version import VERSION


def hand_out(folder: Path, briefing: Briefing) -> None:
    """They are made again only when what they rest on has changed."""
    today, note = briefing.today, folder.with_name(f".{folder.name}")
    grounds = [VERSION, language.current(), briefing.head, briefing.score, briefing.taken_back]
    mark = files.fingerprint(
        [*grounds, repr(briefing.turns), today and today.to_dict(), briefing.told]
    )
    if not (
        note.is_file() and note.read_text("ascii", "replace").split() == [mark, *_names_in(folder)]
    ):
        _write_handouts(folder, briefing)
        files.write_text(note, " ".join([mark, *_names_in(folder)]))


def _names_in(folder: Path) -> list[str]:
    names = ("briefing.html", "known.yaml", "orders.yaml", "replay.html", "log.txt")
    return [name for name in names if (folder / name).is_file()]


def _write_handouts(folder: Path, briefing: Briefing) -> None:
    from airsim.present.pages import report_page
    from airsim.present.plots import tracks
    from airsim.present.plots.style import render

    folder.mkdir(parents=True, exist_ok=True)
    today, earlier, images = briefing.today, briefing.earlier, []
    if earlier is not None:
        number = briefing.number - 1 if earlier.over else briefing.number
        title = view_title(f"{briefing.title}, {tr('phase')} {number}", briefing.side)
        write_log(folder, earlier.scenario, briefing.told, {}, title)
        write_replay(folder / "replay.html", earlier.scenario, briefing.told, title)
    if today is not None:
        document = today.to_dict()
        document["map"].pop("picture", None)  # Its path is on the organiser's computer.
        files.write_text(folder / "known.yaml", dump_yaml(document))
        if not _holds_orders(folder / "orders.yaml"):
            files.write_text(folder / "orders.yaml", briefing.template(today))
        known = today
        plot = Plot("map", tr("The map"), lambda: tracks.known_map(known, briefing.name))
        images.append((plot, render(plot, "png")))
    rules, editor = {briefing.name: briefing.setting.rules}, today and editor_of(briefing, today)
    page = report_page(
        briefing.report(), images, "png", rules, None, {}, "briefing.html", editor=editor
    )
    files.write_text(folder / "briefing.html", page)


def _holds_orders(path: Path) -> bool:
    """Somebody may have filled the template in where it lies."""
    try:
        return any(
            node.value is not None for node in read_yaml(path, []).get("orders").entries().values()
        )
    except InputError:
        return path.exists()


def editor_of(briefing: Briefing, today: Scenario) -> dict[str, Any]:
    """The script and data of a briefing's order editor, from the side's view alone."""
    script = scripts.joined(scripts.WEB / "briefing.js")
    data = order_sheet(briefing, today) | {"words": scripts.translations(script)}
    return {"script": script, "data": data}


def order_sheet(briefing: Briefing, today: Scenario) -> dict[str, Any]:
    """What a side's order editor shows, in its briefing and in the app."""
    return position_entry(
        today, briefing.side, briefing.standing_orders(today), briefing.flights
    ) | {
        "head": briefing.head,
        "orderForms": forms.order_forms(without=FOR_THE_ORGANISER),
        "forbidden": FOR_THE_ORGANISER,
        "sides": board_json.side_entries(today.sides),
    }
