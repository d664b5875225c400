"""`Form Night`: what a player may order (K8 to K10). Whether a row counts rests only on what its sender knows (K25)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.core.state import GameState
from engine.model.audit import AcceptedRow
from engine.model.forms import Form, Question, Shape, Who
from engine.model.problems import Rejected, did_you_mean, listed, quote
from engine.model.seats import Seat
from engine.model.settings import Settings
from engine.night.actions import ActionKind
from engine.roles.effects import Draw
from engine.roles.factions import makes_team_kill
from engine.roles.mechanics.abilities import KILL, LONE_KILL, TEAM_KILL
from engine.roles.mechanics.table import ABILITIES, ABILITY_CALLED
from engine.roles.player_state import Players, PlayerState
from engine.roles.resolve_night import Order
from engine.roles.role import Ability, RoleAbility
from engine.roles.settings import KILL_AND_ACT
from engine.roles.wording import normalize_compact

NONE, SPECIAL_KILL = "None", "special kill"
ACTIONS = (*(each.name for each in ABILITIES if each is not TEAM_KILL and not each.passive), SPECIAL_KILL, NONE)
LONGEST_TEXT = 2000
PLAIN_KILL = RoleAbility(TEAM_KILL)


@dataclass(frozen=True)
class NightRow:
    """What one player's standing row orders."""

    use: Order | None = None
    kill: Order | None = None  # the team's kill
    more: tuple[Order, ...] = field(default=(), kw_only=True)  # of a combined or multitasking role (K47)

    def __str__(self) -> str:
        return " ".join(order_text(order) for order in (*self.more, self.use, self.kill) if order) or "No action."


SECOND_TARGET = Question("Second target", "The other passenger of a bus, or where a redirect leads.", names=Who.LIVING)
TEXT = Question(
    "Text", "Only if your role message asks for it: a message, a role, or which ability.", Shape.TEXT, is_rare=True
)
NIGHT: Form[NightRow] = Form(
    "Night",
    "Your orders for the night. Your latest row replaces the earlier ones whole, unless your role is multitasking.",
    (
        Question("Action", "One of your role's abilities. With only one, just name its Target.", words=ACTIONS),
        Question("Target", "Whom it is aimed at.", names=Who.LIVING),
        SECOND_TARGET,
        Question("Team kill", "Mafiosi only: the victim, if you make your team's kill.", names=Who.LIVING),
        TEXT,
    ),
)


def order_text(order: Order, name: str = "") -> str:
    ability, targets = order.ability.ability, order.targets
    label = (SPECIAL_KILL if order.ability.shots else ability.name) if ability is TEAM_KILL else order.ability.label
    name = name or label[0].upper() + label[1:]
    on = f"{targets[0]}, toward {targets[1]}" if ability.kind is ActionKind.REDIRECT else listed(targets)
    return f"{name}{on and f' on {on}'}{order.text and f', with the text: {order.text}'}."


def killers(players: Players, rows: Mapping[Seat, NightRow]) -> dict[str, Seat]:
    """Find who makes each team's kill: the sender of its latest standing row with one (K9)."""
    return {players[seat].team: seat for seat, row in rows.items() if row.kill}


def team_kill(player: PlayerState, night: int, *, special: bool) -> RoleAbility:
    """Choose how the player makes the team's kill. A special way without shots is used whenever it can be."""
    ways = [way for way in player.ready(player.role.team_kills, night) if special or not way.shots]
    return ways[0] if ways else player.role.usual_kill or PLAIN_KILL


def read_row(game: GameState, row: AcceptedRow, player: PlayerState, night: int) -> NightRow:
    """Read the row, and add what a combined or a multitasking role does besides (K47)."""
    read = _read_row(game, row, player, night)
    if read.use and "combined" in player.role.tags:
        others = (own for own in player.ready(player.role.night_abilities, night) if own != read.use.ability)
        return replace(read, more=tuple(read_order(game, row, "Target", player, own) for own in others))
    earlier = game.standing(NIGHT, row.phase).orders.get(player.seat)
    if earlier and "multitasking" in player.role.tags and (read.use or read.kill):
        kept = (order for order in (*earlier.more, earlier.use) if order)
        more = tuple(order for order in kept if not read.use or order.ability != read.use.ability)
        return NightRow(read.use, read.kill or earlier.kill, more=more)
    return read


