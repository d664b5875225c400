"""A host's ordinary slips change no result and destroy nothing."""

import pytest

from engine.model.problems import GameError
from sheets_sync.backends.workbook import Edit, Rewrite
from sheets_sync.sync.close import Close
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.sync.plan import CommandRefused
from sheets_sync.worker.poller import Poller
from tests.slow.faults.accidents import _restore, _saved
from tests.support.hosting import BACKENDS
from tests.support.loopback import Fault

VOTES = {"Ada": "Gus", "Ben": "Gus", "Cleo": "Finn", "Dev": "Ada", "Edda": "Ada"}
everywhere = pytest.mark.parametrize("backend", BACKENDS)


@pytest.fixture
def voted(hosting):
    def make(backend="memory"):
        game = hosting(backend).on_day_one()
        for voter, candidate in VOTES.items():
            game.vote(candidate, voter)
        game.sync()
        return game

    return make


def tally(game):
    rows = [row for row in game.tab("Tallies", public=True) if row["Phase"] == "Day 1.0"]
    return {
        voter: row["Candidate"]
        for row in rows
        for voter in row["Voters"].split(", ")
        if row["Votes"] and voter in VOTES
    }


def problems(game):
    return "\n".join(game.column("Problems", "Problem"))


def resync(game):
    game.wait(minutes=6)  # by when a worker looks for new tabs
    return game.sync()


def retype(game, column, values):
    for row, value in enumerate(values, 2):
        game.edit("Form Vote", row, column, value)
    game.sync()


@everywhere
def test_a_restored_copy_publishes_nothing_until_rewind(voted, backend):
    game = voted(backend)
    older = _saved(game)
    game.vote("Gus", "Cleo", "Dev")
    game.tick_close()
    published = game.grids(public=True)
    game.wait(minutes=1)
    _restore(game, older)
    Poller(game.game, 10).poll()
    assert "give the host command rewind" in game.status()["Worker"]
    assert "older copy" in problems(game)
    with pytest.raises(GameError, match="behind"):
        game.game.sync(Close("Day 1.0", force=True))
    assert game.grids(public=True) == published
    game.command("rewind")
    assert game.status(public=True)["Phase"] == "Day 1.0"
    assert game.column("Posts", "Kind", public=True, Phase="Day 1.0").count("correction") == 1
    assert "older copy" not in problems(game)


@everywhere
def test_a_restored_copy_is_noticed_when_the_form_brings_its_rows_back_but_not_the_close(voted, backend):
    game = voted(backend)
    older = _saved(game)
    game.tick_close()
    game.tick_close()
    game.vote("Ben", "Cleo")
    game.sync()
    published, votes = game.grids(public=True), game.grid("Form Vote")
    _restore(game, older)
    game.replace_grid("Form Vote", votes)
    with pytest.raises(GameError, match="behind"):
        game.worker().sync()
    assert game.grids(public=True) == published


@everywhere
def test_a_restored_copy_that_has_every_row_is_sealed_again(voted, backend):
    game = voted(backend)
    game.vote("Gus", "Cleo", "Dev")
    game.type_rows("Host", [{"Timestamp": game.clock.now(), "Action": "close", "Value": "Day 1.0"}])
    game.wait(minutes=1)
    unsealed = _saved(game)
    game.sync()
    published = game.grids(public=True)
    _restore(game, unsealed)
    game.worker().sync()
    assert game.column("Deaths", "Player") == ["Gus"]
    assert game.grids(public=True) == published


@everywhere
@pytest.mark.parametrize("cure", ["newest copy", "rewind"])
def test_a_running_worker_notices_a_copy_that_lacks_only_a_secret_row(voted, backend, cure):
    game = voted(backend)
    game.tick_close()
    older = _saved(game)
    game.send("Night", "Finn", {"Mafia action": "Kill", "Mafia target": "Ada"})
    game.sync()
    newest = _saved(game)
    _restore(game, older)
    with pytest.raises(GameError, match="lacks 1 of the rows"):
        resync(game)
    _restore(game, newest) if cure == "newest copy" else game.command("rewind")
    game.tick_close()
    assert ("Ada" in game.column("Deaths", "Player")) == (cure == "newest copy")


def test_a_copy_from_before_the_start_is_called_an_older_copy(hosting):
    game = hosting("csv")
    older = _saved(game)
    game.command("start")
    _restore(game, older)
    with pytest.raises(GameError, match="If an older copy of this workbook was restored"):
        game.sync()


