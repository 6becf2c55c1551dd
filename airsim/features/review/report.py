"""The report of a review: what was expected, what the dice did, and what the choices did."""

from collections.abc import Iterator
from functools import partial

from airsim.base.language import tr, tr_count
from airsim.features.review.breakdown import Breakdown, WeighedChoice
from airsim.features.review.commentary import Commentary
from airsim.features.review.moments import Moment
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table, number, percent, short
from airsim.runner.intervals import Estimate

REPLAY = "replay.html"
_MOST_SWINGS = 8
_MOST_HINTS = 8
_NEWS = ("orders", "ground")


def review_report(commentary: Commentary, title: str) -> Report:
    breakdown = commentary.breakdown
    report = Report(title)
    report.answer(*_answers(commentary))
    report.add(
        _sums(breakdown), _swings(commentary), _own_choices(commentary), _enemy_choices(commentary)
    )
    if breakdown.news:
        report.add(_news(commentary))
    report.note(
        tr_count(
            "Each position is valued by playing the rest of the phase {count:,} time by doctrine.",
            "Each position is valued by playing the rest of the phase {count:,} times by doctrine.",
            breakdown.runs,
        ),
        tr('"Noise" marks a difference that so many runs cannot tell from none.'),
        tr("A review shows both sides' secrets, so it is for after the game."),
    )
    return report


def review_plots(commentary: Commentary, title: str) -> list[Plot]:
    from airsim.features.review.plots import review_plot

    draw = partial(review_plot, commentary, largest_swings(commentary.breakdown), title)
    return [Plot("review", tr("The chances through the game"), draw)]


def largest_swings(breakdown: Breakdown) -> list[Moment]:
    lucky = [one for one in breakdown.moments if one.kind == "luck" and one.swing.mean]
    return sorted(lucky, key=lambda one: -abs(one.swing.mean))[:_MOST_SWINGS]


def _shown_luck(breakdown: Breakdown) -> float:
    """The luck, rounded so that it makes the other printed figures add up to the result."""
    return (
        round(breakdown.result, 2)
        - round(breakdown.expected.mean, 2)
        - round(breakdown.choices.mean, 2)
        - sum(round(breakdown.news[name].mean, 2) for name in _NEWS if breakdown.news)
    )


def _answers(commentary: Commentary) -> Iterator[str]:
    breakdown, side = commentary.breakdown, words.side(commentary.breakdown.side)
    text = tr(
        "{side}, {metric}: expected {expected}, luck {luck}, choices {choices}, result {result}."
    )
    if breakdown.news:
        text = tr(
            "{side}, {metric}: expected {expected}, luck {luck}, choices {choices}, "
            "new orders {orders}, ground changes {ground}, result {result}."
        )
    yield text.format(
        **{name: number(one.mean, signed=True) for name, one in breakdown.news.items()},
        side=side,
        metric=commentary.measure(),
        expected=number(breakdown.expected.mean),
        luck=number(_shown_luck(breakdown), signed=True),
        choices=number(breakdown.choices.mean, signed=True),
        result=short(breakdown.result),
    )
    if breakdown.luck.always_zero:
        dice = tr("The dice made no difference.")
    elif not breakdown.luck.is_sure():
        dice = tr("The luck is within its own noise.")
    elif breakdown.good * breakdown.luck.mean > 0:
        dice = tr("The dice were kind.")
    else:
        dice = tr("The dice were unkind.")
    rank = tr(
        "The result beats {share}% of games from the same start (its percentile; ties count half).",
        share=number(breakdown.percentile.mean, 0),
    )
    yield f"{dice} {rank}"
    if missed := _missed(breakdown):
        worst = missed[0]
        yield tr(
            "The costliest choice was at {when}, {choice}. The best option was worth {loss} more: "
            "{best}.",
            when=commentary.when(worst.choice.event),
            choice=commentary.choice(worst.choice),
            loss=number(abs(worst.against_best.mean)),
            best=commentary.option(worst.choice, worst.best),
        )
    elif breakdown.weighed:
        yield tr("No choice was clearly worse than another option.")


def _missed(breakdown: Breakdown) -> list[WeighedChoice]:
    missed = [one for one in breakdown.weighed if one.missed]
    return sorted(missed, key=lambda one: -abs(one.against_best.mean))


