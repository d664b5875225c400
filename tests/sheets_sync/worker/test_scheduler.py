"""What a running worker costs, and how it shows an error."""

import threading
from datetime import timedelta

import pytest

from sheets_sync.backends.workbook import WorkbookUnavailable
from sheets_sync.sync import game
from sheets_sync.sync.close import Close
from sheets_sync.sync.game import GameSync
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.worker.poller import Need, Poller
from sheets_sync.worker.scheduler import POLL_PER_SHEET, Scheduler
from tests.support.hosting import run_until
from tests.support.loopback import Fault


@pytest.fixture
def hosted(hosting):
    hosted = hosting("google")
    hosted.on_day_one()
    hosted.sync()
    return hosted


def cost(hosted, act):
    hosted.google.log.clear()
    act()
    return hosted.google.reads, hosted.google.writes


def test_an_idle_poll_is_one_read(hosted):
    hosted.wait(seconds=30)
    assert cost(hosted, hosted.sync) == (1, 0)


@pytest.mark.slow
def test_news_costs_two_reads_and_one_write_a_sheet(hosted):
    hosted.vote("Ada", "Ben", "Cleo", "Dev", "Edda")
    assert cost(hosted, hosted.sync) == (2, 2)
    sent = [call.body for call in hosted.google.log if call.kind == "write"]
    assert "Pregame" not in str(sent)  # only the rows that changed
    assert cost(hosted, hosted.tick_close) == (2, 2)


def test_a_close_sees_a_tab_that_was_linked_since_the_last_poll(hosted):
    hosted.sheet.link_form(["Player", "Code", "Vote"])
    for voter in ("Ben", "Cleo", "Dev", "Edda"):
        hosted.sheet.submit("Form Responses 1", {"Player": voter, "Code": hosted.code(voter), "Vote": "Ada"})
    hosted.game.sync_until_closed(Close("Day 1.0", force=True))
    assert hosted.column("Deaths", "Player") == ["Ada"]


def test_a_command_whose_reply_was_lost_is_not_entered_twice(hosted):
    hosted.google.fail(Fault.APPLY_THEN_DROP, kind="write", sheet=hosted.sheet)
    assert hosted.game.sync(lambda _: HostCommand("extend", value="1")).ruling.outcome == "counted"
    assert hosted.column("Host", "Value", Action="extend") == ["1"]


def test_time_alone_brings_the_reminder_and_the_lock(hosted):
    poller = Poller(hosted.game, every=timedelta(days=30).total_seconds())
    poller.poll()
    hosted.clock.moment = poller.due
    poller.poll()
    assert len(hosted.column("Messages", "To", Kind="reminder")) == 7
    hosted.clock.moment = poller.due
    poller.poll()
    assert hosted.status(public=True)["State"] == "locked"
    assert hosted.status()["Deadline"] == f"{hosted.clock.now():%Y-%m-%d %H:%M:%S}"


def test_status_says_why_the_worker_stopped_and_when_it_goes_on(hosted):
    poller, ledger = Poller(hosted.game, 10), hosted.grid("Ledger")
    hosted.replace_grid("Ledger", None)
    for _ in range(8):
        poller.poll()
    assert poller.is_behind
    assert hosted.status()["Worker"].startswith("Stopped. The Ledger tab is gone")
    hosted.replace_grid("Ledger", ledger)
    hosted.wait(minutes=1)
    poller.poll()
    assert not poller.is_behind
    assert hosted.status()["Worker"].startswith("Up to date")


def test_a_fault_of_ours_is_logged_without_its_text(hosted, monkeypatch, caplog):
    monkeypatch.setattr(game, "plan", lambda *_: {}["a secret role"])
    hosted.vote("Ada", "Ben")
    Poller(hosted.game, 10).poll()
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text + hosted.status()["Worker"]


def test_a_game_that_hangs_stalls_no_other(hosting):
    stuck, lively = hosting("google"), hosting("csv")
    release, synced = threading.Event(), threading.Event()
    stuck.google.before(lambda: release.wait(30), sheet=stuck.sheet)
    hanging = Poller(stuck.game, 10)
    with Scheduler([hanging, Poller(lively.game, 10, after_sync=lambda _: synced.set())]):
        assert synced.wait(30)
        assert stuck.game.latest is None
        stuck.wait(minutes=3)
        assert hanging.is_behind
        release.set()


def on_one_account(*tables):
    account = tables[0].google.account()
    pollers = [Poller(GameSync(account.sheet(hosted.address), hosted.clock)) for hosted in tables]
    scheduler = Scheduler(pollers, account.quota)
    for poller in pollers:
        poller.poll()
    return scheduler, *pollers


