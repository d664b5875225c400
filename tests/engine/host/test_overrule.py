"""H1 to H3, H5 and H12: the host changes the game, in every ruleset."""

from dataclasses import replace

import pytest

from engine.model.events import Message, Post, TimelineRow
from engine.registry import RULESET_NAMES
from sheets_sync.views import public_tabs
from tests.engine.table import Table

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Max", "Moe")
everywhere = pytest.mark.parametrize("ruleset", RULESET_NAMES)
with_teams = pytest.mark.parametrize("ruleset", [name for name in RULESET_NAMES if name != "main-game"])
WITCH = {"Roles": [{"Role": "Witch", "Ability": "custom", "Flavour": "You brew a potion for your Target."}]}


def table(ruleset="classic", settings=None, tabs=None, start=True, **roles):
    teams = {name: {} if ruleset == "main-game" else {"Team": "Mafia" if name[0] == "M" else "Town"} for name in NAMES}
    players = {name: cells | ({"Role": roles[name]} if name in roles else {}) for name, cells in teams.items()}
    return Table(ruleset, players, settings, tabs=tabs, start=start)


def at_night(ruleset="classic", **options):
    game = table(ruleset, **options)
    while not game.report.phase.startswith("Night"):
        game.close()
    return game


def in_public(game):
    tabs = public_tabs(game.report)
    return {title: tab.rows for title, tab in tabs.items()}


@everywhere
def test_h1_kill_and_revive_keep_the_death_and_add_the_return(ruleset):
    game = table(ruleset)
    game.host("kill", "Ann")
    assert "Ann" not in game.status("Alive")
    assert game.posts("death")
    game.host("revive", "Ann")
    game.close().close()
    assert (game.status("Alive")[:3], game.deaths()[0][1:]) == ("Ann", ("Ann", "killed"))
    assert ["revived", "Ann"] in [row[1:3] for row in in_public(game)["Timeline"]]
    assert game.outcome(game.host("revive", "Ann")) == "rejected"


@everywhere
def test_h1_a_kill_at_the_close_is_secret_until_then(ruleset):
    game = table(ruleset)
    before = in_public(game)
    game.host("kill", "Ann", "at close; flip = none")
    assert in_public(game) == before
    game.close()
    assert (game.dead, game.flips("public")) == (["Ann"], {})


@with_teams
def test_h1_in_public_a_kill_at_the_close_is_the_same_as_the_mafias(ruleset):
    orders = {
        "classic": {"Team kill": "Bob"},
        "time-travel": {"Action": "Kill", "Target": "Bob"},
        "pick-your-power": {
            "Town power": "Tracker",
            "Mafia power": "Encryptor",
            "Mafia action": "Kill",
            "Mafia target": "Bob",
        },
    }
    by_rules, by_host = at_night(ruleset), at_night(ruleset)
    by_rules.send("Night", "Max", orders[ruleset])
    by_host.host("kill", "Bob", "at close")
    assert in_public(by_rules.close()) == in_public(by_host.close())
    assert by_host.dead[-1] == "Bob"


@pytest.mark.parametrize(("ruleset", "action"), [("classic", ""), ("time-travel", "Investigate")])
def test_h1_a_hosts_result_cannot_be_told_from_a_real_one(ruleset, action):
    real, given = at_night(ruleset, Cy="Cop", Di="Cop"), at_night(ruleset, Cy="Cop", Di="Cop")
    for game, target in ((real, "Max"), (given, "Gil")):
        game.send("Night", "Cy", {"Action": action, "Target": target})
    real.wait(minutes=1)
    given.host("result", "Cy", "mafia")
    assert in_public(real.close()) == in_public(given.close())
    assert (
        [text.replace("Max", "Gil") for text in real.told("Cy", "investigate")] == given.told("Cy", "investigate") != []
    )


@everywhere
def test_h1_a_result_for_a_player_without_an_action_is_told_at_the_close(ruleset):
    game = table(ruleset)
    game.host("result", "Ann", "The well is dry.")
    assert game.told("Ann", "result") == []
    assert game.close().results("Ann", "result") == [("", "The well is dry.")]


@with_teams
def test_h1_a_conversion_tells_the_team_and_is_judged(ruleset):
    game = table(ruleset)
    game.host("role", "Ann", "Mafia")
    assert "Max" in game.told("Ann", "role")[-1]
    assert "Ann" in game.told("Max", "role")[-1]
    assert len(game.told("Bob", "role")) == 1
    game.host("role", "Bob", "Mafia")
    game.host("role", "Cy", "Mafia")
    assert game.status("Winner") == "Mafia"


def test_h1_a_role_without_a_team_keeps_the_team_and_main_game_points_to_assign():
    game = table()
    assert game.why(game.host("role", "Max", "2-shot Cop")) == "Max is now Mafia: 2-shot Cop."
    assert game.outcome(game.host("role", "Max", "Wizard")) == "rejected"
    weekly = table("main-game")
    assert "assign" in weekly.why(weekly.host("role", "Ann", "Sage"))


