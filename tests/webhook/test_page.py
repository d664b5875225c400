"""Who gets a private page, and what it may hold."""

import logging
import re
from dataclasses import replace
from datetime import UTC
from html import unescape
from random import Random

import pytest

from engine.core.report import replay_and_report
from engine.core.ruleset import GameConfig
from engine.model.events import Message, Winner, of_kind
from engine.registry import RULESET_NAMES, find_ruleset
from engine.simulation import bot_setup
from sheets_sync.replay import load
from sheets_sync.worker.poller import Poller
from sheets_sync.worker.scheduler import Scheduler
from tests.support.hosting import SEVEN, bot_game, call, serving
from tests.webhook.page_games import let_a_minute_pass, path_of, with_pages
from webhook import player_page as route
from webhook.app import create_app
from webhook.player_html import player_page
from webhook.rate_limits import PAGE_VIEWS, WRONG_LINKS

WRONG = "/p/" + "0" * 32


def visitor(*tables):
    return create_app(Scheduler([Poller(hosted.game, 10) for hosted in tables])).test_client()


def words(hosted, player):
    reply = visitor(hosted).get(path_of(hosted, player))
    assert reply.status_code == 200
    return unescape(reply.text.partition("<body>")[2].partition("<script>")[0])


@pytest.fixture
def hosted(hosting):
    made = with_pages(hosting)
    made.command("start")
    return made


def test_a_view_is_private_and_costs_no_google_request(hosting, google):
    hosted = with_pages(hosting, backend="google")
    hosted.command("start")
    with serving(hosted.game) as url:
        before = google.reads, google.writes
        reply, wrong = (call("GET", url + path) for path in (path_of(hosted, "Ada"), WRONG))
    assert (reply.status_code, wrong.status_code, (google.reads, google.writes)) == (200, 404, before)
    assert (reply.headers["Cache-Control"], reply.headers["Referrer-Policy"]) == ("no-store", "no-referrer")
    policy = reply.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert [row["Player"] for row in hosted.tab("Players") if row["Code"] in reply.text] == ["Ada"]


@pytest.mark.parametrize("command", [("recode", "Ada"), ("replace", "Ada", "Zoe")])
def test_a_retired_link_is_as_a_wrong_one(hosted, command):
    client, old, row = visitor(hosted), path_of(hosted, "Ada"), hosted.row_of("Players", "Ada")
    assert client.get(old).status_code == 200
    hosted.command(*command)
    replies = [client.get(path) for path in (old, WRONG, "/p/short", "/p/" + "é" * 32)]
    assert {(reply.status_code, reply.text) for reply in replies} == {(404, client.get(WRONG).text)}
    assert client.get(path_of(hosted, hosted.grid("Players")[row - 1][0])).status_code == 200


def test_a_link_that_two_games_share_opens_the_one_that_made_it(hosting, hosted):
    link = hosted.column("Players", "Link", Player="Ada")[0]
    other = with_pages(hosting, players=[{**SEVEN[0], "Link": link}, *SEVEN[1:]], name="copy")
    other.command("start")
    client = visitor(hosted, other)
    assert hosted.code("Ada") in client.get(path_of(hosted, "Ada")).text
    assert other.code("Ben") in client.get(path_of(other, "Ben")).text


def test_neither_strangers_nor_another_player_can_use_up_a_players_views(hosted, monkeypatch):
    client, ada, ben = visitor(hosted), path_of(hosted, "Ada"), path_of(hosted, "Ben")
    for path, allowed, status in ((WRONG, WRONG_LINKS.amount, 404), (ada, PAGE_VIEWS.amount, 200)):
        assert [client.get(path).status_code for _ in range(allowed + 1)] == [status] * allowed + [429]
    assert client.get(ben).status_code == 200
    let_a_minute_pass(monkeypatch)
    assert client.get(ada).status_code == 200


def test_no_log_holds_the_token_even_after_a_fault(hosted, caplog, capfd, monkeypatch):
    path = path_of(hosted, "Ada")
    caplog.set_level(logging.DEBUG)
    with serving(hosted.game) as url:
        assert call("GET", url + path).status_code == 200
        monkeypatch.setattr(route, "player_page", lambda *_, **__: {}[path])
        assert call("GET", url + path).status_code == 500
    logged = [record.getMessage() for record in caplog.records if not record.name.startswith("urllib3")]  # the caller's
    assert any("KeyError" in line for line in logged)
    assert path[3:] not in "".join([*logged, *capfd.readouterr()])


def test_a_rejection_is_explained_until_a_later_row_counts(hosting):
    hosted = with_pages(hosting, "classic")
    hosted.command("start")
    hosted.vote("Ben", "Ada")
    hosted.vote("Clio", "Ada")
    hosted.send("Vote", "Ada", {"Vote": "Not from her"}, code="WRONG")
    hosted.sync()
    shown = words(hosted, "Ada")
    assert "Did you mean Cleo?" in re.search(r'role="alert">(.*?)</section>', shown, re.S)[1]
    assert "Not from her" not in shown
    assert "Clio" not in words(hosted, "Ben")
    hosted.vote("Cleo", "Ada")
    hosted.sync()
    assert 'role="alert"' not in words(hosted, "Ada")


