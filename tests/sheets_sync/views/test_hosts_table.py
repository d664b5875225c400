"""H2 to H10, as the host sees them in the workbook."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

import sample_sheets
from engine.registry import RULESET_NAMES
from sheets_sync.backends.csv.folder import CsvFolder
from sheets_sync.clock import WallClock
from sheets_sync.report.pages import public_report
from sheets_sync.sync.close import Close
from sheets_sync.sync.game import GameSync
from sheets_sync.sync.plan import CommandRefused
from tests.support.hosting import BACKENDS, NAMES, SEVEN

everywhere = pytest.mark.parametrize("ruleset", RULESET_NAMES)


def started(hosting, ruleset="classic", backend="memory", players=None, **options):
    players = players or ([{"Player": name} for name in NAMES] if ruleset == "main-game" else SEVEN)
    game = hosting(backend, ruleset, players, **options)
    game.command("start")
    return game


@pytest.mark.parametrize("backend", BACKENDS)
def test_h2_preview_says_what_a_command_would_send_and_changes_nothing(hosting, backend):
    game = started(hosting, backend=backend)
    before = game.grid("Ledger"), game.grids(public=True), game.grid("Outbox")
    game.type_rows("Host", [{"Action": "kill", "Player": "Ada", "Preview": True}])
    game.type_rows("Host", [{"Action": "role", "Player": "Ben", "Value": "Wizard", "Preview": True}])
    game.sync()
    _, kill, role = game.column("Host", "Would do")
    assert "Ada was killed. (Town, Vanilla Townie)" in kill
    assert role.startswith("It would be refused.")
    assert (game.grid("Ledger"), game.grids(public=True), game.grid("Outbox")) == before
    assert not game.sync().wrote


def test_h3_an_unforced_close_waits_for_the_result(hosting):
    game = hosting(
        "memory", "classic", [{**SEVEN[0], "Role": "Witch"}, *SEVEN[1:]], {"First phase": "night", "Auto close": "yes"}
    )
    game.type_rows("Roles", [{"Role": "Witch", "Ability": "manual"}])
    game.command("start")
    game.send("Night", "Ada", {"Target": "Ben"})
    game.wait(days=3)
    assert game.sync().loaded.report.phase == "Night 1"
    with pytest.raises(CommandRefused, match="result for Ada"):
        game.game.sync(Close("Night 1"))
    assert game.command("result", "Ada", "nothing").loaded.report.phase == "Day 1"
    assert game.column("Messages", "Kind", To="Ada", Kind="result") == []


def test_h4_seats_shows_the_truth_after_a_shuffle(hosting):
    game = started(hosting, settings={"Deal": "shuffle"})
    game.vote("Ben", "Ada")
    game.sync()
    told = dict(
        zip(game.column("Messages", "To", Kind="role"), game.column("Messages", "Result", Kind="role"), strict=True)
    )
    assert {row["Player"]: f"{row['Team']}: {row['Role']}" for row in game.tab("Seats")} == told
    assert game.tab("Seats")[0]["This phase"] == "Vote: You vote for Ben."
    assert game.tab("Seats")[0]["Last seen"]
    assert "only the deck" in game.grid("Players")[0][-1]
    assert "Seats" not in game.grids(public=True)
    assert not game.worker().sync().wrote


@everywhere
def test_h6_what_the_earlier_player_did_stays_under_their_name(hosting, ruleset):
    game = started(hosting, ruleset)
    game.send("Contact", "Ada", {"Message": "I must leave."})
    game.command("tell", "Ada", "Sorry about your cat.")
    first_post = game.tab("Posts")[0]
    report = game.command("replace", "Ada", "Zoë").loaded.report
    assert game.column("Audit", "Player", Tab="Form Contact") == ["Ada"]
    assert game.tab("Posts")[0] == first_post
    assert not any("cat" in text for text in game.column("Outbox", "Text", To="Zoë"))
    assert game.column("Outbox", "Kind", To="Zoë")[0] == "role"
    assert game.column("Seats", "Earlier", Player="Zoë") == ["Ada"]
    assert "Zoë (replacing Ada)" in public_report(report, "")


@pytest.mark.slow
def test_h7_the_machinery_is_hidden_and_status_has_the_game_first(hosting):
    game, on_google = started(hosting, backend="xlsx"), started(hosting, backend="google")
    assert {tab.title for tab in load_workbook(game.address) if tab.sheet_state == "hidden"} >= {"Ledger", "Messages"}
    assert {"Ledger", "Messages", "Form questions"} & set(on_google.sheet.titles()) == set()
    items = list(game.status())
    last = ["Worker", "Seed hash", "Last public change", "Outbox rows", "Outbox hash", "Ledger hash"]
    assert (items[0], items[-len(last) :]) == ("Phase", last)


@everywhere
def test_h8_the_hosts_own_words_keep_their_markup(hosting, ruleset):
    rows = [{"Player": name} for name in NAMES] if ruleset == "main-game" else SEVEN
    game = started(hosting, ruleset, players=[{**rows[0], "Private note": "Chat at example.org"}, *rows[1:]])
    assert ["example.org" in text for text in game.column("Messages", "Text", Kind="role")[:2]] == [True, False]
    game.edit("Players", 2, "Death text", "[i]Farewell[/i]")
    game.command("announce", value="[b]Hear me[/b]")
    game.command("kill", "Ada")
    assert "[b]Hear me[/b]" in game.column("Posts", "BBCode", public=True, Kind="announcement")[0]
    assert "[i]Farewell[/i]" in game.column("Posts", "BBCode", public=True, Kind="death")[0]


@everywhere
def test_h10_the_opening_post_is_current_and_the_same_in_both_workbooks(hosting, ruleset):
    game = started(hosting, ruleset)
    game.command("kill", "Ada", "flip = none")
    (post,) = game.tab("Opening post", public=True)
    assert game.tab("Opening post") == [post]
    assert "[b]Alive (6)[/b]" in post["BBCode"]
    assert f"Ada, killed in {game.status()['Phase']}" in post["Markdown"]


def test_the_themed_sample_plays_to_the_hosts_ending():
    report = GameSync(CsvFolder(Path(sample_sheets.__file__).with_name("themed")), WallClock()).view().report
    assert {ruling.outcome for ruling in report.rulings} == {"counted"}
    status = report.status("public")
    assert (status["Winner"], report.fill_names(status["Alive"])) == ("Town", "Ada, Ben, Dev, Edda, Zoë")
