"""Modifiers that make an action depend on whom it lands on (K43)."""

from collections.abc import Iterator
from typing import Any

from engine.night.actions import Failure
from engine.roles.effects import Effect, Kill
from engine.roles.mechanics.checks import read_test
from engine.roles.player_state import TOWN
from engine.roles.resolve_night import Aims, Explains, NightAction, OnLand, ResolvedNight, Seats
from engine.roles.role import Hook, Trait
from engine.roles.wording import WORDS

_NO_TEST = r"(?!(?:odd|even|nights?|days?|n ?[0-9]|one|the|same|a|every|each|any)\b)"  # as in `only on odd nights`


def _holds(trait: Trait, action: NightAction, targets: Seats, night: ResolvedNight) -> bool:
    return bool(action.order.ability.value(trait).holds(targets[0], action, night))


def _only_on(action: NightAction, targets: Seats, night: ResolvedNight) -> Seats | Failure:
    if _holds(ONLY_ON, action, targets, night):
        return targets
    return Failure(f"{targets[0]} does not meet its condition, so it counts as blocked (K43).", "blocked")


def _backfire(action: NightAction, targets: Seats, night: ResolvedNight) -> Seats:
    return (action.performer, *targets[1:]) if _holds(BACKFIRES_ON, action, targets, night) else targets


def _die(action: NightAction, night: ResolvedNight) -> Iterator[Effect]:
    if _holds(DIES_ON, action, action.landed, night):
        yield Kill(action.performer)


def _rest(action: NightAction, targets: Seats, night: ResolvedNight) -> Seats | Failure:
    players = night.options.began_with or night.players
    if sum(player.alive and player.team != TOWN for player in players.values()) != 1:
        return targets
    return Failure("It is lazy, and only one player outside Town was alive, so it counts as blocked (K43).", "blocked")


def _condition(name: str, text: str, hooks: tuple[Hook[Any], ...], **short: str) -> Trait:
    wordings: dict[str, Any] = {f"{name} {_NO_TEST}{WORDS}": lambda found: read_test(found[1], is_condition=True)}
    wordings |= {word: lambda _, test=test: read_test(test) for word, test in short.items()}
    names = {test: word for word, test in short.items()}
    examples = (f"{name} Town", *short)
    return Trait(
        name,
        lambda test: text.format(test.words),
        wordings,
        examples=examples,
        scope="ability",
        hooks=hooks,
        named=lambda test: names.get(str(test), f"{name} {test}"),
    )


ONLY_ON = _condition(
    "only on",
    "it works only if {}",
    (Aims(_only_on),),
    loyal="my team",
    disloyal="not my team",
    simple="vanilla",
    complex="not vanilla",
)
_WHY_DEAD = Explains(
    lambda action, night: "It reached {target}, and so its performer dies (K43)" if _died(action, night) else ""
)
DIES_ON = _condition("dies on", "you die if {}", (OnLand(_die), _WHY_DEAD), weak="not Town")
BACKFIRES_ON = _condition("backfires on", "it lands on you if {}", (Aims(_backfire),))
LAZY = Trait(
    "lazy", "it fails once only one player outside Town lives", {"lazy": True}, scope="ability", hooks=(Aims(_rest),)
)
PERSONAL = Trait(
    "personal", "it does not stop, move or see a team's kill", {"personal": True}, scope="ability", tags={"personal"}
)


def _died(action: NightAction, night: ResolvedNight) -> bool:
    return _holds(DIES_ON, action, action.landed, night)


ENTRIES = (ONLY_ON, DIES_ON, BACKFIRES_ON, LAZY, PERSONAL)
