"""Render a player's page from the events that the player may see (C10) and from their own code."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from engine.core.report import PUBLIC_CHANGE, GameReport
from engine.model.deadlines import in_words
from engine.model.events import Flip, Message, Opened, Post, RolePM, StatusItem, dead_players, of_kind
from engine.model.forms import CONTACT
from engine.model.seats import Seat
from sheets_sync.reading.form_links import FormLink
from webhook.pages import Page
from webhook.player_forms import Typed, page_forms

POSTS_SHOWN, MESSAGES_SHOWN = 3, 200
_SHOWN_OTHERWISE = (
    "Phase",
    "State",
    "Deadline",
    "Alive",
    "Winner",
    "Timeline",
    "Seed hash",
    "Time zone",
    "Seed",
    PUBLIC_CHANGE,
)
PLAYER_PAGE, _PAUSED_PAGE = (Page(name, "player.css", "player.js") for name in ("player.html", "paused.html"))


class Notice(NamedTuple):
    tone: str  # `good`, `bad` or `wait`
    title: str
    text: str


def player_page(
    report: GameReport,
    seat: Seat,
    links: Mapping[str, FormLink],
    title: str = "",
    *,
    behind: bool = False,
    now: datetime | None = None,
    verdict: Notice | None = None,
    typed: Typed | None = None,
) -> str:
    seen = report.seen_by(seat)
    items, dead = of_kind(StatusItem, seen), dead_players(seen)
    status = {item.name: item.value for item in items if item.audience.public}
    deadline = report.phase_clock.deadline if report.phase_clock and report.state != "over" else None
    if deadline and now and deadline < now:
        status["State"] = "locked"
    messages = [message for message in of_kind(Message, seen) if message.to == seat]
    since = next((opened.at for opened in of_kind(Opened, seen)[-2:]), None)
    recent = [message for message in messages if not (since and message.at) or message.at >= since]
    forms = page_forms(report, seat, seen, links, typed or {}, locked=status["State"] == "locked")
    notices = [verdict] if verdict else []
    if seat not in dead:
        notices += [Notice("good", "You live again", one.text) for one in recent if one.about == "life"][-1:]
    notices += _rejections(report, recent, verdict)
    return PLAYER_PAGE.html(
        **_frame(report, seat, title),
        behind=behind,
        reword=report.reword,
        when=partial(in_words, zone=report.zone),
        status=status,
        deadline=deadline,
        notices=notices,
        typed={name: text for name, text in (typed or {}).items() if text and name not in ("Form", "Phase")},
        role_pm=next((role_pm for role_pm in of_kind(RolePM, seen) if role_pm.player == seat), None),
        code=report.code_of(seat),
        forms=[form for form in forms if form.name != CONTACT.name],
        contact=next(form for form in forms if form.name == CONTACT.name),
        secrets=[item for item in items if item.value and not item.audience.public],
        facts=[item for item in items if item.value and item.audience.public and item.name not in _SHOWN_OTHERWISE],
        results=_results(messages),
        from_host=list(filter(_is_from_host, reversed(recent))),
        messages=messages[::-1][:MESSAGES_SHOWN],
        deaths=dead,
        flips={flip.player: flip.shown for flip in of_kind(Flip, seen) if flip.player in dead},
        posts=list(map(report.as_posted, of_kind(Post, seen)[::-1][:POSTS_SHOWN])),
    )


def paused_page(report: GameReport, seat: Seat, links: Mapping[str, FormLink], title: str = "") -> str:
    """Render the page that is shown while the replay and the Ledger disagree. It shows no results (C8)."""
    link = links.get(CONTACT.name)
    contact = link.prefilled({"Player": report.names[seat], "Code": report.code_of(seat)}) if link else ""
    return _PAUSED_PAGE.html(**_frame(report, seat, title), contact=contact)


def verdict_of(message: Message) -> Notice:
    if message.kind == "rejected":
        return Notice("bad", f"Rejected: {message.about}", message.lasting or message.text)
    return Notice("good", f"Counted: {message.about}", message.text)


def _frame(report: GameReport, seat: Seat, title: str) -> dict[str, object]:
    return {"names": report.names, "seat": seat, "title": title or "Mafia"}


def _rejections(report: GameReport, recent: Sequence[Message], verdict: Notice | None) -> Iterator[Notice]:
    """Yield the rejection of each form's latest row, if it came in this phase or the one before."""
    lives = [place for place, message in enumerate(recent) if message.about == "life"]
    latest = {one.about: one for one in recent[max(lives, default=0) :] if one.kind in ("receipt", "rejected")}
    for message in latest.values():
        if message.kind == "rejected" and message.at and (notice := verdict_of(message)) != verdict:
            row = f"Your {message.about} row of {in_words(message.at, report.zone)}"
            yield notice._replace(text=f"{row} does not count. This was the reason at that time.\n{notice.text}")


def _is_from_host(message: Message) -> bool:
    is_about_a_struck_row = message.kind == "correction" and bool(message.lasting)
    return is_about_a_struck_row or (message.kind == "host" and message.about in ("", "prod"))


def _results(messages: Sequence[Message]) -> list[Message]:
    """Return the results that are true now, newest first."""
    results = (one for one in messages if one.is_result and one.kind != "role" and one.lasting is None)
    return list({one.slot or place: one for place, one in enumerate(results)}.values())[::-1]
