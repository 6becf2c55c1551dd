"""The command that finds what each order is worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

from airsim.base import files, maxima
from airsim.base.errors import InputError
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, StudyOptions
from airsim.commands.policies import deciders_of
from airsim.engine.commanders import Deciders
from airsim.features.batch.factorial import cells_of, usual_runs
from airsim.features.batch.result import Batch, play
from airsim.features.interactions import measuring, report
from airsim.features.interactions.measuring import Interactions
from airsim.features.planner.flags import as_flags, with_computer
from airsim.game.files import label_of
from airsim.game.report import decider_notes
from airsim.present.blocks import Report
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells
from airsim.present.result import STUDY_FILES, Entry, JsonKey, Result, publish
from airsim.reading.commandline import command_line, flag
from airsim.runner.intervals import Estimate, EstimateEntry
from airsim.runner.spec import BatchSpec, chunk_size
from airsim.runner.workers import start_workers
from airsim.scenario.model import NO_FILE, Scenario


class InteractionsResult(Result):
    """Over several scenarios the keys from `metric` to `scenario` are in its `results`."""

    seed = JsonKey[int]("Of the dice.")
    runs = JsonKey[int]("Of each variant.")
    policies = JsonKey[dict[str, str]]("The name of each side's policy, if any has one.")
    commanders = JsonKey[dict[str, str]]("The name of each side's commander, if any has one.")
    findings = JsonKey[list[str]]("The answer, in sentences.")
    metric = JsonKey[str]("What is measured.")
    baseline = JsonKey[EstimateEntry]("The metric with every flight flying.")
    effects = JsonKey[dict[str, Entry]]("By flight: what it is worth.")
    pairs = JsonKey[list[Entry]]("How much of each flight's worth it owes to another.")
    strongest = JsonKey[list[str]]("The flight that matters most, and those tied with it.")
    meetings = JsonKey[list[Entry]]("Which orders met in fights, and how they fared.")
    scenario = JsonKey[Entry]("As it was played.")
    results = JsonKey[list[Entry]]("For each of several scenarios, the keys above.")
    by_type = JsonKey[list[Entry]]("What each type of order is worth, over all the scenarios.")


@command(
    page="report.html",
    writes=(*STUDY_FILES, "interactions", "terms", "job", "chunks", "runs"),
    is_resumable=True,
    job=AppJob(
        phrase("What each order is worth"),
        phrase(
            "Each ticked flight stays at home in turn, and then each pair. "
            "With none ticked, all do."
        ),
        ("flights", "factorial", "runs", "seed"),
    ),
)
def interactions(
    scenario: options.Scenarios,
    *more: options.MoreScenarios,
    metric: options.Metric = None,
    runs: options.Runs = None,
    seed: options.Seed = None,
    flights: Annotated[
        Sequence[str] | None, Option("Ground only these flights.", "A,B,...")
    ] = None,
    factorial: Annotated[
        bool, Option("Play the flights' combinations, for terms of up to three.", typed=bool)
    ] = False,
    policies: options.Policies = None,
    commanders: options.Commanders = None,
    computer: options.ComputerSides = None,
    level: options.Level = None,
    style: options.Style = None,
    **shared: Unpack[StudyOptions],
) -> InteractionsResult | Batch:
    """Find what each order is worth, and which need each other.

    It grounds each flight in turn, then each pair, and measures what changes on the same dice.
    Over several scenarios, it also tells what each type of order is worth. A `factorial` is a
    batch of their combinations, so it can be resumed, and has a row for each run.
    """
    settings = Settings(shared)
    loaded, named = settings.variants(scenario, *more), arguments.words_of(flights)
    if len(loaded) > 1:
        only_one = tr("this is for one scenario at a time")
        arguments.refuse_given(only_one, flights=named, factorial=factorial or None)
    scenarios, seed = [one.scenario for one in loaded], arguments.seed_of(seed)
    commanders = with_computer(commanders, scenarios[0].sides, computer, level, style)
    deciders = deciders_of(policies, commanders, scenarios)
    subjects = [
        measuring.subject_of(replace(one, deciders=deciders), named, metric) for one in loaded
    ]
    if factorial:
        return play(_factorial(subjects[0], runs, seed), settings)
    runs, variants = arguments.runs_of(runs), sum(len(one.groups) for one in subjects)
    identity = [(one.whole.document, one.metric, list(one.ids)) for one in subjects]
    label = f"{label_of(scenarios[0])}-interactions-seed-{seed}"
    folder = files.claim(
        settings.out, label, ["interactions", identity, runs, seed, *deciders.marks()]
    )
    size = max(len(one.flights) for one in scenarios)
    with start_workers(settings.workers, runs * variants, size) as workers:
        every, by_type = measuring.measure(subjects, runs, seed, workers)
    each = list(zip(subjects, every, strict=True))
    if len(subjects) == 1:
        data = _entry(scenarios[0], every[0])
        make_report = partial(report.interactions_report, scenarios[0], every[0], seed)
        draw = partial(report.interactions_plots, scenarios[0], every[0])
    else:
        data = {
            "results": [
                {"name": one.whole.name} | _entry(one.whole.scenario, found) for one, found in each
            ],
            "by_type": [
                {key: value or None for key, value in one.pairing._asdict().items()}
                | {"cases": one.cases, "sure": one.sure}
                | one.worth.to_dict()
                for one in by_type
            ],
            "findings": report.by_type_sentences(each, by_type),
        }
        make_report = partial(report.by_type_report, each, by_type, seed)
        draw = partial(report.by_type_plots, each, by_type)
    result = InteractionsResult(
        _data={"seed": seed, "runs": runs} | deciders.names() | data,
        _report=partial(_with_notes, make_report, deciders),
        _rows=partial(_rows, each, seed),
        _notices=[notice for one in scenarios for notice in one.notices],
        folder=folder,
    )
    origin = scenarios[0].origin
    repeat = partial(
        command_line, "interactions", *(one.origin.source or NO_FILE for one in scenarios),
        orders=list(origin.order_files), overrides=origin.overrides, metric=metric,
        flights=named and ",".join(subjects[0].ids), runs=runs, seed=seed,
        **(seated := as_flags(deciders)) or {},
    )  # fmt: skip
    rules = {one.title: one.rules for one in scenarios}
    publish(result, draw, settings.image_format, rules, None if seated is None else repeat)
    return result


def _factorial(subject: measuring.Subject, runs: int | None, seed: int) -> BatchSpec:
    if len(subject.ids) > maxima.FACTORS:
        message = tr(
            "a factorial takes at most {limit} flights; name fewer with {option}",
            limit=maxima.FACTORS, option=flag("flights"),
        )  # fmt: skip
        raise InputError(message)
    runs = arguments.runs_of(usual_runs(len(subject.ids)) if runs is None else runs)
    cells, chunk = (
        cells_of(subject.whole, subject.ids),
        chunk_size(len(subject.whole.scenario.flights)),
    )
    return BatchSpec("factorial", cells, seed, runs, chunk, metric=subject.metric)


def _with_notes(make_report: Callable[[], Report], deciders: Deciders) -> Report:
    made = make_report()
    made.add(*decider_notes(deciders))
    return made


def _entry(scenario: Scenario, found: Interactions) -> dict[str, Any]:
    def entry(flight: str, estimate: Estimate) -> dict[str, Any]:
        return estimate.to_dict() | {
            "sure": found.is_sure(estimate),
            "side": found.sides[flight],
            "worth": found.worth(flight, estimate).to_dict(),
        }

    return {
        "metric": found.column.name,
        "baseline": found.baseline.to_dict(),
        "effects": {id: entry(id, effect) for id, effect in found.effects.items()},
        "pairs": [
            {"flights": list(pair)} | entry(found.most_affected_first(pair)[0], estimate)
            for pair, estimate in found.pairs.items()
        ],
        "strongest": found.strongest(),
        "findings": report.sentences(scenario, found),
        "meetings": report.meetings_of(found),
        "scenario": scenario.to_dict(),
    }


def _rows(each: report.PerScenario, seed: int) -> Iterator[list[Any]]:
    first_column = 0 if len(each) > 1 else 1  # With one scenario, no column names it.
    yield ["scenario", "flight", "with", *ESTIMATE_COLUMNS][first_column:]
    for subject, found in each:
        everything = {(id, ""): effect for id, effect in found.effects.items()} | found.pairs
        for pair, estimate in everything.items():
            cells = estimate_cells(estimate, found.runs, seed)
            yield [subject.whole.name, *pair, subject.metric, *cells][first_column:]
