"""Read `Outbox`. modsheet only appends rows and finds them by `Id`, so the host may sort the tab."""

from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from engine.model.entries import SetupRow
from engine.model.problems import GameError
from sheets_sync.backends.workbook import Cell, Change, Edit, Snapshot
from sheets_sync.cache import Cache
from sheets_sync.delivery.outbox_hash import OutboxHash
from sheets_sync.delivery.outgoing import DISCORD, RECEIPT_KINDS, AddressKey, OutgoingMessage, RecipientKey
from sheets_sync.reading.edits import with_columns
from sheets_sync.reading.tab_names import find_tab
from sheets_sync.reading.tables import Table, read_table, ticked
from sheets_sync.views.status import OUTBOX_HASH_ITEM, status_items

TAB = "Outbox"
COLUMNS = ("Id", "Phase", "To", "Kind", "Text", "Sent", "Delivery", "Address", "Time", "Why", "By")
TO_SEND, SENDING, MAILED, POSTED, FAILED = "to send", "sending", "mailed", "posted", "failed"
WITHDRAWN, TOO_LATE, NOT_KNOWN = "withdrawn", "too late", "not known"
_SCRAMBLED = (
    "Cells have moved to other rows, as when one column is sorted alone, so a text may stand beside the wrong player. "
    "Send nothing by hand, and undo the sort. If you cannot, delete this tab: its messages are then listed again."
)


class Claim(NamedTuple):
    """A worker's promise to send a message, which keeps other workers from sending it too."""

    at: datetime
    by: str


class Outbox:
    def __init__(self) -> None:
        self.table: Table | None = None
        self.listed: dict[RecipientKey, SetupRow] = {}
        self.unsent: dict[RecipientKey, SetupRow] = {}  # those that stand, and that nobody has sent or ticked
        self.standing: Counter[RecipientKey] = Counter()  # times listed, less times withdrawn
        self.ticked: set[RecipientKey] = set()
        self.reached: set[RecipientKey] = set()
        self.delivered: set[AddressKey] = set()
        self.failures: dict[AddressKey, SetupRow] = {}
        self.claims: dict[AddressKey, Claim] = {}
        self.lists_posts = False
        self.hash = OutboxHash()
        self.lost_at: datetime | None = None  # when rows were last listed again as `not known`
        self._receipts: list[tuple[datetime, str]] = []  # when each was mailed, and to which address

    @property
    def rows(self) -> tuple[SetupRow, ...]:
        return self.table.lines if self.table else ()

    def extended(self, below: Table | None) -> "Outbox":
        """Return a copy that also has the rows of `below`, which were added to the tab."""
        other = Outbox()
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        added = below.lines if below else ()
        for row in added:
            other._read_row(row)
        other.hash = self.hash.with_rows(row.cells for row in added)
        width = self.table.width if self.table else 0
        other.table = below and replace(below, lines=self.rows + below.lines, width=max(width, below.width))
        return other

    def awaits(self, message: OutgoingMessage) -> bool:
        """Return True if mail or Discord still has to send the message."""
        done = message.recipient_key in self.ticked or message.address_key in self.delivered
        return bool(message.address) and not (message.stale or done)

    def receipts_mailed(self, since: datetime) -> Counter[str]:
        """Count the receipts and rejections that each address has had since then."""
        return Counter(address for at, address in self._receipts if at >= since)

    def _read_row(self, row: SetupRow) -> None:
        state, address = row["Delivery"], row["Address"].casefold()
        recipient_key = row["Id"], row["To"].casefold()
        address_key = *recipient_key, address
        if state in (MAILED, POSTED):
            self.reached.add(recipient_key)
            self.delivered.add(address_key)
            if state == MAILED and row["Kind"] in RECEIPT_KINDS and (at := _time_of(row)):
                self._receipts.append((at, address))
        else:
            self._read_undelivered_row(row, recipient_key, address_key)
        is_done = recipient_key in self.ticked or recipient_key in self.reached
        if not is_done and self.standing[recipient_key] > 0:
            self.unsent[recipient_key] = self.listed[recipient_key]
        else:
            self.unsent.pop(recipient_key, None)

    def _read_undelivered_row(self, row: SetupRow, recipient_key: RecipientKey, address_key: AddressKey) -> None:
        state = row["Delivery"]
        if ticked(row["Sent"]):
            self.ticked.add(recipient_key)
        if state == NOT_KNOWN and (at := _time_of(row)):
            self.lost_at = max(at, self.lost_at or at)
        if state == FAILED:
            self.failures[address_key] = row
        elif state == WITHDRAWN:
            self.standing[recipient_key] -= 1
        elif state != SENDING:
            self.listed[recipient_key] = row
            self.lists_posts |= row["Address"] == DISCORD
            self.standing[recipient_key] += state != TOO_LATE
        if row["By"] and (at := _time_of(row)):  # a claim with an unreadable time counts as expired
            claim = Claim(at, row["By"])
            if at >= self.claims.get(address_key, claim).at:
                self.claims[address_key] = claim


def _time_of(row: SetupRow) -> datetime | None:
    with suppress(ValueError):
        at = datetime.fromisoformat(row["Time"])
        return at if at.tzinfo else None
    return None


def read_outbox(snapshot: Snapshot, cache: Cache | None = None) -> Outbox:
    """Raise `GameError` if a column is missing or was sorted alone, since everything would then be sent again."""
    title = find_tab(snapshot, TAB)
    grid = snapshot.tabs[title] if title else []

    def extend(above: Outbox | None, done: int) -> Outbox:
        shown = snapshot
        if above and above.table and above.table.header_row == 1 and not above.table.problems:
            empty: list[Cell] = []
            shown = replace(
                snapshot, tabs={**snapshot.tabs, above.table.title: [grid[0], *[empty] * (done - 1), *grid[done:]]}
            )
        else:
            above = Outbox()
        return above.extended(read_table(shown, TAB, COLUMNS, required=("Id", "To", "Delivery", "Address")))

    outbox = cache.resume(TAB, grid, extend, list(snapshot.tabs)) if cache and title else extend(None, 0)
    if outbox.hash.is_scrambled(status_items(snapshot).get(OUTBOX_HASH_ITEM, "")):
        raise GameError(_SCRAMBLED)
    return outbox


def tick_sent(snapshot: Snapshot, message_id: str, to: str) -> list[Change]:
    outbox = read_outbox(snapshot)
    if outbox.table is None or (row := outbox.listed.get((message_id, to.casefold()))) is None:
        return []
    positions, headers = with_columns(outbox.table, ["Sent"])
    return [*headers, Edit(outbox.table.title, row.source.row, positions["Sent"], True)]
