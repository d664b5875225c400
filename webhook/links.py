"""Find the game and the person that a private link belongs to."""

from dataclasses import dataclass
from hmac import compare_digest

from flask import abort
from limits.strategies import RateLimiter

from engine.model.seats import Seat
from sheets_sync.sync.access_codes import TOKEN, link_tag
from sheets_sync.worker.links import links_of
from sheets_sync.worker.poller import Poller
from sheets_sync.worker.scheduler import Scheduler
from webhook.pages import Page
from webhook.rate_limits import PAGE_VIEWS, WRONG_LINKS

NO_PAGE, _STARTING_PAGE = Page("no_page.html"), Page("starting.html")
START_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Holder:
    poller: Poller
    seat: Seat | None  # None for the host
    token: str


class Links:
    def __init__(self, games: Scheduler, limiter: RateLimiter) -> None:
        self._games, self._limiter = games, limiter

    def find(self, pasted: str, *, host: bool = False) -> Holder:
        """Return the link's holder, or end the request with an error. This costs no request to Google."""
        token = found[0] if (found := TOKEN.match(pasted)) else ""  # a forum or a sentence may add to a link
        self._wait_for_first_sync(token)
        holders = [
            Holder(poller, seat, token)
            for poller in (self._games if token else ())
            for link, seat in links_of(poller.game)
            if compare_digest(link.encode(), token.encode()) and (seat is None) == host
        ]
        if len(holders) > 1:  # a copied game has the same links
            holders = [holder for holder in holders if token.startswith(link_tag(holder.poller.id))]
        if len(holders) != 1:
            abort(NO_PAGE.render(404) if self._limiter.hit(WRONG_LINKS, "wrong link") else 429)
        if not self._limiter.hit(PAGE_VIEWS, "page", token):
            abort(429)
        return holders[0]

    def _wait_for_first_sync(self, token: str) -> None:
        """A server with many games takes a while to read them all after a restart. One that is visited goes first."""
        for poller in self._games:
            if not (poller.has_tried.is_set() or poller.game.latest) and token.startswith(link_tag(poller.id)):
                poller.wake()
                if not poller.has_tried.wait(START_SECONDS):
                    abort(_STARTING_PAGE.render(503))
