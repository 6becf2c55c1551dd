"""Arithmetic over metrics. Python's parser reads it, and only this file works it out."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from airsim.base import maxima
from airsim.base.errors import InputError, ignoring_warnings, suggestion
from airsim.base.language import tr
from airsim.engine.phase.metrics import NUMBER, RANGES, RATE, Column
from airsim.runner.chunks import Rows

_Term = Callable[[Rows], Rows]

_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "\n": " "})
_ARITHMETIC: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
}
_COMPARISONS: dict[type, np.ufunc] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_CHOICES: dict[str, np.ufunc] = {"min": np.minimum, "max": np.maximum}
_CONNECTIVES: dict[type, np.ufunc] = {ast.And: np.logical_and, ast.Or: np.logical_or}
_WORDS = {*_CHOICES, "abs", "and", "or"}


@dataclass(frozen=True)
class Formula:
    """A figure that is worked out from each run's metrics. A metric's name is a formula too."""

    column: Column
    _term: _Term

    def of(self, rows: Rows, first_run: int = 0) -> Rows:
        """The formula's value in each run."""
        with np.errstate(all="ignore"):
            values = self._term(rows).astype(np.float64)
        for run in np.flatnonzero(~np.isfinite(values))[:1]:
            message = tr("{formula} divides by 0 in run {run}; divide by max(..., 1), or subtract")
            raise InputError(message.format(formula=self.column.name, run=first_run + int(run)))
        return values


def parse(text: str, columns: Mapping[str, Column], subject: str) -> Formula:
    """`columns` are in the order of a row, and `subject` names their owner in an error."""
    if not isinstance(text, str):
        raise InputError(tr("expected a metric's name or a formula, not {found!r}", found=text))
    places = {name: place for place, name in enumerate(columns)}
    if text in columns:
        return Formula(columns[text], lambda rows: rows[:, places[text]])
    if len(text) > maxima.FORMULA:
        raise InputError(
            tr("a formula is over the limit of {limit:,} characters", limit=maxima.FORMULA)
        )
    # An id may hold a hyphen, so names are found before Python takes that for a minus.
    names = sorted((name for name in columns if name in text), key=len, reverse=True)
    known = "|".join(map(re.escape, names)) or "(?!)"
    pieces = re.split(rf"(?<![\w.])({known})(?![\w.])", text)
    for word in re.findall(r"(?<![\w.])[^\W\d][\w.]*(?:-[\w-]+[.][\w.]+)?", " ".join(pieces[::2])):
        if word not in _WORDS:
            message = tr("{variant} has no metric {name!r}; {advice}")
            advice = suggestion(word, columns)
            raise InputError(message.format(variant=subject, name=word, advice=advice))
    pieces[1::2] = [f" _{places[name]} " for name in pieces[1::2]]
    try:
        if len(pieces) == 1:
            raise SyntaxError
        with ignoring_warnings(".*"):
            tree = ast.parse("".join(pieces).translate(_SIGNS).strip(), mode="eval").body
        term = _term(tree)
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        message = tr(
            "{formula!r} is no formula; use metrics, numbers such as 0.5, + - * / and brackets, "
            "min, max, abs, and comparisons joined by and, or",
            formula=text,
        )
        raise InputError(message) from None
    kind = RATE if isinstance(tree, ast.Compare | ast.BoolOp) else NUMBER
    return Formula(Column(text, kind, None, 1, *RANGES[kind]), term)


def _term(node: ast.expr) -> _Term:
    match node:
        case ast.Name(id=name) if name[0] == "_":
            return lambda rows: rows[:, int(name[1:])]
        case ast.Constant(value=int() | float() as value) if abs(value) <= maxima.RUNS:
            return lambda rows: np.full(len(rows), float(value))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _term(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _applied(np.subtract, [ast.Constant(0), operand])
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _applied(_ARITHMETIC[type(sign)], [left, right])
        case ast.Compare(left, [sign], [right]) if type(sign) in _COMPARISONS:
            return _applied(_COMPARISONS[type(sign)], [left, right])
        case ast.Compare(left, [sign, *signs], [middle, *rest]) if signs:
            first, others = ast.Compare(left, [sign], [middle]), ast.Compare(middle, signs, rest)
            return _applied(np.logical_and, [first, others])
        case ast.BoolOp(connective, values):
            return _applied(_CONNECTIVES[type(connective)], values)
        case ast.Call(ast.Name(id="abs"), [operand], []):
            inner = _term(operand)
            return lambda rows: np.abs(inner(rows))
        case ast.Call(ast.Name(id=name), [_, _, *_] as operands, []) if name in _CHOICES:
            return _applied(_CHOICES[name], operands)
    raise SyntaxError


def _applied(function: np.ufunc, operands: list[ast.expr]) -> _Term:
    terms = list(map(_term, operands))

    def term(rows: Rows) -> Rows:
        # Rounded, so that 0.1 + 0.2 equals 0.3. A division by 0 spoils all that is made of it.
        values = [one(rows).round(9) for one in terms]
        return np.where(np.isfinite(values).all(axis=0), reduce(function, values), np.nan)

    return term
