"""The rule sets, by the names that `rules.combat` takes."""

from airsim import registry
from airsim.combat import d10, pool
from airsim.combat.fight import RuleSet
from airsim.language import tr

RULE_SETS: dict[str, RuleSet] = registry.table("rule set", {"pool": pool.RULES, "d10": d10.RULES})


def rule_set_name(keyword: str) -> str:
    return tr("pool") if keyword == "pool" else keyword
