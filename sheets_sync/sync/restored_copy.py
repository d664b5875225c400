"""Notice that an older copy of the host's workbook has been restored, and stop until the host has chosen what to do."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from datetime import datetime

from engine.core.report import PUBLIC_CHANGE, GameReport
from engine.model.entries import Command, Entry
from engine.model.names import normalize
from engine.model.problems import GameError
from sheets_sync.replay.load import LoadedGame

REWIND = "rewind"
_WHAT_TO_DO = (
    "An older copy seems to have been restored, so nothing is published, closed or sent. Copy any responses that have "
    "come in since, restore the newest copy (in Google Sheets, File > Version history), and paste them back. "
    f"If going back is meant, give the host command {REWIND}."
)


def check_against_public(loaded: LoadedGame, published: Mapping[str, str]) -> None:
    """The public workbook gives the time of the last row that changed it. An older copy lacks that row.

    The row may come back without the closes before it, as when a form is linked again. So, unless the Ledger has it,
    the game must also have been in the published phase at that time.
    """
    try:
        at = datetime.fromisoformat(published.get(PUBLIC_CHANGE, "")).timestamp()
    except ValueError:
        return
    report = loaded.report_after_pending_close
    for ruling in reversed(report.rulings):
        row, seconds = ruling.entry, int(ruling.entry.at.timestamp())
        if seconds > at and _is_rewind(row):
            return
        if seconds == at and (row.id in loaded.sealed.rows or published.get("Phase") in _phases_at(report, at)):
            return
    raise GameError(
        f"This workbook is behind what the players have seen: they saw {published.get('Phase')} as of "
        f"{published[PUBLIC_CHANGE]}, and the rows here do not lead to that. {_WHAT_TO_DO}"
    )


def check_against_last_sync(loaded: LoadedGame, last: LoadedGame) -> None:
    """Secret rows change nothing public (C10), so only a worker that has sealed them can tell that they are gone."""
    before, now = last.chain.records, loaded.chain.records
    has_only_grown = now[len(before) - 1 : len(before)] == before[-1:]
    if has_only_grown or not last.report.phase_clock or not loaded.report.phase_clock:
        return
    had = {fields["id"] for kind, fields in before if kind in ("row", "host")}
    lost = had - loaded.sealed.rows.keys() - set(loaded.rows.all_rows["id"])
    if lost and not any(_is_rewind(command) and command.id not in had for command in loaded.commands):
        raise GameError(
            f"This workbook is behind what the players have seen: it lacks {len(lost):,} of the rows that modsheet "
            f"has already answered. {_WHAT_TO_DO}"
        )


def _is_rewind(entry: Entry) -> bool:
    return isinstance(entry, Command) and normalize(entry.action) == REWIND


def _phases_at(report: GameReport, second: float) -> list[str]:
    """Return the phase that was open as that second began, and any that opened in it."""
    ends = [int(closed.at.timestamp()) for closed in report.closes]
    phases = [*(closed.phase for closed in report.closes), report.phase]
    return phases[bisect_left(ends, second) : bisect_right(ends, second) + 1]
