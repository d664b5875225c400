"""Move cells back that a sort has left on the wrong row.

Google addresses a cell by its row number. If the host sorts a tab between our read and our write, a timestamp, code or
link goes to the wrong row. Sorting one column alone does the same. A link on the wrong row would show a player's role.
"""

from collections.abc import Iterator, Mapping

from engine.model.entries import Command, SetupRow
from engine.model.names import normalize
from sheets_sync.backends.workbook import Change, Edit, Snapshot
from sheets_sync.reading.commands import TIMED_ACTIONS
from sheets_sync.reading.tables import ticked
from sheets_sync.replay.load import LoadedGame
from sheets_sync.replay.timezones import local_time, timestamp
from sheets_sync.views.messages import link_to
from sheets_sync.views.status import pending_commands


def undo_shifted_cells(snapshot: Snapshot, loaded: LoadedGame) -> list[Change]:
    return [
        *_restore_timestamps(loaded, pending_commands(snapshot)),
        *_restore_credentials(loaded, "Code"),
        *_restore_credentials(loaded, "Link"),
    ]


def _restore_timestamps(loaded: LoadedGame, pending: Mapping[str, str]) -> Iterator[Edit]:
    """Fix timestamps where a sealed or `pending` command's row has none, and an unknown row has its timestamp."""
    table, rows = loaded.rows.host, loaded.rows
    sealed = {command.id: command for command in loaded.sealed.commands}
    present = {row.id for row in rows.commands}
    gone = [command for command in sealed.values() if command.id not in present]
    missed = {at for command_id, at in pending.items() if command_id not in present}
    if table is None or not (gone or missed):
        return
    waiting = [line for line in rows.waiting if ticked(line["Go"])]
    moments = {command.at for command in gone if any(_matches(line, command) for line in waiting)}
    lines = {line.source: line for line in table.lines}
    shifted = {
        row.source: row.at
        for row in rows.commands
        if row.id not in sealed and row.id not in pending
        if row.at in moments or (waiting and local_time(row.at, loaded.report.zone) in missed)
    }
    for line in [*map(lines.__getitem__, shifted), *waiting] if shifted else ():
        # A waiting row that only resembles an old, deleted one is a new command.
        owners = (command for command in gone if line.source in shifted or command.at in shifted.values())
        own = next((command for command in owners if _matches(line, command)), None)
        if own:
            gone.remove(own)
        stamp = timestamp(own.at, loaded.report.zone) if own else ""
        yield Edit(table.title, line.source.row, table.positions["Timestamp"], stamp)


def _matches(line: SetupRow, command: Command) -> bool:
    # The Value of an extend is sealed as it was understood, not as it was typed.
    same_value = normalize(command.action) in TIMED_ACTIONS or normalize(line["Value"]) == normalize(command.value)
    same_player = normalize(line["Player"]) == normalize(command.player)
    return same_value and same_player and normalize(line["Action"]) == normalize(command.action)


def _restore_credentials(loaded: LoadedGame, column: str) -> Iterator[Edit]:
    """Fix codes or links where the value that was sealed for one player is now on another player's row."""
    table, server = loaded.setup_tabs.players, loaded.setup_tabs.live_settings["Server URL"]
    if table is None or loaded.sealed.start is None or column not in table.positions:
        return
    was = {normalize(line["Player"]): line[column] for line in loaded.sealed.tabs["Players"]}
    lines = {normalize(line["Player"]): line for line in loaded.setup_tabs.setup["Players"]}
    changed = {name: line for name, line in lines.items() if name in was and line[column] != was[name]}
    owners = {was[name]: name for name in changed if was[name]}
    swapped = {one for name, line in changed.items() if line[column] in owners for one in (name, owners[line[column]])}
    for name in sorted(swapped):
        own = link_to(was[name], server) if column == "Link" else was[name]
        yield Edit(table.title, lines[name].source.row, table.positions[column], own)
