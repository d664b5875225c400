"""The open phase of a time-travel game: which rows it takes, when it locks, and what follows it (T1, T3, T5)."""

from collections.abc import Iterator
from typing import Any

from engine.core.deaths import Removal
from engine.core.offers import Offer
from engine.core.role_text import role_text
from engine.core.rules import Rules
from engine.core.state import GameState
from engine.model.audit import AcceptedRow
from engine.model.events import HOST, Cause, Event, RolePM, StatusItem, Winner, only
from engine.model.forms import Form, Phase, Shape
from engine.model.problems import Rejected, listed
from engine.model.seats import NO_LYNCH, Seat
from engine.roles.chat_notices import chat_items
from engine.roles.effects import Kill, OnOpen, Options, Resolution, Revive
from engine.roles.factions import TeamOrders, deal, winner
from engine.roles.player_state import MAFIA, TOWN, Players
from engine.roles.role_message import explain_role, goal_of, shots_left, who_you_are
from engine.roles.settings import MAFIA_WINS
from engine.roles.validate import roles_as_read
from engine.rulesets.time_travel import discussion, history, orders, phases
from engine.rulesets.time_travel.history_events import HistoryEntry
from engine.rulesets.time_travel.machines import read_machine
from engine.rulesets.time_travel.night import team_kills
from engine.rulesets.time_travel.offers import night_offers, traveller_items, trip_offer
from engine.rulesets.time_travel.phases import DISCUSSION, LAST_WORDS, LYNCH, NIGHT, NOMINATION
from engine.rulesets.time_travel.roles import (
    HOW_TO_ACT,
    ROLES,
    is_basic,
    reader,
    refuse_unplayable,
)
from engine.rulesets.time_travel.state import TimeTravelState
from engine.rulesets.time_travel.stored_phases import is_night, step_name
from engine.rulesets.time_travel.timeline import Timeline


