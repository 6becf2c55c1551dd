"""The report of `interactions --factorial`."""

from collections.abc import Iterator, Sequence
from typing import Any

from airsim.base.language import phrase, tr, tr_count
from airsim.engine.phase.metrics import RATE
from airsim.features.batch.factorial import Factorial, Term
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells
from airsim.present.terms import Terms

_MOST_NAMED, _MOST_LISTED, _FEWEST_LISTED = 3, 15, 3
_TITLES = {
    1: phrase("Each flight: flying, less grounded"),
    2: phrase("Two flights: what they give together, beyond what each gives"),
    3: phrase("Three flights: what they give together, beyond each and each pair"),
}


def _names(found: Factorial, flights: Sequence[str]) -> str:
    return " + ".join(map(words.Words(found.scenario).name, flights))


def _metric(found: Factorial) -> str:
    return Terms.of(found.scenario).metric(found.column.name)


def _largest(found: Factorial, size: int) -> list[Term]:
    """The sure ones come first."""
    own = [one for one in found.terms if len(one.flights) == size]
    return sorted(own, key=lambda one: (not one.is_sure, -abs(one.estimate.mean)))


def _shown(found: Factorial, size: int) -> list[Term]:
    terms = _largest(found, size)
    sure = sum(one.is_sure for one in terms)
    return terms if size == 1 else terms[: min(max(sure, _FEWEST_LISTED), _MOST_LISTED)]


def sentences(found: Factorial) -> Iterator[str]:
    wordings = {
        1: tr("Averaged over all combinations, {flights} changes {metric} the most: by {value}."),
        2: tr("{flights} together add {value} to {metric}, beyond what they give apart."),
        3: tr(
            "{flights} together add {value} to {metric}, beyond what they give alone and in pairs."
        ),
    }
    rate = found.column.kind == RATE
    for size, wording in wordings.items():
        sure = [one for one in _largest(found, size) if one.is_sure]
        for one in sure[: 1 if size == 1 else _MOST_NAMED]:
            value = estimates.in_words(one.estimate, rate=rate, signed=True)
            text = wording.format(
                flights=_names(found, one.flights), metric=_metric(found), value=value
            )
            if one.aliases:
                others = estimates.listed([_names(found, alias) for alias in one.aliases])
                text += " " + tr("This design cannot tell that from: {terms}.", terms=others)
            yield text
    if not any(one.is_sure and len(one.flights) > 1 for one in found.terms):
        yield tr("No interaction can be told from luck.")


def factorial_report(found: Factorial) -> Report:
    spec, rate, design = found.spec, found.column.kind == RATE, found.design
    title = f"{found.scenario.title}: {_metric(found)}"
    report = Report(estimates.batch_title(title, spec.runs, spec.seed))
    report.answer(*sentences(found))
    has_aliases = any(one.aliases for one in found.terms)
    headings = [tr("flights"), tr("sure"), *[tr("or else")] * has_aliases, *estimates.headings()]
    for size, heading in _TITLES.items():
        rows = [
            [
                _names(found, one.flights),
                tr("yes") if one.is_sure else "",
                *["; ".join(_names(found, alias) for alias in one.aliases)] * has_aliases,
                *estimates.cells(one.estimate, rate=rate, signed=True),
            ]
            for one in _shown(found, size)
        ]
        report.add(Table(tr(heading), headings, rows, 2 + has_aliases))
    if design.resolution:
        text = tr(
            "Of {all:,} combinations, {cells} were played, in a design of resolution {resolution}. "
            "So a term may be mixed up with another if the two have {resolution} or more flights "
            "between them. Terms of four or more are taken to be 0.",
            all=2 ** len(found.flights), cells=design.cells, resolution=design.resolution,
        )  # fmt: skip
    else:
        text = tr("All {cells} combinations were played.", cells=design.cells)
    count = tr_count(
        "Each term is a mean over the other flights' flying or not. The intervals hold together "
        "at 95% for {count} term, and summary.csv has it.",
        "Each term is a mean over the other flights' flying or not. The intervals hold together "
        "at 95% for all {count} terms, and summary.csv has them all.",
        len(found.terms),
    )
    report.note(text, tr("Of two and of three flights, only the largest terms are shown."), count)
    return estimates.explain_doubts(report)


def factorial_plots(found: Factorial) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    panels = []
    for size, heading in _TITLES.items():
        if terms := _shown(found, size):
            entries = [(_names(found, one.flights), one.estimate) for one in terms]
            sure = [_names(found, one.flights) for one in terms if one.is_sure]
            panels.append(Intervals(tr(heading), entries, found.column.kind == RATE, sure))
    title = tr(
        "What changes {metric}; a hollow mark cannot be told from luck", metric=_metric(found)
    )
    yield Plot.titled("terms", title, intervals_plot, panels, one_scale=True)


def factorial_data(found: Factorial) -> dict[str, Any]:
    """Every term has an entry, with the figure that it has if its aliases are 0."""
    terms = [
        {"flights": list(own), **_scaled(one, len(own)), "sure": one.is_sure}
        | {"aliases": [list(other) for other in (one.flights, *one.aliases) if other != own]}
        for one in found.terms
        for own in (one.flights, *one.aliases)
    ]
    design = {"cells": found.design.cells, "resolution": found.design.resolution or None}
    return {
        "metric": found.column.name,
        "flights": found.flights,
        "design": design,
        "terms": sorted(terms, key=lambda one: len(one["flights"])),
        "findings": list(sentences(found)),
    }


def _scaled(term: Term, size: int) -> dict[str, Any]:
    """Each further flight takes the difference once more, which doubles the same contrast."""
    times, entry = 2 ** (size - len(term.flights)), term.estimate.to_dict()
    return entry | {key: entry[key] and entry[key] * times for key in ("mean", "low", "high")}


def factorial_rows(found: Factorial) -> Iterator[list[Any]]:
    yield ["flights", "sure", "aliases", *ESTIMATE_COLUMNS]
    for one in found.terms:
        aliases = "; ".join(map(" + ".join, one.aliases))
        cells = estimate_cells(one.estimate, found.spec.runs, found.spec.seed)
        yield [" + ".join(one.flights), one.is_sure, aliases, found.column.name, *cells]