def test_only_the_mafia_see_the_teams_orders(hosting):
    hosted = with_pages(hosting, "classic")
    hosted.command("start")
    hosted.tick_close()
    before = words(hosted, "Ada")
    hosted.send("Night", "Finn", {"Team kill": "Ada"})
    hosted.sync()
    assert re.search(r"Mafia orders</dt>\s*<dd[^>]*>[^<]*Finn[^<]*Ada", words(hosted, "Gus"))
    assert words(hosted, "Ada") == before


def test_c10_a_page_is_the_same_whoever_else_is_mafia(hosting):
    pages = []
    for mafia in (("Finn", "Gus"), ("Ben", "Cleo")):
        players = [
            {
                "Player": name,
                "Team": "Mafia" if name in mafia else "Town",
                "Code": name + ("" if name == "Ada" else mafia[0]),
            }
            for name in (row["Player"] for row in SEVEN)
        ]
        hosted = with_pages(hosting, "classic", players, settings={"Seed": "same"}, name=mafia[0])
        hosted.clock.moment = hosted.clock.moment.replace(hour=0)
        hosted.command("start")
        hosted.tick_close()
        hosted.send("Night", mafia[0], {"Team kill": "Dev"})
        hosted.tick_close()
        pages.append((words(hosted, "Ada"), words(hosted, "Ben")))
    assert pages[0][0] == pages[1][0]
    assert pages[0][1] != pages[1][1]


@pytest.mark.parametrize("ruleset", RULESET_NAMES)
def test_a_page_needs_nothing_that_its_player_may_not_see(ruleset):
    _, settings, entries = bot_game(ruleset, 1)
    rules = find_ruleset(ruleset)
    config = GameConfig(rules, bot_setup(rules, 7, Random(1), settings), settings["Seed"], UTC)
    for count in (0, *range(1, len(entries), len(entries) // 8), len(entries)):
        report = replay_and_report(config, entries[:count], entries[max(count - 1, 0)].at)
        for seat in report.names:
            seen = report.seen_by(seat)
            keys = {seat: report.keys[seat]}
            bare = replace(report, events=tuple(seen), keys=keys, history=(), rulings=(), closes=(), setup_problems=())
            html = player_page(report, seat, {})
            assert html == player_page(bare, seat, {})
            assert all(report.fill_names(message.text) in unescape(html) for message in of_kind(Message, seen))
            assert "\ufdd0" not in html


def test_a_locked_phase_invites_no_row(hosting):
    hosted = with_pages(hosting, "classic")
    hosted.command("start")
    invitations = ("No row of yours counts yet.", "Who should be lynched?")
    assert all(text in words(hosted, "Ada") for text in invitations)
    hosted.wait(days=30)
    hosted.sync()
    assert not any(text in words(hosted, "Ada") for text in invitations)


def test_a_locked_phase_offers_only_what_may_be_sent_ahead(hosting):
    hosted = with_pages(hosting, "time-travel")
    hosted.command("start")
    assert "forms.example/Vote" in words(hosted, "Ada")
    hosted.wait(days=30)
    hosted.sync()
    assert re.findall(r'href="https://forms.example/([\w-]+)', words(hosted, "Ada")) == ["Nomination", "Contact"]


def test_nothing_of_the_replay_shows_during_a_ledger_mismatch(hosted, monkeypatch):
    hosted.tick_close()
    digest_of = load.digest_of
    monkeypatch.setattr(load, "digest_of", lambda closed: digest_of(replace(closed, winner=Winner("Town"))))
    hosted.game.cache.clear()  # as an upgrade does
    hosted.command("tell", "Ada", "News for you.")
    shown = words(hosted, "Ada")
    assert "checking a result" in shown
    assert not any(text in shown for text in ("News for you.", "Ben", hosted.status()["Phase"]))
    hosted.command("accept")
    assert "News for you." in words(hosted, "Ada")


def test_it_says_when_the_worker_is_behind(hosted):
    client, path = visitor(hosted), path_of(hosted, "Ada")
    assert "This page is behind" not in client.get(path).text
    hosted.wait(minutes=5)
    assert "This page is behind" in client.get(path).text


def test_after_a_restart_a_visit_has_its_game_read_first(hosted, monkeypatch):
    monkeypatch.setattr("webhook.links.START_SECONDS", 0)
    poller = Poller(hosted.worker())
    client = create_app(Scheduler([poller])).test_client()
    assert (client.get(WRONG).status_code, poller.has_news) == (404, False)
    reply = client.get(path_of(hosted, "Ada"))
    assert (reply.status_code, "starting up" in reply.text, poller.has_news) == (503, True, True)
    poller.poll()
    assert client.get(path_of(hosted, "Ada")).status_code == 200
