"""List what has to be sent: each message to the player who now has its seat, and each finished public post."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from engine.core.report import GameReport
from engine.model.deadlines import in_words
from engine.model.entries import THREAD
from engine.model.events import Post, of_kind
from engine.model.seats import seats_in
from sheets_sync.cache import Cache
from sheets_sync.ledger.format_v1 import PostIds
from sheets_sync.views.markup import MARKDOWN
from sheets_sync.views.messages import RenderedMessage, render_messages
from sheets_sync.views.tab import cut_to, utf16_length

MAIL, DISCORD = "mail", "Discord"
DISCORD_LENGTH = 2000
RECEIPT_KINDS = ("receipt", "rejected")
_PLAYERS_POSTS = ("claim", "last words")
SERVER_REPLY = " It said: "  # what follows is the server's own text, which may differ each time

RecipientKey = tuple[str, str]  # a message's id, and its recipient
AddressKey = tuple[str, str, str]  # the same, and their address


@dataclass(frozen=True, slots=True)
class OutgoingMessage:
    id: str
    phase: str
    to: str
    kind: str
    text: str
    channel: str
    address: str  # empty for a player who has none
    stale: str = ""  # why it must no longer be sent
    unsubscribe: str = ""  # a link, if the mail comes from a shared server

    @property
    def recipient_key(self) -> RecipientKey:
        """The message and its recipient. A `Sent` box applies to this pair."""
        return self.id, self.to.casefold()

    @property
    def address_key(self) -> AddressKey:
        """What one delivery applies to. A newcomer is sent the seat's messages even at an address that has had them."""
        return self.id, self.to.casefold(), self.address.casefold()


class DeliveryError(Exception):
    """Says why a message was not sent, and how to fix that. `scope` must pause for at least `wait` seconds."""

    def __init__(self, why: str, scope: Literal["message", "address", "channel"], wait: float = 0) -> None:
        super().__init__(why)
        self.scope, self.wait = scope, wait


class Channel(Protocol):
    def send(self, message: OutgoingMessage, title: str, game_key: str) -> None:
        """Send one message of the game called `title`, or raise `DeliveryError`."""

    def close(self) -> None:
        """Close any connection at the end of a round."""


def player_messages(
    report: GameReport,
    live: Mapping[str, str],
    listed: Container[RecipientKey] = (),
    unsent: Iterable[RecipientKey] = (),
    cache: Cache | None = None,
) -> list[OutgoingMessage]:
    """Return what there is to send to players. A message that is `listed` in `Outbox` stays as it was listed.

    A receipt that a later one has replaced is left out, unless it is still `unsent` there.
    """
    waiting_for = report.status("host").get("Waiting for", "")
    refused = [ruling.entry for ruling in report.rulings if ruling.outcome not in ("counted", "superseded")]
    pasted = {entry.id for entry in refused if getattr(entry, "form", "") == THREAD}
    rendered = [one for one in render_messages(report, live["Server URL"], cache=cache) if not one.earlier_player]
    latest = {(one.to, one.phase, one.about): one for one in rendered if one.kind in RECEIPT_KINDS}
    found: dict[object, OutgoingMessage] = {}
    wanted = {one.id for one in latest.values()} | {message_id for message_id, _ in unsent}
    for one in [one for one in rendered if one.id in wanted or one.kind not in RECEIPT_KINDS]:
        name, address = report.names[one.to], report.keys[one.to].email
        is_listed, stale = (one.id, name.casefold()) in listed, ""
        if one.kind in RECEIPT_KINDS:
            # What the host pasted wrongly is for the host to hear of.
            unwanted = live["Receipts"] == "rejections" if one.kind == "receipt" else one.cause in pasted
            stale = "A later row took its place." if latest[one.to, one.phase, one.about] is not one else ""
            if (stale or unwanted) and not is_listed:
                continue
        elif one.kind == "reminder" and not (str(one.to) in waiting_for and _is_current(one, report)):
            stale = "The reminder is no longer true."
        message = OutgoingMessage(one.id, one.phase, name, one.kind, one.text, MAIL, address, stale)
        # What one close or start has for a player is one delivery, under the id of its first message (H11).
        # A workbook without the setting keeps one row for each message.
        together = (one.to, one.cause) if live["Receipts"] and one.kind not in (*RECEIPT_KINDS, "reminder") else one.id
        if together not in found:
            found[together] = message
        elif is_listed:
            found[one.id] = message
        else:
            found[together] = replace(found[together], text=f"{found[together].text}\n\n{one.text}")
    return list(found.values())


def discord_posts(report: GameReport, listed: Container[RecipientKey] = ()) -> Iterator[OutgoingMessage]:
    """Yield each finished post. Of those that one player causes in a phase, only the latest still waits."""
    ids = PostIds()
    posts = [post for post in of_kind(Post, report.outline("public")) if not post.running]
    latest = {_author(post): post for post in posts if post.kind in _PLAYERS_POSTS}
    for post in posts:
        parts = list(split(MARKDOWN.render(post, report.names_at(post.at))))
        stale = "A later post took its place." if latest.get(_author(post), post) is not post else ""
        for post_id, part in zip(ids.next_ids(post, len(parts)), parts, strict=True):
            if not stale or (post_id, "everyone") in listed:
                yield OutgoingMessage(post_id, post.phase, "everyone", post.kind, part, DISCORD, DISCORD, stale)


def _author(post: Post) -> tuple[object, ...]:
    return post.phase, post.kind, *seats_in(f"{post.title} {''.join(post.lines[0]) if post.lines else ''}")[:1]


def split(markdown: str) -> Iterator[str]:
    """Split a post into parts that Discord accepts. Cut between lines if possible, or else between words."""
    rest = markdown.strip()
    while utf16_length(rest) > DISCORD_LENGTH:
        head = cut_to(rest, DISCORD_LENGTH)
        if (cut := head.rfind("\n")) > 0:
            yield from filter(None, [head[:cut].rstrip()])
            rest = rest[cut:].lstrip("\n")
            continue
        cut = space if (space := head.rfind(" ")) > len(head) // 2 else len(head)
        cut -= (cut - len(head[:cut].rstrip("\\"))) % 2  # an escape stays with what it escapes
        yield head[:cut] if head[:cut].strip() else "…"
        rest = "…" + rest[cut:]  # without the dots, the rest of a user's line could start a heading (C12)
    if rest:
        yield rest


def _is_current(reminder: RenderedMessage, report: GameReport) -> bool:
    deadline = report.phase_clock.deadline if report.phase_clock and report.state == "open" else None
    return bool(deadline and reminder.phase == report.phase and in_words(deadline, report.zone) in reminder.text)
