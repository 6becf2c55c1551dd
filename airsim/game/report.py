"""The reports of one run, and of the rehearsal of a plan."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from airsim.base.files import slug
from airsim.base.language import tr, tr_count
from airsim.engine.commanders import Deciders, level_and_style
from airsim.engine.phase.metrics import METRICS, columns
from airsim.engine.phase.score import winner
from airsim.engine.tabletop.policies import Policies
from airsim.engine.views.view import View
from airsim.present import labels, log, words
from airsim.present.blocks import Log, Plot, Report, Table, Text, short
from airsim.present.story import Story
from airsim.present.terms import Terms
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

_LONG_SEED = 10**16
_MOST_FIGHTS_DRAWN = 40
_MOST_TRACKS_ON_ONE_MAP = 12


def run_title(name: str, seed: int, run: int) -> str:
    if seed >= _LONG_SEED:  # Nobody would copy it from a title, and it would not fit on a plot.
        return name
    if run:
        return tr("{name}, seed {seed}, run {run}", name=name, seed=seed, run=run)
    return tr("{name}, seed {seed}", name=name, seed=seed)


def view_title(name: str, side: str) -> str:
    return tr("{name}, as {side} knows it", name=name, side=words.side(side))


def run_report(
    scenario: Scenario,
    events: list[Event],
    metrics: Mapping[str, float],
    title: str,
    skipped: int,
    deciders: Deciders,
) -> Report:
    key = log.key(scenario, events)
    if skipped:
        key += " " + tr_count(
            "The saved game had already used {count} roll of the dice file.",
            "The saved game had already used {count} rolls of the dice file.",
            skipped,
        )
    report = Report(title, [Text(key, "note"), Log(log.narrate(scenario, events))])
    report.blocks += [flights_table(scenario, events), *decider_notes(deciders)]
    report.blocks += map(Text, closing_lines(scenario, metrics))
    report.blocks.append(
        Text(verdict(events[-1]["score"], final=events[-1]["reason"] != "stopped"), "answer")
    )
    return report


def policy_notes(policies: Policies) -> list[Text]:
    text = tr("Choices in fights for {side} were made by the policy {name}.")
    return [
        Text(text.format(side=words.side(s), name=one.name), "note") for s, one in policies.items()
    ]


def decider_notes(deciders: Deciders) -> list[Text]:
    notes = policy_notes(deciders.policies)
    for side, one in deciders.commanders.items():
        text = tr("Orders for {side} were given by the commander {name}.")
        level, style = level_and_style(one) or (0, "")
        if level:
            text = tr(
                "The computer commanded {side}, at level {level} and in the {style} style. "
                "It set aside the orders that were written for that side."
            )
        values = {"name": one.name, "level": level, "style": tr(labels.STYLES.get(style, ""))}
        notes.append(Text(text.format(side=words.side(side), **values), "note"))
    return notes


def closing_lines(scenario: Scenario, values: Mapping[str, float]) -> list[str]:
    """A line for each metric that has a caption."""
    told: dict[str, list[str]] = {}
    terms = Terms.of(scenario)
    for column in columns(scenario):
        if column.name in values and (caption := METRICS[column.key].caption):
            subject = terms.name(f"{METRICS[column.key].scope}s", column.subject)
            told.setdefault(caption, []).append(f"{subject} {short(values[column.name])}".lstrip())
    return [f"{tr(caption)}: {', '.join(parts)}" for caption, parts in told.items()]


def verdict(score: Mapping[str, float], *, final: bool) -> str:
    text = tr(
        "Score: {score}.",
        score=", ".join(f"{words.side(side)} {short(n)}" for side, n in score.items()),
    )
    if not final or len(score) < 2:
        return text
    side = winner(score)
    return f"{text} " + (
        tr("A draw.") if side is None else tr("The winner is {side}.", side=words.side(side))
    )


def flights_table(scenario: Scenario, events: list[Event]) -> Table:
    naming = words.Words(scenario)
    outcomes: dict[str, dict[str, Counter[str]]] = {id: {} for id in scenario.flights}
    losses, added, changes = Counter[str](), Counter[str](), list[str]()
    strengths = {id: plan.strength for id, plan in scenario.flights.items()}
    removed = set[str]()
    for event in events:
        if event["type"] in ("loss", "sighted"):
            losses[event["flight"]] += event.get("lost", 0)
            strengths[event["flight"]] = event["strength"]
            removed.discard(event["flight"])
        elif event["type"] == "strength_changed":
            id, strength = event["flight"], event["strength"]
            added[id] += max(0, strength - strengths[id])
            strengths[id] = strength
            removed |= set() if strength else {id}
            text = tr("{flight} to {strength} in turn {turn}")
            changes.append(text.format(**event | {"flight": naming.name(id)}))
        elif event["type"] in ("order_begun", "order_ended"):
            order = naming.order(event["order_type"], event["terms"])
            tally = outcomes[event["flight"]].setdefault(order, Counter())
            if event["type"] == "order_ended":
                tally[words.outcome(event["result"], event["reason"])] += 1
    rows = []
    for id, plan in sorted(scenario.flights.items(), key=lambda item: item[1].side):
        flight = [naming.name(id), words.side(plan.side), naming.aircraft(id)]
        if plan.is_unknown_enemy:
            fate = tr("removed by the organiser") if id in removed else naming.last_seen(id)
            rows.append([*flight, "?", fate, str(losses[id])])
            continue
        earlier = plan.record.lost if plan.record else 0
        lost, size = losses[id] + earlier, plan.strength + earlier + added[id]
        for n, (order, tally) in enumerate(outcomes[id].items() or [("-", Counter[str]())]):
            outcome = "; ".join(text + (f" (×{k})" if k > 1 else "") for text, k in tally.items())
            rows.append(
                [*([""] * 3 if n else flight), order, outcome or "-", "" if n else f"{lost}/{size}"]
            )
    headings = [tr("flight"), tr("side"), tr("aircraft"), tr("order"), tr("outcome"), tr("lost")]
    note = tr("The organiser set these strengths, which counts as no loss: {changes}.")
    note = note.format(changes="; ".join(changes)) if changes else ""
    return Table(tr("Flights"), headings, rows, words=5, note=note)


def run_plots(
    scenario: Scenario, events: list[Event], title: str, views: Mapping[str, View]
) -> list[Plot]:
    from airsim.present.plots import timeline, tracks
    from airsim.present.plots.fight import fight_plot

    story, naming = Story(events), words.Words(scenario)
    plots = [
        Plot("map", tr("The map"), partial(tracks.run_map, scenario, story, title)),
        Plot("timeline", tr("The timeline"), partial(timeline.timeline, scenario, story, title)),
    ]
    if len({sortie.flight for sortie in story.sorties}) > _MOST_TRACKS_ON_ONE_MAP:
        for number, (side, view) in enumerate(views.items(), 1):
            own_title = view_title(scenario.title, side)
            draw = partial(tracks.run_map, view.scenario, Story(view.events), own_title)
            plots.append(Plot(f"map-{number}-{slug(side)}", words.side(side), draw))
    fights = sorted(story.fights.items(), key=lambda item: -len(item[1].events))
    for number, fight in sorted(fights[:_MOST_FIGHTS_DRAWN]):
        caption = tr("Fight {fight} at {hex}", fight=number, hex=naming.hex(fight.opening["hex"]))
        if any(event["type"] == "stage" for event in fight.events):
            plots.append(
                Plot(f"fight-{number}", caption, partial(fight_plot, scenario, fight, caption))
            )
    return plots
