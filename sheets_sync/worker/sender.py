"""Send the messages that this worker has claimed in a game's `Outbox`, and record each outcome there."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from engine.model.problems import GameError
from sheets_sync.backends.workbook import WriteConflict
from sheets_sync.delivery.liveness import WorkerLiveness
from sheets_sync.delivery.mail import Mail
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.delivery.outbox_updates import Attempt, DeliveryState, error_cause, outgoing_messages, with_outbox
from sheets_sync.delivery.outgoing import (
    DISCORD,
    MAIL,
    RECEIPT_KINDS,
    AddressKey,
    Channel,
    DeliveryError,
    OutgoingMessage,
)
from sheets_sync.delivery.settings import discord_webhooks, mail_settings, typed_webhook
from sheets_sync.sync.game import GameSync, Synced
from sheets_sync.sync.plan import Plan
from sheets_sync.views import host_tabs
from sheets_sync.views.own_tabs import rewrites
from sheets_sync.worker.poller import log, where_raised

FIRST_PAUSE, LONGEST_PAUSE = 30.0, 900.0
MOST_UNRECORDED = 10
DAILY_RECEIPTS = 20  # to one address
RECEIPTS_WAIT = timedelta(minutes=2)  # a receipt's record waits to join another write, to save quota


@dataclass(frozen=True, slots=True)
class _Pause:
    until: datetime
    seconds: float
    error: str


class _Queue:
    """The messages that one sync left to send. That sync was written, so all of them are sealed."""

    def __init__(self, synced: Synced, channels: Mapping[str, Channel]) -> None:
        self.snapshot, self.loaded = synced.snapshot, synced.loaded
        self.outbox = read_outbox(synced.snapshot, synced.loaded.cache)
        messages = (
            []
            if self.loaded.ledger_mismatch
            else outgoing_messages(self.loaded, self.outbox, posts=DISCORD in channels)
        )
        self.waiting = {one.address_key: one for one in messages if one.channel in channels and self.outbox.awaits(one)}
        self.game_key = self.loaded.report.status("public")["Seed hash"]


def _in_order_of_sending(queue: _Queue, now: datetime) -> list[AddressKey]:
    """Put roles and results first, and receipts last. Each player has a daily share of receipts, and the rest wait."""
    failing = {address for *_, address in queue.waiting.keys() & queue.outbox.failures.keys()}  # they may time out
    has_receipts = any(message.kind in RECEIPT_KINDS for message in queue.waiting.values())
    receipts = queue.outbox.receipts_mailed(now - timedelta(days=1)) if has_receipts else Counter()
    places = {}
    for key, message in queue.waiting.items():
        address = key[-1]
        receipts[address] += (is_receipt := message.kind in RECEIPT_KINDS)
        if not is_receipt or receipts[address] <= DAILY_RECEIPTS:
            places[key] = address in failing, is_receipt, message.kind == "reminder", is_receipt and receipts[address]
    return sorted(places, key=places.__getitem__)


class Sender:
    """A context manager. While it is open, the game's syncs claim new messages for it and record its attempts."""

    def __init__(self, game: GameSync, channels: Mapping[str, Channel]) -> None:
        self._game, self._given = game, channels
        self._typed: tuple[str, Channel] | None = None  # the Discord of the game's own setting
        self.sent = 0
        self._attempts: dict[AddressKey, Attempt] = {}  # attempts that `Outbox` does not show yet
        self._pauses: dict[object, _Pause] = {}
        self._queue: _Queue | None = None
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None  # it runs only while there is something to do
        self._lock = threading.Lock()

    @property
    def _channels(self) -> Mapping[str, Channel]:
        try:
            url = typed_webhook(self._game.live_settings.get("Discord webhook", ""))
        except GameError:  # `Problems` says what is wrong
            url = ""
        if url and not (self._typed and self._typed[0] == url):
            self._typed = url, _discord(url, self._game)
        return {**self._given, DISCORD: self._typed[1]} if url and self._typed else self._given

    def __enter__(self) -> "Sender":
        self._liveness = WorkerLiveness()
        self._game.delivery_state = self._delivery_state
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if thread := self._thread:
            thread.join(timeout=5)  # an interrupted mail is sent again
        unfinished = True
        try:
            if self._unrecorded():
                try:
                    self._game.amend(self._record)
                except WriteConflict:
                    self._game.sync()
            has_claims = not self._queue or any(map(self._is_claimed, self._queue.waiting))
            unfinished = bool(self._channels) and (bool(self._unrecorded()) or has_claims)
        except GameError as why:
            log.warning("Some deliveries could not be recorded, and may be repeated. %s", why)
        finally:
            self._game.delivery_state = DeliveryState
            self._liveness.leave(with_claims=unfinished)

    def follow(self, synced: Synced) -> None:
        """Serve as a poller's `after_sync`. A separate thread delivers, so that a slow server cannot delay the game."""
        with self._lock:
            self._wake.set()
            if self._thread is None and self._channels:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def deliver(self) -> None:
        """Send what the game's latest sync left waiting. This does not read the workbook."""
        if (queue := self._current_queue()) is None:
            return
        began, delivery_state = self._game.clock.now(), self._delivery_state()
        if any(delivery_state.would_claim(message, queue.outbox, began) for message in queue.waiting.values()):
            self._write()  # take over the claims of another worker, which have expired
        try:
            for address_key in _in_order_of_sending(queue, began):
                if not self._has_room():
                    break
                self._attempt(address_key, began)
        finally:
            for channel in self._channels.values():
                channel.close()
        if any(map(self._is_urgent, self._unrecorded())):
            self._write()

    def _has_room(self) -> bool:
        """Record what was sent before sending more, since a kill would repeat whatever is not recorded."""

        def is_full() -> bool:
            return sum(not attempt.error for attempt in list(self._attempts.values())) >= MOST_UNRECORDED

        if is_full():
            self._write()
        if self._current_queue() and is_full():
            with suppress(GameError):
                self._game.sync()
        return self._current_queue() is not None and not is_full()

    def _run(self) -> None:
        while True:
            with self._lock:
                if self._stopping.is_set() or not self._wake.is_set():
                    self._thread = None
                    return
                self._wake.clear()
            try:
                self.deliver()
            except Exception as error:  # one bug must not end this game's deliveries
                log.error("Delivery met a bug in modsheet (%s). Please report it.", where_raised(error))

    def _attempt(self, address_key: AddressKey, began: datetime) -> None:
        queue = self._current_queue()  # a correction, a replacement or a tick may have come since the round began
        if queue is None or self._stopping.is_set() or (message := queue.waiting.get(address_key)) is None:
            return
        earlier = self._attempts.get(address_key)
        if (earlier and not earlier.error) or not (
            address_key in queue.outbox.failures or self._is_claimed(address_key)
        ):
            return
        attempt = Attempt(message, began, self._send(message, queue, began))
        if not (attempt.is_in(queue.outbox) or (earlier and earlier.error == attempt.error)):
            self._attempts[address_key] = replace(attempt, at=self._game.clock.now())

    def _send(self, message: OutgoingMessage, queue: _Queue, began: datetime) -> str:
        """Send one message. Return the error, or an empty string if it arrived."""
        scopes = {"channel": message.channel, "address": (message.address,), "message": message.address_key}
        for scope in scopes.values():
            if (pause := self._pauses.get(scope)) and began < pause.until:
                return pause.error
        title = queue.loaded.setup_tabs.live_settings["Game name"] or "Mafia"
        try:
            self._channels[message.channel].send(message, title, queue.game_key)
        except DeliveryError as error:
            last = self._pauses.get(scopes[error.scope])
            seconds = min(2 * last.seconds, LONGEST_PAUSE) if last else FIRST_PAUSE
            until = self._game.clock.now() + timedelta(seconds=max(seconds, error.wait))
            self._pauses[scopes[error.scope]] = _Pause(until, seconds, str(error))
            why = error_cause(str(error))  # the server's reply may repeat the address
            log.warning("%s: not delivered to %s. %s", self._game.workbook.location, message.to, why)
            return str(error)
        for scope in scopes.values():
            self._pauses.pop(scope, None)
        self.sent += 1
        return ""

    def _current_queue(self) -> _Queue | None:
        synced, cached = self._game.latest if self._channels else None, self._queue
        if synced and not (cached and cached.snapshot is synced.snapshot and cached.loaded is synced.loaded):
            self._queue = None
            with suppress(GameError):  # `Problems` says what is wrong with the tab
                self._queue = cached = _Queue(synced, self._channels)
                self._attempts = {key: one for key, one in self._attempts.items() if not one.is_in(cached.outbox)}
        return self._queue

    def _unrecorded(self) -> list[Attempt]:
        return list(self._attempts.values()) if self._current_queue() else []

    def _is_claimed(self, address_key: AddressKey) -> bool:
        outbox = self._queue.outbox if self._queue else None
        claim = outbox.claims.get(address_key) if outbox and address_key not in outbox.failures else None
        return claim is not None and claim.by == self._liveness.name

    def _is_urgent(self, attempt: Attempt) -> bool:
        """Return True if the attempt must be recorded now. A receipt can wait while our claim still holds."""
        waited = abs(self._game.clock.now() - attempt.at)
        message = attempt.message
        return message.kind != "receipt" or waited >= RECEIPTS_WAIT or not self._is_claimed(message.address_key)

    def _delivery_state(self) -> DeliveryState:
        channels = () if self._stopping.is_set() else tuple(self._channels)
        return DeliveryState(self._liveness.name, channels, list(self._attempts.values()), self._liveness.has_died)

    def _write(self) -> None:
        with suppress(WriteConflict, GameError):  # the next sync writes the rows, or reports the error
            self._game.amend(self._record)

    def _record(self, synced: Synced) -> Plan:
        changes, loaded = with_outbox(synced.snapshot, synced.loaded, self._delivery_state(), self._game.clock.now())
        if not changes and loaded.problems == synced.loaded.problems:
            return Plan(loaded, synced.tabs, changes, None)
        tabs = host_tabs(loaded)
        return Plan(loaded, tabs, [*changes, *rewrites(synced.snapshot, tabs)], None)


def _discord(url: str, game: GameSync) -> Channel:
    from sheets_sync.delivery.discord import Discord  # `requests` is slow to import

    return Discord(url, game.clock)


@contextmanager
def make_senders(games: Sequence[GameSync], environ: Mapping[str, str]) -> Iterator[list[Sender]]:
    """Open a sender for each game. Bad settings raise before any sync."""
    mail, webhooks = mail_settings(environ), discord_webhooks(environ, [game.workbook.id for game in games])
    with ExitStack() as stack:
        senders = []
        for game in games:
            channels: dict[str, Channel] = {MAIL: Mail(mail)} if mail else {}
            if webhook := webhooks.get(game.workbook.id):
                channels[DISCORD] = _discord(webhook, game)
            senders.append(stack.enter_context(Sender(game, channels)))
        yield senders