def test_h1_the_hosts_changes_hold_in_every_timeline():
    players = {name: {"Team": "Mafia" if name[0] == "M" else "Town"} for name in NAMES}
    players["Cy"] |= {"Role": "Vigilante", "Time machine": "2"}
    game = Table("time-travel", players)
    for night in (1, 2):
        while game.report.phase != f"Night {night}":
            game.host("modkill", "Gil", "end day") if night == 1 else game.host("modkill", "Flo", "end day")
        if night == 1:
            game.host("kill", "Ann", "at close")
            game.close()
            game.host("revive", "Ann")
            game.host("role", "Bob", "Doctor")
    game.send("Night", "Cy", {"Action": "Shoot", "Target": "Max", "Travel to": "Night 1"})
    game.close()
    assert (game.status("Timeline"), game.status("Alive")) == ("2", "Ann, Bob, Cy, Di, Ed, Moe")
    assert game.report.rules.role_pm(2).role == "Doctor"


@everywhere
@pytest.mark.parametrize("value", ["Draw", "Abandoned", "Ann, Bob"])
def test_h1_end_names_the_winner_and_reveal_works(ruleset, value):
    game = table(ruleset)
    assert game.outcome(game.host("end", value="Anm and so on")) == "rejected"
    game.host("end", value=value)
    assert (game.status("Winner"), game.outcome(game.host("reveal"))) == (value, "counted")


@with_teams
def test_h1_tell_takes_names_a_team_or_everybody(ruleset):
    game = table(ruleset)
    for whom in ("Ann, Bob", "mafia", "everybody"):
        game.host("tell", whom, whom)
    assert [len(game.told(name, "host")) for name in ("Ann", "Cy", "Max")] == [2, 1, 2]


def test_a_suggestion_is_made_only_when_it_is_close():
    game = table()
    assert "Did you mean" not in game.why(game.host("retire"))
    assert "Did you mean revive?" in game.why(game.host("revvie"))


def test_h3_a_custom_ability_lands_visits_and_waits_for_its_result():
    game = at_night(tabs=WITCH, Ann="Witch", Bob="Witch", Cy="Tracker", Max="Roleblocker")
    assert "Custom: You brew a potion" in game.told("Ann", "role")[0]
    for player, target in {"Ann": "Di", "Bob": "Di", "Cy": "Ann", "Max": "Bob"}.items():
        game.send("Night", player, {"Target": target})
    game.wait(days=3)
    assert "Ann's custom lands on Di" in game.status("If closed now")
    assert "Bob's custom is blocked" in game.status("If closed now")
    assert game.report.owed_results == (1,)
    game.host("result", "Ann", "It is poison")
    assert game.report.owed_results == ()
    game.close()
    assert (game.results("Ann", "result"), game.results("Cy", "tracker")) == ([("Di", "It is poison")], [("Ann", "Di")])


def test_h3_a_custom_win_is_the_hosts_to_add():
    lyncher = {"Roles": [{"Role": "Lyncher", "Team": "Solo", "Modifiers": "custom win", "Flavour": "Get Ed lynched."}]}
    game = Table("classic", {"Ann": {"Role": "Lyncher"}, "Bob": "Town", "Cy": "Town", "Max": "Mafia"}, tabs=lyncher)
    assert "alive at the end" not in game.told("Ann", "role")[0]
    assert any("custom" in problem.text for problem in game.report.setup_problems)
    game.host("kill", "Max")
    assert game.status("Winner") == "Town"
    game.host("end", value="Ann")
    assert (game.status("Winner"), game.outcome(game.host("end", value="Bob"))) == ("Town, Ann", "rejected")


@everywhere
def test_h5_the_silent_fall_due_a_prod_unless_they_are_away(ruleset):
    game = table(ruleset, {"Prod hours": 10})
    while not game.report.rules.is_day():
        game.close()
    game.host("away", "Bob", "20")
    game.wait(hours=5).send("Contact", "Ann", "Still here.")
    assert game.status("Due a prod") == ""
    assert game.wait(hours=6).status("Due a prod") == ", ".join(NAMES[2:])
    game.host("prod")
    assert (game.status("Due a prod"), len(game.told("Cy", "host")), game.told("Bob", "host")) == ("", 1, [])


@pytest.mark.parametrize("ruleset", ["classic", "time-travel"])
@pytest.mark.parametrize(("flips", "shown"), [("team", ("Town", "")), ("role", ("", "Cop")), ("none", None)])
def test_h8_flips_show_only_their_part_until_reveal(ruleset, flips, shown):
    game = table(ruleset, {"Flips": flips}, Ann="Cop")
    game.host("kill", "Ann")
    assert game.flips("public").get("Ann") == shown
    assert ("Cop" in game.posts("death")[0]) == (flips == "role")
    game.host("end", value="Draw")
    game.host("reveal")
    assert game.flips("public")["Ann"] == ("Town", "Cop")