@pytest.mark.parametrize("rewind", ["row", "request"])
@pytest.mark.parametrize("close", ["Status box", "Go box", "Auto close"])
def test_rewind_closes_nothing_before_the_players_can_send_their_rows_again(hosting, close, rewind):
    game = hosting("google", settings={"Auto close": "yes" if close == "Auto close" else "no"}).on_day_one()
    older = _saved(game)
    game.vote("Gus", "Ada")
    game.sync()
    _restore(game, older)
    if close == "Status box":
        game.edit("Status", game.row_of("Status", "Tick to close Day 1.0"), "Value", True)
    elif close == "Go box":
        game.type_rows("Host", [{"Action": "close", "Value": "Day 1.0", "Go": True}])
    game.wait(days=30 if close == "Auto close" else 1)
    game.command("rewind") if rewind == "row" else game.game.sync(lambda _: HostCommand("rewind"))
    resync(game)
    assert game.status(public=True)["Phase"] == "Day 1.0"
    assert "correction" in game.column("Posts", "Kind", public=True)


def test_rewind_is_taken_behind_a_close_that_waits_for_its_grace(voted):
    game = voted("google")
    older = _saved(game)
    game.vote("Ben", "Ada")
    game.sync()
    _restore(game, older)
    game.wait(minutes=1)
    rows = [{"Action": "close", "Value": "Day 1.0"}, {"Action": "rewind"}]
    game.type_rows("Host", [{"Timestamp": game.clock.now(), **row} for row in rows])
    game.sync()
    assert game.status(public=True)["Phase"] == "Night 2"


def test_the_warning_of_a_lost_outbox_stays_until_the_next_close(voted):
    game = voted()
    game.replace_grid("Outbox", None)
    game.tick_close()
    assert not game.worker().sync().wrote
    game.command("tell", "Ben", "Hello")
    assert "listed again as not known" in problems(game)
    game.tick_close()
    assert "listed again as not known" not in problems(game)


@everywhere
@pytest.mark.parametrize("title", ["Form Vote (2)", "Sheet5"])
def test_an_edit_in_a_duplicated_form_tab_casts_no_vote(voted, backend, title):
    game = voted(backend)
    game.replace_grid(title, game.grid("Form Vote"))
    game.edit(title, 2, "Vote", "Ben")
    resync(game)
    assert tally(game) == VOTES
    assert game.column("Problems", "Row", Tab=title) == ["2"]


def test_a_form_that_is_linked_again_counts(voted):
    game = voted("google")
    game.sheet.add_tab("Form Vote (2)", game.grid("Form Vote"))
    game.wait(minutes=1)
    game.sheet.submit("Form Vote (2)", {"Player": "Ada", "Code": game.code("Ada"), "Vote": "Ben"})
    resync(game)
    assert tally(game) == {**VOTES, "Ada": "Ben"}


@everywhere
def test_a_column_that_is_sorted_alone_is_held(voted, backend):
    game = voted(backend)
    retype(game, "Vote", sorted(VOTES.values()))
    assert tally(game) == VOTES
    assert "sorted alone" in problems(game)
    retype(game, "Vote", VOTES.values())
    assert tally(game) == VOTES
    assert "Form Vote" not in game.column("Problems", "Tab")


def test_a_sort_that_takes_in_unread_rows_holds_the_game_and_loses_none(voted):
    game = voted()
    game.vote("Ben", "Finn")
    votes = [*VOTES.values(), "Ben"]
    retype(game, "Vote", sorted(votes))
    with pytest.raises(CommandRefused, match="sorted alone"):
        game.game.sync(Close("Day 1.0", force=True))
    retype(game, "Vote", votes)
    assert tally(game) == VOTES
    assert game.column("Tallies", "Voters", Candidate="Ben") == ["Finn"]


@everywhere
def test_a_sort_is_held_beside_a_duplicate_of_the_tab(voted, backend):
    game = voted(backend)
    game.replace_grid("Form Vote (2)", game.grid("Form Vote"))
    resync(game)
    retype(game, "Vote", sorted(VOTES.values()))
    assert (tally(game), "sorted alone" in problems(game)) == (VOTES, True)
    retype(game, "Vote", VOTES.values())
    assert (tally(game), "sorted alone" in problems(game)) == (VOTES, False)


