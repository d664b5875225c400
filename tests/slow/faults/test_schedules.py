"""A few of the schedules that benchmarks/faults.py runs, and proof that they can fail."""

from datetime import timedelta
from functools import cache

import pytest

from engine.registry import RULESET_NAMES
from sheets_sync.backends.google import guard, sheet
from sheets_sync.backends.google.batch import SheetState
from sheets_sync.delivery import mail
from sheets_sync.reading.frames import Frame, ResponseFrame
from sheets_sync.sync import host_commands
from sheets_sync.sync.publish import Publisher
from sheets_sync.worker.poller import Poller
from tests.slow.faults.accidents import ACCIDENTS
from tests.slow.faults.on_disk import OnDisk
from tests.slow.faults.on_sheet import OnSheet
from tests.slow.faults.schedule import EVERY_WRITE, FLOOD, KINDS, run

ACCIDENTS_ONLY = (*ACCIDENTS, FLOOD)
SCHEDULES = [
    *(("google", seed, OnSheet.KINDS) for seed in (0, 2, 4, 6, 11, 15, 25, 49)),
    *(("google", seed, (EVERY_WRITE, "row delayed")) for seed in (8, 47)),
    *(("csv", seed, OnDisk.KINDS) for seed in (3, 17, 52)),
    ("google", 7, ACCIDENTS_ONLY),
    ("csv", 5, ACCIDENTS_ONLY),
    ("csv", 6, ("killed between files", "full disk", "older copy restored")),
    ("xlsx", 4, ("killed between files", "full disk", "xlsx held open")),
]
NAMES = [f"{backend}-{seed}" for backend, seed, _ in SCHEDULES]


@cache
def played(backend, seed, kinds):
    return run(seed, backend=backend, kinds=kinds)


@pytest.mark.parametrize(("backend", "seed", "kinds"), SCHEDULES, ids=NAMES)
def test_a_disturbed_game_ends_as_an_undisturbed_one(backend, seed, kinds):
    outcome = played(backend, seed, kinds)
    if outcome.failure:
        raise outcome.failure
    assert outcome.fired
    assert outcome.public_writes


def test_every_fault_fired_and_every_way_was_used():
    # Two workers on a disk are real threads, so such a schedule differs each time.
    outcomes = [played(*schedule) for schedule in SCHEDULES if schedule[2] is not OnDisk.KINDS]
    assert {kind for outcome in outcomes for kind in outcome.fired} == set(KINDS)
    assert {outcome.ruleset for outcome in outcomes} == set(RULESET_NAMES)
    ways = {
        "form",
        "typed row",
        "Go row",
        "Status box",
        "ask",
        "Auto close",
        "second tick",
        "no typed codes",
        "no typed Seed",
    }
    assert {way for outcome in outcomes for way in outcome.ways} == ways


def first_failure(*kinds, saying=""):
    failures = (run(seed, backend="google", kinds=kinds).failure for seed in range(40))
    return next((failure for failure in failures if failure and saying in str(failure)), None)


def test_without_the_guard_tab_a_stale_write_lands(monkeypatch):
    monkeypatch.setattr(guard.Guard, "requests", lambda _: [])
    monkeypatch.setattr(SheetState, "has_lost_its_guard", False)
    assert run(4, backend="google", kinds=()).failure is None
    assert first_failure("applied then dropped", "write lands late", "two workers")


def test_without_the_grace_a_row_misses_its_close(monkeypatch):
    monkeypatch.setattr(sheet, "GRACE", 0.001)
    assert run(4, backend="google", kinds=()).failure is None
    assert first_failure("row delayed", saying="rows missed their close")


def test_publishing_before_sealing_is_caught(monkeypatch):
    # The check comes before the host's write.
    monkeypatch.setattr(Publisher, "check", lambda self, loaded: self.publish(loaded.report))
    assert "public but not sealed" in str(first_failure())


@pytest.mark.parametrize(
    ("kind", "planted", "complaint"),
    [
        ("header numbered", (ResponseFrame, "columns", Frame.columns), "taken for edits"),
        ("game stopped", (Poller, "_is_still_stopped", lambda _: False), "cost more than an idle one"),
        ("box ticked again", (host_commands, "JUST_OPENED", timedelta()), "closed the next phase"),
        ("daily cap of mail", (mail, "_is_daily_cap", lambda _: False), "went on after the cap"),
    ],
)
def test_an_accident_fails_without_its_safeguard(monkeypatch, kind, planted, complaint):
    monkeypatch.setattr(*planted)
    assert first_failure(kind, saying=complaint)
