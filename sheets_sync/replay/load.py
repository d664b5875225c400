"""Load a game: read a workbook's snapshot, replay it up to one moment, and compare the result with the Ledger."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from itertools import takewhile
from typing import Any

from engine.core.checkpoints import Checkpoints
from engine.core.report import GameReport, report_on
from engine.core.ruleset import GameConfig
from engine.model.entries import Command, Entry, Reseal, Setup, Submission
from engine.model.names import normalize
from engine.model.problems import Problem, RowRef, listed
from engine.model.roster import aliases
from sheets_sync.backends.workbook import Snapshot
from sheets_sync.cache import Cache
from sheets_sync.ledger.chain import Chain, Record, read_chain
from sheets_sync.ledger.digests import Digest, digest_of, disagreements
from sheets_sync.ledger.records import Sealed, close_records, entry_records, setup_records, stamped, unseal
from sheets_sync.reading.row_ids import Context
from sheets_sync.reading.rows import Rows
from sheets_sync.reading.setup_tabs import SetupTabs, read_setup_tabs, ruleset_of
from sheets_sync.replay.email_guard import hold_shifted_emails
from sheets_sync.replay.merge import MergedEntries, merge_entries
from sheets_sync.replay.settled_rows import read_unsettled_rows
from sheets_sync.replay.setup_warnings import setup_warnings
from sheets_sync.replay.signups import SignUp, read_sign_ups
from sheets_sync.replay.timezones import Zones, zones_of

_CORRECTIONS = ("void", "reopen", "submit")
_MISMATCH = (
    "The replay of {} differs from what the Ledger sealed, as it can after an upgrade that fixes a rule. "
    "Nothing new is published or sent. Check Deaths, Tallies and Messages in the host's workbook, "
    "then give the host command accept, or go back to the earlier modsheet."
)
_THROWAWAY = "No seed is sealed yet, so a throwaway one is used, and every draw will differ. A sync makes the real one."


@dataclass(frozen=True, slots=True)
class PendingClose:
    """A close that waits for rows that are still on their way (C5). Rows that are stamped after it wait too."""

    phase: str
    until: datetime
    report: GameReport  # the game after the close, if no more rows come
    commands: Sequence[Command]  # the commands that wait, starting with the close


@dataclass(frozen=True, slots=True)
class LoadedGame:
    now: datetime
    report: GameReport
    setup_tabs: SetupTabs
    zones: Zones
    rows: Rows  # without the form rows that an earlier load has settled
    chain: Chain
    sealed: Sealed  # what the Ledger said when it was read
    unsealed: Sequence[Record]  # the records that a sync would add to it
    problems: Sequence[Problem]  # those of the workbook; the report has those of the game
    ledger_mismatch: str  # a message if the replay differs from the Ledger; nothing is published meanwhile
    pending_close: PendingClose | None
    throwaway_seed: bool
    next_row: datetime | None  # when the next row that is stamped in the future falls due
    sign_ups: Sequence[SignUp] = ()  # those that are not in `Players` yet
    grace: timedelta = timedelta()  # rows that are stamped this shortly before `now` may not have been read

    hold: str = ""  # a message if nothing new is played until the host has acted
    wants_second_tick: bool = False  # the close box was ticked for a phase that had only just opened
    outbox_rows: int = 0
    outbox_hash: str = ""
    host_link: str = ""
    cache: Cache = field(default_factory=Cache, compare=False, repr=False)

    @property
    def report_after_pending_close(self) -> GameReport:
        """The game that a new command would apply to."""
        return self.pending_close.report if self.pending_close else self.report

    @property
    def commands(self) -> list[Command]:
        """The commands in `Host`, and those in the Ledger, whose rows may have been deleted."""
        return [*self.rows.commands, *self.sealed.commands]


@dataclass(frozen=True, slots=True)
class _Replayed:
    report: GameReport
    new: list[Submission | Command]  # the unsealed entries that were played
    mismatches: tuple[Reseal, ...] = ()
    pending_close: PendingClose | None = None


def load_game(
    snapshot: Snapshot,
    now: datetime,
    *,
    seed: str = "",
    grace: float = 0,
    rewind: bool = False,
    cache: Cache | None = None,
) -> LoadedGame:
    """Replay `snapshot`, which holds every row that is stamped `grace` seconds or more before `now`.

    A game that has no seed yet gets `seed`, or else a throwaway one. Sealed rows count whatever `now` is, so that a
    sync with a wrong clock undoes nothing. With `rewind`, those stamped after `now` are left out too.
    """
    # 1. Read the Ledger, the set-up tabs, and the rows that people sent.
    cache = cache or Cache()
    chain = read_chain(snapshot, cache)
    sealed = unseal(chain.records, cache)
    tabs, setup, zones = _read_setup(snapshot, sealed, now)
    context = _row_context(sealed, tabs, setup, zones, now)
    rows, placed = read_unsettled_rows(snapshot, tabs.ruleset, context, sealed, cache)

    # 2. Merge the sealed entries with the new rows.
    roster = tabs.setup["Players"]
    entries = merge_entries(sealed, rows, placed, roster, now, rewind=rewind)

    # 3. Replay them.
    typed_seed = next((row["Value"] for row in setup["Game"] if row["Setting"] == "Seed"), "")
    seed = sealed.start.seed if sealed.start else typed_seed or seed
    config = GameConfig(tabs.ruleset, setup, seed or new_seed(), zones.game, sealed.rosters, roster)
    replayed = _replay(config, chain, sealed, entries, now, cache)
    replayed = _defer_early_close(config, sealed, entries, replayed, now, timedelta(seconds=grace), cache)

    # 4. List the records that the Ledger lacks.
    set_up = list(setup_records(sealed, tabs.setup, snapshot, rows.form_tabs))
    played = list(entry_records(replayed.new, replayed.report, config.seed))
    closes = () if replayed.mismatches or entries.rewound else close_records(sealed, _digests(replayed.report, cache))
    # A `replace` retires the credentials of the last sealed roster. So, if a write in parts is cut off, a newer roster
    # must not be there without it.
    retiring = [place for place, record in enumerate(played, 1) if "retires" in record.fields and sealed.start]
    first = max(retiring, default=0)
    records = [*played[:first], *set_up, *played[first:], *closes]

    # 5. Check the workbook for what the host should fix.
    problems = [*tabs.problems, *zones.problems, *setup_warnings(tabs, setup, replayed.report), *rows.problems]
    sign_ups = read_sign_ups(snapshot, sealed, tabs, replayed.report, problems)
    report = hold_shifted_emails(replayed.report, sealed, problems)
    mismatch = ""
    if replayed.mismatches:
        mismatch = _MISMATCH.format(listed(close.phase for close in replayed.mismatches))
        problems.append(Problem("error", "ledger-mismatch", RowRef("Ledger"), mismatch))
    problems += entries.problems
    if throwaway_seed := bool(report.phase_clock and not seed):
        problems.append(Problem("warning", "throwaway-seed", RowRef("Game"), _THROWAWAY))
    return LoadedGame(
        now=now,
        report=report,
        setup_tabs=tabs,
        zones=zones,
        rows=rows,
        chain=chain,
        sealed=sealed,
        unsealed=stamped(records, now),
        problems=problems,
        ledger_mismatch=mismatch,
        pending_close=replayed.pending_close,
        throwaway_seed=throwaway_seed,
        next_row=entries.next_row,
        sign_ups=sign_ups,
        hold=entries.hold,
        grace=timedelta(seconds=grace),
        cache=cache,
    )


def new_seed() -> str:
    return secrets.token_hex(16)


def zone_of(snapshot: Snapshot, now: datetime) -> tzinfo:
    """Return the game's time zone without replaying it."""
    return _read_setup(snapshot, unseal(read_chain(snapshot).records), now)[2].game


