"""A game on any backend, acted on as its host and players would, and a running webhook to call."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from uuid import uuid4

import requests
from standardwebhooks import Webhook

from engine.core.ruleset import GameConfig
from engine.model.entries import Command
from engine.registry import find_ruleset
from engine.simulation import FIRST_MOMENT, NO_ERRORS, BotGame, bot_setup
from sheets_sync.backends.google import guard
from sheets_sync.backends.memory import MemoryWorkbook
from sheets_sync.backends.open import open_workbook
from sheets_sync.backends.workbook import Append, Edit, Remove, Rewrite
from sheets_sync.clock import SetClock
from sheets_sync.reading.cells import cell_text
from sheets_sync.sync.game import GameSync
from sheets_sync.views.new_workbook import lay_out
from sheets_sync.worker.poller import Poller
from sheets_sync.worker.scheduler import Scheduler
from webhook.app import create_app
from webhook.server import listen

BACKENDS = ("csv", "xlsx", "google")
NAMES = ("Ada", "Ben", "Cleo", "Dev", "Edda", "Finn", "Gus")
SEVEN = [{"Player": name, "Team": "Mafia" if name in ("Finn", "Gus") else "Town"} for name in NAMES]


class Hosted:
    """`backend` is one of `BACKENDS`, or "memory", which is the quickest but has no address to give a command.

    `place` is a folder, or the loopback `Google`. Rows and columns count from 1, as on the screen.
    """

    def __init__(
        self, backend, place, ruleset="pick-your-power", players=SEVEN, settings=None, name="game", as_new=False
    ):
        self.ruleset = find_ruleset(ruleset)
        self.google = place if backend == "google" else None
        self.memory = MemoryWorkbook(name) if backend == "memory" else None
        self.sheet = self.public_sheet = None
        if self.google:
            self.clock, self.sheet, self.public_sheet = place.clock, place.new_sheet(), place.new_sheet()
            self.address = self.sheet.url
        else:
            self.clock = SetClock(FIRST_MOMENT - timedelta(hours=1))
            self.address = None if self.memory else str(place / (f"{name}.xlsx" if backend == "xlsx" else name))
        lay_out(self.ruleset, self.workbook())
        if self.google:
            self.set("Public sheet", self.public_sheet.url)
            for form in self.ruleset.forms:
                self.sheet.link_form(["Player", "Code", "Phase", *(q.title for q in form.questions)], form.tab)
        # These have their defaults, as in a game that the engine's bots play, and not what `new` writes.
        defaults = {s.name: "" for s in self.ruleset.all_settings if s.for_new_games and s.name != "Thread names"}
        for setting, value in (({} if as_new else defaults) | (settings or {})).items():
            self.set(setting, value)
        self.type_rows("Players", players)
        self.game = self.worker()

    def workbook(self):
        if self.google:
            return self.google.account().sheet(self.address)
        return self.memory or open_workbook(self.address, self.clock, new=True)

    def worker(self):
        """As another process would hold the game."""
        return GameSync(self.workbook(), self.clock)

    def sync(self):
        return self.game.sync_until_closed()

    def wait(self, **span):
        self.clock.moment += timedelta(**span)

    # What people see

    def grids(self, public=False):
        if self.google:
            sheet = self.public_sheet if public else self.sheet
            return {tab.title: sheet.rows(tab.title) for tab in sheet.tabs if tab.title != guard.TITLE}
        return dict((self.workbook().public_workbook("") if public else self.workbook()).read().tabs)

    def grid(self, tab, public=False):
        return (self.public_sheet if public else self.sheet).rows(tab) if self.google else self.grids(public)[tab]

    def tabs(self, public=False):
        return {title: _records(grid) for title, grid in self.grids(public).items()}

    def tab(self, title, public=False):
        return _records(self.grid(title, public))

    def status(self, public=False):
        return {row["Item"]: row["Value"] for row in self.tab("Status", public)}

    def column(self, title, column, public=False, **where):
        return [row[column] for row in self.tab(title, public) if all(row[c] == v for c, v in where.items())]

    def row_of(self, tab, first_cell):
        return next(number for number, row in enumerate(self.grid(tab), 1) if row[:1] == [first_cell])

    def code(self, player):
        return self.column("Players", "Code", Player=player)[0]

    @property
    def secret(self):
        return self.column("Game", "Value", Setting="Webhook secret")[0]

    # What people do

    def type_rows(self, tab, rows):
        if self.google:
            for row in rows:
                self.sheet.type_row(tab, row)
        else:
            header = self.grid(tab)[0]
            self._apply(Append(tab, [[_typed(row.get(column, "")) for column in header] for row in rows]))

    def edit(self, tab, row, column, value):
        if self.google:
            self.sheet.type(tab, row, column, value)
        else:
            self._apply(Edit(tab, row, self.grid(tab)[0].index(column) + 1, _typed(value)))

    def add_column(self, tab, header):
        if self.google:
            self.sheet.add_question(tab, header)
        else:
            self._apply(Edit(tab, 1, len(self.grid(tab)[0]) + 1, header))

    def replace_grid(self, tab, rows):
        """`None` deletes the tab."""
        if self.google:
            self.sheet.delete_tab(tab) if self.sheet.find(tab) else None
            self.sheet.add_tab(tab, rows) if rows is not None else None
        else:
            self._apply(Remove(tab) if rows is None else Rewrite(tab, rows))

    def set(self, setting, value):
        self.edit("Game", self.row_of("Game", setting), "Value", value)

    def send(self, form, player, answers, *, code=None, at=None):
        """A response, a minute from now unless it is stamped `at`."""
        if at is None:
            self.wait(minutes=1)
        row = {"Player": player, "Code": self.code(player) if code is None else code, **answers}
        if self.google:
            self.sheet.submit(f"Form {form}", row, at)
        else:
            self.type_rows(f"Form {form}", [{"Timestamp": at or self.clock.now(), **row}])

    def vote(self, candidate, *voters):
        for voter in voters:
            self.send("Vote", voter, {"Vote": candidate})

    def command(self, action, player="", value=""):
        """Type a row into Host, tick Go, and let the worker sync."""
        self.wait(minutes=1)
        self.type_rows("Host", [{"Action": action, "Player": player, "Value": value, "Go": True}])
        return self.sync()

    def tick_close(self):
        self.wait(minutes=1)
        self.edit("Status", self.row_of("Status", f"Tick to close {self.status()['Phase']}"), "Value", True)
        return self.sync()

    def on_day_one(self):
        """Start pick-your-power, and close its Pregame and first night."""
        self.command("start")
        self.tick_close()
        self.tick_close()
        return self

    def enter(self, entry):
        """A bot's row, with its own timestamp."""
        if isinstance(entry, Command):
            cells = {"Action": entry.action, "Player": entry.player, "Value": entry.value}
            self.type_rows("Host", [{"Timestamp": entry.at, **cells}])
        else:
            self.send(entry.form, entry.player, entry.answers, code=entry.code, at=entry.at)

    def _apply(self, change):
        workbook = self.workbook()
        workbook.apply(workbook.read(), [change])


