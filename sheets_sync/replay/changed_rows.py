"""Notice that many sealed rows have changed at once, as they do when one column is sorted alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.model.entries import EXCERPT, EXCERPT_LENGTH, THREAD, Command, Submission
from engine.model.problems import Problem, RowRef
from sheets_sync.reading.cells import folded

MANY = 3
Row = Submission | Command


class Accident(NamedTuple):
    rows: set[str]  # the ids of the sealed rows, and of the rows that stand in their place
    problem: Problem
    holds_all: bool  # new rows may be scrambled too, so nothing new is played


def find_accidents(vanished: Sequence[Row], new: Sequence[Row]) -> Iterator[Accident]:
    """A changed row is a new one with the form and the timestamp of a sealed row that is gone.

    Fewer than `MANY` are an accident only if their cells have moved: among themselves, or to unread rows.
    """
    gone = {(_form(row), row.at) for row in vanished}
    by_form = defaultdict(list)
    for row in new:
        if (_form(row), row.at) in gone:
            by_form[_form(row)].append(row)
    for form, changed in by_form.items():
        times = {row.at for row in changed}
        was = [row for row in vanished if _form(row) == form and row.at in times]
        tabs = {row.source.tab for row in changed}
        unread = [row for row in new if row.source.tab in tabs and (_form(row), row.at) not in gone]
        before, after = _cells(was), _cells(changed)
        only_moved = before == after
        if only_moved:
            least = 2
        elif (missing := before - after) and missing <= _cells(unread):
            least = 1
        else:
            least = MANY
        if min(len(was), len(changed)) >= least:
            problem = _problem(changed, unread, only_moved=only_moved)
            yield Accident({row.id for row in (*was, *changed)}, problem, not only_moved)


def _problem(changed: Sequence[Row], unread: Sequence[Row], *, only_moved: bool) -> Problem:
    numbers = sorted(row.source.row for row in changed)
    first, last = numbers[0], numbers[-1]
    what = f"{len(changed):,} rows that had been counted changed at once, from row {first} to row {last}."
    if first == last:
        what = f"Row {first} had been counted, and has changed, and a new row has what it had."
    cure = "Undo that, or delete those rows, which loses nothing."
    if unread and not only_moved:
        cure = (
            "Undo that. If you cannot, delete every row below the header: those that had been counted stay so, "
            f"and the others ({len(unread):,}) must be sent again."
        )
    effect = "They count as they were sealed." if only_moved else "Until then, no new row or command is played."
    text = (
        f"{what} Perhaps one column was sorted alone. {cure} {effect} "
        "To change a row on purpose, use void and submit in Host."
    )
    return Problem("error", "rows-changed", RowRef(changed[0].source.tab), text)


def _form(row: Row) -> str:
    return row.form if isinstance(row, Submission) else "Host"


def _cells(rows: Sequence[Row]) -> Counter[tuple[str, str]]:
    cells: Counter[tuple[str, str]] = Counter()
    for row in rows:
        answers = row.answers if isinstance(row, Submission) else {"Action": row.action, "Value": row.value}
        if _form(row) == THREAD:
            answers = {EXCERPT: answers.get(EXCERPT) or answers.get("Post", "")[:EXCERPT_LENGTH]}
        cells.update((column, folded(text)) for column, text in {**answers, "Player": row.player}.items() if text)
    return cells
