"""Sync a game: read its workbook, plan the changes, write the host's tabs, and then write the public ones."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from random import uniform

from engine.model.audit import Ruling
from engine.model.entries import Command
from engine.model.problems import GameError
from sheets_sync.backends.workbook import Skim, Snapshot, Workbook, WorkbookUnavailable, WriteConflict
from sheets_sync.cache import Cache
from sheets_sync.clock import Clock
from sheets_sync.delivery.outbox_updates import DeliveryState
from sheets_sync.reading.setup_tabs import read_live
from sheets_sync.replay.load import LoadedGame, load_game
from sheets_sync.sync import host_commands
from sheets_sync.sync.access_codes import host_link
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.sync.inbox import Inbox, store_rows
from sheets_sync.sync.plan import Plan, SyncRequest, TooSoon, plan, with_command_problems
from sheets_sync.sync.publish import NO_PUBLIC_SHEET, Publisher
from sheets_sync.sync.restored_copy import check_against_last_sync
from sheets_sync.views.status import stop_notice
from sheets_sync.views.tab import OutputTab

ATTEMPTS = 12
LONG_TABS = {"Ledger": (), "Audit": (), "Messages": (), "Outbox": ("Sent",)}
"""The tabs that grow with every row, each with the columns that a host fills in."""


@dataclass(frozen=True, slots=True)
class Synced:
    loaded: LoadedGame
    tabs: Mapping[str, OutputTab]
    snapshot: Snapshot  # the host's workbook as this sync left it
    wrote: bool
    ruling: Ruling | None = None  # the ruling on the command that this sync entered

    @property
    def next_change(self) -> datetime | None:
        """The next moment at which the game changes without a new row, such as a deadline."""
        loaded = self.loaded
        if loaded.pending_close:
            return loaded.pending_close.until
        phase_clock = loaded.report.phase_clock
        timers = (phase_clock.deadline, phase_clock.reminder) if phase_clock and loaded.report.state != "over" else ()
        upcoming = [
            moment for moment in (*timers, loaded.next_row, loaded.report.next_prod) if moment and moment > loaded.now
        ]
        return min(filter(None, (*upcoming, host_commands.auto_close_due(loaded))), default=None)


class GameSync:
    """Any number of threads, processes and computers may sync one workbook at once."""

    def __init__(self, workbook: Workbook, clock: Clock) -> None:
        self.workbook, self.clock = workbook, clock
        self.snapshot = Snapshot({})  # the workbook as last read
        self.live_settings: Mapping[str, str] = {}  # the live settings in that snapshot
        self.latest: Synced | None = None  # the last sync that finished
        self.delivery_state: Callable[[], DeliveryState] = DeliveryState  # a `Sender` replaces this
        self.inbox = Inbox(clock)
        self.cache = Cache()
        self._public: Publisher | None = None
        self._lock = threading.RLock()
        self._up_to_date: Snapshot | None = None
        self._syncs_begun = self._latest_number = 0

    def view(self) -> LoadedGame:
        """Load the game as it stood at the clock's time, without changing anything."""
        loaded = with_command_problems(load_game(self.read(), self.clock.now(), rewind=True))
        return replace(loaded, host_link=host_link(loaded, self.workbook.id))

    def dry_run(self, request: SyncRequest | None = None) -> Plan:
        """Return what a sync would do."""
        return plan(self.read(), self.clock.now(), 0, request, game_id=self.workbook.id)

    def read(self, skim: Skim | None = None) -> Snapshot:
        snapshot = self.workbook.read(skim)
        if snapshot is not self.snapshot:
            self.live_settings, self.snapshot = read_live(snapshot), snapshot
        return snapshot

    def sync(self, request: SyncRequest | None = None, skim: Skim | None = None) -> Synced:
        """Sync once. A close that must wait for late rows is left to a later sync: see `sync_until_closed`.

        In spite of `skim`, every tab is read before a command, a lock, a close or a deadline, and after a failure.
        """
        arrival = self._syncs_begun
        with self._lock:
            if self.latest and self._latest_number > arrival and not (request and request(self.latest.loaded)):
                # Another thread synced while we waited for the lock, so reuse its result.
                return replace(self.latest, wrote=False, ruling=None)
            self._syncs_begun += 1
            with self.workbook.lock():
                self.latest = self._sync_with_retries(request, skim)
            self._latest_number = self._syncs_begun
            return self.latest

    def sync_until_closed(self, request: SyncRequest | None = None) -> Synced:
        """Sync. If a close is waiting for its grace period (C5), sleep until that ends and sync again."""
        try:
            first = synced = self.sync(request)
        except TooSoon as too_soon:
            self._wait_until(too_soon.until)
            first = synced = self.sync(request)
        for _ in range(ATTEMPTS):
            if (until := host_commands.grace_ends(synced.loaded)) is None:
                break
            self._wait_until(until)
            synced = self.sync()
        return replace(synced, wrote=first.wrote or synced.wrote, ruling=first.ruling)

    def amend(self, make_plan: Callable[[Synced], Plan]) -> None:
        """Write further changes to the host's workbook without reading it again. This may raise `WriteConflict`."""
        with self._lock, self.workbook.lock():
            if self.latest is None or self.latest.snapshot is not self._up_to_date:
                raise WriteConflict(self.workbook.location)
            planned = make_plan(self.latest)
            self._up_to_date = written = self.workbook.apply(self.latest.snapshot, planned.changes)
            self.latest = replace(self.latest, loaded=planned.loaded, tabs=planned.tabs, snapshot=written)

    def show_error(self, error: str) -> None:
        """Say in `Status` and `Problems` why the worker has stopped, and store any rows that wait."""
        with suppress(GameError, WriteConflict), self._lock, self.workbook.lock():
            snapshot, received = self.workbook.read(), self.inbox.waiting()
            self.workbook.apply(snapshot, [*store_rows(snapshot, received), *stop_notice(snapshot, error)])
            self.inbox.mark_stored(received)

    def _wait_until(self, moment: datetime) -> None:
        self.clock.sleep(max((moment - self.clock.now()).total_seconds(), 0))

    def _sync_with_retries(self, request: SyncRequest | None, skim: Skim | None) -> Synced:
        sent: list[Ruling] = []

        def request_once(loaded: LoadedGame) -> HostCommand | None:
            """Do not enter the command again if an earlier write succeeded and only its reply was lost."""
            if sent and any(_is_same(row, sent[-1].entry) for row in loaded.commands):
                return None
            sent.clear()
            return request(loaded) if request else None

        for attempt in range(ATTEMPTS):
            try:
                synced = self._attempt(request_once if request else None, sent, None if attempt else skim)
            except WriteConflict:
                self.clock.sleep(uniform(0, 0.05 * min(attempt, 5) ** 2))
            else:
                return replace(synced, ruling=sent[-1], wrote=True) if sent else synced
        raise WorkbookUnavailable(f"{self.workbook.location} keeps changing. Nothing is lost: try again.")

    def _attempt(self, request: SyncRequest | None, sent: list[Ruling], skim: Skim | None) -> Synced:
        now = self.clock.now()
        if request or not (self.latest and self._up_to_date and _is_current(self.latest, now)):
            self.workbook.refresh_tab_list()  # a close must not miss a tab that was linked a moment ago
            skim = None
        snapshot = self.read(skim)
        public = self._publisher()
        if public and public.refresh(now):
            # Read the host's workbook after the public one, so that our write fails if another worker publishes.
            self._up_to_date, now = None, self.clock.now()
            if self.latest is None:
                self.workbook.refresh_tab_list()  # the zone or the tabs may have changed during the first read
            snapshot = self.read(skim)
        is_idle = snapshot is self._up_to_date and request is None and not self.inbox.waiting()
        if self.latest and is_idle and _is_current(self.latest, now):
            return replace(self.latest, wrote=False, ruling=None)

        self._up_to_date = None
        # A box may have been ticked while a slow read was retried, so commands get the time at which it ended.
        # But the read may show the Sheet as it was when it began, so none of that time counts as grace (C5).
        began, now = now, max(now, self.clock.now())
        grace = self.workbook.grace and self.workbook.grace + (now - began).total_seconds()
        problems = () if public else (NO_PUBLIC_SHEET,)
        received = [row for row in self.inbox.waiting() if row.at <= now]  # so a close waits for them (S13)
        delivery, game_id = self.delivery_state(), self.workbook.id
        planned = plan(snapshot, now, grace, request, problems, delivery, game_id, received, self.cache)
        report = planned.loaded.report
        if (
            skim
            and self.workbook.on_google
            and self.latest
            and _turning_points(planned.loaded) != _turning_points(self.latest.loaded)
        ):
            return self._attempt(request, sent, None)
        if public:
            public.check(planned.loaded)
        if self.latest:
            check_against_last_sync(planned.loaded, self.latest.loaded)
        sent += [planned.ruling] if planned.ruling else []
        written = self.workbook.apply(snapshot, planned.changes)
        self.inbox.mark_stored(received)
        published = public is not None and not planned.loaded.ledger_mismatch and public.publish(report)
        self._up_to_date = written
        return Synced(planned.loaded, planned.tabs, written, wrote=published or written is not snapshot)

    def _publisher(self) -> Publisher | None:
        workbook = self.workbook.public_workbook(self.live_settings["Public sheet"])
        if workbook is None or self._public is None or self._public.workbook.location != workbook.location:
            self._public = Publisher(workbook) if workbook else None
        return self._public


def _turning_points(loaded: LoadedGame) -> object:
    """Return what a skim must not change, since it may have missed a new tab or a damaged Ledger."""
    return loaded.report.closes, loaded.report.locked, {command.id for command in loaded.rows.commands}


def _is_same(row: Command, sent: object) -> bool:
    """Compare `by` too, since the same command from two hosts in one second gets the same id."""
    return isinstance(sent, Command) and (row.id, row.by) == (sent.id, sent.by)


def _is_current(synced: Synced, now: datetime) -> bool:
    change = synced.next_change
    return synced.loaded.now <= now and (change is None or now < change)