def _read_setup(snapshot: Snapshot, sealed: Sealed, now: datetime) -> tuple[SetupTabs, Setup, Zones]:
    """Return the set-up tabs as they are now, the set-up that the game is played with, and its time zones."""
    if sealed.start:
        tabs, setup = read_setup_tabs(snapshot, sealed.tabs, ruleset_of(sealed.start.setup["Game"])), sealed.start.setup
    else:
        tabs = read_setup_tabs(snapshot, {})
        setup = tabs.setup
    return tabs, setup, zones_of(setup, sealed, snapshot.zone, now)


def _row_context(sealed: Sealed, tabs: SetupTabs, setup: Setup, zones: Zones, now: datetime) -> Context:
    names = [name for row in (*setup["Players"], *tabs.setup["Players"]) for name in (row["Player"], *aliases(row))]
    return Context(
        zones.stamps, tabs.live_settings["Date order"], now, sealed.times, names, sealed.form_tabs, zones.former
    )


def _play(config: GameConfig, entries: Sequence[Entry], now: datetime, cache: Cache) -> GameReport:
    checkpoints: Checkpoints = cache.get("checkpoints", config) or Checkpoints(config)
    rules, checkpoints = checkpoints.replay(entries, now)
    cache.put("checkpoints", checkpoints, config)
    return report_on(rules)