def _read_row(game: GameState, row: AcceptedRow, player: PlayerState, night: int) -> NightRow:
    ability = read_action(row["Action"], (*player.abilities, *player.role.team_kills))
    own_kill = any(own.ability is KILL for own in player.abilities)
    kills = ability is TEAM_KILL or (ability is KILL and player.is_mafia and not own_kill)
    use = None if kills else read_use(game, row, player, player.abilities, ability, night)
    if not kills and not row["Team kill"]:
        return NightRow(use)
    if not player.is_mafia:
        fix = "Name your victim under Target." if own_kill else "Leave it empty."
        raise Rejected("not-mafia", f"Team kill is for mafiosi, and you are {player.team}. {fix}")
    if not makes_team_kill(player, game.settings):
        why = "Your team has no kill in this game" if player.is_insider else "A traitor cannot make the team's kill"
        raise Rejected("no-team-kill", f"{why}. Leave Team kill empty.")
    if use and not game.settings[KILL_AND_ACT] and "multitasking" not in player.role.tags:
        text = "In this game the player who makes the team's kill does nothing else. Send only one of the two."
        raise Rejected("kill-and-act", text)
    if normalize_compact(row["Action"]).startswith(normalize_compact(SPECIAL_KILL)):
        kill = usable(player, player.role.team_kills, TEAM_KILL, night, row)
    else:
        kill = team_kill(player, night, special=False)
    victim = read_target(game, row, "Team kill" if row["Team kill"] or not row["Target"] else "Target", player, kill)
    if kills and row["Target"] and game.names.seat(row["Target"]) != victim:
        raise Rejected("two-victims", "Target and Team kill name different victims. Name just one, under Team kill.")
    return NightRow(use, Order(player.seat, kill, (victim,)))


def read_action(text: str, abilities: Sequence[RoleAbility]) -> Ability | None:
    """Read an `Action`. One of `abilities` may be named in full, as in `give track`."""
    name = normalize_compact(text)
    if name in ("", "none", "noaction"):
        return None
    if own := next((own for own in abilities if normalize_compact(own.label) == name), None):
        return own.ability
    if (ability := ABILITY_CALLED.get(name)) and not ability.passive:
        return ability
    fix = f"{did_you_mean(text, ACTIONS)} Choose an ability of yours, or None."
    raise Rejected("bad-choice", f"Action cannot be {quote(text)}.{fix}")


def read_use(
    game: GameState,
    row: AcceptedRow,
    player: PlayerState,
    abilities: Sequence[RoleAbility],
    ability: Ability | None,
    night: int,
) -> Order | None:
    if ability is None and (row["Action"] or not (row["Target"] or row["Second target"])):
        if not row["Team kill"] and (owed := _owed(player, abilities, night)):
            raise Rejected("compulsive", f"Your {min(owed)} is compulsive. Order it, or its target will be drawn.")
        return None
    if not abilities:
        kills = makes_team_kill(player, game.settings)
        fix = "To kill, name the victim under Team kill, and leave the rest empty." if kills else ""
        raise Rejected(
            "no-action", f"Your role has no night action of its own. {fix or 'You need not send this form.'}"
        )
    if ability is None:
        usual = [own for own in abilities if own.ability is not LONE_KILL]
        ability, *others = dict.fromkeys(own.ability for own in player.ready(usual, night) or usual)
        if others and "combined" not in player.role.tags:
            names = listed([each.name for each in (ability, *others)], "or")
            raise Rejected("empty-action", f"Action is empty. Choose {names}.")
    return read_order(game, row, "Target", player, usable(player, abilities, ability, night, row))


def usable(
    player: PlayerState, abilities: Sequence[RoleAbility], ability: Ability, night: int, row: AcceptedRow
) -> RoleAbility:
    """Find the player's `ability` that can be used tonight, or reject the row."""
    matching = [own for own in abilities if own.ability is ability]
    if not matching:
        choices = abilities if ability is not TEAM_KILL else player.abilities
        names = listed([*dict.fromkeys(own.ability.name for own in choices), NONE], "or")
        name = SPECIAL_KILL if ability is TEAM_KILL else ability.name
        raise Rejected("not-your-action", f"Your role has no {name}. Choose {names}.")
    matching = named_in_full(matching, row) or matching
    ready = player.ready(matching, night)
    if len(labels := dict.fromkeys(own.label for own in ready)) > 1 and "combined" not in player.role.tags:
        raise Rejected("which-action", f"You have several of these. Under Text, write {listed(labels, 'or')}.")
    best = (ready or [own for own in matching if own.works_on(night)] or matching)[0]
    if refusal := player.refusal(best, night):
        raise Rejected(refusal[0], f"Your {ability.name} {refusal[1]}")
    return best


