"""What `plan` returns, whichever way it has searched."""

from typing import Any

from airsim.features.plan.candidates import Goal
from airsim.present.result import Entry, JsonKey, Result


class PlanResult(Result):
    """Its `mode` says which of the other attributes it has."""

    mode = JsonKey[str]("generated (orders were written), search (one side chose) or game (both).")
    seed = JsonKey[int]("Of the dice.")
    side = JsonKey[str]("Whose plan it is.")
    metric = JsonKey[str]("What is measured.")
    goal = JsonKey[str]("maximize or minimize.")
    budget = JsonKey[int]("The most runs that it could play.")
    runs = JsonKey[int]("Those that it played; in a game, for each pair of plans.")
    best = JsonKey[Entry]("generated, search: the best plan, with its figures and its scenario.")
    baseline = JsonKey[Entry]("generated, search: the figures of the orders as written.")
    against = JsonKey[str]("generated: written or reply.")
    fair = JsonKey[bool]("generated: whether it used only what the side knows.")
    flights = JsonKey[list[str]]("generated: those that could be given new orders.")
    tried = JsonKey[int]("generated: how many plans were tried.")
    interrupted = JsonKey[bool]("generated: whether the search was cut short.")
    explanation = JsonKey[list[str]]("generated: why the plan is good, in sentences.")
    worth = JsonKey[list[Entry]]("generated: what each of its orders is worth.")
    guess = JsonKey[Entry]("generated from a side's view: the enemy that was supposed.")
    mix = JsonKey[list[Entry]]("Against replies: the plans to choose among, with their shares.")
    enemy_mix = JsonKey[list[Entry]]("Against replies: the enemy's plans.")
    reply_gain = JsonKey[Entry]("Against replies: what each side could still gain.")
    value = JsonKey[Entry]("Against replies, or in a game: the metric if both play their best.")
    finalists = JsonKey[list[Entry]]("search: the best few plans, on fresh dice.")
    candidates = JsonKey[list[Entry]]("search: every plan.")
    tied = JsonKey[list[str]]("search: the plans that cannot be told from the best.")
    beaten_by = JsonKey[list[str]]("search: those that beat it on fresh dice.")
    payoffs = JsonKey[list[list[Entry]]]("game: the metric for each pair of plans.")
    sides = JsonKey[dict[str, Entry]]("game: each side's plans, its mix and its safest plan.")


def head_of(goal: Goal, mode: str, seed: int, budget: int) -> dict[str, Any]:
    """The keys that open the JSON in every mode."""
    head = {"seed": seed, "mode": mode, "side": goal.side, "metric": goal.metric}
    return head | {"goal": "maximize" if goal.sign > 0 else "minimize", "budget": budget}
