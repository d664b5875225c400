"""K42 to K54: each part that roles are composed of."""

import pytest

from tests.engine.rulesets.classic.village import kill, normal

BY_DAY = {"First phase": "day"}


@pytest.mark.parametrize(
    ("checker", "yes", "no"),
    [
        ("Seer", "Werewolf", "Goon"),
        ("Vanilla Cop", "Serial Killer", "Miller"),
        ("Neapolitan", "Vanilla Townie", "Goon"),
        ("Goon Cop", "Goon", "Godfather"),
        ("Cop-Finder", "Macho Cop", "Deputy"),
        ("Cop-Finder", "2-shot Miller Cop", "Role Cop"),
        ("Miller-Finder", "Miller Cop", "Godfather"),
        ("PT Cop", "Neighborizer", "Traitor"),
        ("Traffic Analyst", "Goon", "Neighbor"),
        ("Traffic Analyst", "Mailman", "Cop"),
        ("Psychologist", "Vigilante", "Traitor"),
        ("Checker", "Cop", None),
    ],
)
def test_k42_checks(checker, yes, no):
    game = normal(Ann=checker, Bob=yes, Cy=no or "Cop", Max="Goon").night(Ann="Bob").night(Ann="Cy")
    assert game.results("Ann", "check") == [("Bob", "yes"), ("Cy", "no" if no else "yes")]


def test_k42_a_check_names_its_aim_and_answers_for_where_it_landed():
    game = normal(Ann="Neapolitan", Bo="Bus Driver", Max="Goon").night(Ann="Tia", Bo="Tia Max")
    assert game.told("Ann", "check") == ['Night 1: you checked Tia for "plain Townie". The answer is no.']


def test_k42_only_a_team_test_is_fooled():
    roles = [("Asker", "check not Town")]
    game = normal(None, roles, Ann="Asker", Bob="Neapolitan", Max="Framer", Nia="Godfather")
    game.night(Ann="Tia", Bob="Tia", Max="Tia").night(Ann="Nia")
    assert (game.results("Ann", "check"), game.result("Bob", "check")) == ([("Tia", "yes"), ("Nia", "no")], "yes")


def test_k42_a_detective_knows_of_every_try_and_a_psychologist_of_none():
    game = normal(Ann="Detective", Bob="Psychologist", Di="Doctor", Max="Goon")
    game.night(Ann="Max", Bob="Max").night(Ann="Max", Max=kill("Tia"), Di="Tia").night(Ann="Max", Bob="Max")
    assert [result for _, result in game.results("Ann", "check") + game.results("Bob", "check")] == [
        *["no", "yes", "yes", "yes", "no"]
    ]


def test_k42_a_universal_finder_names_the_role_under_text():
    game = normal(Ann="Universal Finder", Di="Doctor", Max="Goon")
    assert game.ruling(game.act("Ann", "Di")).code == "bad-text"
    game.night(Ann={"target": "Di", "text": "doc"}).night(Ann={"target": "Di", "text": "Cop"})
    assert game.results("Ann", "check") == [("Di", "yes"), ("Di", "no")]


def test_k42_action_detector_modifier_cop_and_role_watcher():
    game = normal(Ann="Action Detector", Bob="Modifier Cop", Cy="Role Watcher", Di="2-shot Weak Doctor", Max="Goon")
    game.night(Ann="Di", Bob="Di", Cy="Di")
    assert game.results("Ann", "check") == [("Di", "no"), ("Di", "yes")]
    assert game.result("Bob", "modifier cop") == "2 shots, weak"
    assert game.result("Cy", "watcher") == "Action Detector, Modifier Cop"


def test_k42_a_partner_who_dies_tonight_is_nobody_to_talk_to():
    game = normal(Ann="Traffic Analyst", Bob="Mason", Cy="Mason", Max="Goon").night(Ann="Bob", Max=kill("Cy"))
    assert game.result("Ann", "check") == "no"


def test_k43_a_weak_doctor_saves_a_godfather_and_dies():
    game = normal(Di="Weak Doctor", Vic="Vigilante", Max="Godfather", Bo="Doctor").night(Di="Max", Vic="Max", Bo="Di")
    assert game.dead == ["Di"]


def test_k43_why_cites_the_rule_by_which_a_weak_role_dies():
    game = normal(Di="Weak Doctor", Max="Goon").night(Di="Max")
    assert game.acts("Di")[0].why.endswith("and so its performer dies (K43).")


