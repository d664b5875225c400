"""Read the ranked lists, night orders and day trips that players send, and prepare them for storing (T3, T7 to T11)."""

import re
from collections.abc import Mapping
from itertools import count

from engine.core.state import GameState
from engine.model.audit import AcceptedRow
from engine.model.forms import Form
from engine.model.names import keyword, match, normalize
from engine.model.problems import Rejected, listed, quote
from engine.model.seats import NO_LYNCH, Seat, joined
from engine.night.resolver import BUS
from engine.roles.mechanics.table import ABILITY_CALLED
from engine.roles.orders import named_in_full, read_text, team_kill
from engine.roles.player_state import Players
from engine.roles.role import RoleAbility
from engine.roles.wording import normalize_compact
from engine.rulesets.time_travel import phases
from engine.rulesets.time_travel.phases import DAY_TRIP, NIGHT_ORDER, NOMINATION, STAY, SentOrder, phase_name
from engine.rulesets.time_travel.roles import ABILITIES, KILL, NO_ACTION, action_name
from engine.rulesets.time_travel.state import TimeTravelState
from engine.rulesets.time_travel.stored_phases import RankedList, StoredOrder, is_night, step_name

_DESTINATION = re.compile(r"(day|night)?\s*([+-]?[0-9]{1,9})(?:\.0+)?")


def submit_list(game: GameState, row: AcceptedRow) -> str:
    question = row.form.questions[0].title
    ranking = tuple(dict.fromkeys(game.names.several(row[question], question, (NO_LYNCH,))))
    if not ranking:
        raise Rejected("empty-list", f"{question} is empty. Rank every player, the one you most want lynched first.")
    if left_out := [seat for seat in game.roster if seat not in ranking]:
        text = f"{question} leaves out {listed(left_out)}."
        if game.setting_for(row.phase, phases.SHORT_LISTS) == "reject":
            raise Rejected("incomplete-list", f"{text} Rank every player, the dead and yourself too.")
        rest = "They follow in a drawn order" + (", with you last" if row.player in left_out else "")
        row.ruling.warn("incomplete-list", f"{text} {'You go last' if left_out == [row.player] else rest}.")
    return game.standing(row.form, row.phase).put(row, ranking, f"Your {question} is {game.reword(joined(ranking))}.")


def complete_lists(game: GameState, form: Form[RankedList], phase: str) -> tuple[RankedList, ...]:
    """Return every player's list, in roster order. The players whom a list leaves out follow in a drawn order."""
    lists = []
    for player in game.roster:
        ranking = game.standing(form, phase).orders.get(player, ())
        others = [seat for seat in game.roster if seat not in ranking and seat != player]
        drawn = game.draw(f"{phase}|list|{player}", others, secret=True) if others else []  # T4
        lists.append((*ranking, *drawn, *(() if player in ranking else (player,))))
    return tuple(lists)


def submit_day_trip(game: GameState, state: TimeTravelState, row: AcceptedRow) -> str:
    to = _read_destination(game, state, row)
    receipt = f"You stay in {step_name(state.step)}."
    if to is not None:
        receipt = f"You travel to {step_name(to)}, and your lists count there."
    return game.standing(DAY_TRIP, row.phase).put(row, SentOrder(to), receipt)


def submit_night_order(game: GameState, state: TimeTravelState, row: AcceptedRow) -> str:
    players, offered = state.players(game.settings), state.may_order(row.player, game.settings)
    action = _read_action(row, offered)
    own = offered.get(action)
    count = own.ability.targets if own else 0
    target = game.names.player(row["Target"], "Target") if count else None
    second = game.names.player(row["Second target"], "Second target") if count == 2 else None
    aimed = ((target, False), (second, True))
    if own and any(seat == row.player and not may_name_self(own, as_second=is_second) for seat, is_second in aimed):
        raise Rejected("self-target", "Target cannot be yourself. Name another player.")
    if own and own.ability.kind is BUS and target == second:
        raise Rejected("same-targets", "A bus needs two different players. Change Second target.")
    if row["Backup"] and action != KILL:
        raise Rejected("bad-backup", "Backup goes only with Kill. Leave it empty.")
    backup = game.names.player(row["Backup"], "Backup") if row["Backup"] else None
    if backup and (backup in (row.player, target) or backup not in teammates(players, row.player)):
        fix = "Name another mafioso who is not the target, or leave it empty."
        raise Rejected("bad-backup", f"Backup cannot be {backup}. {fix}")
    to, text = _read_destination(game, state, row), read_text(row, own) if own else ""
    order = SentOrder(to, action if own else "", target, backup, row.player in game.alive, own, second, text)
    receipt = (
        f"{action[0].upper()}{action[1:]} {listed(filter(None, (target, second)))}".strip() if own else "No action"
    )
    receipt += f", on a trip to {step_name(to)}" if to is not None else ""
    receipt += f", with {backup} as backup." if backup else "."
    if backup and not order.sent_alive:  # a short range gets no warning: a teammate's machine is their secret (C10)
        row.ruling.warn("no-backup", f"{_why_no_backup(state, order)}.")
    return game.standing(NIGHT_ORDER).put(row, order, receipt)


def may_name_self(own: RoleAbility, *, as_second: bool) -> bool:
    """Only a bus acts on its Second target, so any other ability may have its performer there."""
    return "self-target" in own.tags or (as_second and own.ability.kind is not BUS)


