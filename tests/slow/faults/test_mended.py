"""Ways in which a fault once changed a game."""

from datetime import timedelta

import pytest

from sheets_sync.backends import files
from sheets_sync.backends.google import guard
from sheets_sync.sync.close import Close
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.sync.plan import CommandRefused
from sheets_sync.worker.poller import Poller
from tests.slow.faults.workers import Killed
from tests.support.loopback import Fault


def killed_after(hosted, name, monkeypatch):
    """Syncs until the file of that name has been replaced."""
    path = hosted.game.workbook.path / name
    before = path.read_bytes()

    def die(_):
        if path.read_bytes() != before:
            raise Killed

    with monkeypatch.context() as patched:
        patched.setattr(files, "_flush_folder", die)
        with pytest.raises(Killed):
            hosted.game.sync()
    hosted.game = hosted.worker()


def test_a_tick_made_during_a_slow_read_closes_after_the_votes_before_it(day):
    hosted = day()

    def meanwhile():
        hosted.vote("Ada", "Ben", "Cleo", "Dev", "Edda")
        hosted.edit("Status", hosted.row_of("Status", "Tick to close Day 1.0"), "Value", True)

    hosted.google.before(meanwhile, kind="values", sheet=hosted.sheet)
    hosted.sync()
    assert hosted.column("Deaths", "Player", public=True) == ["Ada"]


def test_the_time_that_a_reply_takes_is_no_part_of_the_grace(day, monkeypatch):
    hosted = day()
    hosted.vote("Ada", "Ben", "Cleo", "Dev")
    closed, read = hosted.clock.now(), hosted.game.workbook.read
    hosted.type_rows("Host", [{"Timestamp": closed, "Action": "close", "Value": "Day 1.0"}])

    def slowly(skim):
        seen = read(skim)
        monkeypatch.undo()
        hosted.wait(seconds=30)
        hosted.send("Vote", "Edda", {"Vote": "Ada"}, at=closed)
        return seen

    monkeypatch.setattr(hosted.game.workbook, "read", slowly)
    hosted.sync()
    assert hosted.column("Tallies", "Voters", Candidate="Ada") == ["Ben, Cleo, Dev, Edda"]


@pytest.mark.parametrize(("ben_turns", "dead"), [(True, []), (False, ["Ada"])])
def test_auto_close_waits_for_a_row_that_would_undo_the_hammer(day, ben_turns, dead):
    hosted = day(settings={"Auto close": "yes"})
    hosted.vote("Ada", "Ben", "Cleo", "Dev", "Edda")
    hammer = hosted.clock.now()
    hosted.game.sync()
    hosted.wait(seconds=5)
    if ben_turns:
        hosted.send("Vote", "Ben", {"Vote": "Gus"}, at=hammer - timedelta(seconds=2))
    hosted.sync()
    assert hosted.column("Deaths", "Player", public=True) == dead
    assert (hosted.status(public=True)["Phase"] == "Day 1.0") is ben_turns


def test_an_unforced_close_waits_for_a_row_that_would_undo_the_hammer(day):
    hosted = day()
    hosted.vote("Ada", "Ben", "Cleo", "Dev", "Edda")
    hammer, sleep = hosted.clock.now(), hosted.clock.sleep

    def meanwhile(seconds):
        del hosted.clock.sleep
        hosted.send("Vote", "Ben", {"Vote": "Gus"}, at=hammer - timedelta(seconds=2))
        sleep(seconds)

    hosted.clock.sleep = meanwhile
    with pytest.raises(CommandRefused, match="not locked"):
        hosted.game.sync_until_closed(Close("Day 1.0"))
    hosted.vote("Ada", "Ben")
    hosted.game.sync_until_closed(Close("Day 1.0"))
    assert hosted.column("Deaths", "Player", public=True) == ["Ada"]


def test_a_write_that_replaces_a_deleted_guard_cannot_land_twice(day):
    hosted = day()
    hosted.vote("Ada", "Ben")
    hosted.sheet.delete_tab(guard.TITLE)
    hosted.google.fail(Fault.APPLY_THEN_DROP, kind="write", sheet=hosted.sheet)
    hosted.google.before(lambda: hosted.sheet.delete_tab(guard.TITLE), kind="write", sheet=hosted.sheet)
    hosted.sync()
    assert hosted.column("Ledger", "Kind").count("row") == 1
    assert not hosted.worker().sync().wrote


def test_a_public_sheet_that_loses_its_guard_twice_is_not_patched_from_an_old_reading(day):
    hosted = day()
    hosted.vote("Ada", "Ben")
    hosted.public_sheet.delete_tab(guard.TITLE)

    def meanwhile():
        hosted.vote("Gus", "Ben")
        hosted.vote("Finn", "Cleo")
        hosted.sync()
        hosted.public_sheet.delete_tab(guard.TITLE)

    hosted.google.before(meanwhile, kind="write", sheet=hosted.public_sheet)
    hosted.worker().sync()
    assert hosted.column("Tallies", "Candidate", public=True) == ["Finn", "Gus"]


def test_a_command_whose_reply_was_lost_and_whose_row_was_deleted_is_not_entered_again(day):
    hosted = day()
    hosted.google.fail(Fault.APPLY_THEN_DROP, kind="write", sheet=hosted.sheet)
    hosted.google.before(lambda: hosted.sheet.delete_row("Host", 5), kind="write", sheet=hosted.sheet)
    hosted.game.sync(lambda _: HostCommand("extend", value="1"))
    assert hosted.column("Audit", "Content").count("extend: 1") == 1