def named_in_full(abilities: Sequence[RoleAbility], row: AcceptedRow) -> list[RoleAbility]:
    """A form offers only `give`, so `Text` may say `track`, or `give track`."""
    names = {normalize_compact(text) for text in (row["Action"], row["Text"], row["Action"] + row["Text"])}
    return [own for own in abilities if normalize_compact(own.label) in names]


def read_text(row: AcceptedRow, own: RoleAbility) -> str:
    text = row["Text"].strip() if "takes text" in own.tags else ""
    if "takes text" in own.tags and not 0 < len(text) <= LONGEST_TEXT:
        raise Rejected("bad-text", f"Your {own.ability.name} needs a Text, of at most {LONGEST_TEXT:,} letters.")
    return text


def read_order(game: GameState, row: AcceptedRow, question: str, player: PlayerState, own: RoleAbility) -> Order:
    """Read the ability's targets from `question` and, if it takes two, from `Second target`."""
    targets = [read_target(game, row, question, player, own)] if own.ability.targets else []
    if own.ability.kind is ActionKind.REDIRECT:
        targets.append(game.living(row["Second target"], "Second target"))
    elif own.ability.targets == 2:
        targets.append(read_target(game, row, "Second target", player, own))
        if targets[0] == targets[1]:
            text = f"A {own.ability.name} needs two different players, and both are {targets[0]}. Change Second target."
            raise Rejected("same-targets", text)
    return Order(player.seat, own, tuple(targets), text=read_text(row, own))


def read_target(game: GameState, row: AcceptedRow, question: str, player: PlayerState, own: RoleAbility) -> Seat:
    target = game.living(row[question], question)
    if refusal := player.barred(own).get(target):
        raise Rejected(refusal[0], f"{question} {refusal[1]}")
    return target


def night_orders(
    players: Players, rows: Mapping[Seat, NightRow], night: int, draw: Draw, settings: Settings
) -> Iterator[Order]:
    """Turn the standing rows into orders, and draw each compulsive action that was not sent (K9, K10)."""
    killer_of, no_row, kill_and_act = killers(players, rows), NightRow(), settings[KILL_AND_ACT]
    for player in [player for player in players.values() if player.alive]:
        row = rows.get(player.seat, no_row)
        use, kill = row.use, row.kill
        if kill and killer_of[player.team] != player.seat:
            yield kill._replace(dropped_for=killer_of[player.team])
            kill = None
        elif player.role.team_kills and player.team not in killer_of and (kill_and_act or not use):
            ways = player.role.team_kills if makes_team_kill(player, settings) else ()
            kill = _draw_order(player, players, ways, night, draw)
            killer_of |= {player.team: player.seat} if kill else {}
        more = row.more
        if not use and not more and player.abilities and (kill_and_act or not kill):
            use = _draw_order(player, players, player.abilities, night, draw)
            others = player.ready(player.role.night_abilities, night) if "combined" in player.role.tags else []
            more = tuple(use._replace(ability=own) for own in others if own != use.ability) if use else ()
        # By label, since the order in which a multitasking player sent their rows must not matter.
        if more:
            yield from sorted(filter(None, (*more, use)), key=lambda order: order.ability.label)
        elif use:
            yield use
        if kill:
            yield kill


def _owed(player: PlayerState, abilities: Sequence[RoleAbility], night: int) -> dict[str, RoleAbility]:
    compulsive = [own for own in abilities if "compulsive" in own.tags]
    return {own.ability.name: own for own in player.ready(compulsive, night)} if compulsive else {}


def _draw_order(
    player: PlayerState, players: Players, abilities: tuple[RoleAbility, ...], night: int, draw: Draw
) -> Order | None:
    if not (owed := _owed(player, abilities, night)):
        return None
    own = owed[draw(f"action|{player.seat}", owed)[0]]
    count, spared, barred = own.ability.targets, player.team if own.ability is TEAM_KILL else "", player.barred(own)
    allowed = [p.seat for p in players.values() if count and p.alive and p.seat not in barred and p.team != spared]
    if len(allowed) < count:
        return None
    return Order(player.seat, own, tuple(draw(f"target|{player.seat}", allowed)[:count]), is_drawn=True)