def teammates(players: Players, seat: Seat) -> list[Seat]:
    """List a mafioso's team, the dead too, without its traitors."""
    own = players[seat]
    return [mate.seat for mate in players.values() if own.is_insider and mate.is_insider and mate.team == own.team]


def _read_action(row: AcceptedRow, offered: Mapping[str, RoleAbility]) -> str:
    """Read this game's own name for an ability, or the one that classic has."""
    choices = [*offered, NO_ACTION]
    if action := match(row["Action"] or NO_ACTION, choices):
        return action
    named = ABILITY_CALLED.get(normalize_compact(row["Action"]))
    alike = [own for action, own in offered.items() if own.ability is named and action != KILL]
    if len(alike := named_in_full(alike, row) or alike) > 1:
        names = listed((own.label for own in alike), "or")
        raise Rejected("which-action", f"You have several of these. Under Text, write {names}.")
    if alike and not match(row["Action"], ABILITIES):
        return action_name(alike[0])
    if known := match(row["Action"], phases.ACTIONS):
        raise Rejected("not-your-action", f"{known} is not an action of yours. Choose {listed(choices, 'or')}.")
    return keyword(row["Action"], choices, "Action")


def stored_orders(game: GameState, state: TimeTravelState) -> tuple[StoredOrder, ...]:
    """Return the standing orders of this day or night in trip order. Each trip gets the next free bit (T13)."""
    step, orders = state.step, []
    for sender, sent in _standing_orders(game, step).items():
        to, no_backup = step if sent.destination is None else sent.destination, _why_no_backup(state, sent)
        order = StoredOrder(
            sender, step, to, 0, sent.action, sent.target, None, no_backup, sent.ability, sent.second, sent.text
        )
        if sent.action or to != step:
            orders.append(order)
        if sent.backup and not no_backup:
            usual = team_kill(state.players(game.settings)[sent.backup], step // 2 + 1, special=False)
            orders.append(order._replace(performer=sent.backup, backs_up=sender, ability=usual))
    bits = count(len(state.timeline.trips))
    return tuple(
        o
        if o.destination == step
        else o._replace(trip=1 << next(bits), machine_shots=state.machines[o.performer].shots)
        for o in orders
    )


def is_recharging(game: GameState, player: Seat, step: int, phase: str) -> bool:
    last = _standing_orders(game, step - 2).get(player) if step >= 2 else None
    return game.setting_for(phase, phases.RECHARGE) and last is not None and last.destination is not None


def destinations(game: GameState, state: TimeTravelState, player: Seat) -> list[int]:
    """List the steps that the player's machine can reach now."""
    step = state.step
    if is_recharging(game, player, step, phase_name(step, phases.NIGHT if is_night(step) else NOMINATION)):
        return []
    return [
        to
        for to in range(step % 2, 2 * game.settings[phases.LAST_NIGHT], 2)
        if state.machines[player].reaches(step, to)
    ]


def _standing_orders(game: GameState, step: int) -> Mapping[Seat, SentOrder]:
    form, part = (NIGHT_ORDER, phases.NIGHT) if is_night(step) else (DAY_TRIP, NOMINATION)
    return game.standing(form, phase_name(step, part)).orders


def _why_no_backup(state: TimeTravelState, order: SentOrder) -> str:
    """Say why the backup that `order` names can never take over. Return "" if they can, or if it names none."""
    if order.backup is None:
        return ""
    if not order.sent_alive:
        return f"{order.backup} cannot take over an order that a dead player sent"
    if order.destination is not None and not state.machines[order.backup].reaches(state.step, order.destination):
        return f"{order.backup} has no machine that reaches {step_name(order.destination)}, and so cannot take over"
    return ""


def _read_destination(game: GameState, state: TimeTravelState, row: AcceptedRow) -> int | None:
    """Return the step that the row travels to, or None if the player stays."""
    text, step, reach = row["Travel to"], state.step, state.machines[row.player].reach
    last = game.settings[phases.LAST_NIGHT]
    kind, present = "Night" if is_night(step) else "Day", step // 2 + 1
    if normalize(text) in ("", normalize(STAY)):
        return None
    if not (found := _DESTINATION.fullmatch(normalize(text))):
        raise Rejected("bad-trip", f"Travel to cannot be {quote(text)}. Type a number, such as 2 or {kind} 2, or Stay.")
    if found[1] and found[1] != normalize(kind):
        raise Rejected("day-and-night", f"No machine travels between a day and a night. Name a {kind.lower()}.")
    if (number := int(found[2])) == present:
        return None
    if not reach:
        raise Rejected("no-machine", "You have no time machine. Choose Stay for Travel to.")
    if not 1 <= number <= last:
        raise Rejected("no-such-time", f"There is no {kind} {number}. Travel to a number from 1 to {last}.")
    if abs(number - present) > reach:
        within = f"{kind} {max(1, present - reach):.0f} to {min(last, present + reach):.0f}"
        raise Rejected("out-of-range", f"{kind} {number} is beyond your machine's range. Choose from {within}.")
    if limit := state.machines[row.player].refusal(step, step + 2 * (number - present)):
        raise Rejected("machine-limit", f"Your machine {limit}. Choose another Travel to, or Stay.")
    if is_recharging(game, row.player, step, row.phase):
        text = f"Your machine is recharging after the trip you ordered on {step_name(step - 2)}. Choose Stay."
        raise Rejected("recharging", text)
    return step + 2 * (number - present)
