"""`Form Night`: picking powers and ordering a night (P4, P6 to P8)."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from engine.core.offers import Offer, players
from engine.core.state import GameState
from engine.model.audit import AcceptedRow
from engine.model.forms import Form, Question, Shape, Who
from engine.model.names import keyword
from engine.model.problems import Rejected
from engine.model.seats import Choice, Seat
from engine.roles.effects import Draw
from engine.roles.orders import SECOND_TARGET, NightRow, killers, order_text, read_order, read_target
from engine.roles.player_state import MAFIA, Players, PlayerState
from engine.roles.resolve_night import Order
from engine.rulesets.pick_your_power import powers
from engine.rulesets.pick_your_power.powers import MAFIA_POWERS, TOWN_POWERS, Pick, Power

WATCH_NIGHTS = ("Tonight", "Last night")
MAFIA_ACTIONS = ("Kill", "Power", "None")


@dataclass(frozen=True, kw_only=True)
class PowerRow(NightRow):
    """`use` is the order for the mafia power. `target` and `last_night` are for the town power."""

    pick: Pick
    target: Seat | None = None
    last_night: bool = False

    def __str__(self) -> str:
        town, mafia = self.pick
        aim = f" on {self.target or 'a drawn player'}{', last night' if self.last_night else ''}"
        words = f"{town.name}{aim if town.ability else ', no night action'}."
        if mafia and self.use:
            return f"{words} {order_text(self.use, mafia.name)}"
        action = f"kill {self.kill.targets[0]}" if self.kill else "no mafia action"
        return f"{words} {mafia.name}, {action}." if mafia else words


NIGHT: Form[PowerRow] = Form(
    "Night",
    "Your orders for the night. Your latest row replaces the earlier ones whole.",
    (
        Question("Town power", "Night 1 only, for everybody: the power you keep all game.", words=tuple(TOWN_POWERS)),
        Question("Mafia power", "Night 1 only, for mafiosi: one that no teammate holds.", words=tuple(MAFIA_POWERS)),
        Question("Target", "For your town power. Left empty, it is drawn.", names=Who.LIVING),
        Question("Watch night", "Voyeurs only: which night to look at.", words=WATCH_NIGHTS),
        Question("Mafia action", "Mafiosi only, on top of the town power.", words=MAFIA_ACTIONS),
        Question("Mafia target", "Mafiosi only. One player; a Janitor may name several.", Shape.SEVERAL, Who.LIVING),
        SECOND_TARGET,
    ),
)


def read_pick(game: GameState, row: AcceptedRow, player: PlayerState, standing: Mapping[Seat, PowerRow]) -> Pick:
    town = TOWN_POWERS[keyword(row["Town power"], powers.allowed(TOWN_POWERS, game.settings), "Town power")]
    if not player.is_mafia:
        if row["Mafia power"]:
            raise Rejected("not-mafia", "Mafia power is for mafiosi, and you are Town. Leave it empty.")
        return Pick(town)
    mafia = MAFIA_POWERS[keyword(row["Mafia power"], powers.allowed(MAFIA_POWERS, game.settings), "Mafia power")]
    for mate, theirs in standing.items():
        if mate != row.player and theirs.pick.mafia is mafia:
            fix = "Pick another Mafia power, or ask them to."
            raise Rejected("power-taken", f"{mate} has already picked {mafia.name}. {fix}")
    return Pick(town, mafia)


def read_row(game: GameState, row: AcceptedRow, player: PlayerState, pick: Pick, night: int) -> PowerRow:
    town, mafia = pick
    target = read_target(game, row, "Target", player, town.ability) if town.ability and row["Target"] else None
    watched = keyword(row["Watch night"] or "Tonight", WATCH_NIGHTS, "Watch night") if town is powers.VOYEUR else ""
    if watched == "Last night" and night == 1:
        raise Rejected("no-last-night", "There is no last night on Night 1. Watch Tonight.")
    orders = PowerRow(pick=pick, target=target, last_night=watched == "Last night")
    action = keyword(row["Mafia action"] or "None", MAFIA_ACTIONS, "Mafia action")
    if action == "None":
        return orders
    if mafia is None:
        raise Rejected("not-mafia", "Mafia action is for mafiosi, and you are Town. Leave it empty.")
    if action == "Kill":
        return replace(orders, kill=read_order(game, row, "Mafia target", player, powers.KILL))
    if mafia.ability is None:
        raise Rejected("passive-power", f"{mafia.name} is passive, so there is no Power to use. Choose Kill or None.")
    if mafia is powers.JANITOR:
        return replace(orders, use=Order(player.seat, mafia.ability, _read_marks(game, row)))
    return replace(orders, use=read_order(game, row, "Mafia target", player, mafia.ability))


def most_marks(game: GameState) -> int:
    return int(len(game.alive) * game.settings[powers.JANITOR_SHARE] / 100)


def _read_marks(game: GameState, row: AcceptedRow) -> tuple[Seat, ...]:
    marks, most = game.names.players(row["Mafia target"], "Mafia target"), most_marks(game)
    if most == 0:
        raise Rejected("too-few-alive", "With so few alive, a Janitor can mark nobody. Choose Kill or None.")
    if not 1 <= len(marks) <= most:
        raise Rejected("wrong-count", f"Mafia target names {len(marks)} players. Mark at least 1 and at most {most}.")
    for place, mark in enumerate(marks):
        if mark not in game.alive:
            raise Rejected("dead-target", f"Mafia target: {mark} is dead. Mark living players.")
        if mark in marks[:place]:
            raise Rejected("named-twice", f"Mafia target names {mark} twice. Name each player once.")
    return tuple(marks)


def night_orders(
    players: Players, picks: Mapping[Seat, Pick], rows: Mapping[Seat, PowerRow], night: int, draw: Draw
) -> Iterator[Order]:
    """Turn the standing rows into orders. A town power without a target gets a drawn one (P6, P7)."""
    killer, alive = killers(players, rows).get(MAFIA), sorted(players.alive)
    for seat in alive:
        (town, mafia), row = picks[seat], rows.get(seat) or PowerRow(pick=picks[seat])
        if town.ability:
            target = row.target or draw(f"target|{seat}", [other for other in alive if other != seat])[0]
            yield Order(seat, powers.WATCH_LAST_NIGHT if row.last_night else town.ability, (target,), not row.target)
        if row.use:
            yield row.use
        elif row.kill and seat != killer:
            yield row.kill._replace(dropped_for=killer)
        elif row.kill:
            is_ninja = mafia is (powers.ODD_NINJA if night % 2 else powers.EVEN_NINJA)
            yield row.kill._replace(ability=powers.NINJA_KILL) if is_ninja else row.kill


def power_offers(
    game: GameState, player: PlayerState, pick: Pick | None, taken: Collection[Power | None]
) -> list[Offer]:
    """Before the picks are fixed, ask all that any power needs. Afterwards, ask only what the player's own do."""
    town, mafia, target, watch, action, victims, second = NIGHT.questions
    others = players(seat for seat in game.alive if seat != player.seat)

    def explained(offered: Mapping[str, Power]) -> dict[Choice, str]:
        free = (offered[name] for name in powers.allowed(offered, game.settings) if offered[name] not in taken)
        return {power.name: powers.with_share(f"{power.text}.", game.settings) for power in free}

    offers = [] if pick else [Offer(replace(town, required=True), explained(TOWN_POWERS), "You keep it all game.")]
    if player.is_mafia and not pick:
        offers.append(Offer(replace(mafia, required=True), explained(MAFIA_POWERS), "You keep this one too."))
    if not pick or pick.town.ability:
        offers.append(Offer(target, others))
    if pick and pick.town is powers.VOYEUR:
        offers.append(Offer(watch, dict.fromkeys(WATCH_NIGHTS, ""), "Which night to look at."))
    if not player.is_mafia:
        return offers
    power = pick.mafia if pick else None
    actions: dict[Choice, str] = {"Kill": "Make your team's kill.", "Power": "Use your mafia power.", "None": ""}
    if pick and not (power and power.ability and (power is not powers.JANITOR or most_marks(game))):
        del actions["Power"]
    offers.append(Offer(action, actions, "On top of your town power."))
    if not pick or power is powers.JANITOR:
        marks = f"One player, or up to {most_marks(game)} for a Lynch Janitor."
        offers.append(Offer(victims, players(game.alive) | {player.seat: "Only as a Lynch Janitor's mark."}, marks))
    else:
        offers.append(Offer(replace(victims, shape=Shape.ONE), others, "Whom you kill, or use your power on."))
    if not pick or (power and power.ability and power.ability.ability.targets == 2):
        offers.append(Offer(second, others if power is powers.BUS_DRIVER else players(game.alive)))
    return offers
