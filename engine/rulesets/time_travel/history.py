"""Add each close and modkill to the present timeline, and replace the timeline when history changes (T13, T15)."""

from dataclasses import replace
from itertools import chain

from engine.core.deaths import death_lines, record_lives
from engine.core.state import GameState
from engine.model.entries import FIRST_READER
from engine.model.events import Event, PostLine
from engine.model.problems import listed
from engine.model.seats import NO_LYNCH, Choice
from engine.roles.chat_notices import tell_changes
from engine.roles.effects import Effect, Kill, Revive
from engine.roles.night_report import announcements, as_result, result_sentence, result_text, send
from engine.roles.player_state import Players
from engine.rulesets.time_travel import posts
from engine.rulesets.time_travel.announce import announce_change
from engine.rulesets.time_travel.history_events import HistoryEntry, events_of
from engine.rulesets.time_travel.night import PlayedNight
from engine.rulesets.time_travel.orders import complete_lists, stored_orders
from engine.rulesets.time_travel.phases import FINAL_TIE, LYNCH, LYNCH_LIST, NOMINATION_LIST, phase_name
from engine.rulesets.time_travel.roles import is_basic
from engine.rulesets.time_travel.solver import settle
from engine.rulesets.time_travel.state import TimeTravelState
from engine.rulesets.time_travel.stored_phases import StoredDay, StoredOrder, StoredPhase, removed_by, step_name


def record(game: GameState, state: TimeTravelState, entry: HistoryEntry, *, rewrite: bool = False) -> list[Event]:
    """Add `entry` to history and return its events. With `rewrite`, first rebuild the past for the present timeline."""
    state.entries += tuple(game.history[state.events_entered :])
    events = list(events_of(entry, state.timeline))
    if rewrite:
        past = ([old] if isinstance(old, Event) else events_of(old, state.timeline) for old in state.entries)
        game.rewrite_history(chain(*past, events), state.timeline.players.alive)
    else:
        record_lives(game, events)
    state.entries += (entry,)
    state.events_entered = len(game.history)
    return events


def change(game: GameState, state: TimeTravelState, effect: Effect) -> list[PostLine]:
    """Make a change of the host's in every timeline. Return the lines that announce its deaths in this one."""
    state.changes += (effect,)
    state.modkilled = (state.modkilled - {effect.player} if isinstance(effect, Revive) else state.modkilled).union(
        removed_by((effect,))
    )
    entry = HistoryEntry("host", state.step, game.phase, changes=state.changes, settings=game.settings)
    return death_lines(game, record(game, state, entry))


def _host_kills(game: GameState) -> tuple[Kill, ...]:
    return tuple(Kill(player, flip=flip) for player, flip in sorted(game.doomed.items()))


def close_nomination(game: GameState, state: TimeTravelState) -> None:
    lists = complete_lists(game, NOMINATION_LIST, game.phase)
    entries: list[Choice] = [*game.roster, NO_LYNCH]
    # Any of them may tie in some timeline, and a draw puts a few in the same order as it puts all.
    tie_order = tuple(game.draw(f"{game.phase}|tie", entries))
    day = StoredDay(state.step, state.changes, stored_orders(game, state), (), game.settings, lists, tie_order)
    state.timeline = state.timeline.extended(day)
    events = record(game, state, HistoryEntry("nomination", state.step, game.phase))
    posts.post_block(game, state.step, events, state.timeline.day(state.step).block)


def close_day(game: GameState, state: TimeTravelState, *, has_lynch: bool) -> None:
    day = StoredDay(state.step, state.changes, (), _host_kills(game), game.settings)
    if state.timeline.stored and (nominated := state.timeline.stored[-1]).step == state.step:
        assert isinstance(nominated, StoredDay)
        day = replace(
            nominated,
            later_changes=state.changes[len(nominated.changes) :],
            host_kills=day.host_kills,
            settings=game.settings,
            lynch_lists=complete_lists(game, LYNCH_LIST, phase_name(state.step, LYNCH)),
            has_lynch=has_lynch,
            tie_lynches=game.settings[FINAL_TIE] == "nomination",
        )
    posts.post_lynch(game, state.step, _settle(game, state, day, HistoryEntry("lynch", state.step, game.phase)))
    _send_results(game, state)


