"""The routes of a player's `Link`. A view answers from the latest sync, and so costs no Google request (S12, S13)."""

from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, redirect, request
from limits.strategies import RateLimiter
from werkzeug.wrappers import Response as Redirect

from engine.core.report import GameReport
from engine.model.events import Message, OpenForm, of_kind
from engine.model.forms import CONTACT
from engine.model.names import normalize
from engine.model.problems import GameError
from engine.model.seats import Seat
from sheets_sync.reading.cells import cell_text
from sheets_sync.reading.form_links import form_links
from sheets_sync.reading.submissions import length_fault
from sheets_sync.sync.game import Synced
from sheets_sync.sync.inbox import PageRow
from webhook.links import Holder, Links
from webhook.player_forms import Typed
from webhook.player_html import PLAYER_PAGE, Notice, paused_page, player_page, verdict_of
from webhook.rate_limits import SUBMISSIONS

WAIT_SECONDS = 8
VERDICT_SHOWN = timedelta(minutes=10)
_NOT_SAVED = Notice(
    "wait",
    "Not saved yet",
    "The server has your row, but could not store it in the game yet, so it does not count yet. It keeps trying. "
    "Refresh in a minute, and if it is still not saved, tell the host.",
)
_NOT_JUDGED = Notice(
    "wait", "Saved", "Your row is stored, and counts by the time at which you sent it. Its verdict follows."
)


def private_pages(links: Links, limiter: RateLimiter) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/p/<path:pasted>")
    def page(pasted: str) -> Response | Redirect:
        holder, form = links.find(pasted), request.args.get("sent", "")
        if "/" in pasted:  # as in a forum's [/url]. The page's own addresses are relative, for the sake of proxies
            return redirect("../" * pasted.count("/") + holder.token)
        name, inbox = _synced(holder).loaded.report.names[_seat(holder)], holder.poller.game.inbox
        row = inbox.latest(name, form)  # first, so that a row which comes in meanwhile is never called saved
        if any(one.player == name for one in inbox.waiting()):
            return _render(holder, _NOT_SAVED)
        verdict = _verdict(holder, row) if row else None
        is_rejected = verdict is not None and verdict.tone == "bad"
        return _render(holder, verdict, {"Form": form, **row.answers} if row and is_rejected else None)

    @routes.post("/p/<token>")
    def send(token: str) -> Response | Redirect:
        holder = links.find(token)
        if not limiter.hit(SUBMISSIONS, "submission", holder.token):
            abort(429)
        seat, report = _seat(holder), _synced(holder).loaded.report
        form = {form.name: form for form in report.ruleset.forms}.get(request.form.get("Form", "")) or abort(400)
        titles = ("Phase", *(question.title for question in form.questions))
        answers = {title: cell_text("\n".join(request.form.getlist(title))) for title in titles}
        if form is CONTACT:
            answers["Phase"] = ""
        elif why := _why_refused(report, seat, form.name, answers["Phase"]):
            return _render(holder, Notice("bad", "Not sent", why), {"Form": form.name, **answers}, 409)
        if why := length_fault(answers):
            return _render(holder, Notice("bad", "Not sent", why), {"Form": form.name, **answers}, 413)
        if not holder.poller.game.inbox.receive(report.names[seat], form.name, answers, report).is_stored:
            with suppress(GameError, TimeoutError):  # the page then says that it is not saved
                holder.poller.store_page_rows().result(WAIT_SECONDS)
        return redirect(f"{holder.token}?{urlencode({'sent': form.name})}", 303)

    return routes


def _seat(holder: Holder) -> Seat:
    return holder.seat or abort(404)


def _synced(holder: Holder) -> Synced:
    return holder.poller.game.latest or abort(404)


def _why_refused(report: GameReport, seat: Seat, form: str, phase: str) -> str:
    """Refuse a page that was left open from an earlier phase. Everything else is for the rules to judge."""
    phases = [one.phase for one in of_kind(OpenForm, report.seen_by(seat)) if one.form.name == form]
    if not phase or normalize(phase) in map(normalize, (*phases, report.phase)):
        return ""
    return (
        f"That page was from {phase}, and the game has moved on. Check your answers below, and send what is open now."
    )


def _verdict(holder: Holder, row: PageRow) -> Notice | None:
    """Answer a row that was just sent. Once the game has moved on, the page itself says what stands."""
    if holder.poller.game.clock.now() - row.at > VERDICT_SHOWN:
        return None
    seat, report = _seat(holder), _synced(holder).loaded.report
    own = (r for r in reversed(report.rulings) if r.player == seat and getattr(r.entry, "form", "") == row.form)
    ruling = next(own, None)
    if ruling is None or ruling.entry.at < row.at:
        return _NOT_JUDGED
    messages = [one for one in of_kind(Message, report.seen_by(seat)) if one.to == seat]
    if any(one.kind == "role" and one.at and one.at > row.at for one in messages):
        return None
    told = [one for one in messages if one.cause == ruling.entry.id]
    return verdict_of(told[0]) if told and ruling.outcome in ("counted", "rejected") else None


def _render(holder: Holder, verdict: Notice | None, typed: Typed | None = None, status: int = 200) -> Response:
    seat, synced, poller = _seat(holder), _synced(holder), holder.poller
    loaded, forms = synced.loaded, form_links(synced.snapshot)
    title = loaded.setup_tabs.live_settings["Game name"]
    if loaded.ledger_mismatch:
        return PLAYER_PAGE.response(paused_page(loaded.report, seat, forms, title))
    now = poller.game.clock.now()
    html = player_page(
        loaded.report, seat, forms, title, behind=poller.is_behind, now=now, verdict=verdict, typed=typed
    )
    return PLAYER_PAGE.response(html, status)
