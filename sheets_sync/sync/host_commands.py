"""Give host commands their row or their timestamp in `Host`: Go boxes, the Status box and auto close (C5, C7)."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from engine.core.report import GameReport
from engine.model.entries import Command, SetupRow
from engine.model.names import normalize
from engine.model.problems import Problem, RowRef, listed
from engine.model.settings import AUTO_CLOSE
from sheets_sync.backends.workbook import Change, Edit, Rewrite, Snapshot
from sheets_sync.reading.commands import COLUMNS
from sheets_sync.reading.edits import appended
from sheets_sync.reading.tables import ticked
from sheets_sync.replay.load import LoadedGame
from sheets_sync.replay.timezones import timestamp
from sheets_sync.views.new_workbook import host_format
from sheets_sync.views.status import SECOND_TICK_ITEM, status_items, ticked_phase

DEADLINE_GRACE = timedelta(minutes=1)
JUST_OPENED = timedelta(minutes=1)
_BOX = "Status box"


@dataclass(frozen=True, slots=True)
class HostCommand:
    """A host command that has no row in `Host` yet."""

    action: str
    player: str = ""
    value: str = ""
    note: str = ""
    by: str = ""


def enter(command: HostCommand, loaded: LoadedGame) -> list[Change]:
    cells = [_stamp(loaded), command.action, command.player, command.value, command.note, command.by]
    table = loaded.rows.host
    if table is None or not table.header_row:
        return [Rewrite(table.title if table else "Host", [COLUMNS, cells], host_format(loaded.report.ruleset))]
    return appended(table, [dict(zip(COLUMNS, cells, strict=False))])


def go_stamps(loaded: LoadedGame, *, untick_closes: bool) -> list[Change]:
    """Return a timestamp edit for each row whose `Go` box is ticked."""
    ready = [row for row in loaded.rows.waiting if ticked(row["Go"]) and not _must_wait(row, loaded.report)]
    return [_untick(row, loaded) if untick_closes and _is_close(row) else stamp_row(row, loaded) for row in ready]


def has_ticked_close(snapshot: Snapshot, loaded: LoadedGame) -> bool:
    return bool(ticked_phase(snapshot)) or any(ticked(row["Go"]) and _is_close(row) for row in loaded.rows.waiting)


def _is_close(row: SetupRow) -> bool:
    return normalize(row["Action"]) == "close"


def _untick(row: SetupRow, loaded: LoadedGame) -> Edit:
    assert loaded.rows.host is not None
    return Edit(loaded.rows.host.title, row.source.row, loaded.rows.host.positions["Go"], False)


def stamp_row(row: SetupRow, loaded: LoadedGame) -> Edit:
    assert loaded.rows.host is not None
    return Edit(loaded.rows.host.title, row.source.row, loaded.rows.host.positions["Timestamp"], _stamp(loaded))


def results_owed(report: GameReport) -> str:
    """Say why the phase does not close yet, if home-made abilities wait for the host (H3)."""
    if not report.owed_results:
        return ""
    return report.fill_names(
        f"{report.phase} waits for you: give the command result for {listed(report.owed_results)}, with a text or "
        "the word nothing. To close it without, give the command close."
    )


def waiting_problems(loaded: LoadedGame) -> list[Problem]:
    """Explain why each row without a timestamp has done nothing yet."""
    problems = []
    if why := results_owed(loaded.report):
        problems.append(Problem("warning", "result-owed", RowRef("Host"), why))
    for row in loaded.rows.waiting:
        if not ticked(row["Go"]):
            has_box = loaded.rows.host is not None and "Go" in loaded.rows.host.positions
            fix = "Tick its Go box when it is ready." if has_box else "Type a Timestamp, or add a column Go with yes."
            text = f"This row has done nothing yet. {fix}"
            problems.append(Problem("warning", "waiting-command", row.source, text, row["Player"]))
        elif _must_wait(row, loaded.report):
            text = "The game starts as soon as the errors above are fixed. Untick Go if it should not."
            problems.append(Problem("error", "start-waits", row.source, text))
    return problems


def ticked_close(snapshot: Snapshot, loaded: LoadedGame) -> HostCommand | None:
    """Return the close that the box in `Status` asks for. The box closes only the phase named beside it."""
    report = loaded.report_after_pending_close
    wanted = report.state in ("open", "locked") and ticked_phase(snapshot) == report.phase
    if (
        not wanted
        or report.owed_results
        or _tick_was_used(loaded)
        or (_has_just_opened(loaded) and not _was_warned(snapshot, loaded))
    ):
        return None
    return HostCommand("close", value=report.phase, by=_BOX)


def with_second_tick(snapshot: Snapshot, loaded: LoadedGame) -> LoadedGame:
    """The box empties when a phase closes, so a host may think that the tick was missed, and tick for the next."""
    phase = loaded.report.phase
    if not _has_just_opened(loaded) or not (ticked_phase(snapshot) == phase or _was_warned(snapshot, loaded)):
        return loaded
    text = (
        f"The box was ticked within a minute of the opening of {phase}, which is still open. To close it, tick again."
    )
    problem = Problem("warning", "second-tick", RowRef("Status"), text)
    return replace(loaded, wants_second_tick=True, problems=[problem, *loaded.problems])


def _has_just_opened(loaded: LoadedGame) -> bool:
    report = loaded.report_after_pending_close
    return bool(report.phase_clock and report.state != "over" and loaded.now - report.phase_clock.opened < JUST_OPENED)


def _was_warned(snapshot: Snapshot, loaded: LoadedGame) -> bool:
    warning = status_items(snapshot).get(SECOND_TICK_ITEM, "")
    return warning.startswith(f"{loaded.report_after_pending_close.phase} has ")


def _tick_was_used(loaded: LoadedGame) -> bool:
    """Return True if the tick has had its close. A crash can leave such a tick, since Status is saved after Host."""
    chain = loaded.chain
    return any(
        (kind, fields.get("by"), fields.get("value")) == ("host", _BOX, loaded.report_after_pending_close.phase)
        for kind, fields in (*chain.records[chain.shown :], *loaded.unsealed)
    )


def auto_close_due(loaded: LoadedGame) -> datetime | None:
    """Return when the open phase will close by itself, if nothing changes."""
    report = loaded.report
    phase_clock = report.phase_clock
    if phase_clock is None or report.state == "over" or not report.settings[AUTO_CLOSE]:
        return None
    if (
        phase_clock.held
        or phase_clock.phase.ends_on != "close"
        or loaded.pending_close
        or loaded.hold
        or report.owed_results
        or loaded.ledger_mismatch
        or _was_refused(report)
    ):
        return None
    return hammer_confirmed_at(report, loaded.grace) or (phase_clock.deadline and phase_clock.deadline + DEADLINE_GRACE)


def hammer_confirmed_at(report: GameReport, grace: timedelta) -> datetime | None:
    """Return when a hammer becomes certain. Until then, a delayed row may show that there was none."""
    return report.phase_clock.triggered + grace if report.phase_clock and report.phase_clock.triggered else None


def grace_ends(loaded: LoadedGame) -> datetime | None:
    """Return when a close that is only waiting for delayed rows (C5) can go ahead."""
    if loaded.pending_close:
        return loaded.pending_close.until
    due, phase_clock = auto_close_due(loaded), loaded.report.phase_clock
    return due if due and phase_clock and phase_clock.triggered and loaded.now < due else None


def auto_close(loaded: LoadedGame) -> HostCommand | None:
    due = auto_close_due(loaded)
    return HostCommand("close", value=loaded.report.phase, by="Auto close") if due and due <= loaded.now else None


def _was_refused(report: GameReport) -> bool:
    """Return True if the rules refused to auto close this phase, so that it is not tried again."""
    return any(
        ruling.outcome == "rejected" and isinstance(ruling.entry, Command) and ruling.entry.by == "Auto close"
        for ruling in report.rulings
        if ruling.phase == report.phase
    )


def _must_wait(row: SetupRow, report: GameReport) -> bool:
    has_errors = any(problem.level == "error" for problem in report.setup_problems)
    return normalize(row["Action"]) == "start" and report.phase_clock is None and has_errors


def _stamp(loaded: LoadedGame) -> str:
    return timestamp(loaded.now, loaded.report.zone)
