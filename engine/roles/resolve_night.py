"""One night as a pure function, and the moments in it at which a mechanic's hooks are called."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple, cast

from engine.model.events import Cause
from engine.model.seats import Seat
from engine.night.actions import Action, Failure
from engine.night.resolver import REDIRECT, drawn, resolve
from engine.roles.effects import Draw, Effect, Kill, Options, Resolution, Result, SpendShot, Tell, in_seat_order
from engine.roles.player_state import Players, PlayerState
from engine.roles.role import Hook, Protection, RoleAbility, Tag

NO_RESULT = "no result"
ABSENT = Failure("{target} is not there.")
REMOVED = Failure("It names {removed}, who died before the night ended (C7).")
DROPPED = Failure("The team has one kill, and the row of {killer} came later ({one_kill}).", "dropped")
Seats = tuple[Seat, ...]


class Order(NamedTuple):
    performer: Seat
    ability: RoleAbility
    targets: Seats  # a redirect's second target is where the actions go
    is_drawn: bool = False  # the player did not choose the targets
    dropped_for: Seat | None = None  # the teammate who makes the team's kill instead
    text: str = ""  # the answer to Text
    fails: Failure | None = None  # why it cannot work, wherever it is aimed
    spends: RoleAbility | None = None  # the ability that pays the shot, if a hook has changed `ability`
    is_paid: bool = False  # the shot was spent in another night, by a time traveller


@dataclass(slots=True, eq=False)
class NightAction(Action):
    """An order with all that came of it."""

    order: Order = field(kw_only=True)
    result: Result = ""
    protections: "tuple[NightAction, ...]" = ()  # of a kill: all that were on its target
    stopped_by: "tuple[NightAction, ...]" = ()  # of a kill: the protections that stopped it
    survived: bool = False  # of a kill: a trait of its target stopped it
    stopped: "NightAction | None" = None  # of a protection: the last kill that it stopped


@dataclass(eq=False)
class ResolvedNight(Resolution):
    actions: list[NightAction] = field(default_factory=list)  # one for each order, then any that hooks added

    taken: set[Seat] = field(default_factory=set)  # whom a kill took, as against a link or a weakness

    def landed_on(self, tag: Tag) -> list[Seat]:
        return [seat for action in self.actions if tag in action.order.ability.tags for seat in action.landed]

    def made_by(self, seat: Seat) -> list[NightAction]:
        """List the player's actions, without void orders."""
        return [action for action in self.actions if action.performer == seat and not _is_void(action)]


# A hook that takes a `PlayerState` is called for each owner of its mechanic. The others are called for each use.


class AltersOrder(Hook[Callable[[PlayerState, Order], Order]]):
    """Anybody's order is about to become an action. Return it as it will be carried out."""


class Aims(Hook[Callable[[NightAction, Seats, ResolvedNight], Seats | Failure]]):
    """The action is about to land on these players. Return where it lands, or why it fails."""


class BeforeLanding(Hook[Callable[[PlayerState, NightAction, Seats, ResolvedNight], Seats | Failure]]):
    """Anybody's action is about to land on these players. Return where it lands, or why it fails."""


class AddsActions(Hook[Callable[[PlayerState, ResolvedNight], Iterable[Order]]]):
    """Every action has landed. Return more orders, which nothing blocks, moves or sees."""


class OnLand(Hook[Callable[[NightAction, ResolvedNight], Iterable[Effect]]]):
    """The action has landed. Its effects happen together with the night's deaths."""


class Learns(Hook[Callable[[NightAction, ResolvedNight], Result]]):
    """The action has landed. Return its result."""


class OnSave(Hook[Callable[[NightAction, ResolvedNight], Iterable[Effect]]]):
    """The action, which has a `Protection`, has stopped a kill."""


class Survives(Hook[Callable[[PlayerState, ResolvedNight], Sequence[Effect] | None]]):
    """A kill on the owner has passed every protection. Return None if it kills, or else what surviving costs."""


class InsteadOfDying(Hook[Callable[[PlayerState, NightAction, ResolvedNight], Sequence[Effect] | None]]):
    """Nothing has stopped this kill on the owner. Return None if it kills, or else what happens in its place."""


