"""Orders as messengers and mail programs deliver them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sandbox import blue, errors_of, red, world, write

import airsim

FLIGHTS = {id: red("Fighter") for id in ("bf", "Синий 1", "side", "idle")} | {"b": blue("Fighter")}
# As the briefing copies them.
COPIED = """\
game: "Kuban: spring"
phase: 1
side: red
orders:
  bf: [{type: patrol, hex: "0404", radius: 3}]
  "Синий 1": [{type: recon, hex: G5, start: 2}, {type: recon, hex: [3, 3]}]
  side: []
  idle:
"""
IN_BLOCKS = """\
side: red
orders:
  bf:
    type: patrol
    hex: "0404"
    radius: 3
  Синий 1:   # the scouts
    - {type: recon, hex: G5,
       start: 2}
    - type: recon
      hex: [3, 3]
  side: []
"""


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


# Each step of a message's way, with what may happen to it there.
INDENTS = [
    each_line(str.lstrip),
    each_line(lambda line: line.replace("  ", "\t")),
    each_line(lambda line: line.replace("  ", "\u00a0 ")),
    each_line(lambda line: "    " + line),
    lambda text: text.replace("\n  bf", "\nbf"),
    lambda text: text.replace(", radius", ",\nradius"),
]
FENCES = [lambda text: f"```{text.strip()}```", lambda text: f"```yaml\n{text}\n```"]
HEADERS = [
    lambda text: "Player, [26.12.2026 21:04]\n" + text,
    lambda text: "[26.12.2026, 21:04] Иван Петров: " + text.lstrip("` "),
    lambda text: "From: Ivan <ivan@example.org>\nSubject: Day 1\n\nHi,\nhere they're:\n" + text,
    lambda text: re.sub("(?m)^(?=.*Синий)", "\nPlayer, [26.12.2026 21:05]\n", text),
]
SIGNATURES = [
    lambda text: text + "\nОтправлено с iPhone",
    lambda text: text + "\n-- \nIvan\nTel: 123",
    lambda text: text + "\nP.S.: good luck :)",
]
QUOTING = [each_line(lambda line: "> " + line), each_line(lambda line: ">> " + line)]
MARKS = [
    each_line(lambda line: f"\u200e{line}"),
    each_line(lambda line: f"\u202a{line}\u202c"),
    each_line(lambda line: f"\u2068{line}\u2069\r"),
]
STEPS = [INDENTS, FENCES, HEADERS, SIGNATURES, QUOTING, MARKS]


def given_by(text):
    return airsim.load(world(FLIGHTS), orders=[write("message.txt", text)])


def orders_in(text):
    return {id: one.get("orders") for id, one in given_by(text).to_dict()["flights"].items()}


EXPECTED = dict.fromkeys(FLIGHTS) | {
    "bf": [{"type": "patrol", "hex": "0404", "radius": 3}],
    "Синий 1": [{"type": "recon", "hex": "G5", "start": 2}, {"type": "recon", "hex": [3, 3]}],
}


def is_as_sent(text):
    return {id: orders or None for id, orders in orders_in(text).items()} == EXPECTED


@given(st.tuples(*(st.sampled_from([str, *changes]) for changes in STEPS)))
def test_what_the_briefing_copies_survives_any_way_of_sending_it(changes):
    text = COPIED
    for change in changes:
        text = change(text)
    assert is_as_sent(text), text


@pytest.mark.parametrize("change", [*INDENTS[1:4], *(one for step in STEPS[1:] for one in step)])
def test_so_do_orders_in_blocks_that_keep_their_indentation(change):
    assert is_as_sent(change(IN_BLOCKS))


def test_what_is_left_out_is_shown():
    notices = given_by(f"Player, [26.12.2026 21:04]\n{COPIED}See you\non Sunday").notices
    assert [(one.code, one.line) for one in notices] == [("ignored_text", 1), ("ignored_text", 10)]
    assert "'See you on Sunday'" in notices[1].message


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        (each_line(str.lstrip)(IN_BLOCKS), 4, "lost their indentation"),
        (COPIED + "idle should patrol over D4", 9, "seems to be an order"),
        (COPIED + "idle: разведка", 9, "unknown key"),
        ("Phse: 2\n" + COPIED.replace("phase: 1\n", ""), 1, "did you mean 'phase'"),
        ("turns: 2\n" + COPIED, 1, "unknown key"),
        ("Hi\n" + COPIED.replace("radius", "radios"), 6, "did you mean 'radius'"),
        ("Hi\n" + COPIED.partition(", radius")[0], 6, "not valid YAML"),
        ("> " + COPIED.replace("\n", "\n> ") + "\n" + COPIED, 10, "quoted"),
        (IN_BLOCKS.replace("    radius", "[12.03.2026 10:16] Ivan:  radius"), 6, "seems to be an"),
        (
            IN_BLOCKS.split("  Синий")[0].replace("    radius", "sorry\n    radius"),
            7,
            "seems to be",
        ),
    ],
)
def test_what_is_in_doubt_is_refused_at_its_own_line(text, line, says):
    assert any((one.line, says in one.message) == (line, True) for one in errors_of(given_by, text))


@pytest.mark.parametrize("change", [str, *FENCES, HEADERS[0], *QUOTING])
def test_cells_pasted_from_a_spreadsheet(change):
    orders = orders_in(change("id\torder\thex\nbf\trecon\tD4\n"))
    assert orders["bf"] == [{"type": "recon", "hex": "D4"}]
