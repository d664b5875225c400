"""List the records that the Ledger lacks, and read records back, in format 1. Empty fields are left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from dataclasses import fields as dataclass_fields
from datetime import datetime
from typing import Any

from engine.core.report import GameReport
from engine.model.entries import (
    FIRST_READER,
    Amendment,
    Command,
    Entry,
    PostedVote,
    Reseal,
    Setup,
    SetupRow,
    Submission,
)
from engine.model.names import normalize
from engine.model.problems import GameError, RowRef
from engine.model.seats import Seat
from sheets_sync.backends.workbook import Snapshot
from sheets_sync.cache import Cache
from sheets_sync.ledger.chain import RESTORE, TAB, Record
from sheets_sync.ledger.digests import Digest

_COMMAND_TEXTS = ("action", "player", "value", "note", "by", "fault")  # the chain hashes them in this order
_time = datetime.fromisoformat


@dataclass(frozen=True, slots=True)
class Start:
    at: datetime
    seed: str = field(repr=False)
    sheet_zone: str  # the Google Sheet's time zone at that moment
    setup: Setup = field(repr=False)


@dataclass(slots=True)
class Sealed:
    """The state that a Ledger's records add up to."""

    entries: list[Entry] = field(default_factory=list)
    rows: dict[str, Submission | Command] = field(default_factory=dict)  # the entries that are rows, by id
    times: dict[str, datetime] = field(default_factory=dict)  # and their times
    commands: list[Command] = field(default_factory=list)  # the entries that are commands
    tabs: dict[str, tuple[SetupRow, ...]] = field(default_factory=dict)  # each set-up tab as last sealed
    rosters: list[tuple[SetupRow, ...]] = field(default_factory=list)
    start: Start | None = None
    closes: dict[str, Digest] = field(default_factory=dict)  # the closes that stand, by their command's id
    zones: list[str] = field(default_factory=list)  # the zones that the Google Sheet has had, oldest first
    zone_seen: datetime | None = None  # when the last of them was first seen
    form_tabs: dict[int, str] = field(default_factory=dict)  # the form of each Google tab id
    sign_ups: set[str] = field(default_factory=set)  # the ids of the sign-ups that were added to `Players`

    @property
    def boundary(self) -> datetime | None:
        """The time of the last sealed close, or of the start. A new row that is stamped before it is late."""
        return max([self.start.at, *(close.at for close in self.closes.values())]) if self.start else None


def setup_records(sealed: Sealed, setup: Setup, snapshot: Snapshot, form_tabs: Mapping[str, str]) -> Iterator[Record]:
    if snapshot.zone and [snapshot.zone] != sealed.zones[-1:]:
        yield Record("zone", {"zone": snapshot.zone})
    for title, form in form_tabs.items():
        if title in snapshot.ids and sealed.form_tabs.get(snapshot.ids[title]) != form:
            yield Record("form tab", {"id": snapshot.ids[title], "form": form})
    for name, lines in setup.items():
        if sealed.tabs.get(name, () if sealed.start else None) != lines:  # a newer ruleset may have more tabs
            title = lines[0].source.tab if lines else name
            rows = [[line.source.row, dict(line.cells)] for line in lines]
            yield _record("tab", name=name, title=title, rows=rows, holds_from=sealed.boundary)


def entry_records(new: Sequence[Submission | Command], report: GameReport, seed: str) -> Iterator[Record]:
    """Seal each host row, and each form row that proved who sent it (C3)."""
    ids = {entry.id for entry in new}
    rulings = {ruling.entry.id: ruling for ruling in report.rulings if ruling.entry.id in ids} if new else {}
    for entry in new:
        ruling = rulings[entry.id]
        if isinstance(entry, Submission):
            if ruling.player is not None:
                assert isinstance(ruling.entry, Submission)  # it has only the start of a long post with no vote
                yield _row_record(replace(ruling.entry, vote=ruling.vote), report.holders[ruling.player][0])
            continue
        # A refusal is sealed with the command, or an alias added later could make an old, refused modkill count.
        fault = ruling.why if ruling.outcome == "rejected" else entry.fault
        yield _host_record(replace(entry, fault=fault, retires=ruling.retires))
        if normalize(entry.action) == "start" and ruling.outcome == "counted":
            yield _record("start", at=entry.at, seed=seed)  # the tabs sealed above it are the set-up that is played


def close_records(sealed: Sealed, digests: Sequence[Digest]) -> Iterator[Record]:
    """A corrected close gets a second record, which replaces the first, so both versions are kept."""
    standing = {digest.by for digest in digests}
    for old in sealed.closes.values():
        if old.by not in standing:
            yield Record("undone", {"phase": old.phase, "by": old.by})
    yield from (_record("close", **asdict(digest)) for digest in digests if sealed.closes.get(digest.by) != digest)


