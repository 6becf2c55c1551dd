"""What can be said of a campaign's draft: its mistakes, and the map and forces of each phase."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem
from airsim.present import board_json, editor_json, words
from airsim.present.form_problems import keys_at
from airsim.reading.nodes import Key
from airsim.scenario import editing, sources
from airsim.scenario.editing import Document, Values, value_at
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.model import Scenario
from airsim.webapp import inspection
from airsim.webapp.folder import Folder


def as_source(document: Document) -> Values:
    """The document's values with absolute links, for a function that is given no file."""
    values: Values = {"name": sources.stem(document.path)} | document.values
    for keys, kind in _links(values):
        if isinstance(link := value_at(values, keys), str):
            values = editing.with_value(values, keys, str(_located(link, kind, document.path)))
    return values


def plan_names(document: Document, folder: Folder) -> list[str | None]:
    """Each phase's plan by its name in the folder, or None if it is not there."""
    links = [value_at(phase, ["scenario"]) for phase in document.values["phases"]]
    paths = [_located(str(link), "scenario", document.path) for link in links]
    return [
        folder.name_of(path) if _is_in(folder, path) else None for path in map(Path.resolve, paths)
    ]


def description(
    document: Document, boards_held: str, folder: Folder
) -> tuple[dict[str, Any], list[Problem]]:
    """The boards are left out if the page holds them already."""
    campaign, problems = _sound_part(as_source(document))
    scenarios = [] if campaign is None else [phase.scenario for phase in campaign.phases]
    marks = [
        files.fingerprint([one.tree.get("map").plain(), bool(one.house_rules.weather)])
        for one in scenarios
    ]
    entry: dict[str, Any] = {"values": document.values, "isCampaign": True}
    entry["plans"] = plan_names(document, folder)
    entry["sides"] = board_json.side_entries([] if campaign is None else campaign.sides)
    entry["phases"] = [
        _phase_entry(scenario, phase) | {"board": mark}
        for scenario, mark, phase in zip(scenarios, marks, document.values["phases"], strict=False)
    ]
    entry["boardMark"] = files.fingerprint(sorted(set(marks)))
    if entry["boardMark"] != boards_held:
        entry["boards"] = {
            mark: board_json.board_entry(scenario) | {"steps": {}}
            for mark, scenario in dict(zip(marks, scenarios, strict=True)).items()
        }
    return entry, [*document.problems, *problems]


def _phase_entry(scenario: Scenario, phase: Any) -> dict[str, Any]:
    parts = editing.entries_at(phase, "add") | {"weather": value_at(phase, ["set", "weather"])}
    kinds = scenario.tree.get("weather_kinds").entries()
    return {
        "plan": editor_json.plan_entry(scenario, editing.hex_values(parts)),
        "cards": inspection.card_entries(scenario),
        "ownWeather": [(kind, words.modifier(kind)) for kind in kinds],
    }


def _sound_part(values: Values) -> tuple[Campaign | None, list[Problem]]:
    """Whatever has a mistake is left out until the rest loads. Also gives what is wrong.

    A phase without a sound plan is left out with all that follow, so that each keeps its number.
    """
    mistakes: list[Problem] = []
    for _ in range(inspection.MOST_ROUNDS):
        try:
            campaign = load_campaign(values)
            # The warnings that have a file are about a plan, and show when that is opened.
            return campaign, mistakes or [one for one in campaign.notices if one.file is None]
        except InputError as error:
            found = list(_at_their_phases(error.errors, values))
        mistakes, before = mistakes or found, values
        paths = [keys_at(values, one.path) for one in found]
        lost = [int(keys[1]) for keys in paths if _is_phase_or_its_plan(keys)]
        values = inspection.without(values, paths)
        values = values | {"phases": values.get("phases", [])[: min(lost, default=None)]}
        if values == before or not values["phases"]:
            break
    return None, mistakes


def _is_phase_or_its_plan(keys: list[Key]) -> bool:
    return len(keys) > 1 and keys[0] == "phases" and keys[2:] in ([], ["scenario"])


def _at_their_phases(problems: Sequence[Problem], values: Values) -> Iterator[Problem]:
    """A mistake in a plan or an orders file is told at the first phase that brings it about."""
    phases = values.get("phases", [])

    @cache
    def problems_up_to(last: int) -> Sequence[Problem]:
        try:
            load_campaign(values | {"phases": phases[: last + 1]})
        except InputError as error:
            return error.errors
        return ()

    def first_phase_with(problem: Problem) -> int:
        return bisect_left(range(len(phases) - 1), True, key=lambda n: problem in problems_up_to(n))

    for problem in problems:
        if problem.file is None:
            yield problem
        elif not isinstance(problem, Notice):
            number = first_phase_with(problem)
            is_in_orders = problem.file in (value_at(phases, [number, "orders"]) or ())
            message = str(Problem(problem.message, Path(problem.file).name, problem.line))
            yield Problem(
                message, path=f"phases.{number}.{'orders' if is_in_orders else 'scenario'}"
            )


def _links(values: Values) -> Iterator[tuple[list[Key], str]]:
    """The keys at which a file is named, each with the kind of that file."""
    for number, phase in enumerate(values["phases"]):
        yield ["phases", number, "scenario"], "scenario"
        for place in range(len(value_at(phase, ["orders"]) or ())):
            yield ["phases", number, "orders", place], "orders"


def _located(link: str, kind: str, campaign: Path) -> Path:
    link = link.replace("\\", "/")
    with suppress(InputError):  # Loading the campaign tells what is wrong.
        return sources.locate(link, kind, campaign.parent)
    return campaign.parent / link


def _is_in(folder: Folder, path: Path) -> bool:
    return path.is_relative_to(folder.path) and path.is_file()