def bot_game(ruleset, seed, players=7, error_rates=NO_ERRORS, settings=None):
    """The roster, settings and entries of a whole game, to give to `Hosted`."""
    rules, rng = find_ruleset(ruleset), Random(seed)
    settings = {"Seed": f"seed-{seed}", **(settings or {})}
    setup = bot_setup(rules, players, rng, settings)
    entries = list(BotGame(GameConfig(rules, setup, settings["Seed"], UTC), rng, error_rates).play())
    return [dict(line.cells) for line in setup["Players"]], settings, entries


def results(tabs):
    """The tabs that must not depend on the backend, or on when the syncs ran."""
    same = {"Tallies", "Nominations", "Deaths", "Actions", "Messages", "Posts", "Audit"}
    kept = {title: rows for title, rows in tabs.items() if title in same or title.startswith("Timeline")}
    return {**kept, "Status": [row for row in tabs["Status"] if row["Item"] not in ("Ledger hash", "Worker")]}


class OnDemand(Scheduler):
    """Polls no game by itself. If a job is not ready, such as a close in its grace, it moves the clock on."""

    def turns(self):
        while (turns := [turn for turn in super().turns() if turn.poller.has_news]) and turns[0].wait:
            turns[0].poller.game.clock.sleep(turns[0].wait)
        return turns


def run_until(scheduler, clock, moment):
    """Take each turn that can begin by `moment`, one at a time and on the simulated clock."""
    while (turns := scheduler.turns()) and clock.now() + timedelta(seconds=turns[0].wait) <= moment:
        clock.sleep(turns[0].wait) if turns[0].wait else scheduler.take(turns[0])
    clock.moment = max(clock.now(), moment)


@contextmanager
def serving(*games):
    """The real app on waitress, with no polling. Gives its address. Each of `games` may also be a `Poller`."""
    pollers = [game if isinstance(game, Poller) else Poller(game, 10) for game in games]
    for poller in pollers:
        poller.poll()
    with OnDemand(pollers) as scheduler, listening(create_app(scheduler)) as url:
        yield url


@contextmanager
def listening(app, port=0):
    url, server = listen(app, "127.0.0.1", port)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield url
    finally:
        server.task_dispatcher.shutdown()  # waitress has no public way to stop from another thread
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join(5)


def signed(secret, body, call_id=None, age=timedelta()):
    """The body and headers of a signed call."""
    text = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    call_id, sent = call_id or f"msg_{uuid4().hex}", datetime.now(UTC) - age
    headers = {"webhook-id": call_id, "webhook-timestamp": str(int(sent.timestamp()))}
    return {
        "data": text.encode(),
        "headers": {**headers, "webhook-signature": Webhook(secret).sign(call_id, sent, text)},
    }


def call(method, url, **parts):
    with requests.Session() as session:
        session.trust_env = False  # no proxy for loopback
        return session.request(method, url, timeout=120, **parts)


def post(url, hosted, route, body=None, **options):
    return call(
        "POST", f"{url}/games/{hosted.game.workbook.id}/{route}", **signed(hosted.secret, body or {}, **options)
    )


def _typed(value):
    return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else value


def _records(grid):
    header, *rows = grid or [[]]
    return [dict(zip(header, [*map(cell_text, row), *[""] * len(header)], strict=False)) for row in rows]
