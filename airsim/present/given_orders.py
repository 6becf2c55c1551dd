"""Which of the orders that were given in play a flight has yet to begin."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from airsim.present.words import Words
from airsim.rules.events import Event


@dataclass
class _Orders:
    """They are matched by their words, since no event says which numbers they were given."""

    waiting: list[tuple[str, bool]]  # each with whether it repeats
    replaced: set[int] = field(default_factory=set)  # the numbers of those that went before

    def strike_off(self, text: str, *, even_if_repeated: bool = False) -> None:
        for place, (words, repeats) in enumerate(self.waiting):
            if words == text:
                if even_if_repeated or not repeats:
                    del self.waiting[place]
                return


def waiting_orders(naming: Words, events: Sequence[Event]) -> dict[int, list[str]]:
    """In words, by the index of each event that may change them."""
    given: dict[str, _Orders] = {}
    flying: dict[str, Event] = {}
    found = {}
    for index, event in enumerate(events):
        kind, id = event["type"], event.get("flight") or ""
        if kind == "order_begun":
            flying[id] = event
        elif kind in ("homebound", "turned_back", "landed") or event.get("result") == "failed":
            flying.pop(id, None)
        if kind == "orders_given":
            given[id] = _Orders(naming.legs_of(id, event["orders"]), set(event["replaces"]))
            subject = flying.get(id)  # It may go on with the order that it has.
        elif id in given and (kind == "order_begun" or event.get("result") == "not_flown"):
            subject = event
        else:
            continue
        if subject is not None and subject["order"] not in given[id].replaced:
            text = naming.order(subject["order_type"], subject["terms"])
            is_dropped = subject.get("reason") not in (None, "sortie_ended")
            given[id].strike_off(text, even_if_repeated=is_dropped)
        found[index] = [text for text, _ in given[id].waiting]
    return found
