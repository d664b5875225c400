"""Build `Messages`, which lists what each player is told. An id stays the same when codes, names or wording change."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.report import GameReport
from engine.model.events import Message, Reader
from engine.model.seats import Seat
from sheets_sync.backends.workbook import Written
from sheets_sync.cache import Cache
from sheets_sync.ledger.format_v1 import MessageIds
from sheets_sync.views.tab import OutputTab, build_row

MESSAGE_COLUMNS = ("Id", "Phase", "To", "Kind", "About", "Result", "Text")


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    """A message as its recipient reads it, with names, their code and their link filled in."""

    id: str
    phase: str
    to: Seat
    kind: str
    about: str
    result: str
    text: str
    cause: str
    earlier_player: str  # if it was for the player who had the seat before (H6)


_Rendering = tuple[list[RenderedMessage], MessageIds]


def render_messages(
    report: GameReport, server_url: str, reader: Reader = "host", cache: Cache | None = None
) -> Sequence[RenderedMessage]:
    """Return the messages that `reader` may see, oldest first. A message has the same id for every reader."""

    def extend(earlier: _Rendering | None, done: int) -> _Rendering:
        found, ids = (earlier[0], earlier[1].copy()) if earlier else ([], MessageIds())
        seen = (one for one in report.messages[done:] if one.audience.includes(reader, report.revealed))
        return [*found, *(_render(one, ids.next_id(one), report, server_url) for one in seen)], ids

    keys = [(report.code_of(seat), own.link) for seat, own in report.keys.items()]
    depends_on = server_url, keys, report.revealed, report.names, report.rules.game.former_names
    return (cache or Cache()).resume(("messages", reader), report.messages, extend, depends_on)[0]


def _render(message: Message, message_id: str, report: GameReport, server_url: str) -> RenderedMessage:
    to, kind, text = message.to, message.kind, report.fill_names(message.text)
    if kind == "role" or (kind, message.about) == ("host", "code"):
        text += _credentials_text(report, to, server_url)
    about, result = report.fill_names(message.about), report.fill_names(message.result)
    earlier = "" if to in message.audience.seats else report.names_at(message.at)[to]
    return RenderedMessage(message_id, message.phase, to, kind, about, result, text, message.cause, earlier)


def messages(report: GameReport, server_url: str, cache: Cache) -> OutputTab:
    def row(m: RenderedMessage) -> list[Written]:
        return build_row((m.id, m.phase, m.earlier_player or m.to, m.kind, m.about, m.result, m.text), report.names)

    rows = cache.each("Messages", render_messages(report, server_url, cache=cache), row, report.names)
    return OutputTab(MESSAGE_COLUMNS, rows)


def link_to(token: str, server_url: str) -> str:
    return f"{server_url.rstrip('/')}/p/{token}" if token and server_url else ""


def _credentials_text(report: GameReport, player: Seat, server_url: str) -> str:
    code, link = report.code_of(player), link_to(report.keys[player].link, server_url)
    return (f"\nYour code for the forms: {code}" if code else "") + (f"\nYour private page: {link}" if link else "")
