"""The folder that a side is sent."""

from pathlib import Path

from airsim import files
from airsim.errors import InputError
from airsim.language import tr
from airsim.output.runs import write_log, write_replay
from airsim.reading.yamlfile import dump_yaml, read_yaml
from airsim.report.blocks import Plot
from airsim.report.briefing import Briefing
from airsim.report.runs import view_title


def write_handouts(folder: Path, briefing: Briefing) -> None:
    from airsim.report.drafting import editor_of
    from airsim.report.pages import report_page
    from airsim.report.plots import tracks
    from airsim.report.plots.style import render

    folder.mkdir(parents=True, exist_ok=True)
    today, yesterday, images = briefing.today, briefing.yesterday, []
    if yesterday is not None:
        title = view_title(f"{briefing.title}, {tr('phase')} {briefing.number - 1}", briefing.side)
        write_log(folder, yesterday.scenario, yesterday.events, {}, title)
        write_replay(folder / "replay.html", yesterday.scenario, yesterday.events, title)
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
