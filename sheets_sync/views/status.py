"""Build and read `Status`. It shows the state of the game, and gives the host a box that closes the phase."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

from engine.core.report import PUBLIC_CHANGE, GameReport
from engine.model.audit import Ruling
from engine.model.entries import Command, Submission
from engine.model.events import Event, StatusItem, of_kind
from engine.model.forms import CONTACT
from engine.model.problems import Problem, quote
from sheets_sync.backends.workbook import Change, Edit, Rewrite, Snapshot, Written
from sheets_sync.cache import Cache
from sheets_sync.ledger.chain import HASH_ITEM
from sheets_sync.ledger.records import longest_wait
from sheets_sync.reading.cells import cell_text
from sheets_sync.reading.tab_names import find_tab
from sheets_sync.reading.tables import ticked
from sheets_sync.replay.load import LoadedGame
from sheets_sync.replay.timezones import local_time
from sheets_sync.views.audit import PROBLEM_COLUMNS
from sheets_sync.views.tab import OutputTab, build_tab, fit_to_cell

COLUMNS = ("Item", "Value")
WORKER_ITEM = "Worker"
HOST_PAGE_ITEM = "Host page"
OUTBOX_ITEM = "Outbox rows"
OUTBOX_HASH_ITEM = "Outbox hash"
CHECK_ITEMS = (OUTBOX_ITEM, OUTBOX_HASH_ITEM, HASH_ITEM)  # by these a sync notices damage
BEHIND_SECONDS = 300
_LAST_ITEMS = (PUBLIC_CHANGE, "Seed hash", "Seed")
_CLOSE_ITEM = "Tick to close "
_PENDING_ITEM = "Not sealed yet"
SECOND_TICK_ITEM = "Not closed"


def public_status(seen: Sequence[Event], report: GameReport) -> OutputTab:
    return build_tab(COLUMNS, ((item.name, item.value) for item in of_kind(StatusItem, seen)), report.names)


def host_status(loaded: LoadedGame, problems: Sequence[Problem]) -> OutputTab:
    return build_tab(COLUMNS, _host_items(loaded, problems), loaded.report.names)


def game_items(status: OutputTab) -> dict[str, str]:
    """Pick the filled items that tell of the game, and that the host's page does not show in another way."""
    others = {"Phase", "State", "Alive", "Winner", "Timeline", "Time zone", "Next step", "Problems", "Last contact"}
    others |= {*_LAST_ITEMS, *CHECK_ITEMS, WORKER_ITEM, HOST_PAGE_ITEM, _PENDING_ITEM, SECOND_TICK_ITEM}
    return {item: value for item, value in status.texts() if value and item not in others and _CLOSE_ITEM not in item}


def status_items(snapshot: Snapshot) -> dict[str, str]:
    """Read the items that `Status` now shows."""
    title = find_tab(snapshot, "Status")
    return {cell_text(row[0]): cell_text(row[1]) for row in (snapshot.tabs[title] if title else ()) if len(row) > 1}


def value_column(snapshot: Snapshot) -> int:
    """Return the number of the column `Value` in `Status`. It is 2, unless somebody has inserted a column."""
    rows = snapshot.tabs.get(find_tab(snapshot, "Status") or "", ())
    return next((row.index("Value") + 1 for row in rows if row[:1] == ["Item"] and "Value" in row), 2)


def ticked_phase(snapshot: Snapshot) -> str:
    """Return the phase that is named beside the box if the host has ticked it, or else an empty string."""
    boxes = (item for item, value in status_items(snapshot).items() if item.startswith(_CLOSE_ITEM) and ticked(value))
    return next(boxes, "").removeprefix(_CLOSE_ITEM)


def pending_commands(snapshot: Snapshot) -> dict[str, str]:
    """Return the time, by id, of each command that the last sync left waiting for a close's grace period."""
    pairs = (held.partition(" at ") for held in status_items(snapshot).get(_PENDING_ITEM, "").split(", "))
    return {command_id: at for command_id, _, at in pairs if at}


def stop_notice(snapshot: Snapshot, error: str) -> Iterator[Change]:
    """Yield the changes that tell the host why the worker has stopped. The next sync that works removes them."""
    text, title = fit_to_cell(f"Stopped. {error}"), find_tab(snapshot, "Status") or ""
    for number, row in enumerate(snapshot.tabs.get(title, ()), 1):
        if row[:1] == [WORKER_ITEM]:
            yield Edit(title, number, value_column(snapshot), text)
    title = find_tab(snapshot, "Problems") or ""
    grid = snapshot.tabs.get(title, [])
    if grid and grid[0][: len(PROBLEM_COLUMNS)] == list(PROBLEM_COLUMNS):
        others = [row[: len(PROBLEM_COLUMNS)] for row in grid[1:] if row[:2] != ["error", "Status"]]
        rows = [[cell if isinstance(cell, int) else cell_text(cell) for cell in row] for row in others]
        yield Rewrite(title, [PROBLEM_COLUMNS, ["error", "Status", "", "", text], *rows], width=len(PROBLEM_COLUMNS))


