"""The command that checks a scenario and flies its plan with no dice, and its report."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any, Unpack

from airsim.base import files
from airsim.base.language import tr, tr_count
from airsim.commands import arguments, options
from airsim.commands.declaration import command
from airsim.commands.options import FileOptions, Settings
from airsim.engine.checking import rehearsal
from airsim.engine.checking.rehearsal_warnings import warnings_of
from airsim.game.files import label_of, view_label
from airsim.present import words
from airsim.present.blocks import Plot, Report, Table
from airsim.present.result import Entry, JsonKey, Result, write_plots
from airsim.present.story import Sortie, Story
from airsim.scenario.known import known_to, own_notices
from airsim.scenario.model import Scenario

_SORTIE_COLUMNS = ["flight", "order", "takes_off", "arrives", "lands"]


class CheckResult(Result):
    """A plan that has been flown with no dice."""

    contacts = JsonKey[list[Entry]]("The events in which one flight comes to attack another.")
    routes = JsonKey[list[Entry]]("Each sortie's turns and hexes.")
    approaches = JsonKey[list[Entry]]("How near each intercept comes to its quarry.")
    results = JsonKey[list[Entry]]("For each of several scenarios: its name, and the keys above.")
    errors = JsonKey[list[Entry]]("Among several files: the faults of those that are not valid.")


@command(writes=("plan",), writes_unasked=False)
def check(
    scenario: options.Scenarios,
    *,
    side: options.Side = None,
    orders: options.Orders = None,
    **shared: Unpack[FileOptions],
) -> CheckResult:
    """Validate a scenario, and warn of plans that cannot work.

    It flies the plan with no dice, and with `out` draws it there. Of several files, or of a
    folder, it checks each, and the faults are in the result's `errors`.
    """
    settings = Settings({**shared, "orders": orders})
    if options.names_one_file(scenario):
        return _checked(settings.scenario(*arguments.listed(scenario)), side, settings)
    sound, faults = settings.sound_variants(scenario, check=partial(arguments.side_of, side))
    results = {one.name: _checked(one.scenario, side, settings) for one in sound}
    rows = [[name, str(len(one.warnings)), str(one.folder or "")] for name, one in results.items()]
    report = Report(tr("Checked, with no dice"))
    headings = [tr("scenario"), tr("warnings"), *[tr("folder")] * bool(settings.out)]
    report.add(Table("", headings, [row[: len(headings)] for row in rows]))
    files_at_fault = len({one.file for one in faults})
    report.answer(
        tr("Valid: {valid}. Faulty: {faulty}.", valid=len(results), faulty=files_at_fault)
    )
    entries = [{"scenario": name} | one._data for name, one in results.items()]
    return CheckResult(
        _data={"results": entries, "errors": [asdict(one) for one in faults]},
        _report=lambda: report,
        _rows=lambda: [
            ["scenario", "warnings"],
            *([n, len(r.warnings)] for n, r in results.items()),
        ],
        _notices=[notice for one in results.values() for notice in one._notices],
        _faults=faults,
    )


def _checked(scenario: Scenario, side: str | None, settings: Settings) -> CheckResult:
    side, image_format = arguments.side_of(side, scenario), settings.image_format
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


def check_report(scenario: Scenario, story: Story, warnings: int) -> Report:
    naming, contacts = words.Words(scenario), story.of_type("contact")
    report = Report(tr("{name}: the plan, with no dice", name=scenario.title))
    report.add(_schedule(naming, story))
    if scenario.has_draws:
        report.say(
            tr("Every flight is taken as present, and each random value as its first option.")
        )
    if scenario.doubtful_weather:
        report.say(tr("Weather that has a chance is taken to come."))
    if scenario.house_rules.has_searches:
        report.say(tr("Every flight that can be found is taken as found."))
    for contact in contacts[:1]:
        names = {key: naming.name(contact[key]) for key in ("flight", "prey")}
        text = tr("First contact: {flight} attacks {prey} at {hex} in turn {turn}.")
        report.say(text.format(**names, hex=naming.hex(contact["hex"]), turn=contact["turn"]))
    if scenario.view is not None:
        report.say(tr("Only what {side} knows is checked.", side=words.side(scenario.view.side)))
    elif not contacts:
        report.say(tr("No flight comes to attack another."))
    verdict = tr_count(
        "The scenario is valid, with {count} warning.",
        "The scenario is valid, with {count} warnings.",
        warnings,
    )
    report.answer(verdict)
    return report


def _schedule(naming: words.Words, story: Story) -> Table:
    rows = []
    for sortie, route in zip(story.sorties, routes_of(story), strict=True):
        orders = "; ".join(naming.order(one["order_type"], one["terms"]) for one in sortie.orders)
        prey = route["attacks"]
        attacks = f"{naming.name(prey['flight'])} ({prey['turn']})" if prey else "-"
        turns = [str(route[key] or "-") for key in ("takes_off", "arrives", "lands")]
        rows.append([naming.name(sortie.flight), orders, attacks, *turns])
    for event in story.of_type("order_ended"):
        if event["result"] == "not_flown":
            order = naming.order(event["order_type"], event["terms"])
            order += f" ({words.reason(event['reason'])})"
            rows.append([naming.name(event["flight"]), order, "-", "-", "-", "-"])
    headings = [tr("flight"), tr("order"), tr("attacks (turn)")]
    headings += [tr("takes off"), tr("arrives"), tr("lands")]
    return Table(tr("Sorties"), headings, rows, words=3)


def routes_of(story: Story) -> list[dict[str, Any]]:
    return [_route(sortie, story) for sortie in story.sorties]


def _route(sortie: Sortie, story: Story) -> dict[str, Any]:
    turns = range(sortie.take_off["turn"], int(sortie.end) + 1)
    own = [e for e in story.events if e.get("flight") == sortie.flight and e["turn"] in turns]
    arrivals = [e["turn"] for e in own if e["type"] == "on_task" or e.get("result") == "completed"]
    attacks = [{"flight": e["prey"], "turn": e["turn"]} for e in own if e["type"] == "contact"]
    turned = None
    for time, duty in sortie.activities:
        if duty == "homebound" and turned is None:
            turned = time
        elif duty in ("outbound", "on_task"):  # New orders can turn it back from its way home.
            turned = None
    out = [place for time, place in sortie.track if turned is None or time <= turned]
    return {
        "flight": sortie.flight,
        "order": sortie.orders[0]["order"] if sortie.orders else None,
        "takes_off": sortie.take_off["turn"],
        "arrives": arrivals[0] if arrivals else None,
        "lands": int(sortie.end) if sortie.ending else None,
        "attacks": attacks[0] if attacks else None,
        "out": out,
        "back": [place for _, place in sortie.track[max(0, len(out) - 1) :]],
        "turns": [{"turns": turns, "hex": place} for turns, place in sortie.turn_ends()],
    }
