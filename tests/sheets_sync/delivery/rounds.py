"""Syncing and delivering as the commands do."""

import time
from contextlib import contextmanager

from sheets_sync.worker.sender import make_senders
from tests.support.hosting import SEVEN

MAILED = [{**row, "Email": f"{row['Player'].lower()}@example.org"} for row in SEVEN]


@contextmanager
def worker(hosted, environ):
    """A worker that stays. Gives its poll: one sync and one round of delivery."""
    game = hosted.worker()
    with make_senders([game], environ) as (sender,):

        def poll(deliver=True):
            synced = game.sync_until_closed()
            if deliver:
                sender.deliver()
            return synced

        yield poll


def run(hosted, environ):
    """As `modsheet sync`."""
    with worker(hosted, environ) as poll:
        return poll()


def type_command(hosted, action, player="", value=""):
    """Left for the next sync to find."""
    hosted.wait(minutes=1)
    hosted.type_rows("Host", [{"Action": action, "Player": player, "Value": value, "Go": True}])


def outbox_problems(hosted):
    return hosted.column("Problems", "Problem", Tab="Outbox")


def sort_outbox(game, column=None):
    """Sort whole rows by their Id, or one column alone."""
    header, *rows = game.grid("Outbox")
    rows = [[*row, *[""] * (len(header) - len(row))] for row in rows]
    if column is None:
        rows.sort(key=lambda row: row[0])
    else:
        place = header.index(column)
        for row, cell in zip(rows, sorted(row[place] for row in rows), strict=True):
            row[place] = cell
    game.replace_grid("Outbox", [header, *rows])


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
