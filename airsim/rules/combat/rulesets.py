"""The rule sets, by the names that `rules.combat` takes."""

from airsim.base import registry
from airsim.base.language import tr
from airsim.rules.combat import d10, pool
from airsim.rules.combat.fight import RuleSet

RULE_SETS: dict[str, RuleSet] = registry.table("rule set", {"pool": pool.RULES, "d10": d10.RULES})


def rule_set_name(keyword: str) -> str:
    return tr("pool") if keyword == "pool" else keyword