def run_for(scheduler, hosted, **span):
    run_until(scheduler, hosted.clock, hosted.clock.now() + timedelta(**span))


def test_more_sheets_on_an_account_are_each_polled_less_often(google):
    account, scheduler = google.account(), Scheduler()
    for _ in range(10):
        scheduler.add(poller := Poller(GameSync(account.sheet(google.new_sheet().url), google.clock)))
    assert {one.every for one in scheduler} == {10 * POLL_PER_SHEET}
    scheduler.remove(poller.id)
    assert {one.every for one in scheduler} == {9 * POLL_PER_SHEET}


@pytest.mark.slow
def test_a_close_goes_before_a_woken_game_and_that_before_a_poll(hosted, hosting):
    scheduler, closing, woken, idle = on_one_account(hosted, hosting("google"), hosting("google"))
    hosted.wait(minutes=1)
    woken.wake()
    hosted.wait(seconds=1)
    closing.command(Close("Day 1.0", force=True))
    assert [(turn.poller, turn.need) for turn in scheduler.turns()[:2]] == [(closing, Need.CLOSE), (woken, Need.WOKEN)]
    assert idle in [turn.poller for turn in scheduler.turns()[2:]]


def test_polls_leave_the_last_requests_of_a_minute_to_news(hosted):
    scheduler, poller = on_one_account(hosted)
    hosted.wait(minutes=2)
    for _ in range(50):
        scheduler.quota.reads.wait_for_turn()
    assert scheduler.turns()[0].wait > 59
    poller.wake()
    assert scheduler.turns()[0].wait == 0


def test_the_grace_of_a_close_is_a_timer(hosted):
    scheduler, poller = on_one_account(hosted)
    began, closed = hosted.clock.now(), poller.command(Close("Day 1.0", force=True))
    scheduler.take(scheduler.turns()[0])
    assert (closed.done(), hosted.clock.now()) == (False, began)
    run_for(scheduler, hosted, seconds=12)
    assert closed.result(0).loaded.report.phase == hosted.status(public=True)["Phase"] != "Day 1.0"


def test_a_job_of_a_removed_game_fails_at_once(hosted):
    scheduler, poller = on_one_account(hosted)
    waiting = poller.submit(GameSync.view)
    scheduler.remove(poller.id)
    for job in (waiting, poller.command()):
        assert isinstance(job.exception(0), WorkbookUnavailable)


def test_a_game_that_calls_the_webhook_is_polled_rarely_until_a_call_is_missed(hosted):
    scheduler, poller = on_one_account(hosted)
    poller.calls_webhook = True
    assert cost(hosted, lambda: run_for(scheduler, hosted, minutes=4))[0] <= 5
    hosted.vote("Ada", "Ben")
    run_for(scheduler, hosted, seconds=1)
    assert hosted.column("Tallies", "Voters", public=True) == ["Ben"]
    assert cost(hosted, lambda: run_for(scheduler, hosted, minutes=4))[0] >= 23


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["no Ledger", "unshared", "public unshared", "read only"])
def test_a_stopped_game_costs_no_more_than_an_idle_one(hosted, mishap):
    scheduler, poller = on_one_account(hosted)
    idle = sum(cost(hosted, lambda: run_for(scheduler, hosted, minutes=30)))
    hosted.vote("Ada", "Ben")
    {
        "no Ledger": lambda: hosted.replace_grid("Ledger", None),
        "unshared": hosted.sheet.unshare,
        "public unshared": hosted.public_sheet.unshare,
        "read only": lambda: hosted.sheet.share("reader"),
    }[mishap]()
    assert sum(cost(hosted, lambda: run_for(scheduler, hosted, minutes=30))) <= idle
    assert poller.last_error


@pytest.mark.slow
@pytest.mark.parametrize("is_woken", [True, False])
def test_a_game_goes_on_once_its_public_sheet_is_shared_again(hosted, is_woken):
    scheduler, poller = on_one_account(hosted)
    hosted.vote("Ada", "Ben")
    hosted.public_sheet.unshare()
    run_for(scheduler, hosted, minutes=10)
    assert poller.last_error
    hosted.public_sheet.share()
    if is_woken:
        poller.wake()
    run_for(scheduler, hosted, seconds=1 if is_woken else 220)
    assert (poller.last_error, hosted.column("Tallies", "Voters", public=True)) == ("", ["Ben"])
