"""Make one tab's changes in memory, and build the requests that send only the difference."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from sheets_sync.backends.formats import TabFormat
from sheets_sync.backends.google import cells, formats
from sheets_sync.backends.google.metadata import Json, TabInfo
from sheets_sync.backends.grids import edited, same_grid, with_notes
from sheets_sync.backends.workbook import Cell, Grid, trim
from sheets_sync.cache import replaced_places

SPARE_ROWS = 200  # added when fewer than `LEAST_SPARE_ROWS` are left, so that a host always has room to type
LEAST_SPARE_ROWS = 20


class TabDiff:
    def __init__(self, tab: TabInfo, grid: Grid, *, new: bool = False) -> None:
        self.tab = tab
        self.grid = grid  # replaced and never altered, since snapshots share it
        self.new = new
        self._before = grid
        self._rewritten = False
        self._width = 0
        self._appended_from: int | None = None
        self._format: TabFormat | None = None

    def rewrite(self, rows: Grid, fmt: TabFormat | None, width: int) -> None:
        self.grid = trim(with_notes(rows, self.grid, width))
        self._width = width
        self._rewritten, self._appended_from = True, None
        self._format = fmt or self._format

    def append(self, rows: Sequence[Sequence[Cell]]) -> None:
        if self._appended_from is None:
            self._appended_from = len(self.grid)
        self.grid = trim([*self.grid, *map(cells.as_read, rows)])

    def edit(self, row: int, column: int, value: Cell) -> None:
        self.grid = edited(self.grid, row, column, str(value) if isinstance(value, str) else value)

    def has_changes(self) -> bool:
        """Return True if there is anything to send. If not, go back to the old grid, which snapshots share."""
        if same_grid(self._before, self.grid):
            self.grid = self._before
        return self.new or self.grid is not self._before

    def make_room(self, index: int) -> list[Json]:
        """Create the tab at `index`, or grow it, since writing cells never does."""
        old = self.tab
        rows, columns = self._extent()
        rows = rows + SPARE_ROWS if rows + LEAST_SPARE_ROWS > old.rows else old.rows
        self.tab = replace(old, rows=rows, columns=max(columns, old.columns))
        if self.new:
            size = {"rowCount": self.tab.rows, "columnCount": self.tab.columns}
            properties = {"sheetId": old.id, "title": old.title, "index": index, "gridProperties": size}
            return [{"addSheet": {"properties": properties}}]
        growth = {"ROWS": self.tab.rows - old.rows, "COLUMNS": self.tab.columns - old.columns}
        return [
            {"appendDimension": {"sheetId": old.id, "dimension": dimension, "length": length}}
            for dimension, length in growth.items()
            if length
        ]

    def _extent(self) -> tuple[int, int]:
        written = chain(replaced_places(self._before, self.grid), range(len(self._before), len(self.grid)))
        corners = [(len(self.grid), max((len(self.grid[row]) for row in written), default=1))]
        if self.new and self._format:
            corners += [(1, len(self._format.columns)), *((1, mark.column) for mark in self._format.marks)]
            corners += [(row, column) for row, column, _ in self._format.cell_dropdowns]
        return max(row for row, _ in corners), max(column for _, column in corners)

    def fill(self, titles: formats.Titles) -> list[Json]:
        """Write the values. Remove old checkboxes first and add new ones last, or Google would fill in FALSE."""
        changed = list(cells.changed_cells(self._before, self.grid))
        requests = [
            self._remove_checkbox(row, column, new, titles)
            for row, column, old, new in changed
            if isinstance(old, bool) and not isinstance(new, bool) and not self.tab.has_table
        ]
        requests += self._values()
        if self.new and self._format:
            self.tab = replace(self.tab, has_format=True)
            requests += formats.format_requests(self.tab, self._format, titles)
        boxes = [(row, column) for row, column, _, new in changed if isinstance(new, bool)]
        return [*requests, *self._add_checkboxes(boxes)]

    def _values(self) -> Iterator[Json]:
        in_place = trim(self.grid[: self._appended_from])
        changed = cells.changed_cells(self._before, in_place)
        if self._rewritten:
            for span in cells.runs({row for row, *_ in changed}):
                yield cells.replace_rows(self.tab, span, in_place, self._width or self.tab.columns)
        else:  # cell by cell, since the rest of the row is a person's, and may hold formulas
            yield from (cells.update_cells(self.tab.id, row, column, [[new]]) for row, column, _, new in changed)
        if appended := self.grid[len(in_place) :]:
            yield cells.append_cells(self.tab.id, appended)

    def _remove_checkbox(self, row: int, column: int, new: Cell, titles: formats.Titles) -> Json:
        if self._rewritten:
            rule = formats.rule_at(self._format, row, column, titles) if self._format else None
        else:
            rule = formats.EMPTY_CHECKBOX if new == "" else None
        return formats.validate(cells.area(self.tab.id, range(row, row + 1), range(column, column + 1)), rule)

    def _add_checkboxes(self, places: Iterable[tuple[int, int]]) -> Iterator[Json]:
        if self.tab.has_table:
            return
        rows_by_column = defaultdict(list)
        for row, column in places:
            rows_by_column[column].append(row)
        for column, rows in rows_by_column.items():
            for span in cells.runs(rows):
                yield formats.validate(cells.area(self.tab.id, span, range(column, column + 1)), formats.CHECKBOX)