def _row_record(row: Submission, sender: str) -> Record:
    """Seal a form row. The record holds no code: `sender` names the player whom the row proved to be from."""
    return _record(
        "row",
        id=row.id,
        at=row.at,
        tab=row.source.tab,
        form=row.form,
        player=row.player,
        sender=sender,
        answers=dict(row.answers),
        fault=row.fault,
        late=row.late,
        number=row.number,
        vote=row.vote and list(row.vote),
        reader=row.reader,
    )


def _host_record(row: Command) -> Record:
    texts = {name: getattr(row, name) for name in _COMMAND_TEXTS}
    reseals = [[reseal.phase, reseal.public, reseal.seats] for reseal in row.reseals]
    return _record(
        "host", id=row.id, at=row.at, **texts, late=row.late, retires=row.retires, reseals=reseals, reader=row.reader
    )


def sign_up_record(sign_up_id: str) -> Record:
    return _record("sign-up", id=sign_up_id)


def stamped(records: Iterable[Record], now: datetime) -> list[Record]:
    sealed = now.isoformat(timespec="seconds")
    return [Record(kind, {**fields, "sealed": sealed}) for kind, fields in records]


def longest_wait(records: Sequence[Record]) -> float:
    """Return how many seconds the oldest row of the last sealing waited before a sync read it."""
    latest, wait = None, 0.0
    for kind, fields in reversed(records):
        if kind in ("row", "host"):
            if latest not in (None, fields["sealed"]):
                break
            latest = fields["sealed"]
            wait = max(wait, (_time(latest) - _time(fields["at"])).total_seconds())
    return wait


def unseal(records: Sequence[Record], cache: Cache | None = None) -> Sealed:
    return (cache or Cache()).resume("sealed", records, lambda above, done: _with(above or Sealed(), records[done:]))


def _with(above: Sealed, records: Iterable[Record]) -> Sealed:
    sealed = Sealed(*(copy(getattr(above, part.name)) for part in dataclass_fields(Sealed)))
    for kind, fields in records:
        try:
            _apply_record(sealed, kind, fields)
        except (KeyError, TypeError, ValueError):
            raise GameError(f"{TAB}: it holds a record that this modsheet did not write. {RESTORE}") from None
    return sealed


def _apply_record(sealed: Sealed, kind: str, fields: dict[str, Any]) -> None:
    match kind:
        case "row" | "host":
            entry = sealed.rows[fields["id"]] = _submission(fields) if kind == "row" else _command(fields)
            sealed.times[entry.id] = entry.at
            sealed.entries.append(entry)
            if isinstance(entry, Command):
                sealed.commands.append(entry)
        case "tab":
            lines = tuple(SetupRow(RowRef(fields["title"], row), cells) for row, cells in fields.get("rows", ()))
            sealed.tabs[fields["name"]] = lines
            sealed.rosters += [lines] if fields["name"] == "Players" else []
            if fields["name"] == "Players" and "holds_from" in fields:
                sealed.entries.append(Amendment(_time(fields["holds_from"]), _time(fields["sealed"]), lines))
        case "start":
            zone = sealed.zones[-1] if sealed.zones else ""
            sealed.start = Start(_time(fields["at"]), fields["seed"], zone, dict(sealed.tabs))
        case "close":
            hashes = fields["outcome"], fields["public"], fields.get("results", {})
            sealed.closes[fields["by"]] = Digest(fields["phase"], fields["by"], _time(fields["at"]), *hashes)
        case "undone":
            del sealed.closes[fields["by"]]
        case "zone":
            sealed.zones.append(fields["zone"])
            sealed.zone_seen = _time(fields["sealed"])
        case "form tab":
            sealed.form_tabs[fields["id"]] = fields["form"]
        case "sign-up":
            sealed.sign_ups.add(fields["id"])
        case _ if kind != "format":
            raise ValueError(kind)


def _submission(fields: dict[str, Any]) -> Submission:
    get = fields.get
    choice, typed = get("vote", ("", ""))
    return Submission(
        fields["id"],
        _time(fields["at"]),
        RowRef(fields["tab"]),
        fields["form"],
        get("player", ""),
        get("answers", {}),
        fault=get("fault", ""),
        sender=fields["sender"],
        late=get("late", False),
        number=get("number", ""),
        vote=PostedVote(Seat(choice) if isinstance(choice, int) else choice, typed) if choice else None,
        reader=get("reader", FIRST_READER),
    )


def _command(fields: dict[str, Any]) -> Command:
    texts = {name: fields.get(name, "") for name in _COMMAND_TEXTS}
    return Command(
        fields["id"],
        _time(fields["at"]),
        RowRef("Host"),
        **texts,
        late=fields.get("late", False),
        retires=tuple(fields.get("retires", ())),
        reader=fields.get("reader", FIRST_READER),
        reseals=tuple(Reseal(phase, public, tuple(seats)) for phase, public, seats in fields.get("reseals", ())),
    )


def _record(kind: str, /, **fields: object) -> Record:
    return Record(kind, {name: v.isoformat() if isinstance(v, datetime) else v for name, v in fields.items() if v})
