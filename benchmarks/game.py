"""What it costs to copy a game, step it with views, ask commanders, and answer the referee."""

import statistics
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from timing import report

import airsim

KUBAN = airsim.load(Path(__file__).parent.parent / "tests" / "cases" / "kuban" / "kuban.yaml")
FIGHTERS = [id for id, plan in KUBAN.flights.items() if plan.card.role == "fighter"]
SEEDS = range(30)


def cpu_seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def step_and_view(game):
    game.step()
    for side in KUBAN.sides:
        game.view(side)


def copies():
    copy, in_batch = [], []
    for seed in SEEDS:
        game = airsim.Game(KUBAN, seed=seed)
        while game.turn <= KUBAN.turns // 2:
            game.step()
        copy.append(min(cpu_seconds(game.copy) for _ in range(5)))
        in_batch.append(cpu_seconds(lambda: airsim.batch(KUBAN, runs=100, seed=1, jobs=1)) / 100)
    copy, phase = statistics.median(copy), min(in_batch)
    label = f"a copy in mid-game: share of a batch's phase ({1e3 * copy:.2f}, {1e3 * phase:.2f} ms)"
    report(label, f"{copy / phase:.2f}")


def steps():
    by_turn = defaultdict(list)
    for seed in SEEDS:
        game = airsim.Game(KUBAN, seed=seed)
        while not game.over:
            turn = game.turn
            by_turn[turn].append(cpu_seconds(step_and_view, game))
    means = [statistics.mean(times) for times in by_turn.values()]
    report("a step with both views, in ms: mean", f"{1e3 * statistics.mean(means):.1f}")
    report("a step with both views, in ms: the busiest turn", f"{1e3 * max(means):.1f}")


def does_nothing(view):
    return None


def reads(view):
    assert view.flights


def orders_each_turn(view):
    """It moves a patrol of its first fighter to and fro."""
    able = [id for id in view.flights if id in FIGHTERS]
    hex = list(view.sites.values())[view.turn % 2].hex
    return {able[0]: {"type": "patrol", "hex": hex, "radius": 1}}


def commanders():
    def per_run(runs, commander):
        both = dict.fromkeys(KUBAN.sides, commander)
        play = partial(airsim.batch, KUBAN, runs=runs, seed=1, jobs=1, commanders=both)
        return cpu_seconds(play) / runs

    for commander, runs in (does_nothing, 200), (reads, 40), (orders_each_turn, 4):
        pairs = [(per_run(200, None), per_run(runs, commander)) for _ in range(3)]
        plain, commanded = map(min, zip(*pairs, strict=True))
        label = (
            f"a batch with two commanders, {commander.__name__} ({1e3 * commanded:.1f} ms a run)"
        )
        report(label, f"{commanded / plain:.1f}")


def environment():
    env, times = airsim.parallel_env("raid"), []
    for seed in SEEDS[:3]:
        seen, _ = env.reset(seed=seed)
        for side in env.agents:
            env.action_space(side).seed(seed)
        while env.agents:
            actions = {s: env.action_space(s).sample(seen[s]["action_mask"]) for s in env.agents}
            start = time.process_time()
            seen, *_ = env.step(actions)
            times.append(time.process_time() - start)
    report("a step of the environment on raid, in ms", f"{1e3 * statistics.mean(times):.0f}")


def answers():
    by_turn = defaultdict(list)
    for seed in SEEDS[:3]:
        referee = airsim.referee(KUBAN, seed=seed, humans=KUBAN.sides)
        while (question := referee.question()) is not None:
            by_turn[question.view.turn].append(cpu_seconds(referee.answer, None))
    medians = {turn: statistics.median(times) for turn, times in sorted(by_turn.items())}
    first, *_, last = medians
    label = f"the referee's answer: turn {last} against turn {first}"
    report(
        f"{label} ({1e3 * medians[first]:.1f}, {1e3 * medians[last]:.1f} ms)",
        f"{medians[last] / medians[first]:.2f}",
    )


if __name__ == "__main__":
    copies()
    steps()
    commanders()
    environment()
    answers()
