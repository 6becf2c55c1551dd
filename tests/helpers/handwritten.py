"""Scenario files as people type them, and what such a file means.

Each thing has a `name`, its tag, by which it is followed through renames. Each of its lines ends
with a comment that holds the tag.
"""

import codecs

import airsim

ENCODINGS = [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_UTF16_LE)]
SHEET = """\
id;name;aircraft;airfield;count;order;hex;site;flight;points
таб1;T1;Ju-88;зап;;strike;;цех;;1
таб1;;;;;recon;Брод;;;2
таб2;T2;Bf-109F2;зап;2;escort;;;таб1;
"""


def handwritten(dice, *, linked, numbered):
    """The text of a sound scenario, in a style that the dice choose."""
    space, dash = dice.choice([" ", "\u00a0", " \u200b"]), dice.choice("-–•")
    step = dice.choice(["  ", "    ", "\u00a0\u00a0"])

    def hex(column, row):
        printed = str(100 + (row - 1) * 12 + column) if numbered else f"{column:02}{row:02}"
        return dice.choice([printed, f'"{printed}"', f"«{printed}»", f"[{column}, {row}]"])

    def flow(value):
        if isinstance(value, dict):
            return "{" + f",{space}".join(f"{k}:{space}{flow(v)}" for k, v in value.items()) + "}"
        return f"[{', '.join(map(flow, value))}]" if isinstance(value, list) else str(value)

    def lines(key, value, indent):
        if not isinstance(value, dict | list) or dice.random() < 0.4:
            return [f"{indent}{key}:{space}{flow(value)}"]
        if isinstance(value, dict):
            inner = [one for k, v in value.items() for one in lines(k, v, indent + step)]
            return [f"{indent}{key}:", *inner]
        return [f"{indent}{key}:", *(one for v in value for one in item(v, indent + step))]

    def item(value, indent):
        if not isinstance(value, dict) or dice.random() < 0.5:
            return [f"{indent}{dash} {flow(value)}"]
        first, *rest = [one for k, v in value.items() for one in lines(k, v, indent + "  ")]
        return [f"{indent}{dash} {first[len(indent) + 2 :]}", *rest]

    def tagged(tag, own):
        remarks = ["•\tпометка — да", "a: [b], - c  ", "\u00a0«так»\t"]
        ended = [f"{line}  # <{tag}> {dice.choice(remarks)}" for line in own]
        return [*dice.choice([[], [""], [f"# – о {tag}\u00a0\t", "  "]]), *ended]

    def section(key, entries):
        own = [tagged(one["name"], lines(id, one, step)) for id, one in entries.items()]
        return [f"{key}:", *(line for entry in own for line in entry)]

    def flight(tag, aircraft, airfield, **more):
        return {"name": tag, "aircraft": aircraft, "airfield": airfield, **more}

    board = {"columns": 12, "rows": 9} | ({"numbering": {"first": 101}} if numbered else {})
    board |= {"places": {"Брод": hex(6, 5)}, "terrain": {"forest": [hex(3, 3), "Брод", hex(12, 9)]}}
    chain = {"type": "recon", "hex": "скл", "start": 2, "then": {"type": "recon", "hex": hex(4, 2)}}
    flights = {
        "яки": flight("F1", "Свой", "вос", count=3, order={"type": "patrol", "hex": "Брод"}),
        "илы": flight("F2", "Ju-88", "вос", orders=[{"type": "strike", "site": "скл"}, chain]),
        "щит": flight("F3", "I-16", "юг1", order={"type": "escort", "flight": ["илы", "яки"]}),
        "мес": flight("F4", "Bf-109F2", "зап", order={"type": "intercept", "flight": "яки-2"}),
        "по2": flight("F5", "Po-2", "юг1", order=chain | {"after": "илы", "via": "вос"}),
        "лаг": flight("F6", "I-16", "вос", order={"type": "wave", "to": "щит", "over": "цех"}),
    }
    rule = {"name": "M1", "when": {"flight": ["яки", "мес"], "side": "наши"}, "add": {"speed": 1}}
    text = [
        "# Вторник —\u00a0клуб\t• ",
        "Name: Бой\u00a0у реки — «так»\tвечер",
        *tagged("map", lines("map", board, "")),
        *tagged("card", lines("aircraft", {"Свой": {"base": "I-16", "points": 1}}, "")),
        *section("airfields", {
            "вос": {"name": "A1", "side": "наши", "hex": hex(11, 4), "points": 1},
            "юг1": {"name": "A2", "side": "наши", "hex": hex(10, 8)},
            "зап": {"name": "A3", "side": "чужие", "hex": hex(2, 5)},
        }),
        *section("sites", {
            "скл": {"name": "S1", "side": "чужие", "kind": "target", "hex": hex(3, 7)},
            "цех": {"name": "S2", "side": "наши", "kind": "target", "hex": "Брод", "points": 2},
        }),
        *section("objectives", {
            "зад": {"name": "O1", "side": "наши", "type": "survive", "site": "цех", "points": 2},
        }),
        "modifiers:", *tagged("M1", item(rule, step)),
        *section("flights", {"from": {"name": "link"}} | flights),
    ]  # fmt: skip
    link = next(n for n, line in enumerate(text) if "<link>" in line)
    text[link] = f"{step}from: day.csv  # <link>" if linked else ""
    text = [line for n, line in enumerate(text) if n == link or "<link>" not in line]
    end = dice.choice(["\n", "\r\n"])
    return end.join(text) + dice.choice([end, ""])


def meaning(path):
    """By tag, what each thing is. Hexes are columns and rows, and other things go by their tags."""
    plan = airsim.load(path)
    at = plan.board.positions
    tags = {id: one.name for id, one in (plan.sites | plan.flights).items()}

    def order(one):
        said = {key: value for key, value in one if key in one.model_fields_set - {"then"}}
        for key, value in said.items():
            if key in ("hex", "over"):
                said[key] = at[value]
            elif key == "via":
                said[key] = [at[hex] for hex in value]
            elif key in ("flight", "site", "to", "after"):
                ids = value if isinstance(value, tuple) else [getattr(value, "flight", value)]
                said[key] = [tags[id] for id in ids]
        return said | {"type": one.keyword}

    found = {"map": sorted(at[hex] for hex in plan.terrain["forest"]), "title": plan.name}
    for site in plan.sites.values():
        found[site.name] = {"hex": at[site.hex], "points": site.points}
    for one in plan.objectives.values():
        found[one.name] = {"site": tags[one.site], "points": one.points}
    for one in plan.house_rules.modifiers:
        found[one.name] = {"flight": [tags[id] for id in one.traits["flight"]]}
    for one in plan.flights.values():
        sorties = [[order(leg.order) for leg in sortie.legs()] for sortie in one.missions]
        found[one.name] = {"home": tags[one.airfield], "speed": one.card.speed, "orders": sorties}
    return found