def test_k43_an_unmet_condition_is_no_visit_and_spends_the_shot():
    game = normal(Ann="1-shot Loyal Cop", Tr="Tracker", Max="Goon").night(Ann="Max", Tr="Ann")
    assert (game.result("Ann", "investigate"), game.result("Tr", "tracker")) == ("no result", "nowhere")
    assert (game.acts("Ann")[0].outcome, game.ruling(game.act("Ann", "Tia")).code) == ("blocked", "no-shots")


def test_k43_lazy_fails_against_the_last_outsider():
    game = normal(Ann="Lazy Cop", Max="Goon", Nia="Goon", Vic="Vigilante").night(Ann="Max", Vic="Nia").night(Ann="Max")
    assert game.results("Ann", "investigate") == [("Max", "Mafia"), ("Max", "no result")]


@pytest.mark.parametrize(
    ("role", "order"),
    [("Doctor", "Tia"), ("Roleblocker", "Max"), ("Bus Driver", "Tia Tom"), ("Rolestopper", "Tia"), ("Shield", "Max")],
)
def test_k43_a_personal_action_leaves_the_teams_kill_alone(role, order):
    assert normal(Ann=f"Personal {role}", Max="Goon").night(Ann=order, Max=kill("Tia")).dead == ["Tia"]
    assert "Tia" not in normal(Ann=role, Max="Goon").night(Ann=order, Max=kill("Tia")).dead


@pytest.mark.parametrize("immune", ["Ascetic", "Cop-Immune", "Doctor (immune to investigations)"])
def test_k44_an_action_on_an_immune_player_fails_and_is_seen(immune):
    game = normal(Ann="Cop", Bob=immune, Tr="Tracker", Max="Goon").night(Ann="Bob", Tr="Ann", Max=kill("Bob"))
    assert (game.result("Ann", "investigate"), game.result("Tr", "tracker"), game.dead) == ("no result", "Bob", ["Bob"])


def test_k44_a_bus_with_an_immune_passenger_fails_whole():
    assert normal(Ann="Ascetic", Bo="Bus Driver", Max="Goon").night(Bo="Tia Ann", Max=kill("Tia")).dead == ["Tia"]


@pytest.mark.parametrize(
    ("killer", "victim", "dead"), [("Goon", "", []), ("Strongman", "", ["Bob"]), ("Goon", "Macho", ["Bob"])]
)
def test_k44_what_a_rolestop_stops(killer, victim, dead):
    game = normal(Ann="Rolestopper", Bob=victim, Cy="Cop", Max=killer).night(Ann="Bob", Cy="Bob", Max=kill("Bob"))
    assert (game.result("Cy", "investigate"), game.dead) == ("no result", dead)


def test_k44_a_rolestop_stops_a_block_and_an_alien_blocks_too():
    game = normal(Ann="Rolestopper", Cy="Cop", Max="Consort", Al="Alien").night(Ann="Cy", Max="Cy", Cy="Max")
    game.night(Al="Cy", Cy="Max", Max=kill("Cy"))
    assert ([result for _, result in game.results("Cy", "investigate")], game.dead) == (["Mafia", "no result"], [])


def test_k44_a_strengthened_block_goes_through_a_block():
    game = normal(Ann="Strengthener", Bob="Roleblocker", Max="Consort", Nia="Goon")
    assert game.night(Ann="Bob", Max="Bob", Bob="Nia", Nia=kill("Tia")).dead == []
    assert game.night(Ann="Bob", Max="Ann", Bob="Nia", Nia=kill("Tia")).dead == []


def test_k45_a_friendly_neighbor_tells_whom_it_landed_on():
    game = normal(Ann="Friendly Neighbor", Max="Mafia Redirector").night(Ann="Tia", Max="Ann Tom")
    assert (game.told("Tom", "team shown"), game.told("Tia", "team shown")) == (["Night 1: Ann is Town."], [])


def test_k45_loud_announcing_letters_and_shown_results():
    game = normal(Ann="Loud Cop", Bob="Fruit Vendor", Cy="Mailman", Di="Security Guard", Max="Goon")
    game.night(Ann="Tia", Bob="Tia", Cy={"target": "Tia", "text": "Do not {lynch} me"}, Di="Tia")
    assert [game.results("Tia", kind) for kind in ("loud", "announcing", "letter", "shown result")] == [
        [("Ann", "")],
        [("", "visit")],
        [("", "Do not {lynch} me")],
        [("watch", "Ann, Bob, Cy")],
    ]
    assert game.results("Di", "watcher") == []
    assert game.night(Ann="Tom", Max=kill("Tom")).results("Tom", "loud") == []