class AfterUse(Hook[Callable[[NightAction, ResolvedNight], Iterable[Effect]]]):
    """The deaths have happened. It is called for an action that was blocked or failed too."""


class OnDawn(Hook[Callable[[PlayerState, ResolvedNight], Iterable[Effect]]]):
    """The night's deaths have happened, perhaps the owner's too."""


class Explains(Hook[Callable[[NightAction, ResolvedNight], str]]):
    """`Why` is being worded, after the night. Return a template to use in place of the ability's `why`, or "".

    It is followed by the ability's rule, unless it ends with a rule of its own in brackets.
    """


def resolve_night(
    players: Players, orders: Iterable[Order], options: Options, draw: Draw = in_seat_order
) -> ResolvedNight:
    """Land the actions, find their results, judge the kills, and apply the effects. No argument is changed."""
    for player in players.values():
        if player.links and any(link.nightly for link in player.links):
            players = players.changed(player.seat, links=tuple(link for link in player.links if not link.nightly))
    night = ResolvedNight(players, options, draw, actions=[_action(order, players, options) for order in orders])
    _land(night)
    _take_effect(night)
    night.apply([effect for seat, hook in night.players.hooks(OnDawn) for effect in hook(night.players[seat], night)])
    return night


def resolve_trigger(players: Players, order: Order, options: Options, draw: Draw = in_seat_order) -> ResolvedNight:
    """Resolve one action by day. Nothing blocks, moves or sees it (K48)."""
    action = _action(order, players, options)
    moment = ResolvedNight(players, options, draw, actions=[action])
    resolve([action], check=lambda _, targets: _aim(action, targets, moment))
    _take_effect(moment)
    return moment


def _take_effect(night: ResolvedNight) -> None:
    effects: list[Effect] = []
    used: list[tuple[NightAction, Callable[[NightAction, ResolvedNight], Iterable[Effect]]]] = []
    for action in night.actions:
        order, ability = action.order, action.order.ability
        if ability.shots and not _is_void(action) and not order.is_paid:
            spend = SpendShot(action.performer, order.spends or ability)
            effects += [] if "automatic" in ability.tags and spend in effects else [spend]
        hooks = ability.hooks_by_moment
        for learn in hooks.get(Learns, ()):
            action.result = learn(action, night) if action.landed else NO_RESULT
        for hook in hooks.get(OnLand, ()) if action.landed else ():
            effects += hook(action, night)
        if AfterUse in hooks and not _is_void(action):
            used += [(action, hook) for hook in hooks[AfterUse]]
    kills = [*night.options.host_kills, *_judge_kills(night)]
    night.taken.update([kill.player for kill in kills if isinstance(kill, Kill) and kill.cause is Cause.KILLED])
    night.apply(effects + sorted(kills, key=lambda effect: effect.player))
    # The order of a player's messages must not tell the roster order of those who caused them.
    night.apply(sorted([effect for action, hook in used for effect in hook(action, night)], key=_wording))


def _wording(effect: Effect) -> tuple[str, str]:
    return (effect.text, str(effect.result)) if isinstance(effect, Tell) else ("", "")


def _action(order: Order, players: Players, options: Options) -> NightAction:
    for seat, alter in players.hooks(AltersOrder):
        order = alter(players[seat], order)
    performer, aimed, own = order.performer, order.targets, order.ability
    ability, tags = own.ability, own.tags
    aimed, toward = (aimed[:1], aimed[1]) if ability.kind is REDIRECT else (aimed or (performer,), None)
    name = ability.seen_as or ability.name
    action = NightAction(performer, ability.kind, aimed, toward, name, *_flags(tags), order=order)
    if order.dropped_for:
        action.failed = DROPPED
    elif not options.removed.isdisjoint(order.targets):
        action.failed = REMOVED
    elif not options.absent.isdisjoint(order.targets or aimed):
        action.failed = ABSENT
    else:
        action.failed = order.fails
    return action


@lru_cache(maxsize=256)
def _flags(tags: frozenset[Tag]) -> tuple[bool, bool, bool, bool, bool, bool]:
    """Return the fields of `Action` from `unseen` to `hides`."""
    unseen, unblockable, strong = "unseen" in tags, "unblockable" in tags, "strong" in tags
    return unseen, unblockable, strong, "personal" in tags, "team kill" in tags, "unhidden" not in tags


