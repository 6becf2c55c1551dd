"""The rule sets, by the names that `rules.combat` takes."""

from airsim import registry
from airsim.combat import d10, pool
from airsim.combat.fight import RuleSet

RULE_SETS: dict[str, RuleSet] = registry.table("rule set", {"pool": pool.RULES, "d10": d10.RULES})
