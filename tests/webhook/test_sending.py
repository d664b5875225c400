"""S11 to S13: what a page offers, stores and says."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from sheets_sync.sync.close import Close
from tests.support.hosting import NAMES, SEVEN, call, serving
from tests.support.loopback import Fault
from tests.webhook.page_games import path_of, with_pages
from tests.webhook.test_page import visitor, words


def started(hosting, ruleset="classic", players=SEVEN, **options):
    game = with_pages(hosting, ruleset, players, **options)
    game.command("start")
    game.wait(minutes=1)
    return game


def view(game, player):
    with serving(game.game) as url:
        return call("GET", url + path_of(game, player)).text.partition("<main>")[2].partition('id="messages"')[0]


def vote(url, game, player, choice, phase="Day 1"):
    return call("POST", url + path_of(game, player), data={"Form": "Vote", "Phase": phase, "Vote": choice})


def offered(html, question):
    return re.findall(rf'name="{question}" value="([^"]+)"', html)


def test_s11_a_night_offers_only_the_players_own_legal_choices(hosting):
    players = [{**SEVEN[0], "Role": "Medic"}, {**SEVEN[1], "Role": "Even-Night Cop"}, *SEVEN[2:]]
    game = started(hosting, players=players, settings={"First phase": "night"})
    medic, cop, goon = (view(game, name) for name in ("Ada", "Ben", "Gus"))
    assert (offered(medic, "Action"), offered(medic, "Target"), offered(medic, "Team kill")) == (
        ["protect", "None"],
        list(NAMES),
        [],
    )
    assert "You stop one kill" in medic
    assert 'data-form="Night"' not in cop
    assert (offered(goon, "Action"), offered(goon, "Team kill")) == ([], list(NAMES[:6]))


def test_s11_pick_your_power_explains_each_power_and_leaves_out_a_teammates(hosting):
    game = started(hosting, "pick-your-power")
    game.send("Night", "Finn", {"Town power": "Tracker", "Mafia power": "Encryptor"})
    assert "Encryptor" not in offered(view(game, "Gus"), "Mafia power") != []
    assert "Each night you learn where your Target went." in view(game, "Ada")
    assert offered(view(game, "Ada"), "Mafia power") == []


@pytest.mark.parametrize("backend", ["csv", "google"])
def test_s12_a_double_tap_counts_once_and_the_latest_row_stands_whichever_way_it_came(hosting, backend):
    game = started(hosting, backend=backend)
    with serving(game.game) as url, ThreadPoolExecutor(2) as pool:
        assert all("Counted" in reply.text for reply in pool.map(lambda _: vote(url, game, "Ada", "Ben"), range(2)))
        game.vote("Cleo", "Ada")
        game.wait(minutes=1)
        assert "Rejected" in vote(url, game, "Ada", "=1+1").text
    assert game.column("Page responses", "Vote") == ["Ben", "=1+1"]
    assert game.column("Audit", "Outcome", Player="Ada") == ["superseded", "counted", "rejected"]
    assert not game.worker().sync().wrote


def test_s12_a_page_from_an_earlier_phase_is_refused_and_keeps_what_was_typed(hosting):
    game = started(hosting)
    game.tick_close()
    with serving(game.game) as url:
        reply = vote(url, game, "Ada", "Somebody typed")
    assert (reply.status_code, "Somebody typed" in reply.text, "Page responses" in game.grids()) == (409, True, False)


@pytest.mark.parametrize("fault", [Fault.UNAVAILABLE, Fault.APPLY_THEN_DROP])
def test_s13_a_row_that_is_not_stored_is_never_confirmed_and_a_close_waits_for_it(hosting, fault):
    game = started(hosting, backend="google")
    with serving(game.game) as url:
        game.google.fail(fault, kind="write", sheet=game.sheet)
        game.google.fail(Fault.UNAVAILABLE, times=50, skip=3)
        game.google.fail(Fault.UNAVAILABLE, kind="write", times=50)
        assert "Not saved yet" in vote(url, game, "Ada", "Ben").text
    game.google.calm()
    game.wait(minutes=2)
    game.game.sync_until_closed(Close("Day 1", force=True))
    assert game.column("Tallies", "Voters", Candidate="Ben") == ["Ada"]
    assert len(game.tab("Page responses")) == 1


def test_a_rejection_does_not_say_that_a_dropped_vote_stands(hosting):
    game = started(hosting, "main-game", [{"Player": name} for name in NAMES])
    game.tick_close()
    game.vote("Ben", "Ada")
    game.vote("Xerxes", "Ada")
    game.command("modkill", "Ben")
    html = view(game, "Ada")
    assert ("Rejected" in html, "You vote for Ben" in html, "you are terminated." in html) == (True, False, True)


def test_after_a_second_close_the_page_has_only_what_is_true_now(hosting):
    game = started(hosting, players=[{**SEVEN[0], "Role": "Cop"}, *SEVEN[1:]], settings={"First phase": "night"})
    game.send("Night", "Ada", {"Target": "Gus"})
    game.send("Night", "Gus", {"Team kill": "Ben"})
    game.tick_close()
    game.command("reopen", value="Night 1")
    game.tick_close()
    assert "alive after all" not in view(game, "Ben")
    assert ("Gus is Mafia" in view(game, "Ada"), "No longer true: Night" in view(game, "Ada")) == (True, False)


def test_a_traveller_sees_their_trip_and_recharge_and_the_revived_are_told(hosting):
    players = [{**SEVEN[0], "Role": "Doctor", "Time machine": "2"}, *SEVEN[1:5], {**SEVEN[5], "Team": "Town"}, SEVEN[6]]
    game = started(hosting, "time-travel", players)
    for number, order in (
        (1, ("Gus", {"Action": "Kill", "Target": "Ben"})),
        (2, ("Ada", {"Action": "Protect", "Target": "Ben", "Travel to": "1"})),
    ):
        if number == 2:
            game.send("Day trip", "Ada", {"Travel to": "Day 3"})
            assert "Your lists count on Day 3" in view(game, "Ada")
        for name in NAMES:
            game.send("Nomination", name, {"Nomination list": "No Lynch, Gus"})
        while game.tick_close().loaded.report.phase != f"Night {number}":
            for name in NAMES if game.status()["Phase"].endswith("Lynch") else ():
                game.send("Lynch", name, {"Lynch list": "No Lynch"})
        game.send("Night", *order)
        game.tick_close()
    assert "You live again" in view(game, "Ben")
    assert "recharging" in view(game, "Ada")


def test_the_page_is_locked_from_the_deadline_and_a_pasted_link_may_end_in_punctuation(hosting):
    game = started(hosting)
    with serving(game.game) as url:
        game.wait(days=8)
        assert 'class="tag locked"' in call("GET", f"{url}{path_of(game, 'Ada')}).").text
        reply = call("GET", f"{url}{path_of(game, 'Ada')}x")
    assert (reply.status_code, "ask your host" in reply.text) == (404, True)


def cast(**roles):
    return [{**player, "Role": roles.get(player["Player"], "")} for player in SEVEN]


def send(game, player, form, **answers):
    game.wait(minutes=1)
    with serving(game.game) as url:
        data = {"Form": form, "Phase": game.status()["Phase"], **answers}
        return call("POST", url + path_of(game, player), data=data).text.partition('id="messages"')[0]


def test_every_result_of_one_night_is_shown(hosting):
    players = cast(Ada="Action Detector", Ben="Messenger", Cleo="Messenger")
    game = started(hosting, players=players, settings={"First phase": "night"})
    game.send("Night", "Ada", {"Target": "Ben"})
    for sender in ("Ben", "Cleo"):
        game.send("Night", sender, {"Target": "Ada", "Text": f"Guess who, says {sender}"})
    game.tick_close()
    results = re.search('id="results">(.*?)</section>', view(game, "Ada"), re.S)[1]
    assert results.count("<dd") == 4
    assert all(f"says {sender}" in results for sender in ("Ben", "Cleo"))


def test_a_hammered_vengeful_can_still_choose(hosting):
    game = started(hosting, players=cast(Ada="Vengeful"))
    game.vote("Ada", "Ben", "Cleo", "Dev", "Edda")
    game.sync()
    html = view(game, "Ada")
    assert ("Gus" in offered(html, "Target"), offered(html, "Vote")) == (True, [])
    assert "Counted" in send(game, "Ada", "Day", Target="Gus")


def test_a_dropped_or_struck_row_is_explained(hosting):
    game = started(hosting)
    game.vote("Gus", "Ada", "Cleo")
    game.sync()
    game.command("void", value=game.column("Audit", "Id", Player="Cleo")[0])
    game.command("modkill", "Gus")
    assert "The row that stood no longer counts. The vote fell away when Gus was modkilled." in view(game, "Ada")
    assert "The host has struck one of your Vote rows for Day 1." in view(game, "Cleo")
    game.vote("Ben", "Ada")
    game.sync()
    assert "no longer counts" not in view(game, "Ada")


def test_a_traveller_is_offered_themselves_only_where_that_counts(hosting):
    game = started(hosting, "time-travel", cast(Ada="Medic", Ben="Commuter", Cleo="Redirector", Dev="Cop"))
    while game.status()["Phase"] != "Night 1":
        assert game.status()["Phase"] != "Day 1 Discussion" or " owed" not in view(game, "Ada")
        for name in NAMES if game.status()["Phase"].endswith("Lynch") else ():
            game.send("Lynch", name, {"Lynch list": "No Lynch"})
        game.tick_close()
    medic, commuter, redirector, cop = (view(game, name) for name in NAMES[:4])
    assert (offered(medic, "Target"), offered(commuter, "Target")) == (list(NAMES), [])
    assert ("Cleo" in offered(redirector, "Target"), "Cleo" in offered(redirector, "Second target")) == (False, True)
    assert offered(cop, "Target") == [name for name in NAMES if name != "Dev"]


def test_a_kill_can_be_taken_back_and_needs_no_text(hosting):
    game = started(hosting, players=cast(Finn="Messenger"), settings={"First phase": "night"})
    assert 'name="Text" rows="4">' in view(game, "Finn")
    assert 'name="Team kill" value=""' in send(game, "Gus", "Night", **{"Team kill": "Ada"})
    assert "Counted" in send(game, "Gus", "Night")
    game.tick_close()
    assert game.tab("Deaths") == []


def test_an_old_rejection_is_dated_and_ends_with_a_revival(hosting):
    game = started(hosting)
    game.command("kill", "Ada")
    game.vote("Ben", "Ada")
    game.sync()
    assert "This was the reason at that time.\nAda is dead" in view(game, "Ada")
    game.command("revive", "Ada")
    assert "Ada is dead" not in view(game, "Ada")


def test_a_rejected_row_keeps_its_answers_in_the_form(hosting):
    game = started(hosting, players=cast(Ada="Bus Driver"), settings={"First phase": "night"})
    html = send(game, "Ada", "Night", **{"Target": "Ben", "Second target": "Ben"})
    assert (html.count("Rejected"), re.findall(r'value="(\w+)" checked', html)) == (1, ["Ben", "Ben"])


def test_s13_a_row_that_is_not_stored_shows_on_every_view_of_its_sender(hosting):
    game = started(hosting)
    game.game.inbox.receive("Ada", "Vote", {"Vote": "Ben"}, game.game.latest.loaded.report)
    pages = [words(game, name) for name in ("Ada", "Ben")]
    assert ["Not saved yet" in page for page in pages] == [True, False]


def test_s13_a_row_that_comes_in_during_a_view_is_not_called_saved(hosting, monkeypatch):
    game = started(hosting)
    inbox, waiting = game.game.inbox, game.game.inbox.waiting

    def then_a_row_comes():
        rows = waiting()
        inbox.receive("Ada", "Vote", {"Vote": "Ben"}, game.game.latest.loaded.report)
        return rows

    monkeypatch.setattr(inbox, "waiting", then_a_row_comes)
    reply = visitor(game).get(path_of(game, "Ada") + "?sent=Vote")
    assert (reply.status_code, "Your row is stored" in reply.text, len(waiting())) == (200, False, 1)


def test_a_browser_never_gets_json_and_a_forums_tag_after_a_link_is_forgiven(hosting):
    game, browser = started(hosting), {"Accept": "text/html,*/*;q=0.8"}
    with serving(game.game) as url:
        link = url + path_of(game, "Ada")
        assert {call("GET", link + tail).url for tail in ("/", "[/url]", "[/b][/url]")} == {link}
        lost = call("GET", f"{url}/p/", headers=browser)
        flood = [call("POST", link, data={}, headers=browser) for _ in range(31)][-1]
        assert call("GET", f"{url}/games/one/close", headers=browser).json() == {"error": "Method Not Allowed"}
    assert (lost.status_code, "ask your host" in lost.text) == (404, True)
    assert (flood.status_code, "Wait a minute" in flood.text) == (429, True)
