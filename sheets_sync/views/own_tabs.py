"""Write only to what is modsheet's own: a tab that has modsheet's header, and only the columns under that header."""

from collections.abc import Iterator, Mapping, Sequence

from engine.model.problems import GameError, Problem, RowRef, listed, quote
from sheets_sync.backends.workbook import Change, Grid, Remove, Rewrite, Snapshot
from sheets_sync.reading.tab_names import SPARE_SUFFIX, find_tab, title_key
from sheets_sync.views.formats import FROZEN_TIMELINE, output_format
from sheets_sync.views.outcomes import ACTION_COLUMNS
from sheets_sync.views.status import status_items, value_column
from sheets_sync.views.tab import OutputTab


def is_own(grid: Grid, columns: Sequence[str]) -> bool:
    """A sort may have moved the header down, and somebody may have typed over one of its cells."""
    header, width = list(columns), len(columns)
    if not grid or any(row[:width] == header for row in grid):
        return True
    if header == ["Item", "Value"]:
        return any(row[:1] == ["Seed hash"] for row in grid)
    matches = [found == wanted for found, wanted in zip(grid[0], header, strict=False)]
    if len(matches) < width:  # an earlier version may have written fewer columns
        return 2 * len(matches) > width and all(matches) and all(len(row) <= len(matches) for row in grid)
    return width > 3 and sum(matches) == width - 1 and len(grid[0]) == width


def title_for(snapshot: Snapshot, name: str, columns: Sequence[str]) -> str:
    """Return the title to write a tab under. If the host has a tab of that name, modsheet's goes beside it."""
    titles = [title for wanted in (name + SPARE_SUFFIX, name) if (title := _titled(snapshot, wanted))]
    if own := next((title for title in titles if is_own(snapshot.tabs[title], columns)), None):
        return own
    if not _titled(snapshot, name):
        return name
    if name == "Status" or len(titles) > 1:  # the menu and the host look for Status by its name
        raise name_conflict(titles)
    return name + SPARE_SUFFIX


def _titled(snapshot: Snapshot, name: str) -> str | None:
    """Find a tab by its own name alone, since one called `Posts (2)` may be the host's duplicate."""
    title = find_tab(snapshot, name)
    return title if title and title_key(title) == title_key(name) else None


def rewrites(snapshot: Snapshot, tabs: Mapping[str, OutputTab]) -> Iterator[Change]:
    """Yield the changes that remove any output tab which a correction has taken back, and that write `tabs`."""
    shown = status_items(snapshot)
    timeline = min(int(shown["Timeline"]), 1000) if shown.get("Timeline", "").isdecimal() else 1
    written = {f"Timeline {number}": tabs["Timeline"].columns for number in range(1, timeline)}
    for name, columns in (written | ({"Actions": ACTION_COLUMNS} if "Seed" in shown else {})).items():
        if name not in tabs and (title := title_for(snapshot, name, columns)) in snapshot.tabs:
            has_notes = any(len(row) > len(columns) for row in snapshot.tabs[title])
            yield Rewrite(title, [columns], width=len(columns)) if has_notes else Remove(title)
    frozen = sum(1 for name in tabs if FROZEN_TIMELINE.fullmatch(name))
    for name, tab in tabs.items():
        yield Rewrite(title_for(snapshot, name, tab.columns), tab.grid, output_format(name, frozen), len(tab.columns))


def name_warnings(snapshot: Snapshot, tabs: Mapping[str, OutputTab]) -> Iterator[Problem]:
    for name, tab in tabs.items():
        if (title := title_for(snapshot, name, tab.columns)).endswith(SPARE_SUFFIX) and _titled(snapshot, name):
            text = (
                f"This tab does not have modsheet's header, so it is left as it is, and modsheet writes to "
                f"{quote(title)}. Give yours another name, like {quote(f'My {name}')}."
            )
            yield Problem("warning", "tab-name-taken", RowRef(name), text)


def check_first_sync(snapshot: Snapshot, tabs: Mapping[str, OutputTab]) -> None:
    """Before a game has begun, renaming a tab costs nothing, so the host is asked to do that."""
    found = {title: tab for name, tab in tabs.items() if (title := find_tab(snapshot, name)) and snapshot.tabs[title]}
    found = {title: tab for title, tab in found.items() if tab not in (tabs["Seats"], tabs["Opening post"])}
    if found and not any(is_own(snapshot.tabs[title], tab.columns) for title, tab in found.items()):
        raise name_conflict(list(found))


def check_status_columns(snapshot: Snapshot) -> None:
    if value_column(snapshot) != 2:
        raise GameError(
            "Status has a column between Item and Value, which modsheet would write over. "
            "Delete that column, or move it to the right of Value."
        )


def name_conflict(titles: Sequence[str]) -> GameError:
    return GameError(
        f"modsheet would write over what you have in {listed(map(quote, titles))}. "
        f"Give each such tab another name, like {quote(f'My {titles[0]}')}, or empty it."
    )