def close_night(game: GameState, state: TimeTravelState) -> None:
    night = StoredPhase(state.step, state.changes, stored_orders(game, state), _host_kills(game), game.settings)
    posts.post_dawn(game, state.step, _settle(game, state, night, HistoryEntry("night", state.step, game.phase)))
    _send_results(game, state)


def _settle(game: GameState, state: TimeTravelState, closing: StoredPhase, entry: HistoryEntry) -> list[Event]:
    """Play the closing phase, settle history and announce any change. Return the events of this close."""
    before = state.players(game.settings)
    if state.versions or not all(map(is_basic, before.values())):
        closing = replace(closing, ranks=tuple(game.draw(f"{step_name(closing.step)}|order", game.roster)))
    unsettled = state.timeline.extended(closing)
    state.timeline = settle(unsettled)  # it may refuse, so nothing has changed before this line
    state.changes, living = (), set(game.alive)
    published, replayed = tuple(game.history), state.timeline is not unsettled
    events = record(game, state, entry, rewrite=replayed)
    if replayed:
        announce_change(game, published, len(events), unsettled, state.timeline)
        is_old_close = game.rulings[-1].entry.reader == FIRST_READER  # an upgrade must not mail old news
        for player in (player for player in game.alive if player not in living and not is_old_close):
            game.tell(player, "host", "History has changed, and you live again.", about="life")
    if closing.ranks:
        state.versions += (before,)
        _tell_roles(game, state, before)
    return events


def _tell_roles(game: GameState, state: TimeTravelState, before: Players) -> None:
    """Send what the present timeline tells a living player, once. Say so if a trip has changed their role (T17)."""
    for step, played in enumerate(state.timeline.played):
        for tell in played.outcome.messages:
            if (step, tell) not in state.told and tell.player in game.alive:
                state.told |= {(step, tell)}
                send(game, tell, step_name(step))
    if confirmed := announcements(state.timeline.played[-1].outcome):
        game.post("confirmation", "The host confirms", confirmed)
    for seat in game.alive:
        was, now = before[seat].as_known, state.timeline.played[-1].start[seat].as_known
        if (was.role, was.items) != (now.role, now.items):
            # It is told again if yet another timeline brings it back.
            kept = {
                (step, tell) for step, played in enumerate(state.timeline.played) for tell in played.outcome.messages
            }
            state.told = frozenset(pair for pair in state.told if pair[1].player != seat or pair in kept)
            names = listed(own.label for own in state.timeline.players[seat].abilities) or "none"
            text = f"History has changed your role. Your abilities are now: {names}."
            game.tell(seat, "role change", text, result=names, slot="role")
    tell_changes(game, before, state.timeline.players)


def _send_results(game: GameState, state: TimeTravelState) -> None:
    """Send each living player the results that are new or have changed (T16). None says why it is `no result` (T14)."""
    played = state.timeline.played
    taken = (order for night in played if isinstance(night, PlayedNight) for order in night.taken)
    due = [o for o in taken if _has_result(o) and o.performer in game.alive and o.destination < len(played)]
    for order in sorted(due, key=lambda order: (order.destination, order.origin, order.performer)):
        assert order.ability is not None
        if order not in state.results_sent and order.performer in game.given_results:
            given = as_result(game.given_results.pop(order.performer), order.ability.ability)
            state.given_results = {**state.given_results, order: given}
        result = state.given_results.get(order) or result_text(
            game, state.timeline.night(order.destination).result(order)
        )
        last = state.results_sent.get(order)
        if result != last:
            state.results_sent[order] = result
            night, origin, target = step_name(order.destination), step_name(order.origin), order.target or ""
            text = result_sentence(
                f"{night} (ordered on {origin})" if order.trip else night, order.ability, target, result
            )
            text += f" This replaces your earlier result, {last}." if last else ""
            cause = f"{game.now.isoformat()} {origin}"  # two orders may aim at the same night and player
            game.tell(
                order.performer,
                order.ability.ability.message_kind,
                text,
                about=target,
                result=result,
                phase=night,
                cause=cause,
                slot=f"order of {origin}",
            )


def _has_result(order: StoredOrder) -> bool:
    return bool(order.ability and order.ability.ability.message_kind and "result to target" not in order.ability.tags)