def test_a_sort_that_swaps_one_counted_row_with_an_unread_one_is_held(voted):
    game = voted()
    game.vote("Ben", "Finn")
    retype(game, "Vote", [*list(VOTES.values())[:-1], "Ben", "Ada"])
    assert tally(game) == VOTES
    assert "the others (1) must be sent again" in problems(game)
    retype(game, "Vote", [*VOTES.values(), "Ben"])
    assert (tally(game), game.column("Tallies", "Voters", Candidate="Ben")) == (VOTES, ["Finn"])


@everywhere
def test_a_duplicate_of_an_output_tab_and_a_tab_with_a_similar_header_are_kept(voted, backend):
    game = voted(backend)
    own = {
        "Posts (2)": [*game.grid("Posts"), ["Day 2", "My story"]],
        "Deaths": [["Phase", "Player"], ["Day 1", "Ben?"]],
    }
    for title, grid in own.items():
        game.replace_grid(title, grid)
    game.replace_grid("Posts", None)
    resync(game)
    assert {title: game.grid(title) for title in own} == own
    assert game.grid("Posts") == own["Posts (2)"][:-1]


def test_a_column_inserted_in_status_is_kept_and_named(voted):
    game = voted()
    status = game.grid("Status")
    game.replace_grid("Status", [[row[0], "Mine", *row[1:]] for row in status])
    Poller(game.game, 10).poll()
    assert set(game.column("Status", "Mine")) == {"Mine"}
    assert "a column between Item and Value" in game.column("Status", "Value", Item="Worker")[0]


@everywhere
def test_a_phase_that_has_just_opened_needs_a_second_tick(hosting, backend):
    game = hosting(backend)
    game.command("start")
    game.tick_close()
    for phase in ("Night 1", "Day 1.0"):
        game.wait(seconds=5)
        game.edit("Status", game.row_of("Status", "Tick to close Night 1"), "Value", True)
        game.sync()
        assert game.status()["Phase"] == phase
        assert ("tick again" in problems(game)) == (phase == "Night 1")


@everywhere
def test_the_hosts_own_tabs_and_notes_are_kept(voted, backend):
    game = voted(backend)
    game.replace_grid("Timeline 2", [["My plan"]])
    game.replace_grid("Deaths", [["My graveyard"]])
    workbook = game.workbook()
    workbook.apply(workbook.read(), [Edit("Posts", 1, 6, "Flavour"), Edit("Posts", 2, 6, "My story")])
    public = workbook.public_workbook(game.public_sheet.url if game.google else "")
    public.apply(public.read(), [Rewrite("Actions", [["My guide"]])])
    game.vote("Gus", "Cleo", "Dev")
    game.wait(minutes=6)
    game.tick_close()
    assert (game.grid("Timeline 2"), game.grid("Deaths")) == ([["My plan"]], [["My graveyard"]])
    assert game.grid("Actions", public=True) == [["My guide"]]
    assert game.column("Posts", "Flavour")[:2] == ["My story", ""]
    assert game.column("Deaths (modsheet)", "Player") == ["Gus"]
    assert "My Deaths" in problems(game)


def test_409_is_tried_again(voted):
    game = voted("google")
    game.google.fail(Fault.ABORTED, kind="write", times=2)
    game.vote("Ben", "Ada")
    game.sync()
    assert tally(game)["Ada"] == "Ben"


def test_a_doubled_write_counts_once(voted):
    game = voted("google")
    game.google.fail(Fault.OVERLAP, kind="write", sheet=game.sheet)
    game.tick_close()
    game.command("extend", value="24")
    assert game.column("Host", "Value").count("Day 1.0") == 2
    assert game.column("Audit", "Content").count("close: Day 1.0") == 1
    assert not game.worker().sync().wrote


def test_of_two_different_writes_that_overlapped_the_first_counts_and_no_row_is_lost(voted):
    game = voted()
    before = game.grid("Ledger")
    game.vote("Ben", "Ada")
    game.sync()
    first, status = game.grid("Ledger"), [["Item", "Value"]]
    game.replace_grid("Ledger", before)
    game.replace_grid("Status", status)
    game.vote("Ben", "Cleo")
    game.sync()
    game.replace_grid("Ledger", [*first, *game.grid("Ledger")[len(before) :]])
    game.sync()
    assert tally(game) == {**VOTES, "Ada": "Ben", "Cleo": "Ben"}
    assert not game.worker().sync().wrote