def test_k45_an_innocent_child_is_confirmed_on_request_or_by_itself():
    game = normal(
        BY_DAY, Ann="Innocent Child", Bob="Night 2 Innocent Child", Cy="Innocent Child (at start)", Max="Goon"
    )
    assert game.posts("confirmation") == ["The host confirms\nCy is confirmed as Town."]
    game.by_day("Ann", action="confirm")
    game.close().night()
    assert [post.split()[3] for post in game.posts("confirmation")] == ["Cy", "Ann", "Bob"]


def test_k45_an_informed_player_knows_one_holder_and_no_death_shows_of_what():
    game = normal(Ann="Informed of Cop", Cy="Mafia Cop", Max="Goon").night(Max=kill("Ann"))
    assert "You know that Cy is Mafia, with the role Cop." in game.told("Ann", "role")[0]
    assert game.flips("public") == {"Ann": ("Town", "Informed")}


def test_k46_a_recruit_joins_although_the_recruiter_dies():
    game = normal(Ann="Neighborizer", Bob="Mafia Encryptor", Max="Goon").night(Ann="Bob", Max=kill("Ann"))
    assert "Ann's chat: Bob, by day and by night" in game.status("Chats")
    assert game.results("Bob", "chat") == [("by day and by night", "Bob")]
    assert (game.status("Chats", "Bob"), game.results("Max", "chat")) == (None, [])


def test_k46_neighbors_learn_no_teams_and_a_masonizers_recruits_do():
    game = normal(Ann="Neighbor", Max="Mafia Neighbor", Bob="Masonizer").night(Bob="Max").night(Bob="Tia")
    assert "Mafia" not in game.told("Ann", "role")[0]
    assert game.told("Bob", "chat") == ["A chat of yours now has Bob (Town) and Tia (Town), by night."]


def test_k46_daytalk_ends_with_the_encryptor_unless_all_have_it():
    assert "by day" in normal({"Daytalk": "yes"}, Max="Goon", Nia="Goon").status("Chats")
    game = normal(BY_DAY, Max="Goon", Nia="Encryptor").lynch("Nia")
    assert game.results("Max", "chat") == [("by night", "Max")]


def test_k47_a_non_consecutive_cop_rests_although_she_was_blocked():
    game = normal(Ann="Non-Consecutive Cop", Max="Consort").night(Ann="Max", Max="Ann")
    assert game.ruling(game.act("Ann", "Max")).code == "consecutive"
    assert game.night().outcome(game.act("Ann", "Max")) == "counted"


@pytest.mark.parametrize(
    ("role", "nights"),
    [("Night 2 Cop", [2]), ("Cop (nights 1, 3)", [1, 3]), ("Novice Odd-Night Cop", [3]), ("Roaming Cop", [1])],
)
def test_k47_limits(role, nights):
    game = normal(Ann=role, Max="Goon")
    for _ in range(4):
        game.act("Ann", "Max")
        game.night()
    assert [act.phase for act in game.acts("Ann")] == [f"Night {night}" for night in nights]


def test_k47_an_activated_vest_holds_only_on_a_night_when_it_is_activated():
    game = normal(Ann="Activated Bulletproof", Max="Consort", Cy="Cop")
    assert game.night(Ann={"action": "activate"}, Max=kill("Ann"), Cy="Ann").dead == []
    assert game.result("Cy", "investigate") == "Town"
    assert game.night(Max=kill("Ann")).dead == ["Ann"]


def test_k47_a_multitasker_keeps_the_latest_row_for_each_ability():
    game = normal(Ann="Multitasking Cop Doctor", Max="Goon")
    for action, target in (("protect", "Tom"), ("investigate team", "Max"), ("protect", "Tia")):
        game.act("Ann", target, action=action)
    assert (game.night(Max=kill("Tia")).dead, game.result("Ann", "investigate")) == ([], "Mafia")


def test_k48_a_day_kill_is_final_unsigned_and_resets_the_votes():
    game = normal(BY_DAY, Ann="Dayvig", Bob="Bulletproof", Max="Goon", Nia="Goon")
    game.vote("Tom", "Ty")
    first, second = game.by_day("Ann", "Max"), game.by_day("Ann", "Nia")
    assert (game.outcome(first), game.ruling(second).code) == ("counted", "once-a-day")
    assert (game.deaths("public"), game.count("Day 1")) == ([("Day 1", "Max", "killed")], {})
    assert "Ann" not in game.posts("death")[0]
    game.close().close().by_day("Ann", "Bob")
    game.close().close().by_day("Ann", "Nia")
    assert (game.dead, game.status("Winner")) == (["Max", "Nia"], "Town")


