"""Read everything that the players and the host have sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pandas as pd

from engine.core.ruleset import Ruleset
from engine.model.entries import Command, SetupRow
from engine.model.problems import Problem
from sheets_sync.backends.workbook import Snapshot
from sheets_sync.reading.cells import RosterNames
from sheets_sync.reading.commands import COLUMNS, HostTab
from sheets_sync.reading.date_order import decide_order
from sheets_sync.reading.form_tabs import THREAD_FORM, FormTab, find_form_tabs
from sheets_sync.reading.row_ids import HOST, Context
from sheets_sync.reading.submissions import as_frame, read_submissions
from sheets_sync.reading.tables import Table, read_frame, read_table

FAR_AHEAD = timedelta(days=300)


@dataclass(frozen=True, slots=True)
class Rows:
    """The rows of the form tabs and of `Host`, in tab order and then row order."""

    submissions: pd.DataFrame  # two rows share an id only if their codes or addresses differ
    commands: list[Command]
    all_rows: pd.DataFrame  # the submissions, then the id, time and source of each command, whose form is `Host`
    waiting: list[SetupRow]  # the `Host` rows that have an action and no timestamp
    problems: list[Problem]
    host: Table | None
    tabs: Sequence[FormTab]

    @property
    def form_tabs(self) -> dict[str, str]:
        """The name of each Google Form, by its tab's title."""
        return {tab.frame.title: tab.form.name for tab in self.tabs if tab.form is not THREAD_FORM and not tab.is_page}


def read_rows(snapshot: Snapshot, ruleset: Ruleset, context: Context) -> Rows:
    problems: list[Problem] = []
    tabs = find_form_tabs(snapshot, ruleset, context.known_tabs, problems)
    host = HostTab(snapshot, frame) if (frame := read_frame(snapshot, HOST, COLUMNS)) else None
    times = [*(tab.time_column for tab in tabs), *((host.times, host.deadlines) if host else ())]
    context = replace(context, date_order=decide_order(times, context.date_order, snapshot.locale))
    names = RosterNames(context.names)

    submissions = read_submissions(tabs, context, names, _roster_codes(snapshot, tabs), problems)
    commands = list(host.read_commands(context, names, problems)) if host else []
    command_frame = as_frame((row.id, row.at, row.source, HOST, "", {}, "", "", "", "", "") for row in commands)
    all_rows = pd.concat([submissions, command_frame], ignore_index=True)
    problems += _wrong_year_warnings(all_rows, context.now)
    tab_order = {title: position for position, title in enumerate(snapshot.tabs)}
    problems.sort(key=lambda problem: (tab_order[problem.source.tab], problem.source.row))
    waiting = [row for row in host.table.lines if row["Action"] and not row["Timestamp"]] if host else []
    return Rows(submissions, commands, all_rows, waiting, problems, host.table if host else None, tabs)


def _roster_codes(snapshot: Snapshot, tabs: Sequence[FormTab]) -> RosterNames:
    """Read the roster's codes if a form tab holds one as a number, since Forms turns `007123` into 7123."""
    if all(isinstance(cell, str) for tab in tabs for cell in tab.frame.cells(tab.frame.columns("Code"))):
        return RosterNames(())
    roster = read_table(snapshot, "Players", ("Player", "Code"), required=())
    return RosterNames(row["Code"] for row in (roster.lines if roster else ()))


def _wrong_year_warnings(rows: pd.DataFrame, now: datetime) -> Iterator[Problem]:
    """Warn once for each tab. A row does nothing until its time comes, so a wrong year would lose it in silence."""
    times = rows["at"]
    if rows.empty or max(times) - now <= FAR_AHEAD or min(times) > now:
        return
    ahead = rows[times > now + FAR_AHEAD]
    for at, source in ahead.loc[~ahead["source"].str[0].duplicated(), ["at", "source"]].to_numpy():
        text = f"This row is stamped in {at.year}, and does nothing until then. Correct its year, and any like it."
        yield Problem("warning", "doubtful-year", source, text)