def _sums(breakdown: Breakdown) -> Table:
    def row(name: str, figure: Estimate, shown: float, signed: bool = True) -> list[str]:
        span = estimates.interval(figure, signed=signed) if figure.varied else ""
        return [name, number(shown, signed=signed), span]

    own = breakdown.own_choices.mean
    enemy = round(breakdown.choices.mean, 2) - round(own, 2)
    rows = [
        row(tr("expected"), breakdown.expected, breakdown.expected.mean, signed=False),
        row(tr("luck"), breakdown.luck, _shown_luck(breakdown)),
        row(tr("own choices"), breakdown.own_choices, own),
        row(tr("enemy's choices"), breakdown.enemy_choices, enemy),
    ]
    if news := breakdown.news:
        own = news["own_orders"].mean
        enemy = round(news["orders"].mean, 2) - round(own, 2)
        rows += [
            row(tr("own new orders"), news["own_orders"], own),
            row(tr("enemy's new orders"), news["enemy_orders"], enemy),
            row(tr("ground changes"), news["ground"], news["ground"].mean),
        ]
    rows.append([tr("result"), number(breakdown.result), ""])
    chance = f"{percent(breakdown.chance.mean)} ({estimates.interval(breakdown.chance, rate=True)})"
    note = tr("The chance to win at the start: {chance}.", chance=chance)
    return Table(tr("What made the result"), ["", *estimates.headings()], rows, note=note)


def _difference(figure: Estimate, sure: bool) -> str:
    if figure.always_zero:
        return "0"
    doubts = [f"±{number(figure.reach)}"] if figure.varied else []
    if not sure:
        doubts.append(tr("noise"))
    return number(figure.mean, signed=True) + (f" ({', '.join(doubts)})" if doubts else "")


def _link(event: int) -> str:
    return f"{REPLAY}#event={event}"


def _moments_table(
    commentary: Commentary, title: str, heading: str, moments: list[Moment]
) -> Table:
    starts = [commentary.span_of(moment)[0] for moment in moments]
    rows = []
    for start, moment in zip(starts, moments, strict=True):
        swing, chance = _difference(moment.swing, moment.sure), percent(moment.chance.mean)
        rows.append([commentary.turn_of(moment, start), commentary.text(moment), swing, chance])
    headings = [tr("turn"), heading, tr("swing"), tr("wins after it")]
    return Table(title, headings, rows, 2, links=list(map(_link, starts)))


def _swings(commentary: Commentary) -> Table:
    title = tr("The rolls that swung it most")
    return _moments_table(commentary, title, tr("rolls"), largest_swings(commentary.breakdown))


def _enemy_choices(commentary: Commentary) -> Table:
    side, every = commentary.breakdown.side, commentary.breakdown.moments
    moments = [one for one in every if one.choice and commentary.side_of(one.choice) != side]
    return _moments_table(commentary, tr("Where the enemy left doctrine"), tr("choice"), moments)


def _news(commentary: Commentary) -> Table:
    moments = [one for one in commentary.breakdown.moments if one.news]
    return _moments_table(commentary, tr("Between the turns"), tr("what changed"), moments)


def _own_choices(commentary: Commentary) -> Table:
    """The choices that left doctrine, and those in which doctrine itself did worst."""
    breakdown = commentary.breakdown
    hints = [one for one in _missed(breakdown) if not one.choice.departs][:_MOST_HINTS]
    shown = [one for one in breakdown.weighed if one.choice.departs or one in hints]
    rows = [
        [
            commentary.when(one.choice.event),
            commentary.choice(one.choice),
            commentary.option(one.choice, one.best),
            _difference(one.against_doctrine, one.sure) if one.choice.departs else tr("doctrine"),
            _difference(one.against_best, one.missed),
        ]
        for one in shown
    ]
    note = tr(
        "Choices weighed: {weighed} of {count}. Shown are those that left doctrine, and those "
        "where doctrine clearly did worst.",
        weighed=len(breakdown.weighed),
        count=len(breakdown.weighed) + breakdown.unweighed,
    )
    headings = [tr("turn"), tr("choice"), tr("best option")]
    headings += [tr("against doctrine"), tr("against the best")]
    links = [_link(commentary.logged_at(one.choice.event)) for one in shown]
    return Table(tr("Own choices"), headings, rows, 3, note, links)
