"""Arrow tables: typed columns, and the fights, losses, orders and events of runs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from airsim.reading.yamlfile import cell_text
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

Row = dict[str, Any]

_ROWS_AT_ONCE = 10_000
_TEXT, _WHOLE, _NUMBER = pa.string(), pa.int64(), pa.float64()
_PLACE = {"hex": _TEXT, "column": _WHOLE, "row": _WHOLE}
# The fields of events that have a column. The rest, such as paths, go to `details` as JSON.
_FIELDS = {
    "turn": _WHOLE, "type": _TEXT, "at": _NUMBER, "fight": _WHOLE, "stage": _WHOLE,
    "flight": _TEXT, "site": _TEXT, "owner": _TEXT, "side": _TEXT, **_PLACE,
    "target": _TEXT, "order": _WHOLE, "order_type": _TEXT, "kind": _TEXT, "dice": _WHOLE,
    "need": _WHOLE, "rolled": _WHOLE, "result": _TEXT, "reason": _TEXT, "fate": _TEXT,
    "cause": _TEXT, "hits": _WHOLE, "lost": _WHOLE, "strength": _WHOLE, "points": _NUMBER,
}  # fmt: skip


def _placed(scenario: Scenario, event: Event) -> Row:
    if event.get("hex") is None:
        return event
    column, row = event["hex"]
    label = scenario.names.label(scenario.board.at(column, row))
    return event | {"hex": label, "column": column, "row": row}


def _of_type(kind: str) -> Callable[[Scenario, Sequence[Event]], Iterator[Row]]:
    def rows(scenario: Scenario, events: Sequence[Event]) -> Iterator[Row]:
        for event in events:
            if event["type"] == kind:
                plan = scenario.flights[event["flight"]]
                yield _placed(scenario, event) | {"side": plan.side, "aircraft": plan.card.name}

    return rows


def _orders(scenario: Scenario, events: Sequence[Event]) -> Iterator[Row]:
    """Orders that are given in play are numbered on from those that the scenario writes."""
    for row in _of_type("order_ended")(scenario, events):
        plan = scenario.flights[row["flight"]]
        yield row | {"given_in_play": row["order"] >= plan.first_order + len(plan.missions)}


def _fights(scenario: Scenario, events: Sequence[Event]) -> Iterable[Row]:
    fights: dict[int, Row] = {}
    for event in events:
        kind, number = event["type"], event.get("fight")
        if kind == "fight_opened":
            counts = dict.fromkeys(("stages", "attackers", "defenders", *_FIGHT_LOSSES), 0)
            own: Row = {"attacker": event["flight"], "flights": [], "fates": []}
            fights[event["fight"]] = _placed(scenario, event) | counts | own
        if number is None:
            continue
        row = fights[number]
        row["last_turn"] = event["turn"]
        if kind == "stage":
            row["stages"] += 1
        elif kind == "fight_left":
            row["fates"][row["flights"].index(event["flight"])] = event["fate"]
        elif kind in ("fight_joined", "loss"):
            side = scenario.flights[event["flight"]].side
            row.setdefault("attacker_side", side)
            party = "attacker" if side == row["attacker_side"] else "defender"
            if kind == "loss":
                row["lost"] += event["lost"]
                row[f"{party}_lost"] += event["lost"]
            elif event["flight"] not in row["flights"]:
                row[f"{party}s"] += event["strength"]
                row["flights"].append(event["flight"])
                row["fates"].append("unresolved")
    return fights.values()


def _events(scenario: Scenario, events: Sequence[Event]) -> Iterator[Row]:
    for index, event in enumerate(events):
        row = dict(_placed(scenario, event))
        if row["type"] == "roll":
            row["rolled"] = row.pop("result")
        details = {key: value for key, value in row.items() if key not in _FIELDS}
        id = row.get("flight") or row.get("owner") or row.get("site") or ""
        if piece := scenario.flights.get(id) or scenario.sites.get(id):
            row.setdefault("side", piece.side)
        row["event"], row["details"] = index, _encode(details) if details else None
        yield row


class RunTable(NamedTuple):
    rows: Callable[[Scenario, Sequence[Event]], Iterable[Row]]
    columns: dict[str, Any]


_encode = json.JSONEncoder(ensure_ascii=False).encode
_FIGHT_LOSSES = ("lost", "attacker_lost", "defender_lost")
_FLIGHT = {"turn": _WHOLE, "flight": _TEXT, "side": _TEXT, "aircraft": _TEXT}
TABLES = {
    "fights": RunTable(_fights, {
        "fight": _WHOLE, "turn": _WHOLE, "last_turn": _WHOLE, **_PLACE, "stages": _WHOLE,
        "attacker": _TEXT, "prey": _TEXT, "attacker_side": _TEXT, "attackers": _WHOLE,
        "defenders": _WHOLE, **dict.fromkeys(_FIGHT_LOSSES, _WHOLE),
        "flights": pa.list_(_TEXT), "fates": pa.list_(_TEXT),
    }),
    "losses": RunTable(_of_type("loss"), {
        **_FLIGHT, "cause": _TEXT, "lost": _WHOLE, "strength": _WHOLE, "points": _NUMBER,
        **_PLACE, "fight": _WHOLE, "stage": _WHOLE,
    }),
    "orders": RunTable(_orders, {
        **_FLIGHT, "order": _WHOLE, "leg": _WHOLE, "order_type": _TEXT, "result": _TEXT,
        "reason": _TEXT, "points": _NUMBER, "given_in_play": pa.bool_(),
    }),
    "events": RunTable(_events, {"event": _WHOLE, **_FIELDS, "details": _TEXT}),
}  # fmt: skip


@cache
def _schema(name: str, keys: tuple[str, ...]) -> Any:
    return pa.schema((dict.fromkeys(keys, _WHOLE) | TABLES[name].columns).items())


class Tabulator:
    """Gathers the rows of some runs. `keys` are the columns that tell the runs apart."""

    def __init__(self, names: Iterable[str], keys: tuple[str, ...] = ("run",)) -> None:
        self._keys = keys
        self._rows: dict[str, list[Row]] = {name: [] for name in names}
        self._parts: dict[str, list[Any]] = {name: [] for name in self._rows}

    def add(self, scenario: Scenario, events: Sequence[Event], *keys: int) -> None:
        which = dict(zip(self._keys, keys, strict=True))
        for name, rows in self._rows.items():
            rows += [row | which for row in TABLES[name].rows(scenario, events)]
            if len(rows) >= _ROWS_AT_ONCE:
                self._convert(name)

    def table(self, name: str) -> Any:
        self._convert(name)
        return pa.concat_tables(self._parts[name])

    def packed(self) -> dict[str, bytes]:
        """Each table as a Parquet file, which is small enough to send from a worker and to keep."""
        packed = {}
        for name in self._rows:
            pq.write_table(self.table(name), sink := pa.BufferOutputStream())
            packed[name] = sink.getvalue().to_pybytes()
        return packed

    def _convert(self, name: str) -> None:
        rows = pa.array(self._rows[name], pa.struct(_schema(name, self._keys)))
        self._parts[name].append(pa.Table.from_batches([pa.RecordBatch.from_struct_array(rows)]))
        self._rows[name].clear()


def unpacked(packed: bytes) -> Any:
    return pq.ParquetFile(pa.BufferReader(packed)).read(use_threads=False)


def arrow_column(values: np.ndarray[Any, Any]) -> Any:
    # pyarrow.array would import pandas wherever that is installed, which takes half a second.
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def column_type(values: list[Any]) -> Any:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool}:
        return pa.bool_()
    if kinds == {int}:  # A secret seed is too long for any of Arrow's integers.
        return pa.int64() if all(abs(value or 0) < 2**63 for value in values) else pa.string()
    return (
        pa.float64() if all(one is int or issubclass(one, float) for one in kinds) else pa.string()
    )


def mixed_column(values: list[Any], kind: Any) -> Any:
    """A column of the given type. In one of text, lists and numbers are written out."""
    if kind == pa.string():
        distinct = {repr(value): value for value in values}
        texts = {
            key: None if value is None else cell_text(value) for key, value in distinct.items()
        }
        values = [texts[repr(value)] for value in values]
    return pa.array(values, kind)


def table_of(header_and_rows: Iterable[Sequence[Any]]) -> Any:
    names, *rows = header_and_rows
    columns = [[row[n] for row in rows] for n in range(len(names))]
    return pa.table([mixed_column(one, column_type(one)) for one in columns], names=list(names))