def test_k48_a_day_cop_hears_at_once_and_a_desperado_backfires():
    game = normal(BY_DAY, Ann="Day Cop", Bob="Desperado", Max="Goon")
    game.by_day("Ann", "Max")
    game.by_day("Bob", "Tia")
    assert (game.result("Ann", "investigate"), game.dead) == ("Mafia", ["Bob"])
    assert game.ruling(game.by_day("Tia", "Max")).code == "no-action"


def test_k48_a_vengeful_row_counts_after_the_lock_and_a_day_kill_does_not():
    game = normal(BY_DAY, townies=0, Ann="Vengeful", Bob="Dayvig", Max="Goon")
    game.vote("Ann", "Bob", "Max")
    assert game.ruling(game.by_day("Bob", "Max")).code == "late-row"
    game.by_day("Ann", "Max")
    assert game.close().deaths() == [("Day 1", "Ann", "lynched"), ("Day 1", "Max", "killed")]
    assert game.status("Winner") == "Town"


def test_k48_a_paranoid_gun_owner_shoots_every_visitor():
    game = normal(Ann="Paranoid Gun Owner", Cy="Cop", Di="Doctor", Max="Ninja", Nia="Goon")
    assert game.night(Cy="Ann", Di="Cy", Max=kill("Ann")).dead == ["Ann", "Max"]
    assert game.result("Cy", "investigate") == "Town"


def test_k48_last_nights_janitor_does_not_hide_a_day_kill():
    game = normal(Ann="Dayvig", Max="Janitor")
    game.act("Max", "Tia")
    game.close().by_day("Ann", "Tia")
    assert game.flips("public") == {"Tia": ("Town", "Vanilla Townie")}


def test_k49_a_hider_lives_or_dies_with_their_host():
    game = normal(Ann="Hider", Di="Doctor", Max="Goon").night(Ann="Tia", Di="Tia", Max=kill("Tia"))
    assert game.night(Ann="Tia", Max=kill("Ann")).dead == []
    assert game.night(Ann="Tia", Max=kill("Tia")).dead == ["Ann", "Tia"]


def test_k49_a_babysitter_takes_the_target_and_their_lover_along():
    game = normal(Ann="Babysitter", Bob="Lover", Cy="Bulletproof Lover", Max="Goon").night(Ann="Bob", Max=kill("Ann"))
    assert game.deaths() == [("Night 1", name, "killed") for name in ("Ann", "Bob", "Cy")]


def test_k49_a_shield_takes_the_kill_and_lovers_follow_a_lynch():
    game = normal(Ann="Shield", Bob="Lover", Cy="Lover", Max="Goon")
    game.act("Ann", "Max")
    game.act("Max", kill="Tia")
    assert game.close().lynch("Bob").dead == ["Ann", "Bob", "Cy"]


def test_k50_a_deputy_acts_once_a_cop_has_died():
    game = normal(Ann="2-shot Deputy", Cy="Odd-Night Cop", Max="Goon")
    assert game.ruling(game.act("Ann", "Max")).code == "no-action"
    game.night(Max=kill("Cy")).night(Ann="Max")
    assert (game.results("Ann", "backup"), game.result("Ann", "investigate")) == ([("", "Cop")], "Mafia")
    assert "1 shot left" in game.status("Shots left", "Ann")


def test_k50_a_universal_backup_gets_the_shots_that_are_left():
    game = normal(Ann="Universal Backup", Vic="2-shot Vigilante", Max="Janitor", Nia="Goon")
    game.night(Vic="Tia", Max=kill("Vic", target="Vic")).night(Ann="Nia")
    assert (game.dead, game.ruling(game.act("Ann", "Max")).code) == (["Vic", "Tia", "Nia"], "no-shots")


def test_k50_an_enablers_death_takes_the_ability_in_silence():
    game = normal(Ann="Cop Enabler", Bob="JOAT (Cop, Doctor)", Cy="Cop", Max="Goon").night(Cy="Max", Max=kill("Ann"))
    game.night(Cy="Max", Bob={"action": "investigate team", "target": "Max"})
    assert [game.results(cop, "investigate") for cop in ("Cy", "Bob")] == [
        [("Max", "Mafia"), ("Max", "no result")],
        [("Max", "no result")],
    ]


