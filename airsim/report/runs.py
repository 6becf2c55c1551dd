"""The reports of one run, and of the rehearsal of a plan."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from airsim.checking.rehearsal import Approach
from airsim.errors import Notice
from airsim.events import Event
from airsim.files import slug
from airsim.knowledge.view import View
from airsim.language import tr, tr_count
from airsim.phase.metrics import METRICS, columns
from airsim.phase.score import winner
from airsim.report import log, words
from airsim.report.blocks import Log, Plot, Report, Table, Text, short
from airsim.report.routes import routes_of
from airsim.report.story import Story
from airsim.report.terms import Terms
from airsim.scenario.model import Scenario
from airsim.tabletop.policies import Policies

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
    policies: Policies,
) -> Report:
    key = log.key(scenario, events)
    if skipped:
        key += " " + tr_count(
            "The saved game had already used {count} roll of the dice file.",
            "The saved game had already used {count} rolls of the dice file.",
            skipped,
        )
    report = Report(title, [Text(key, "note"), Log(log.narrate(scenario, events))])
    report.blocks += [flights_table(scenario, events), *policy_notes(policies)]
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
    losses = Counter[str]()
    for event in events:
        if event["type"] == "loss":
            losses[event["flight"]] += event["lost"]
        elif event["type"] in ("order_begun", "order_ended"):
            order = naming.order(event["order_type"], event["terms"])
            tally = outcomes[event["flight"]].setdefault(order, Counter())
            if event["type"] == "order_ended":
                tally[words.outcome(event["result"], event["reason"])] += 1
    rows = []
    for id, plan in sorted(scenario.flights.items(), key=lambda item: item[1].side):
        flight = [naming.name(id), words.side(plan.side), naming.aircraft(id)]
        if plan.is_stranger:
            rows.append([*flight, "?", naming.last_seen(id), str(losses[id])])
            continue
        earlier = plan.record.lost if plan.record else 0
        lost, size = losses[id] + earlier, plan.strength + earlier
        for n, (order, tally) in enumerate(outcomes[id].items() or [("-", Counter[str]())]):
            outcome = "; ".join(text + (f" (×{k})" if k > 1 else "") for text, k in tally.items())
            rows.append(
                [*([""] * 3 if n else flight), order, outcome or "-", "" if n else f"{lost}/{size}"]
            )
    headings = [tr("flight"), tr("side"), tr("aircraft"), tr("order"), tr("outcome"), tr("lost")]
    return Table(tr("Flights"), headings, rows, words=5)


def run_plots(
    scenario: Scenario, events: list[Event], title: str, views: Mapping[str, View]
) -> list[Plot]:
    from airsim.report.plots import timeline, tracks
    from airsim.report.plots.fight import fight_plot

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


def check_plot(
    scenario: Scenario, events: list[Event], closest: Sequence[Approach], title: str
) -> Plot:
    from airsim.report.plots import tracks

    return Plot("plan", title, partial(tracks.plan_map, scenario, Story(events), closest, title))


def check_report(scenario: Scenario, events: list[Event], notices: Sequence[Notice]) -> Report:
    story, naming = Story(events), words.Words(scenario)
    report = Report(
        tr("{name}: the plan, with no dice", name=scenario.title), [_schedule(naming, story)]
    )
    lines = []
    if scenario.has_draws:
        lines.append(
            tr("Every flight is taken as present, and each random value as its first option.")
        )
    if scenario.doubtful_weather:
        lines.append(tr("Weather that has a chance is taken to come."))
    for contact in story.of_type("contact")[:1]:
        names = {key: naming.name(contact[key]) for key in ("flight", "prey")}
        lines.append(tr(
            "First contact: {flight} attacks {prey} at {hex} in turn {turn}.",
            **names, hex=naming.hex(contact["hex"]), turn=contact["turn"],
        ))  # fmt: skip
    if scenario.view is not None:
        lines.append(tr("Only what {side} knows is checked.", side=words.side(scenario.view.side)))
    elif not story.of_type("contact"):
        lines.append(tr("No flight comes to attack another."))
    report.blocks += map(Text, lines)
    report.blocks.append(
        Text(
            tr_count(
                "The scenario is valid, with {count} warning.",
                "The scenario is valid, with {count} warnings.",
                len(notices),
            ),
            "answer",
        )
    )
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
            rows.append(
                [
                    naming.name(event["flight"]),
                    f"{order} ({words.reason(event['reason'])})",
                    *"----",
                ]
            )
    headings = [
        tr("flight"),
        tr("order"),
        tr("attacks (turn)"),
        tr("takes off"),
        tr("arrives"),
        tr("lands"),
    ]
    return Table(tr("Sorties"), headings, rows, words=3)
