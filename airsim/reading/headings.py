"""The Russian headings of a sheet's columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from airsim.reading.tables import heading

# For each key, the app's own word for it comes first. A test keeps the table complete.
# fmt: off
RUSSIAN: dict[str, tuple[str, ...]] = {
    "id": ("звено",), "name": ("название", "имя"), "russian": ("русское название",),
    "side": ("сторона",), "game": ("игра",), "phase": ("фаза",), "turn": ("ход",),
    "points": ("очки",),
    # A card
    "base": ("на основе", "основа"), "role": ("роль",), "size": ("самолётов в звене", "размер"),
    "speed": ("скорость",), "maneuver": ("манёвр",), "gunners": ("оборона",),
    "firepower": ("интенсивность огня",), "accuracy": ("меткость",), "protection": ("защита",),
    "cruise": ("гексов за ход",), "endurance": ("запас топлива", "топливо"),
    "fortitude": ("стойкость",), "bombs": ("бомбы",), "d10": ("d10",), "attack": ("атака",),
    "defense": ("ответный огонь",), "spotting": ("обзор",), "initiative": ("инициатива",),
    "survivability": ("живучесть",),
    # A flight
    "aircraft": ("самолёт",), "airfield": ("аэродром",), "strength": ("численность",),
    "pilots": ("лётчики", "пилоты"), "grounded": ("оставлено на земле", "на земле"),
    "present": ("шанс участия",), "count": ("число таких звеньев", "число звеньев"),
    "doctrine": ("поведение в бою", "доктрина"), "stance": ("поведение",),
    "targets": ("сначала атаковать",), "withdraw_at": ("выйти при составе",),
    "withdraw_after": ("выйти через этапов",),
    # An order
    "order": ("приказ",), "orders": ("приказы",),
    "type": ("вид", "тип"), "hex": ("гекс",), "site": ("объект",),
    "flight": ("звено", "другое звено", "кого"), "radius": ("радиус",), "then": ("затем",),
    "start": ("взлёт в ход", "взлёт", "старт"), "arrive": ("прибыть в ход", "прибытие"),
    "turns": ("ходов над целью", "ходов", "ходы"), "until": ("до хода",),
    "via": ("точки маршрута", "маршрут", "через"), "avoid": ("обходить",),
    "after": ("ждать другое звено", "ждать", "после"), "when": ("когда",),
    "repeat": ("повторять вылет", "повторять"), "relieves": ("сменяет",),
    "delay": ("задержка, ходов", "задержка"), "troops": ("десантников", "десант"),
    "aim": ("бить по",),
    # A game in progress
    "state": ("состояние",), "broken": ("сломлено",), "ammunition_used": ("расход боезапаса",),
    "target": ("цель",), "stages": ("этапов",), "command": ("команда",), "cornered": ("зажато",),
    "ready": ("готово в ход",), "turns_flown": ("ходов в воздухе",), "leg": ("номер приказа",),
    "waypoints_passed": ("пройдено точек",), "progress": ("сделано",), "result": ("итог",),
    "homebound": ("возвращается",), "quarry": ("преследует",), "fight": ("бой",),
    "quarry_got_away": ("цель ушла",), "evades": ("уклоняется от",),
    "loads": ("сброшено",), "alarm": ("тревога в ход",), "alarm_for": ("тревога из-за",),
    "new_orders": ("новые приказы",), "recalled": ("отозвано",), "unfound": ("не обнаружено",),
    "record": ("счёт",), "lost": ("потери",), "lost_on_ground": ("потери на земле",),
    "sorties": ("вылетов",), "completed": ("выполнено",), "failed": ("не выполнено",),
    "delivered": ("высажено",), "patrols": ("патрулей",), "relieved": ("сменено",),
    "orders_used": ("приказов использовано",), "repeats": ("повторов",),
}
# fmt: on


def key_called(text: str, keys: Iterable[str]) -> str | None:
    """The one of these keys that the text names in Russian, if any."""
    wordings = {heading(word): key for key in keys for word in RUSSIAN.get(key, ())}
    return wordings.get(heading(text))


def spellings(keys: Sequence[str]) -> Iterator[str]:
    """The heading that is made of those keys: in English, and then in each Russian wording."""
    yield "_".join(keys)
    for words in product(*(RUSSIAN.get(key, (key,)) for key in keys)):
        yield heading(" ".join(words))
