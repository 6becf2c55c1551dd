"""The report of `plan` for a scenario: the orders, why they are good, and what each is worth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from airsim.base.language import tr, tr_count
from airsim.engine.checking import rehearsal
from airsim.features.plan.choices.report import goal_in_words
from airsim.features.plan.writing.findings import Findings, PlanInMix
from airsim.features.plan.writing.request import REPLY
from airsim.features.planner.guess import Guess
from airsim.features.planner.order_options import able_flights
from airsim.features.planner.plans import Plan, own_flights, with_orders
from airsim.orders.base import Order
from airsim.present import estimates, labels, words
from airsim.present.blocks import Plot, Report, Table, number, numbered, percent
from airsim.present.estimates import batch_title
from airsim.present.story import Story
from airsim.present.terms import Terms
from airsim.reading.commandline import flag
from airsim.reading.normalize import RANDOM, is_random
from airsim.scenario.model import Scenario
from airsim.scenario.spec import given

_IN_THE_TASK = ("type", "hex", "radius", "site", "flight", "airfield", "aim", "then")


_MOST_DRAWN = 6


def orders_report(found: Findings) -> Report:
    request = found.request
    title = f"{request.scenario.title}: {goal_in_words(request.goal, Terms.of(request.scenario))}"
    report = Report(batch_title(title, found.runs_used, request.seed))
    report.answer(*_answers(found))
    report.say(*explanation(found))
    if len(found.mix) > 1:
        report.add(_mix_table(tr("Your mix"), found.mix))
    report.add(_orders_table(found))
    if found.enemy_mix:
        report.add(_mix_table(tr("The enemy's mix"), found.enemy_mix))
    report.note(*_notes(found))
    return estimates.explain_doubts(report)


def caption(choice: PlanInMix) -> str:
    text = tr("Orders for {side}, written by airsim plan.", side=choice.side)
    if choice.scenario.view is not None:
        text += " " + tr("The scenario holds only what that side knows.")
    if choice.share < 1:
        text += " " + tr("Play this plan {share} of the time.", share=percent(choice.share))
    return text


def _guess_in_words() -> str:
    return tr(
        "The enemy is guessed to have the flights that were sighted, as last seen, and about as "
        "many of each role as the side itself. They fly from the known airfields, and answer each "
        "plan as well as they can. A gun is supposed wherever the side was fired on."
    )


def _answers(found: Findings) -> Iterator[str]:
    goal, gain = found.request.goal, found.whole.gain
    in_words = partial(estimates.in_words, rate=found.is_rate)
    values = {"value": in_words(found.whole.estimate), "gain": in_words(gain, signed=True)}
    if found.request.guess is not None:
        yield tr("These figures hold for a guess at the enemy, who may have other forces.")
    if found.interrupted:
        yield tr("The search was interrupted. This is the best that it had found.")
    if [one.plan for one in found.mix] == [Plan.written(found.request.scenario, goal.side)]:
        yield tr("Nothing was found to beat the written orders, which give {value}.", **values)
    else:
        if len(found.mix) > 1:
            text = tr(
                "Choose among {count} plans by lot. The mix gives {value}, "
                "which is {gain} against the written orders.",
                count=len(found.mix), **values,
            )  # fmt: skip
        else:
            text = tr(
                "The plan gives {value}, which is {gain} against the written orders.", **values
            )
        if not gain.is_sure():
            text += " " + tr("That gain cannot be told from luck.")
        elif goal.sign * gain.mean < 0:
            text += " " + tr("Keep the written orders, or search again with a larger budget.")
        yield text
        if found.enemy_mix:
            yield tr(
                "The written orders give {value} once the enemy has answered them.",
                value=in_words(found.baseline.estimate),
            )
    if (reply := found.reply_gains.get(found.request.enemy or "")) is not None:
        text = tr(
            "An enemy who knows all this gains {gain} more by the best reply found.",
            gain=in_words(reply, signed=True),
        )
        if reply.is_sure() and reply.mean > 0:
            text += " " + tr("A larger budget may find a safer mix.")
        yield text


def explanation(found: Findings) -> Iterator[str]:
    """A few sentences on the likeliest plan."""
    request, best = found.request, found.mix[0]
    side, worded = request.goal.side, WordedOrders(best.scenario, best.side)
    if len(found.mix) == 1:
        written = Plan.written(request.scenario, side).orders()
        kept = [id for id, own in best.plan.orders().items() if own and own == written[id]]
        yield from worded.sentences(kept)
    new, old = (
        {
            "score": number(one.figures[f"side.{side}.score"], 1),
            "lost": number(one.figures[f"side.{side}.lost"], 1),
            "conceded": number(one.figures.get(f"side.{request.enemy}.score", 0), 1),
        }
        for one in (found.whole, found.baseline)
    )
    if new != old:
        values = new | {f"old_{key}": value for key, value in old.items()}
        yield tr(
            "On average you score {score}, concede {conceded} and lose {lost} aircraft; "
            "with the written orders, {old_score}, {old_conceded} and {old_lost}.",
            **values,
        )
    if key := found.key_order:
        name, task = worded.naming.name(key.flight), worded.task(key.flight, key.order)
        yield tr(
            "The order that matters most is that of {flight}: {order}.", flight=name, order=task
        )


def _orders_table(found: Findings) -> Table:
    best = found.mix[0]
    worded, worths = WordedOrders(best.scenario, best.side), {w[:2]: w[2] for w in found.worths}
    rows = []
    for id, orders in best.plan.orders().items():
        if id not in worded.able:
            continue
        name = worded.naming.name(id)
        if not orders:
            rows.append([name, tr("stay at home"), "", ""])
        for n in range(len(orders)):
            worth = worths.get((id, n))
            cells = estimates.cells(worth, rate=found.is_rate, signed=True) if worth else ["", ""]
            rows.append(["" if n else name, worded.in_full(id, n), *cells])
    title = tr("The orders") if len(found.mix) == 1 else tr("The orders of plan 1")
    headings = [tr("flight"), tr("order"), tr("worth"), tr("95% interval")]
    if not worths:
        return Table(title, headings[:2], [row[:2] for row in rows], 2)
    note = tr("An order's worth is the plan less the plan without it, so worths do not add up.")
    return Table(title, headings, rows, 2, note)


def _mix_table(title: str, mix: Sequence[PlanInMix]) -> Table:
    rows = []
    for n, choice in enumerate(mix, 1):
        sentences = WordedOrders(choice.scenario, choice.side).sentences()
        head = [str(n), percent(choice.share)]
        rows += [[*(["", ""] if line else head), text] for line, text in enumerate(sentences)]
    return Table(title, [tr("plan"), tr("share"), tr("orders")], rows, 3)


def _notes(found: Findings) -> Iterator[str]:
    request = found.request
    yield tr_count(
        "The search tried {count} change. The figures are from {runs} fresh runs.",
        "The search tried {count} changes. The figures are from {runs} fresh runs.",
        found.tried,
        runs=found.runs,
    )
    if request.enemy and not request.is_fair:
        yield tr(
            "The plans were tried with the enemy's secrets: its forces, its orders and any hidden "
            "sites. {option} uses only what the side knows.",
            option=f"`{flag('fair')}`",
        )
    if request.guess is not None:
        yield f"{_guess_in_words()} {_guessed(request.guess)}"
    enemies = [one for one in request.scenario.flights.values() if one.side == request.enemy]
    is_idle = request.scenario.view is None and not any(one.missions for one in enemies)
    if request.enemy and request.against != REPLY and is_idle:
        yield tr("The enemy has no orders here. To give it some, plan against its replies.")
    if not all(one.fits_orders_file for one in found.mix):
        yield tr(
            "A plan that keeps an order with its own points or troops is written as a scenario "
            "only, since an orders file cannot hold those."
        )


def _guessed(guess: Guess) -> str:
    naming = words.Words(guess.scenario)
    sighted, supposed = (
        ", ".join(f"{id} ({naming.aircraft(id)})" for id in ids) or "-"
        for ids in (guess.sighted, guess.supposed)
    )
    return tr("Sighted: {sighted}. Supposed: {supposed}.", sighted=sighted, supposed=supposed)


def orders_plots(found: Findings) -> Iterator[Plot]:
    from airsim.present.plots import grids, tracks

    for n, choice in enumerate(found.mix[:_MOST_DRAWN], 1):
        scenario, title = choice.scenario, tr("The plan, with no dice")
        if found.enemy_mix and found.request.guess is None:
            enemy = found.enemy_mix[0]
            scenario = with_orders(scenario, enemy.side, enemy.plan.orders())
            title = tr("The plan against the enemy's likeliest, with no dice")
        if len(found.mix) > 1:
            title = f"{n} ({percent(choice.share)}). {title}"
        draw = partial(tracks.plan_map, scenario, Story(rehearsal.rehearse(scenario)), [], title)
        yield Plot(numbered("plan", n, n > 1), title, draw)
    if found.worths:
        worded = WordedOrders(found.mix[0].scenario, found.mix[0].side)
        entries = [
            (f"{worded.naming.name(id)}: {worded.task(id, n)}", estimate)
            for id, n, estimate in sorted(found.worths, key=lambda one: -abs(one.estimate.mean))
        ]
        metric = Terms.of(found.request.scenario).metric(found.request.goal.metric)
        sure = [label for label, worth in entries if worth.is_sure(len(entries))]
        panel = grids.Intervals(metric, entries, found.is_rate, sure)
        yield Plot.titled("worth", tr("What each order is worth"), grids.intervals_plot, [panel])


class WordedOrders:
    def __init__(self, scenario: Scenario, side: str) -> None:
        self._scenario, self.naming = scenario, words.Words(scenario)
        self._own, self.able = own_flights(scenario, side), able_flights(scenario, side)

    def task(self, id: str, number: int) -> str:
        legs = self._own[id].missions[number].legs()
        return " → ".join(self.naming.planned(id, number, leg.leg) for leg in legs)

    def in_full(self, id: str, number: int) -> str:
        """The task, followed by the keys that its own wording leaves out."""
        plan, details = self._own[id], []
        for key, node in plan.node.get("orders", number).entries().items():
            if key not in _IN_THE_TASK:
                if key == RANDOM or is_random(node):
                    details.append(tr("drawn at random") if key == RANDOM else _detail(key, "?"))
                else:
                    details += self._details(key, plan.missions[number].order)
        return ", ".join([self.task(id, number), *details])

    def sentences(self, kept: Sequence[str] = ()) -> Iterator[str]:
        """One for each package: the flights with the same orders, and their escorts.

        The flights in `kept` are only named, unless they have a part in a package that is new.
        """
        flying = {id: self._own[id].missions for id in self.able if self._own[id].missions}
        leads = {id for id, missions in flying.items() if not missions[0].order.charges()}
        guards, packages = defaultdict(list), defaultdict(list)
        for id, missions in flying.items():
            charges = [one for one in missions[0].order.charges() if one in leads]
            if charges and len(missions) == 1:
                guards[charges[0]].append(id)
            else:
                sorties = (self.in_full(id, n) for n in range(len(missions)))
                packages[f"; {tr('then')} ".join(sorties)].append(id)
        unchanged = []
        for task, ids in packages.items():
            escorts = [guard for id in ids for guard in guards[id]]
            text = f"{self.naming.names(ids)}: {task}"
            if escorts:
                text += "; " + tr("escorted by {flights}", flights=self.naming.names(escorts))
            if {*ids, *escorts} <= set(kept):
                unchanged += ids + escorts
            else:
                yield text + "."
        if unchanged:
            yield tr("As written: {flights}.", flights=self.naming.names(unchanged))
        if idle := [id for id in self.able if id not in flying]:
            yield tr("Staying at home: {flights}.", flights=self.naming.names(idle))

    def _details(self, key: str, order: Order) -> list[str]:
        value = getattr(order, key, None)
        if not value:
            return []
        if key == "doctrine":
            return [
                tr(labels.DOCTRINE.get(one, "")) or _detail(name, one)
                for name, one in given(order.doctrine).items()
                if one is not None
            ]
        if key == "via":
            value = ", ".join(map(self._scenario.names.title, value))
        elif key in ("after", "relieves"):
            value = self.naming.name(getattr(value, "flight", value))
        return [_detail(key, value)]


def _detail(key: str, value: object) -> str:
    """A key with no wording, as of a registered order, is shown as the file has it."""
    if key in labels.ORDER_DETAILS:
        return tr(labels.ORDER_DETAILS[key], value=value)
    return f"{labels.key(key) or key} {value}"
