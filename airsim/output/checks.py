"""The result of checking a plan."""

from dataclasses import replace

from airsim import files
from airsim.checking import rehearsal
from airsim.checking.lessons import warnings_of
from airsim.files import Destination
from airsim.output.result import Result, write_plots
from airsim.output.runs import label_of, view_label
from airsim.report import runs
from airsim.report.routes import routes_of
from airsim.report.story import Story
from airsim.scenario.known import known_to, own_notices
from airsim.scenario.model import Scenario

_SORTIE = ["flight", "order", "takes_off", "arrives", "lands"]


def check(
    scenario: Scenario, out: Destination | None, image_format: str | None, side: str | None
) -> Result:
    label = label_of(scenario)
    if side is not None:
        scenario = replace(known_to(scenario, side), notices=tuple(own_notices(scenario, side)))
        label = view_label(scenario, side)
    folder = files.claim(out, f"{label}-plan", ["plan", scenario.to_dict()])
    events = rehearsal.rehearse(scenario)
    closest = rehearsal.approaches(events, scenario.board)
    notices = warnings_of(scenario, events, closest)
    report = runs.check_report(scenario, events, notices)
    routes = routes_of(Story(events))
    data = {
        "contacts": [event for event in events if event["type"] == "contact"],
        "routes": routes,
        "approaches": [vars(approach) for approach in closest],
    }
    if folder is not None and image_format is not None:
        write_plots(
            folder, [runs.check_plot(scenario, events, closest, report.title)], image_format
        )
    rows = [_SORTIE, *([route[key] for key in _SORTIE] for route in routes)]
    return Result(
        _data=data, _report=lambda: report, _rows=lambda: rows, _notices=notices, folder=folder
    )