def test_a_repeated_call_whose_row_was_deleted_does_not_close_a_reopened_phase(day):
    hosted, call = day(), Close("Day 1.0", force=True, by="Webhook 1", once=True)
    hosted.game.sync_until_closed(call)
    hosted.command("reopen", value="Day 1.0")
    hosted.sheet.delete_row("Host", 5)
    hosted.worker().sync_until_closed(call)
    assert hosted.status()["Phase"] == "Day 1.0"


@pytest.mark.parametrize("reader", ["a new worker", "a running worker", "one that meets a new tab"])
def test_a_row_stamped_in_a_zone_that_changed_during_the_read_keeps_its_time(day, reader):
    hosted = day()

    def meanwhile():
        hosted.sheet.zone = "America/New_York"
        hosted.vote("Ada", "Ben")

    if new_tab := reader == "one that meets a new tab":
        hosted.sheet.add_tab("Notes")
    hosted.game.workbook.refresh_tab_list()
    hosted.google.before(meanwhile, kind="values", sheet=hosted.sheet, skip=new_tab)
    (hosted.worker() if reader == "a new worker" else hosted.game).sync()
    assert hosted.column("Tallies", "Voters") == ["Ben"]


def test_a_start_by_another_worker_during_the_first_read_is_not_taken_for_another_game(hosting):
    hosted = hosting("google")
    hosted.type_rows("Host", [{"Action": "start", "Go": True}])
    hosted.google.before(hosted.worker().sync, kind="values", sheet=hosted.sheet)
    assert not hosted.game.sync().wrote
    assert hosted.column("Ledger", "Kind").count("start") == 1


@pytest.mark.parametrize("victim", ["a sealed command", "a draft"])
def test_a_closes_timestamp_written_during_a_sort_runs_no_other_row(day, victim):
    hosted = day()
    if victim == "a draft":
        hosted.type_rows("Host", [{"Action": "modkill", "Player": "Ada"}])
    else:
        hosted.command("tell", "Ada", "Please post more.")
    before = hosted.column("Audit", "Content")

    def swap_the_last_two():
        rows = hosted.sheet.tab("Host").rows
        rows[4:6] = rows[5], rows[4]

    hosted.google.before(swap_the_last_two, kind="write")
    hosted.command("close", value="Day 1.0")
    assert hosted.column("Audit", "Content") == [*before, "close: Day 1.0"]
    assert "" not in hosted.column("Audit", "Row")


def test_a_tick_left_by_a_crash_does_not_close_a_reopened_phase(day, monkeypatch):
    hosted = day("csv")
    hosted.wait(minutes=1)
    hosted.edit("Status", hosted.row_of("Status", "Tick to close Day 1.0"), "Value", True)
    killed_after(hosted, "Ledger.csv", monkeypatch)
    hosted.command("reopen", value="Day 1.0")
    assert hosted.status()["Phase"] == "Day 1.0"
    hosted.tick_close()
    assert hosted.status()["Phase"] != "Day 1.0"


@pytest.mark.parametrize("name", ["Ledger.csv", "Players.csv"])
def test_a_crash_loses_no_sign_up_and_seats_none_twice(hosting, monkeypatch, name):
    hosted = hosting("csv")
    hosted.sync()
    hosted.replace_grid("Form Sign-up", [["Timestamp", "Player"], ["2030-01-07 10:00:00", "Hana"]])
    killed_after(hosted, name, monkeypatch)
    hosted.sync()
    assert hosted.column("Players", "Player").count("Hana") == 1


def test_status_keeps_saying_that_the_public_sheet_cannot_be_written(day):
    hosted = day()
    watch = Poller(hosted.game, 10)
    hosted.public_sheet.share("viewer")
    for voter in ("Ben", "Cleo", "Dev"):
        hosted.vote("Ada", voter)
        watch.poll()
        assert "may not edit this Sheet" in hosted.status()["Worker"]


def test_a_fault_of_ours_in_reading_does_not_end_the_watch(day, monkeypatch):
    hosted = day("csv")
    watch = Poller(hosted.game, 10)
    monkeypatch.setattr(hosted.game.workbook, "read", lambda: {}["tab"])
    watch.poll()
    assert watch.is_behind
    monkeypatch.undo()
    watch.poll()
    assert not watch.is_behind


def test_a_close_long_after_the_hammer_waits_for_a_row_that_counts_after_the_lock(hosting):
    roles = {"Ada": "Vengeful", "Ben": "", "Cleo": "", "Dev": "", "Edda": "Goon"}
    players = [{"Player": n, "Team": "Mafia" if role == "Goon" else "Town", "Role": role} for n, role in roles.items()]
    hosted = hosting("google", ruleset="classic", players=players)
    hosted.command("start")
    hosted.vote("Ada", "Ben", "Cleo", "Dev")
    hosted.wait(minutes=5)
    sent = hosted.clock.now()
    hosted.game.sync(Close("Day 1"))
    hosted.wait(seconds=5)
    hosted.send("Day", "Ada", {"Target": "Edda"}, at=sent)
    hosted.sync()
    assert hosted.column("Deaths", "Player", public=True) == ["Ada", "Edda"]


def test_a_vote_after_the_hammer_gets_the_same_answer_however_late_it_arrives(day):
    hosted = day()
    hosted.vote("Ada", "Ben", "Cleo", "Dev", "Edda", "Finn")
    sent = hosted.clock.now()
    hosted.tick_close()
    hosted.send("Vote", "Gus", {"Vote": "Ada"}, at=sent)
    hosted.sync()
    prompt, delayed = hosted.column("Messages", "Text", Kind="rejected")
    assert "It is late: Day 1.0 locked at" in prompt
    assert delayed == prompt
