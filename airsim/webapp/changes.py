"""One step of editing: what the page asks for, and all that has to change with it."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from airsim.base import maxima
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands.arguments import whole
from airsim.scenario import editing, references
from airsim.scenario.editing import Document, Values
from airsim.scenario.name_index import NameIndex, grid_of, read_grid
from airsim.webapp.folder import bad_request
from airsim.webapp.inspection import sides_of

_PRINTED = ("labels", "numbering")


class Change(BaseModel):
    """It sets a `value` or what was `typed`, gives an entry a new `name`, or else removes.

    An entry that is `new` may not take a name that is in use. With `from_sheet`, the keys lead
    to something beside a sheet's link, which is removed so that the sheet holds again.
    """

    keys: list[str | int] = Field(min_length=1, max_length=maxima.NESTING)
    value: Any = None
    typed: str | None = None
    name: str | None = None
    new: bool = False
    from_sheet: bool = False

    @property
    def new_value(self) -> Any:
        return self.value if self.typed is None else editing.typed(self.typed)


@dataclass
class Changed:
    document: Document
    removed: list[references.Keys]  # what named something that has gone
    grid: Values | None  # the last sound grid, if the document's own has a mistake
    spare_side: str | None


def apply(
    document: Document, changes: list[Change], grid: Values | None, spare_side: str | None
) -> Changed:
    if document.is_campaign:
        return Changed(
            document.holding(_changed_campaign(document.values, changes)), [], None, None
        )
    folder, sides = document.path.parent, sides_of(document.values, spare_side)
    before, values = NameIndex(document.values, folder, grid), document.values
    renames: dict[tuple[str, str], str] = {}
    edited: list[list[str | int]] = []
    for change in changes:
        *section, last = change.keys
        now = NameIndex(values, folder, grid)
        if change.from_sheet and section and section[0] in document.links:
            path = list(map(str, change.keys))
            document = document.holding(values).following_sheet(path[0], path[1:])
            values = document.values
        elif change.name is not None:
            name = references.free_name(now, section, change.name, sides, old=str(last))
            values = references.with_name(values, section, str(last), name)
            renames[str(references.kind_listed_at(section)), str(last)] = name
        else:
            if change.new:
                last = references.free_name(now, section, str(last), sides)
            value = change.new_value
            values = _with_value(values, [*section, last], value)
            if section[:1] == ["flights"] and change.keys[2:] == ["count"] and value is not None:
                # With no sound count its flights have no ids, and orders that name them would go.
                whole("count", editing.value_at(values, change.keys), 1, maxima.FLIGHTS)
            if value is not None:
                edited.append([*section, last])
    after, grid = NameIndex(values, folder), None
    if after.grid != before.grid and after.hexes is None:
        _refuse_labels_without_a_size(before, after)
        grid = None if before.hexes is None else before.grid
        after = NameIndex(values, folder, grid)
    removed: list[references.Keys] = []
    if renames or after.outline != before.outline:
        values, removed = references.carried(before, after, renames, edited)
    in_use = NameIndex(values, folder).sides
    spare = [new for side in sides if (new := renames.get(("side", side), side)) not in in_use]
    return Changed(document.holding(values), removed, grid, spare[0] if len(spare) == 1 else None)


def _with_value(values: Values, keys: list[str | int], value: Any) -> Values:
    changed = editing.normalized(editing.with_value(values, keys, value))
    return editing.without_unused_keys(changed, keys)


def _changed_campaign(values: Values, changes: list[Change]) -> Values:
    """What a campaign names is in its plans, so here nothing is renamed or follows a change."""
    for change in changes:
        if change.name is not None or change.new or change.from_sheet:
            raise bad_request()
        values = _with_value(values, change.keys, change.new_value)
    if not values.get("phases"):
        raise InputError(tr("a campaign has 1 to {limit} phases", limit=maxima.PHASES))
    return values


def _refuse_labels_without_a_size(before: NameIndex, after: NameIndex) -> None:
    """If a file came with a bad board size, new labels could not keep pieces on their hexes."""
    size = {key: value for key, value in after.grid.items() if key not in _PRINTED}
    relabelled = any(grid_of(before.values).get(key) != after.grid.get(key) for key in _PRINTED)
    if relabelled and before.hexes is None and read_grid(size, after.folder, []) is None:
        raise InputError(tr("first mend the board's size, so that everything can stay on its hex"))
