"""The result of checking a plan."""

from airsim import files
from airsim.checking import cautions, rehearsal
from airsim.checking.lessons import lessons, unmet_objectives
from airsim.files import Destination
from airsim.output.result import Result, write_plots
from airsim.output.runs import label_of
from airsim.report import runs
from airsim.scenario.model import Scenario


def check(scenario: Scenario, out: Destination | None, image_format: str | None) -> Result:
    folder = files.claim(out, f"{label_of(scenario)}-plan", ["plan", scenario.to_dict()])
    events = rehearsal.rehearse(scenario)
    closest = rehearsal.approaches(events, scenario.board)
    inspector = cautions.Inspector(scenario)
    notices = [
        *scenario.notices,
        *inspector.notices(),
        *unmet_objectives(scenario, events, inspector.unserved()),
        *lessons(scenario, events, closest),
    ]
    notices = list(dict.fromkeys(notices))
    report = runs.check_report(scenario, events, notices)
    data = {
        "contacts": [event for event in events if event["type"] == "contact"],
        "approaches": [vars(approach) for approach in closest],
    }
    if folder is not None and image_format is not None:
        write_plots(
            folder, [runs.check_plot(scenario, events, closest, report.title)], image_format
        )
    return Result(_data=data, _report=lambda: report, _notices=notices, folder=folder)
