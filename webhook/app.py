"""The Flask app, with its health check. Its error replies reveal nothing about a game."""

from flask import Flask, Response, jsonify, request
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import HTTPException, InternalServerError

from sheets_sync.community.games import Community
from sheets_sync.worker.poller import log, where_raised
from sheets_sync.worker.scheduler import Scheduler
from webhook.api import signed_calls
from webhook.host_page import host_pages
from webhook.hosting_pages import hosting_pages
from webhook.links import NO_PAGE, Links
from webhook.metrics import metrics
from webhook.pages import Page
from webhook.player_page import private_pages
from webhook.rate_limits import BODY_BYTES
from webhook.registration import registration

_ERROR_PAGE = Page("error.html")
_FOR_PROGRAMS = ("/games", "/register", "/metrics", "/healthz")  # some HTTP libraries ask for HTML by default


def create_app(games: Scheduler, community: Community | None = None, metrics_token: str = "") -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = BODY_BYTES
    limiter = MovingWindowRateLimiter(MemoryStorage())
    links = Links(games, limiter)
    app.register_blueprint(signed_calls(games, limiter))
    app.register_blueprint(private_pages(links, limiter))
    app.register_blueprint(host_pages(links))
    app.register_blueprint(metrics(games, metrics_token))
    if community:
        app.register_blueprint(hosting_pages(community))
        app.register_blueprint(registration(community, limiter))

    @app.get("/healthz")
    def healthz() -> tuple[dict[str, object], int]:
        pollers = list(games)
        behind = sum(poller.is_behind and not poller.registered for poller in pollers)
        return {"status": "behind" if behind else "ok", "games": len(pollers), "behind": behind}, 503 if behind else 200

    @app.errorhandler(Exception)
    def on_error(error: Exception) -> Response:
        """Reply to any error. Flask's own handler would log the path, which may be a player's link."""
        if not isinstance(error, HTTPException):
            log.error("A request met a bug in modsheet (%s). Please report it.", where_raised(error))
            error = InternalServerError()
        wants_html = request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html"
        is_for_a_browser = wants_html and not request.path.startswith(_FOR_PROGRAMS)
        page = NO_PAGE if error.code == 404 else _ERROR_PAGE
        reply = page.render(code=error.code) if is_for_a_browser else jsonify(error=error.name)
        reply.status_code = error.code or 500
        if reply.status_code == 429:
            reply.headers["Retry-After"] = "60"
        return reply

    @app.after_request
    def keep_private(reply: Response) -> Response:
        reply.headers["Cache-Control"] = "no-store"
        reply.headers["Referrer-Policy"] = "no-referrer"
        reply.headers["X-Content-Type-Options"] = "nosniff"
        return reply

    return app