def _replay(
    config: GameConfig, chain: Chain, sealed: Sealed, entries: MergedEntries, now: datetime, cache: Cache
) -> _Replayed:
    """Play the entries, and find the sealed closes that now end differently. A new `accept` takes those over."""
    past, new = entries.past, entries.new
    report = _play(config, [*past, *new], now, cache)
    mismatches = () if entries.rewound else _find_mismatches(sealed, report, cache)
    if not mismatches:
        return _Replayed(report, new)
    # A new correction is meant to change a close, so compare the game without it. So is one that a write in parts
    # has sealed before it was cut off.
    commands = [row for row in new if isinstance(row, Command)]
    unfinished = _unfinished_commands(chain)
    actions = [command.action for command in commands] + [fields.get("action", "") for fields in unfinished.values()]
    if any(normalize(action) in _CORRECTIONS for action in actions):
        before = [entry for entry in past if not (isinstance(entry, Command) and entry.id in unfinished)]
        mismatches = _find_mismatches(sealed, _play(config, before, max(entry.at for entry in past), cache), cache)
    accepted = {phase for fields in unfinished.values() for phase, *_ in fields.get("reseals", ())}
    mismatches = tuple(close for close in mismatches if close.phase not in accepted)
    for command in commands:
        if mismatches and normalize(command.action) == "accept" and not (command.late or command.fault):
            new = [replace(command, reseals=mismatches) if row is command else row for row in new]
            return _Replayed(_play(config, [*past, *new], now, cache), new)
    return _Replayed(report, new, mismatches)


def _unfinished_commands(chain: Chain) -> dict[str, dict[str, Any]]:
    """Return the fields, by id, of each command that was sealed after both `Status` and the last close's record."""
    records = takewhile(lambda record: record.kind not in ("close", "undone"), chain.records[: chain.shown - 1 : -1])
    return {fields["id"]: fields for kind, fields in records if kind == "host"}


def _digests(report: GameReport, cache: Cache) -> list[Digest]:
    return cache.each("digests", report.closes, digest_of)


def _find_mismatches(sealed: Sealed, report: GameReport, cache: Cache) -> tuple[Reseal, ...]:
    return disagreements(sealed.closes.values(), _digests(report, cache)) if sealed.closes else ()


def _defer_early_close(
    config: GameConfig,
    sealed: Sealed,
    entries: MergedEntries,
    replayed: _Replayed,
    now: datetime,
    grace: timedelta,
    cache: Cache,
) -> _Replayed:
    """Stop the replay before a new close whose last rows may not have arrived yet (C5)."""
    early = (c for c in replayed.report.closes if grace and c.by not in sealed.rows and now < c.locked + grace)
    close = next(early, None)
    if close is None:
        return replayed
    position = [row.id for row in replayed.new].index(close.by)
    new, waiting = replayed.new[:position], [row for row in replayed.new[position:] if isinstance(row, Command)]
    pending = PendingClose(close.phase, close.locked + grace, replayed.report, waiting)
    return _Replayed(_play(config, [*entries.past, *new], close.at, cache), new, replayed.mismatches, pending)
