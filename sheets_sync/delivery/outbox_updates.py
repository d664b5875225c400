"""Work out the new rows of `Outbox`, and the warnings about failed deliveries. Nothing here writes or sends."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from engine.model.problems import GameError, Problem, RowRef, listed
from sheets_sync.backends.workbook import Change, Rewrite, Snapshot, Written
from sheets_sync.delivery import outbox as states
from sheets_sync.delivery.outbox import COLUMNS, TAB, Outbox, read_outbox
from sheets_sync.delivery.outgoing import (
    DISCORD,
    MAIL,
    SERVER_REPLY,
    AddressKey,
    OutgoingMessage,
    RecipientKey,
    discord_posts,
    player_messages,
)
from sheets_sync.delivery.settings import typed_webhook
from sheets_sync.reading.edits import appended
from sheets_sync.reading.tables import read_table
from sheets_sync.replay.load import LoadedGame
from sheets_sync.replay.timezones import timestamp
from sheets_sync.views.formats import output_format
from sheets_sync.views.messages import MESSAGE_COLUMNS
from sheets_sync.views.own_tabs import title_for
from sheets_sync.views.status import OUTBOX_HASH_ITEM, OUTBOX_ITEM, status_items
from sheets_sync.views.tab import fit_to_cell

CLAIM_LASTS = timedelta(minutes=10)

_LOST = (
    "This tab, or some of its rows, was deleted. The older messages are listed again as not known, and are not sent a "
    "second time. Untick Sent beside any that a player has not had."
)
OutboxRow = dict[str, Written]


@dataclass(frozen=True, slots=True)
class Attempt:
    message: OutgoingMessage
    at: datetime
    error: str = ""  # empty if it arrived

    def is_in(self, outbox: Outbox) -> bool:
        """Return True if `Outbox` shows this attempt. A failure is recorded once for each cause, not for each try."""
        if self.message.address_key in outbox.delivered:
            return True
        failure = outbox.failures.get(self.message.address_key)
        return bool(self.error and failure and error_cause(failure["Why"]) == error_cause(self.error))


@dataclass(frozen=True, slots=True)
class DeliveryState:
    """What a `Sender` tells a sync. With the default state, a sync lists the messages and claims none."""

    by: str = ""
    channels: Collection[str] = ()
    attempts: Sequence[Attempt] = ()
    has_died: Callable[[str], bool] = lambda worker: False

    @property
    def tried(self) -> set[AddressKey]:
        return {attempt.message.address_key for attempt in self.attempts}

    def would_claim(self, message: OutgoingMessage, outbox: Outbox, now: datetime) -> bool:
        """Return True if this worker should claim the message. A failed one needs no claim: any worker may retry it."""
        if message.channel not in self.channels or not outbox.awaits(message) or message.address_key in outbox.failures:
            return False
        claim = outbox.claims.get(message.address_key)
        return not claim or (claim.by != self.by and (abs(now - claim.at) >= CLAIM_LASTS or self.has_died(claim.by)))


NO_DELIVERY = DeliveryState()


def outgoing_messages(loaded: LoadedGame, outbox: Outbox, *, posts: bool) -> list[OutgoingMessage]:
    messages = player_messages(
        loaded.report, loaded.setup_tabs.live_settings, outbox.listed, outbox.unsent, loaded.cache
    )
    return [*messages, *discord_posts(loaded.report, outbox.listed)] if posts else messages


def with_outbox(
    snapshot: Snapshot, loaded: LoadedGame, state: DeliveryState, now: datetime
) -> tuple[list[Change], LoadedGame]:
    """Return the changes to `Outbox`, and the game with the problems that the tab will then have."""
    others = [problem for problem in loaded.problems if problem.source != RowRef(TAB)]
    try:
        outbox = read_outbox(snapshot, loaded.cache)
    except GameError as why:  # the game continues without an Outbox
        stopped = Problem("error", "delivery-stopped", RowRef(TAB), f"Nothing is sent. {why}")
        count, recorded = _rows_written(snapshot), status_items(snapshot).get(OUTBOX_HASH_ITEM, "")
        return [], replace(loaded, problems=[*others, stopped], outbox_rows=count, outbox_hash=recorded)

    zone = loaded.report.zone
    attempts = [attempt for attempt in state.attempts if not attempt.is_in(outbox)]
    rows = [{**_outcome(attempt), "Time": timestamp(attempt.at, zone)} for attempt in attempts]
    posts = DISCORD in state.channels or outbox.lists_posts
    messages = outgoing_messages(loaded, outbox, posts=posts)
    if not loaded.ledger_mismatch:
        time = timestamp(now, zone)
        lost = _lost_messages(snapshot, messages, outbox, state)
        kept = [message for message in messages if message.recipient_key not in lost]
        new_rows = (*lost.values(), *_withdrawals(messages, outbox, attempts), *_listings(kept, outbox, state, now))
        rows += [{**row, "Time": time} for row in new_rows]
    problems = [*others, *_failure_warnings(messages, outbox, attempts)]
    try:
        typed_webhook(loaded.setup_tabs.live_settings["Discord webhook"])
    except GameError as why:
        problems.append(Problem("warning", "bad-webhook", RowRef("Game"), str(why)))
    problems += outbox.table.problems if outbox.table else ()
    lost_at = now if any(row["Delivery"] == states.NOT_KNOWN for row in rows) else outbox.lost_at
    if lost_at and all(closed.at <= lost_at for closed in loaded.report.closes):  # it stays until the next close
        problems.append(Problem("warning", "outbox-lost", RowRef(TAB), _LOST))
    count = max(len(outbox.rows) + len(rows), _rows_written(snapshot) if loaded.ledger_mismatch else 0)
    loaded = replace(loaded, outbox_rows=count, outbox_hash=str(outbox.hash.with_rows(rows)))
    return _append_rows(outbox, rows), replace(loaded, problems=list(dict.fromkeys(problems)))


def _rows_written(snapshot: Snapshot) -> int:
    count = status_items(snapshot).get(OUTBOX_ITEM, "")
    return int(count) if count.isdecimal() else 0


def _lost_messages(
    snapshot: Snapshot, messages: list[OutgoingMessage], outbox: Outbox, state: DeliveryState
) -> dict[RecipientKey, OutboxRow]:
    """If `Outbox` has lost rows, list again what the last sync knew of, but ticked, so that nothing is sent twice."""
    written = _rows_written(snapshot)
    if outbox.rows and len(outbox.rows) >= written:
        return {}
    table = read_table(snapshot, title_for(snapshot, "Messages", MESSAGE_COLUMNS), ("Id", "To"), required=())
    known = {(row["Id"], row["To"].casefold()) for row in (table.lines if table else ()) if row["Id"]}
    if not known and written:  # nothing tells the older messages from the new
        known = {message.recipient_key for message in messages}
    open_ones = [one for one in messages if one.recipient_key not in outbox.reached and not one.stale]
    unlisted = [one for one in open_ones if one.recipient_key not in outbox.listed]
    lost = [one for one in unlisted if one.recipient_key in known or (one.channel == DISCORD and known)]

    # A listed message may have lost the row that said `mailed`. But if few rows are gone, most were not sent.
    tried = state.tried | outbox.failures.keys()
    waiting = [
        one
        for one in open_ones
        if one.recipient_key in outbox.listed and outbox.awaits(one) and one.address_key not in tried
        if one.channel in state.channels or one.address_key in outbox.claims
    ]
    if len(waiting) <= 2 * (written - len(outbox.rows)):
        lost += waiting
    why = "Its row was deleted, so it may have been sent. Untick Sent to send it."
    return {
        one.recipient_key: {**_row(one, states.NOT_KNOWN), "Text": fit_to_cell(one.text), "Sent": True, "Why": why}
        for one in lost
    }


def _row(message: OutgoingMessage, delivery: str) -> OutboxRow:
    names = {"Id": message.id, "Phase": message.phase, "To": message.to, "Kind": message.kind}
    return {**names, "Delivery": delivery, "Address": message.address}


def _outcome(attempt: Attempt) -> OutboxRow:
    if attempt.error:
        return {**_row(attempt.message, states.FAILED), "Sent": False, "Why": attempt.error}
    return {**_row(attempt.message, states.MAILED if attempt.message.channel == MAIL else states.POSTED), "Sent": True}


def _listings(
    messages: list[OutgoingMessage], outbox: Outbox, state: DeliveryState, now: datetime
) -> Iterator[OutboxRow]:
    tried = state.tried
    for message in messages:
        if message.channel == DISCORD and DISCORD not in state.channels:
            continue
        by = state.by if message.address_key not in tried and state.would_claim(message, outbox, now) else ""
        if message.stale:
            if message.recipient_key not in outbox.listed:
                yield {**_row(message, states.TOO_LATE), "Text": fit_to_cell(message.text)}
        elif outbox.standing[message.recipient_key] <= 0:
            yield {**_row(message, states.TO_SEND), "Text": fit_to_cell(message.text), "Sent": False, "By": by}
        elif by:
            yield {**_row(message, states.SENDING), "By": by}


def _withdrawals(messages: list[OutgoingMessage], outbox: Outbox, attempts: list[Attempt]) -> Iterator[OutboxRow]:
    """Yield a row for each listed message that must no longer be sent, to warn a host who sends by hand."""
    arrived = {attempt.message.recipient_key for attempt in attempts if not attempt.error}
    current = {message.recipient_key for message in messages if not message.stale}
    settled = current | arrived
    by_id = {message.id: message for message in messages}
    for recipient_key, row in outbox.unsent.items():
        if row["Id"] and recipient_key not in settled:
            message = by_id.get(row["Id"])
            why = "A correction took it back."
            if message:
                why = message.stale or f"{message.to} has the seat now."
            names = {column: row[column] for column in ("Id", "Phase", "To", "Kind")}
            withdrawal: OutboxRow = {**names, "Delivery": states.WITHDRAWN, "Why": f"Do not send it. {why}"}
            yield from [withdrawal] * outbox.standing[recipient_key]  # a doubled write lists a message twice


def _append_rows(outbox: Outbox, rows: Sequence[OutboxRow]) -> list[Change]:
    table = outbox.table
    if not rows:
        return []
    if table is None or not table.header_row:
        grid = [COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)]
        return [Rewrite(table.title if table else TAB, grid, output_format(TAB))]
    return appended(table, rows)


def _failure_warnings(messages: list[OutgoingMessage], outbox: Outbox, attempts: list[Attempt]) -> Iterator[Problem]:
    """Yield one warning for each cause, so that a server that is down does not bury the game's own problems."""
    errors = {address_key: row["Why"] for address_key, row in outbox.failures.items()}
    errors.update({attempt.message.address_key: attempt.error for attempt in attempts})
    stuck: defaultdict[str, list[OutgoingMessage]] = defaultdict(list)
    for message in messages if errors else ():
        if (error := errors.get(message.address_key)) and outbox.awaits(message):
            stuck[error_cause(error)].append(message)
    for cause, group in stuck.items():
        names = list(dict.fromkeys(message.to for message in group if message.channel == MAIL))
        count = f"{len(group):,} {'message' if names else 'post'}{'s' * (len(group) > 1)}"
        text = f"Not delivered: {count} to {listed(names) or DISCORD}. {cause} modsheet keeps trying."
        yield Problem("warning", "not-delivered", RowRef(TAB), text, names[0] if len(names) == 1 else "")


def error_cause(error: str) -> str:
    return error.partition(SERVER_REPLY)[0]
