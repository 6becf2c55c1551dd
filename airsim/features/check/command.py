"""Checking a scenario, and flying its plan with no dice."""

from dataclasses import replace
from functools import partial
from typing import Unpack

from airsim.base import files
from airsim.commands import arguments, options
from airsim.commands.declaration import command
from airsim.commands.options import FileOptions, Settings
from airsim.engine.checking import rehearsal
from airsim.engine.checking.rehearsal_warnings import warnings_of
from airsim.features.check.report import check_report, routes_of
from airsim.game.files import label_of, view_label
from airsim.present.blocks import Plot
from airsim.present.result import Entry, JsonKey, Result, write_plots
from airsim.present.story import Story
from airsim.scenario.known import known_to, own_notices

_SORTIE_COLUMNS = ["flight", "order", "takes_off", "arrives", "lands"]


class CheckResult(Result):
    """A plan that has been flown with no dice."""

    contacts = JsonKey[list[Entry]]("The events in which one flight comes to attack another.")
    routes = JsonKey[list[Entry]]("Each sortie's turns and hexes.")
    approaches = JsonKey[list[Entry]]("How near each intercept comes to its quarry.")


@command(writes=("plan",), writes_unasked=False)
def check(
    scenario: options.OneScenario,
    *,
    side: options.Side = None,
    orders: options.Orders = None,
    **shared: Unpack[FileOptions],
) -> CheckResult:
    """Validate a scenario, and warn of plans that cannot work.

    It flies the plan with no dice, and with `out` draws it there.
    """
    settings = Settings({**shared, "orders": orders})
    scenario, image_format = settings.scenario(scenario), settings.image_format
    side = arguments.side_of(side, scenario)
    label = label_of(scenario)
    if side is not None:
        scenario = replace(known_to(scenario, side), notices=tuple(own_notices(scenario, side)))
        label = view_label(scenario, side)
    folder = files.claim(settings.out, f"{label}-plan", ["plan", scenario.to_dict()])
    events = rehearsal.rehearse(scenario)
    closest = rehearsal.approaches(events, scenario.board)
    notices = warnings_of(scenario, events, closest)
    story = Story(events)
    report, routes = check_report(scenario, story, len(notices)), routes_of(story)
    data = {
        "contacts": story.of_type("contact"),
        "routes": routes,
        "approaches": [vars(approach) for approach in closest],
    }
    if folder is not None and image_format is not None:
        from airsim.present.plots.tracks import plan_map

        draw = partial(plan_map, scenario, story, closest, report.title)
        write_plots(folder, [Plot("plan", report.title, draw)], image_format)
    rows = [_SORTIE_COLUMNS, *([route[key] for key in _SORTIE_COLUMNS] for route in routes)]
    return CheckResult(
        _data=data, _report=lambda: report, _rows=lambda: rows, _notices=notices, folder=folder
    )
