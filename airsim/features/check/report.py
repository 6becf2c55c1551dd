"""The report and the routes of a plan that has been flown with no dice."""

from typing import Any

from airsim.base.language import tr, tr_count
from airsim.present import words
from airsim.present.blocks import Report, Table
from airsim.present.story import Sortie, Story
from airsim.scenario.model import Scenario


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
    turned = min((time for time, duty in sortie.activities if duty == "homebound"), default=None)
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
