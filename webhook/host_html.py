"""Render the host's page from the tabs of the game's latest sync."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from flask import Response

from engine.core.commands import COMMANDS, commands_of
from engine.model.entries import Command, SetupRow
from engine.model.problems import GameError
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.doctor.findings import Finding
from sheets_sync.reading.form_links import form_links
from sheets_sync.sync.game import Synced
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.views.status import game_items, is_contact
from webhook.links import Holder
from webhook.pages import Page

MOST_SHOWN = 50
POSTS_SHOWN = 8
_PAGE = Page("host.html", "host.css")
_NO_COMMAND = HostCommand("")


def by_page(key: str) -> str:
    return f"Host page {key}"


def host_page(
    holder: Holder,
    command: HostCommand = _NO_COMMAND,
    *,
    preview: str = "",
    error: str = "",
    done: str = "",
    findings: Sequence[Finding] = (),
) -> Response:
    game, synced = holder.poller.game, holder.poller.game.latest
    return _PAGE.render(
        409 if error else 200,
        title=game.live_settings.get("Game name") or "Mafia",
        token=holder.token,
        names=synced.loaded.report.names if synced else {},
        sheet=game.workbook.location if game.workbook.on_google else "",
        stopped=holder.poller.last_error or (synced.loaded.hold or synced.loaded.ledger_mismatch if synced else ""),
        commands=commands_of(synced.loaded.report.ruleset) if synced else COMMANDS,
        command=command,
        key=secrets.token_hex(4),
        preview=preview,
        error=error,
        findings=findings,
        game=synced and _game(synced, done),
    )


def _game(synced: Synced, done: str) -> dict[str, object]:
    report, tabs = synced.loaded.report, synced.tabs
    unsent: list[SetupRow] = []
    with suppress(GameError):  # `Problems` says what is wrong with the tab
        unsent = list(read_outbox(synced.snapshot, synced.loaded.cache).unsent.values())
    own = (r for r in reversed(report.rulings) if isinstance(r.entry, Command) and r.entry.by == by_page(done))
    ruling = next(own, None) if done else None
    verdict = ruling and [ruling.why or "It is in Host, and it counts.", *(one.text for one in ruling.warnings)]
    contacts = filter(is_contact, reversed(report.rulings))
    return {
        "status": report.status("public"),
        "facts": game_items(tabs["Status"]),
        "can_close": report.state != "over" and report.phase_clock and report.phase_clock.phase.ends_on == "close",
        "verdict": verdict and report.fill_names(" ".join(verdict)),
        "seats": tabs["Seats"].records(),
        "problems": tabs["Problems"].records()[::-1],
        "contacts": [
            (report.names_at(r.entry.at)[r.player], r.phase, r.entry.answers["Message"])
            for r, _ in zip(contacts, range(MOST_SHOWN), strict=False)
            if r.player and not isinstance(r.entry, Command)
        ],
        "posts": tabs["Posts"].records()[: -POSTS_SHOWN - 1 : -1],
        "opening": tabs["Opening post"].records(),
        "unsent": unsent,
        "links": {name: link.address for name, link in form_links(synced.snapshot).items()},
        "public": synced.loaded.setup_tabs.live_settings["Public sheet"],
        "most": MOST_SHOWN,
    }