def _aim(action: NightAction, targets: Seats, night: ResolvedNight) -> Seats | Failure:
    for aim in action.order.ability.hooks(Aims):
        if isinstance(found := aim(action, targets, night), Failure):
            return found
        targets = found
    return targets


def _is_void(action: Action) -> bool:
    return action.failed is DROPPED or action.failed is REMOVED


def _land(night: ResolvedNight) -> None:
    players, options = night.players, night.options

    def check(action: Action, targets: Seats) -> Seats | Failure:
        if isinstance(aimed := _aim(cast(NightAction, action), targets, night), Failure):
            return aimed
        targets = aimed
        for seat, hook in players.hooks(BeforeLanding):
            if isinstance(found := hook(players[seat], cast(NightAction, action), targets, night), Failure):
                return found
            targets = found
        return targets

    is_checked = bool(players.hooks(BeforeLanding)) or bool(players.hooks(Aims))
    resolve(
        [action for action in night.actions if not (action.failed and _is_void(action))],
        options.loop_order,
        draw=partial(night.draw, "rivals"),
        foresight=options.foresight,
        at_once=options.blocks_at_once,
        check=check if is_checked else None,
    )
    for order in [order for seat, hook in players.hooks(AddsActions) for order in hook(players[seat], night)]:
        night.actions.append(added := _action(order, players, options))
        added.landed, added.unseen = () if added.failed else added.aimed, True


def _judge_kills(night: ResolvedNight) -> list[Effect]:
    """Let each kill meet the protections on its target, and then the target's own traits (K15)."""
    kills: dict[Seat, list[NightAction]] = {}
    for action in night.actions:
        if action.landed and "kills" in action.order.ability.tags:
            kills.setdefault(action.landed[0], []).append(action)
    return [effect for target in sorted(kills) for effect in _judge_kills_on(target, kills[target], night)]


def _judge_kills_on(target: Seat, kills: list[NightAction], night: ResolvedNight) -> list[Effect]:
    role = night.players[target].role
    rules: dict[NightAction, Protection] = {
        action: rule
        for action in night.actions
        if action.landed and (rule := action.order.ability.ability.protection)
        if any(_covers(action, rule, kill, night) for kill in kills)
    }
    protections: list[NightAction] = []
    if rules or role.hooks(Survives):
        kills = drawn(kills, partial(night.draw, f"kills|{target}"))
        protections = drawn(list(rules), partial(night.draw, f"shields|{target}"))
        protections.sort(key=lambda action: rules[action].rank)
    unused = [each for each in protections if "unprotectable" not in role.tags or not rules[each].is_protection]
    effects: list[Effect] = []
    for kill in kills:
        kill.protections, stoppable = tuple(protections), not is_piercing(kill)
        if stoppable and (able := [each for each in unused if _covers(each, rules[each], kill, night)]):
            first = able[0]
            all_work = night.options.protection_stops_all and not first.order.ability.hooks(OnSave)
            kill.stopped_by, first.stopped = tuple(able) if all_work else (first,), kill
            effects += [effect for hook in first.order.ability.hooks(OnSave) for effect in hook(first, night)]
            unused = unused if all_work or rules[first].stops_all else [each for each in unused if each is not first]
        elif stoppable and _survives(target, night):
            kill.survived = True
        else:
            instead = (hook(night.players[target], kill, night) for hook in role.hooks(InsteadOfDying))
            spared = next(filter(None, instead), None)
            kill.survived = bool(spared)
            effects += spared or [Kill(target)]
    return effects


def is_piercing(kill: NightAction) -> bool:
    return kill.strong or "piercing" in kill.order.ability.tags


def _covers(action: NightAction, rule: Protection, kill: NightAction, night: ResolvedNight) -> bool:
    if action.spares(kill):
        return False
    if rule.covers:
        return rule.covers(action, kill, night)
    return action.landed == kill.landed and (rule.on_self or action.performer != kill.landed[0])


def _survives(target: Seat, night: ResolvedNight) -> bool:
    for hook in night.players[target].role.hooks(Survives):
        if (cost := hook(night.players[target], night)) is not None:
            night.apply(cost)  # now, since the next kill must find the shot spent
            return True
    return False