def test_k50_a_modifier_can_be_enabled_and_its_holder_does_not_learn_of_the_loss():
    game = normal(Ann="Ascetic Enabler", Bob="Ascetic", Cy="Cop", Max="Goon").night(Max=kill("Ann")).night(Cy="Bob")
    assert game.result("Cy", "investigate") == "Town"
    assert "Every action on you fails" in game.role_now("Bob")
    game = normal(Ann="Strongman Enabler", Di="Doctor", Max="Strongman").night(Max=kill("Ann"), Di="Ann")
    assert game.night(Max=kill("Tia"), Di="Tia").dead == ["Ann"]


def test_k50_naming_a_role_that_nobody_has_is_a_warning():
    assert "nobody else has" in normal(Ann="Nurse", Max="Goon", start=False).setup_problems("warning")[0]


def test_k51_a_traitor_is_outside_the_team_and_dies_with_it():
    game = normal(Ann="Traitor", Max="Goon")
    assert ("Max" in game.told("Ann", "role")[0], "Ann" in game.told("Max", "role")[0]) == (True, False)
    assert game.ruling(game.act("Ann", kill="Tia")).code == "no-team-kill"
    game.act("Max", kill="Tia")
    assert (game.results("Ann", "team"), game.status("Mafia orders", "Ann")) == ([], None)
    assert (game.close().lynch("Max").dead, game.status("Winner")) == (["Tia", "Max", "Ann"], "Town")


def test_k51_a_recruitable_traitor_joins_instead_of_dying():
    assert normal(Ann="Traitor", Max="Goon").night(Max=kill("Ann")).dead == ["Ann"]
    game = normal(Ann="Recruitable Traitor", Max="Goon").night(Max=kill("Ann")).night(Ann=kill("Tia"))
    assert (game.dead, game.results("Max", "chat")) == (["Tia"], [("by night", "Ann and Max")])


def test_k51_a_traitor_whose_enabler_dies_joins():
    game = normal(Ann="Traitor", Bob="Traitor Enabler", Max="Goon").night(Max=kill("Bob"))
    assert game.night(Ann=kill("Tia")).dead == ["Bob", "Tia"]


def test_k52_a_gift_is_one_shot_and_outlives_its_giver():
    game = normal(Ann="Inventor (Tracker, Cop)", Max="Goon")
    assert game.ruling(game.act("Ann", "Tia", action="give")).code == "which-action"
    game.night(Ann={"action": "give", "text": "track", "target": "Tia"}, Max=kill("Ann"))
    game.night(Tia="Max", Max=kill("Tom"))
    assert (game.results("Tia", "gift"), game.result("Tia", "tracker")) == ([("", "track")], "Tom")
    assert game.ruling(game.act("Tia", "Max")).code == "no-shots"


def test_k54_a_team_may_have_no_kill():
    game = normal({"No team kill": "Mafia"}, Max="Goon", Wes="Werewolf")
    assert ["kill a night" in game.told(name, "role")[0] for name in ("Max", "Wes")] == [False, True]
    assert (game.ruling(game.act("Max", kill="Tia")).code, game.night(Wes=kill("Tia")).dead) == (
        "no-team-kill",
        ["Tia"],
    )


def test_k54_the_last_mafioso_gives_up():
    game = normal({"Mafia loses at": 1, **BY_DAY}, Max="Goon", Nia="Goon", Oz="Goon").lynch("Max").close().lynch("Nia")
    assert (game.dead, game.status("Winner")) == (["Max", "Nia", "Oz"], "Town")


@pytest.mark.parametrize("empty", ["Lover", "Doctor Enabler"])
def test_k50_a_universal_backup_passes_over_a_role_that_it_cannot_take(empty):
    lovers = {"Di": "Lover"} if empty == "Lover" else {"Di": "Doctor"}
    game = normal(Ann="Universal Backup", Bob=empty, Cy="Weak Cop", Max="Goon", **lovers).night(Max=kill("Bob"))
    assert game.results("Ann", "backup") == []
    assert game.night(Max=kill("Cy")).results("Ann", "backup") == [("", "Weak Cop")]
    assert "Your role is Weak Cop" in game.told("Ann", "role")[-1]


def test_k50_a_universal_backup_does_not_take_the_name_of_a_lover():
    game = normal(Ann="Universal Backup", Bob="Lover Cop", Di="Lover", Max="Goon").night(Max=kill("Bob"))
    assert game.results("Ann", "backup") == [("", "Cop")]


def test_k51_a_recruited_traitor_and_the_team_are_both_told():
    game = normal(Ann="Recruitable Traitor", Max="Goon").night(Max=kill("Ann"))
    assert game.results("Max", "recruited") == [("Ann", "")]
    assert "Your team has one kill" in game.told("Ann", "role")[-1]