@everywhere
def test_h9_a_role_message_has_labelled_parts_and_the_first_post_explains_the_hash(ruleset):
    game = table(ruleset)
    labels = [line.partition(":")[0] for line in game.told("Ann", "role")[0].splitlines()]
    assert {"Who you are", "Abilities", "How you win", "How to act"} <= set(labels)
    assert "no random draw was changed" in game.posts("start")[0]


def test_h12_pick_your_power_can_be_varied():
    game = at_night("pick-your-power", settings={"Double day": "no", "Banned powers": "voyeur", "Janitor share": "50%"})
    assert "Voyeur" not in game.told("Ann", "role")[0]
    assert game.outcome(game.send("Night", "Ann", {"Town power": "Voyeur"})) == "rejected"
    marks = {
        "Town power": "Tracker",
        "Mafia power": "Lynch Janitor",
        "Mafia action": "Power",
        "Mafia target": "Ann, Bob, Cy, Di",
    }
    assert game.outcome(game.send("Night", "Max", marks)) == "counted"
    game.close().vote("Ann", *NAMES[:5])
    assert game.close("Day 1").report.phase == "Night 2"
    assert not any("Voyeur" in row.detail for row in game.seen(TimelineRow))


def test_h12_the_main_game_can_be_varied():
    varied = {"Candidates": 3, "Self votes": "no", "Final counts": "hidden", "Empty seats": "leave"}
    game = table("main-game", varied).close()
    assert (game.status("Open seats"), game.outcome(game.vote("Ann", "Ann"))) == ("3", "rejected")
    game.vote("Ann", "Bob", "Cy")
    game.vote("Bob", "Di")
    assert game.close().status("Candidates") == "Ann, Bob"
    game.vote("Bob", "Cy")
    game.close()
    assert (game.count("Week 1 Final")["Bob"] > 0, game.count("Week 1 Final", "public")) == (True, {})


def test_h12_a_post_from_the_block_is_the_statement():
    game = table("time-travel").close()
    for name in NAMES:
        game.send("Nomination", name, "Ann, Bob")
    game.close()
    for name in ("Ann", "Cy"):
        game.send("Vote", name, {"Post": "Remember me."})
        game.entries[-1] = replace(game.entries[-1], form="Thread")
    assert game.posts("last words") == ["The last words of Ann\nRemember me."]


def test_h12_a_long_post_during_last_words_is_kept_whole_since_a_correction_can_change_the_block():
    game, talk = table("time-travel").close(), "I have read every page again. " * 10
    for name in NAMES:
        game.send("Nomination", name, "Ann, Bob")
    game.close()
    game.send("Vote", "Cy", {"Post": talk})
    post = game.entries[-1] = replace(game.entries[-1], form="Thread")
    assert (game.ruling(post.id).outcome, game.ruling(post.id).entry.answers) == ("ignored", {"Post": talk})


def test_every_message_and_post_is_dated():
    game = table()
    assert all(event.at for event in (*game.seen(Message), *game.seen(Post)) if not getattr(event, "running", False))


@pytest.mark.parametrize("flips", ["full", "none"])
def test_h1_a_kill_with_no_flip_cannot_be_told_from_a_janitors_work(flips):
    real, given = (at_night(settings={"Flips": flips}, Moe="Janitor") for _ in range(2))
    real.send("Night", "Max", {"Team kill": "Ann"})
    real.send("Night", "Moe", {"Target": "Ann"})
    given.wait(minutes=1)
    given.host("kill", "Ann", "at close; flip = none")
    assert in_public(real.close()) == in_public(given.close())
    assert in_public(real)["Deaths"][0][-1] == ("yes" if flips == "full" else "no")


def test_h1_the_host_is_shown_the_sentence_that_a_result_makes():
    game = at_night(Cy="Cop", Di="Gunsmith")
    assert '"Night 1: (Target) is Max is Town."' in game.why(game.host("result", "Cy", "Max is Town"))
    assert "A real result is gun or no gun." in game.why(game.host("result", "Di", "no"))


def test_h1_a_team_hears_that_a_new_role_has_dropped_its_kill():
    game = at_night()
    game.send("Night", "Max", {"Team kill": "Ann"})
    game.host("role", "Max", "Town Cop")
    assert ["Team kill on Ann" in text for text in game.told("Moe", "team")] == [True, False]


def test_h1_dawn_does_not_deny_a_death_of_that_night():
    game = at_night()
    game.host("kill", "Ann")
    assert "Nobody else died" in str(game.close().posts("dawn"))


@pytest.mark.parametrize(("ruleset", "teammate"), [("classic", "with Moe (Doctor)."), ("time-travel", "with Moe.")])
def test_h9_only_in_classic_a_role_message_names_a_teammates_role(ruleset, teammate):
    assert teammate in table(ruleset, Moe="Doctor").told("Max", "role")[0]
