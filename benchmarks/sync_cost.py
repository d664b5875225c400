"""What one vote and one idle poll cost a running `sync --watch`, in this version and in the first release.

Each worker is a process of its own, and only its processor time counts. Every vote has its row in `Outbox`, as in a
game that was played live.
"""

import csv
import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import release
from benchmarks.measuring import MODSHEET, run, verdict
from benchmarks.scale import crowded_game
from sheets_sync.backends.csv.folder import CsvFolder
from sheets_sync.clock import WallClock
from tests.support.loopback import Google

VOTES = 5  # that are measured, after two that are not


class Watched(NamedTuple):
    cpu: Callable  # returns the worker's processor time
    send: Callable  # takes the player whom Player 5 votes for
    tally: Callable  # returns the public rows


def played_game(folder, rows, voids=0):
    """A game of 13 whose last day is open, as the first release has synced it."""
    crowded_game(
        folder,
        13,
        rows,
        began=datetime.now(UTC).replace(tzinfo=None, microsecond=0) - timedelta(days=1),
        last_close=False,
    )
    _sync_with_release(folder)
    if voids:
        struck = [row[0] for row in CsvFolder(folder).read().tabs["Audit"] if "superseded" in row]
        _append(folder / "Host.csv", [[_stamp(), "void", row_id] for row_id in struck[:: len(struck) // voids][:voids]])
        _sync_with_release(folder)
    return folder


def _sync_with_release(folder):
    if (synced := run((*release.modsheet(), "sync", folder))).status:
        sys.exit(synced.errors)


def _stamp():
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"


def _append(path, rows):
    with path.open("a", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def as_sheets(google, folder):
    sheet, public = google.new_sheet(), google.new_sheet()
    for title, grid in CsvFolder(folder).read().tabs.items():
        if title == "Form Vote":
            grid = [grid[0], *([datetime.fromisoformat(row[0]), *row[1:]] for row in grid[1:])]
        if title == "Game":
            grid = [*(row for row in grid if row[0] != "Public sheet"), ["Public sheet", public.url]]
        boxes = {"TRUE": True, "FALSE": False}
        sheet.add_tab(title, [[boxes.get(cell, cell) for cell in row] for row in grid])
    return sheet, public


@contextmanager
def watching(version, address, environment):
    """Gives a function that returns the worker's processor time."""
    command = [sys.executable, *version, "sync", str(address), "--watch"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment
    ) as worker:
        try:
            if not worker.stdout.readline():
                sys.exit(f"The worker stopped with the status {worker.wait()}.")
            clock = ctypes.c_int()
            ctypes.CDLL(None).clock_getcpuclockid(worker.pid, ctypes.byref(clock))
            yield lambda: time.clock_gettime(clock.value)
        finally:
            worker.terminate()


def _when_idle(cpu):
    while True:
        before = cpu()
        time.sleep(0.3)
        if cpu() - before < 0.001:
            return cpu()


def _wait_for(has_happened):
    until = time.monotonic() + 300
    while not has_happened():
        if time.monotonic() > until:
            sys.exit("The worker did nothing for five minutes.")
        time.sleep(0.1)


def seconds_for_a_vote(*games, votes=VOTES):
    """Return the median for each game. They take turns, so that a change in the machine's speed affects them alike."""
    costs = [[] for _ in games]
    for number in range(votes + 2):
        choice = f"Player {9 + number % 2}"
        for game, own in zip(games, costs, strict=True):
            before = _when_idle(game.cpu)
            game.send(choice)
            _wait_for(partial(_is_counted, game, choice))
            own.append(_when_idle(game.cpu) - before)
    return [median(own[2:]) for own in costs]


def _is_counted(game, choice):
    return any(row[1] == choice and "Player 5" in row[3] for row in game.tally())


@contextmanager
def watched_sheet(version, folder, scratch):
    with Google(Path(tempfile.mkdtemp(dir=scratch)), WallClock()) as google:
        sheet, public = as_sheets(google, folder)

        def send(choice):
            google.log.clear()
            sheet.submit("Form Vote", {"Player": "Player 5", "Code": "Code5", "Vote": choice})

        with watching(version, sheet.url, google.environment) as cpu:
            yield google, Watched(cpu, send, lambda: public.rows("Tallies"))


def on_loopback(version, folder, scratch):
    """Return a vote's processor time and requests, and the bytes of an idle poll and of the largest request."""
    with watched_sheet(version, folder, scratch) as (google, game):
        largest = max(call.size for call in google.log)
        (seconds,) = seconds_for_a_vote(game)
        requests = google.reads, google.writes
        google.log.clear()
        google.keeps_replies = True
        _wait_for(lambda: google.log and google.log[0].reply)
        return seconds, requests, len(json.dumps(google.log[0].reply)), largest


def side_by_side(first, second, scratch):
    """Votes this cheap vary more, so more of them are measured."""
    with watched_sheet(MODSHEET, first, scratch) as (_, one), watched_sheet(MODSHEET, second, scratch) as (_, other):
        return seconds_for_a_vote(one, other, votes=3 * VOTES)


def in_folder(version, folder, scratch):
    copy = Path(shutil.copytree(folder, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True))
    with watching(version, copy, {}) as cpu:
        game = Watched(
            cpu,
            lambda choice: _append(copy / "Form Vote.csv", [[_stamp(), "Player 5", "Code5", choice]]),
            lambda: CsvFolder(copy / "public").read().tabs["Tallies"],
        )
        return seconds_for_a_vote(game)[0]


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch, versions = Path(name), (MODSHEET, release.modsheet())
        games = {rows: played_game(scratch / str(rows), rows) for rows in (300, 3_000, 10_000, 30_000)}
        ours, old = (on_loopback(version, games[3_000], scratch)[2] for version in versions)
        met = [verdict(f"an idle poll at 3,000 rows, {ours:,} bytes against {old:,}", ours / old, 0.25, "x")]
        (ours, (reads, writes), _, largest), (old, *_) = (on_loopback(one, games[30_000], scratch) for one in versions)
        met += [
            verdict(
                f"a vote at 30,000 rows on loopback, {ours:.2f} s against {old:.2f} s",
                old / ours,
                15,
                " times less",
                at_least=True,
            ),
            verdict("its reads", reads, 1),
            verdict("its writes", writes, 2),
            verdict("the largest request when this version takes that game over", largest / 1e6, 2, " MB"),
        ]
        ours, old = (in_folder(version, games[10_000], scratch) for version in versions)
        met += [
            verdict(
                f"a vote at 10,000 rows in a folder, {ours:.2f} s against {old:.2f} s",
                old / ours,
                5,
                " times less",
                at_least=True,
            )
        ]
        voided = played_game(scratch / "voids", 3_000, voids=10)
        long, short = side_by_side(voided, games[300], scratch)
        what = f"a vote at 3,000 rows with ten voids, {long:.3f} s against {short:.3f} s at 300 with none"
        return not all([*met, verdict(what, long / short, 2, "x")])


if __name__ == "__main__":
    sys.exit(main())
