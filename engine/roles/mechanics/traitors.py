"""A mafioso whom the team does not know (K51)."""

from collections.abc import Iterator

from engine.roles.effects import AfterDeaths, Effect, Kill, Resolution, SetRole, Tell
from engine.roles.factions import insiders
from engine.roles.mechanics.backups import without
from engine.roles.player_state import PlayerState
from engine.roles.resolve_night import InsteadOfDying, NightAction, ResolvedNight
from engine.roles.role import Trait


def _die_with_team(owner: PlayerState, resolution: Resolution) -> Iterator[Effect]:
    if not insiders(resolution.players, owner.team):
        yield Kill(owner.seat)


def _join_team(owner: PlayerState, kill: NightAction, night: ResolvedNight) -> list[Effect] | None:
    if owner.is_insider or not kill.is_team_kill or night.players[kill.performer].team != owner.team:
        return None
    team = insiders(night.players, owner.team)
    news = "{phase}: your kill reached {about}, who is your traitor, and has joined you instead of dying."
    return [
        SetRole(owner.seat, without(owner.role, TRAITOR, RECRUITABLE), spent=owner.spent),
        Tell(
            owner.seat,
            "recruited",
            "{phase}: your team found you, and you have joined it.",
            if_alive=True,
            of_new_role=True,
        ),
        *(Tell(seat, "recruited", news, about=owner.seat, if_alive=True) for seat in team),
    ]


TRAITOR = Trait(
    "traitor",
    "You are not in your team's chat, and cannot make its kill, which can kill you. "
    "You die when only traitors are left.",
    {"traitor": True},
    tags={"outside team"},
    hooks=(AfterDeaths(_die_with_team),),
)
RECRUITABLE = Trait(
    "recruitable",
    "If your team's kill reaches you, you join the team instead of dying.",
    {"recruitable": True, "unrecruitable": False},
    hooks=(InsteadOfDying(_join_team),),
)
ENTRIES = (TRAITOR, RECRUITABLE)
