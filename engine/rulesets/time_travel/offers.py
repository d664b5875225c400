"""What a time traveller's page offers and shows (S11)."""

from collections.abc import Iterator

from engine.core.offers import Offer
from engine.core.state import GameState
from engine.model.events import Audience, StatusItem
from engine.model.forms import Question
from engine.model.problems import listed
from engine.model.seats import Choice, Seat
from engine.roles.role_message import describe_ability, shots_left
from engine.rulesets.time_travel import phases
from engine.rulesets.time_travel.machines import TRIP
from engine.rulesets.time_travel.orders import destinations, is_recharging, may_name_self, teammates
from engine.rulesets.time_travel.roles import KILL, NO_ACTION, held
from engine.rulesets.time_travel.state import TimeTravelState
from engine.rulesets.time_travel.stored_phases import is_night, step_name


def trip_offer(game: GameState, state: TimeTravelState, player: Seat, question: Question) -> Offer:
    steps = destinations(game, state, player)
    places: dict[Choice, str] = {step_name(to): "The past." if to < state.step else "The future." for to in steps}
    stay: dict[Choice, str] = {phases.STAY: "Make no trip."}
    return Offer(question, stay | places if places or question.required else {}, "Where your time machine takes you.")


def night_offers(game: GameState, state: TimeTravelState, seat: Seat) -> list[Offer]:
    players, (action, target, travel, backup, second, text) = state.players(game.settings), phases.NIGHT_ORDER.questions
    offered, now = state.may_order(seat, game.settings), held(players[seat], state.step // 2 + 1)
    actions: dict[Choice, str] = {
        name: describe_ability(own, players[seat].role) + " Only of use in another timeline." * (own not in now)
        for name, own in offered.items()
    }
    actions |= {KILL: "Make your team's kill."} if KILL in actions else {}
    everybody: dict[Choice, str] = {
        other: "" if other in game.alive else "Dead now: only of use in another timeline, or in the past."
        for other in game.roster
    }
    others = {other: note for other, note in everybody.items() if other != seat}

    def targets(*, second: bool) -> dict[Choice, str]:
        aimed = {name: own for name, own in offered.items() if own.ability.targets >= (2 if second else 1)}
        barred = [name for name, own in aimed.items() if not may_name_self(own, as_second=second)]
        if len(barred) == len(aimed):
            return others if aimed else {}
        return everybody | ({seat: f"Not for {listed(barred)}."} if barred else {})

    mates: dict[Choice, str] = {other: note for other, note in others.items() if other in teammates(players, seat)}
    return [
        Offer(action, actions and actions | {NO_ACTION: "Do nothing."}, "What you do."),
        Offer(target, targets(second=False), "Whom it is aimed at."),
        Offer(second, targets(second=True)),
        *(
            [Offer(text, {}, "The message, or the role.")]
            if any("takes text" in o.tags for o in offered.values())
            else []
        ),
        trip_offer(game, state, seat, travel),
        Offer(backup, mates),
    ]


def traveller_items(game: GameState, state: TimeTravelState) -> Iterator[StatusItem]:
    """Tell each player which block their lists count on, and whether their machine is recharging."""
    coming = phases.phase_name(state.step, phases.NIGHT if is_night(state.step) else phases.NOMINATION)
    trips = {} if is_night(state.step) else game.standing(phases.DAY_TRIP, coming).orders
    for seat in game.roster:
        own, to = Audience(host=False, seats=(seat,)), trips[seat].destination if seat in trips else None
        if is_recharging(game, seat, state.step, game.phase):
            yield StatusItem(own, game.phase, "Time machine", f"It is recharging until {step_name(state.step + 2)}.")
        player, shots = state.players(game.settings)[seat], state.machines[seat].shots
        trips_left = f"trips: {max(0, shots - player.spent.count(TRIP))} left" if shots else ""
        if left := ", ".join(filter(None, (shots_left(player), trips_left))):
            yield StatusItem(own, game.phase, "Shots left", left)
        if to is not None:
            block = listed(state.timeline.day(to).block) if to < state.step else ""
            where = f"Your lists count on {step_name(to)}, and not today."
            text = f"{where} That day's block is {block}, unless history changes." if block else where
            yield StatusItem(own, game.phase, "Your trip", text)
        elif state.part in (phases.LAST_WORDS, phases.LYNCH):
            yield StatusItem(own, game.phase, "On the block", listed(state.block) or "Nobody")