class TimeTravel(Rules):
    state: TimeTravelState

    def new_state(self, game: GameState) -> TimeTravelState:
        return TimeTravelState(Timeline(Players()))

    @property
    def players(self) -> Players:
        return self.state.players(self.game.settings)

    def start(self) -> Phase:
        rows = deal(self.game).items()
        players = Players(reader(self.game).read(row).player(seat) for seat, row in rows)
        opening = Resolution(players, Options(), self.game.draw)
        opening.apply([e for seat, hook in players.hooks(OnOpen) for e in hook(players[seat], opening, "", True)])
        self.state.timeline = Timeline(opening.players)
        self.state.machines = {seat: read_machine(row) for seat, row in rows}
        return self._open(DISCUSSION)

    def preview(self) -> Iterator[StatusItem]:
        six = {f"{team}: {name}" for team in (TOWN, MAFIA) for name in ROLES}
        return (item for item in roles_as_read(self.game, reader(self.game)) if item.name not in six)

    def uses_left(self, player: Seat) -> str:
        return shots_left(self.players[player])

    def opened(self) -> None:
        if (self.state.step, self.state.part) == (0, DISCUSSION):
            for seat in self.game.roster:
                self.tell_role(seat)

    def role_pm(self, player: Seat) -> RolePM:
        game, holder, players = self.game, self.players[player].as_known, self.players
        goal = goal_of(holder, game.settings, at_parity=game.settings[MAFIA_WINS] == "parity")
        lines = explain_role(holder.role, kills=holder.is_insider)
        abilities = [line for line in lines if not line.startswith("Your team has one kill")]
        if is_basic(holder._replace(items=())) and holder.role.name in ROLES:
            abilities = [ROLES[holder.role.name][1]]
        elif any(own.ability.name == "kill" for own in holder.abilities):
            abilities.append("On Form Night, your own kill is the Action Shoot.")
        if holder.is_insider:
            abilities.append(
                "Your night action may be the team's one Kill, with a teammate as Backup in case you die first."
            )
        abilities.append(self.state.machines[player].explained(recharges=game.settings[phases.RECHARGE]))
        who, flavour = who_you_are(holder, players, with_roles=False), holder.role.flavour
        text = role_text(game, who=who, flavour=flavour, abilities=abilities, goal=goal, how_to_act=HOW_TO_ACT)
        return RolePM(only(player), game.phase, player, holder.team, holder.role.name, text)

    def submit(self, row: AcceptedRow) -> str:
        game, state = self.game, self.state
        if row.player in state.modkilled:
            raise Rejected("modkilled-sender", "You were modkilled, in every timeline. Only Form Contact still works.")
        if row.form is phases.VOTE:
            return discussion.submit_vote(game, row)
        if row.form is phases.STATEMENT:
            return self._submit_statement(row)
        if row.form is phases.DAY_TRIP:
            return orders.submit_day_trip(game, state, row)
        if row.form is not phases.NIGHT_ORDER:
            return orders.submit_list(game, row)
        before = self._team_orders(row.player)
        receipt = orders.submit_night_order(game, state, row)
        self._team_orders(row.player).tell_if_changed(game, before)
        return receipt

    def is_day(self) -> bool:
        return self.state.part != NIGHT

    def triggered(self) -> bool:
        if self.state.part == DISCUSSION:
            return discussion.has_two_thirds(self.game)
        return self.is_day() and not self.waiting_for()

    def close(self) -> Phase | None:
        game, state = self.game, self.state
        for player, flip in sorted(game.doomed.items()) if state.part not in (LYNCH, NIGHT) else ():
            if player in game.alive and not game.winner:  # no other death comes at such a close
                self.modkill(player, Removal(Cause.KILLED, reset_votes=False, flip=flip))
        if game.winner:
            return None
        if state.part == DISCUSSION:
            discussion.close(game)
            return self._open(NOMINATION)
        if state.part == NOMINATION:
            history.close_nomination(game, state)
            return self._open(LAST_WORDS)
        if state.part == LAST_WORDS:
            return self._open(LYNCH)
        if state.part == LYNCH:
            history.close_day(game, state, has_lynch=True)
        else:
            history.close_night(game, state)
        return self._next_step()

    def end_day(self) -> Phase | None:
        if self.state.part == DISCUSSION:
            discussion.close(self.game)
        history.close_day(self.game, self.state, has_lynch=False)
        return self._next_step()

    def modkill(self, player: Seat, how: Removal) -> None:
        """The dead can be modkilled too, since a trip might bring them back (C7)."""
        game, state, before, living = self.game, self.state, self._team_orders(player), set(self.game.alive)
        if player in state.modkilled:
            raise Rejected("already-modkilled", f"Player: {player} is dead in every timeline already.")
        follows = ["They leave the block, and a lone entry gets every vote."] if player in state.block else []
        death = history.change(game, state, Kill(player, how.cause, how.flip))
        game.drop_rows(player, f"{player} was {how.cause}.")
        if state.part == DISCUSSION:
            for seat in sorted({player, *living.difference(game.alive)}):
                game.standing(phases.VOTE).drop(seat, f"{seat} died.")
                game.show_vote(seat)
            if how.reset_votes:
                discussion.reset_votes(game, player)
                follows.append(game.reword("Everybody is back on No Lynch."))
        game.winner = self._winner()
        already = [(f"{player}", " was dead already, and from now on is dead in every timeline.")]
        game.post_removal(how.cause, death or already, follows)
        self._team_orders(player).tell_if_changed(game, before)

    def revive(self, player: Seat) -> None:
        history.change(self.game, self.state, Revive(player))
        self.game.winner = self._winner()

    def set_role(self, player: Seat, text: str) -> None:
        change = reader(self.game).change(self.players[player], text)
        refuse_unplayable(change.role, change.team)
        history.change(self.game, self.state, change)
        self.game.standing(phases.NIGHT_ORDER).drop(player, "The role changed.")
        self.game.winner = self._winner()

    def takes_posts(self) -> bool:
        return self.state.part == LAST_WORDS

    def row_for_post(self, player: Seat, text: str) -> tuple[Form[Any], dict[str, str]] | None:
        return (phases.STATEMENT, {"Statement": text}) if self.invites(player, phases.STATEMENT) else None

    def waiting_for(self) -> list[Seat]:
        game, state, form = self.game, self.state, self.game.running().phase.forms[0]
        senders, sent = game.alive if state.part == DISCUSSION else game.roster, game.standing(form).orders
        idle = [seat for seat in senders if seat not in sent and self.invites(seat, form)]
        return idle if self.is_day() else [seat for seat in idle if state.may_order(seat, game.settings)]

    def invites(self, player: Seat, form: Form[Any]) -> bool:
        state = self.state
        if player in state.modkilled:
            return False
        if form is phases.STATEMENT:
            return player in state.block and player not in self.game.standing(form).orders
        if form is phases.NIGHT_ORDER:
            return bool(state.machines[player] or state.may_order(player, self.game.settings))
        return form is not phases.DAY_TRIP or bool(state.machines[player])

    def offers(self, player: Seat, form: Form[Any]) -> list[Offer]:
        if form is phases.NIGHT_ORDER:
            return night_offers(self.game, self.state, player)
        if form is phases.DAY_TRIP:
            return [trip_offer(self.game, self.state, player, form.questions[0])]
        if form is phases.VOTE:
            return [Offer(form.questions[0], {LYNCH: "End the discussion.", NO_LYNCH: "Keep it going."})]
        return super().offers(player, form)

    def owes(self, player: Seat, form: Form[Any]) -> bool:
        return self.state.part != DISCUSSION and super().owes(player, form)  # silence there is a vote for No Lynch

    def if_missed(self, player: Seat, form: Form[Any]) -> str:
        return "If you send no list, one is drawn for you." if form.questions[0].shape is Shape.RANKING else ""

    def present(self) -> Iterator[Event]:
        game, state = self.game, self.state
        if state.part == DISCUSSION:
            yield from discussion.running_count(game)
        elif state.part == NIGHT:
            teams = {player.team: player.seat for player in self.players.values() if player.is_insider}
            yield from (self._team_orders(seat).item(game) for seat in teams.values())
        elif state.part != NOMINATION:
            yield StatusItem(HOST, game.phase, "On the block", listed(state.block) or "Nobody")
        yield from traveller_items(game, state)
        yield from chat_items(game, self.players)

    def _open(self, part: str) -> Phase:
        self.state.part = part
        return phases.phase(self.state.step, part)

    def _next_step(self) -> Phase | None:
        is_last = self.state.step + 1 == 2 * self.game.settings[phases.LAST_NIGHT]
        self.game.winner = self._winner() or (Winner(draw=True) if is_last else None)
        if self.game.winner:
            return None
        self.state.step += 1
        return self._open(NIGHT if is_night(self.state.step) else DISCUSSION)

    def _winner(self) -> Winner | None:
        return winner(self.players, at_parity=self.game.settings[MAFIA_WINS] == "parity")

    def _submit_statement(self, row: AcceptedRow) -> str:
        game, state, statement = self.game, self.state, row["Statement"]
        if row.player not in state.block:
            raise Rejected("not-on-block", "Last words are for the players on the block, and you are not on it.")
        if row.player in game.standing(phases.STATEMENT).orders:
            raise Rejected("already-spoken", "You have spoken already, and each player on the block has one statement.")
        if not statement.strip():
            raise Rejected("empty-message", "Statement is empty. Write what you want everybody to read.")
        history.record(game, state, HistoryEntry("statement", state.step, game.phase, row.player, statement))
        game.post("last words", f"The last words of {row.player}", statement.splitlines())
        return game.standing(phases.STATEMENT).put(row, statement, "Your statement is published.")

    def _team_orders(self, player: Seat) -> TeamOrders:
        game, sent = self.game, self.game.standing(phases.NIGHT_ORDER)
        mafia = orders.teammates(self.players, player)
        senders = [seat for seat in mafia if seat in sent.orders]
        lines = [f"{seat}{'' if seat in game.alive else ' (dead)'}: {sent.words[seat]}" for seat in senders]
        if any("kill" in sent.orders[seat].action.lower() for seat in senders):
            kill = team_kills(orders.stored_orders(game, self.state), self.players).get(self.players[player].team)
            lines.append(f"In this timeline, the team's kill falls to {kill.performer if kill else 'nobody'}.")
        living = [seat for seat in mafia if seat in game.alive]
        return TeamOrders(self.players[player].team, living, step_name(self.state.step), "\n".join(lines))