def count_levels(problems: Sequence[Problem]) -> str:
    """Return a text such as `2 errors and 1 warning`. It is empty if there are no problems."""
    counts = {level: sum(problem.level == level for problem in problems) for level in ("error", "warning")}
    return " and ".join(f"{count:,} {level}{'s' * (count > 1)}" for level, count in counts.items() if count)


def _host_items(loaded: LoadedGame, problems: Sequence[Problem]) -> Iterator[tuple[str, Written]]:
    report = loaded.report
    items = of_kind(StatusItem, report.outline("host"))
    private = {item.name: item.value for item in items if not item.audience.public}
    public = {item.name: item.value for item in items if item.audience.public}
    yield from ((name, value) for name, value in public.items() if name not in _LAST_ITEMS)
    # The box keeps its row all game, so that a tick made during a sync is not written over.
    if loaded.pending_close:
        yield (
            "Closing",
            f"{loaded.pending_close.phase} closes in a few seconds, once the last rows have had time to arrive.",
        )
    elif report.phase_clock and report.state != "over" and report.phase_clock.phase.ends_on == "close":
        yield _CLOSE_ITEM + report.phase, False
        if loaded.wants_second_tick:
            yield SECOND_TICK_ITEM, f"{report.phase} has only just opened. To close it as well, tick the box again."
    if "If closed now" in private:
        yield "If closed now", private.pop("If closed now")
    yield from private.items()
    if report.state == "not started":
        yield "Next step", "Fill in Players. Then choose start in the Host tab, and tick Go."
    yield "Problems", f"{tally}: see the Problems tab." if (tally := count_levels(problems)) else "None."
    yield from _latest(report, loaded.cache)
    if loaded.pending_close:
        yield (
            _PENDING_ITEM,
            ", ".join(f"{row.id} at {local_time(row.at, report.zone)}" for row in loaded.pending_close.commands),
        )
    if loaded.host_link:
        yield HOST_PAGE_ITEM, loaded.host_link
    yield WORKER_ITEM, _worker_status(loaded)
    yield from ((name, value) for name, value in public.items() if name in _LAST_ITEMS)
    yield OUTBOX_ITEM, loaded.outbox_rows
    yield OUTBOX_HASH_ITEM, loaded.outbox_hash
    yield HASH_ITEM, loaded.chain.head


def is_contact(ruling: Ruling) -> bool:
    """Return True for a player's message to the host that has counted."""
    return isinstance(ruling.entry, Submission) and ruling.entry.form == CONTACT.name and ruling.outcome == "counted"


def _latest(report: GameReport, cache: Cache) -> Iterator[tuple[str, str]]:
    are_contacts = cache.each("contacts", report.rulings, is_contact)
    if last := next(compress(reversed(report.rulings), reversed(are_contacts)), None):
        assert isinstance(last.entry, Submission)
        words = quote(last.entry.answers["Message"])
        yield "Last contact", f"{local_time(last.entry.at, report.zone)}, {last.player}: {words}"
    change = ""
    identified = (ruling for ruling in reversed(report.rulings) if ruling.player or isinstance(ruling.entry, Command))
    for ruling in islice(identified, 1):
        entry = ruling.entry
        what = (
            f"{entry.action} {entry.value[:60]}" if isinstance(entry, Command) else f"{entry.form} by {ruling.player}"
        )
        change = f"{local_time(entry.at, report.zone)}, {what.strip()}"
    yield "Last change", change


def _worker_status(loaded: LoadedGame) -> str:
    if loaded.hold:
        return f"Waiting for you. {loaded.hold}"
    if loaded.ledger_mismatch:
        return f"Not publishing. {loaded.ledger_mismatch}"
    if waiting := sum(record.kind in ("row", "host") for record in loaded.unsealed):
        return f"Behind: {waiting:,} {'row is' if waiting == 1 else 'rows are'} not sealed yet. Run a sync."
    wait = longest_wait(loaded.chain.records)
    if wait > BEHIND_SECONDS:
        span = f"{wait / 60:.0f} minutes" if wait < 7200 else f"{wait / 3600:,.0f} hours"
        return f"Was behind: the last sync found rows that had waited up to {span}."
    return "Up to date with the last change. If a newer row is not shown within a minute, start the worker again."
