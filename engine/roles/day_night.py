"""The rules that every game of days and nights shares: the vote, team orders, closes, modkills and victory."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from engine.core.deaths import Removal, fate_of, record_lives
from engine.core.rules import Rules
from engine.core.state import NAMED_IN_VAIN, GameState
from engine.model.audit import AcceptedRow
from engine.model.events import EVERYONE, Cause, Death, Event, PostLine, Revived, TimelineRow, Winner
from engine.model.forms import Form, Phase
from engine.model.seats import Seat
from engine.night.actions import Action
from engine.night.explain import Cited
from engine.roles.effects import Effect, HideFlip, Kill, OnOpen, Options, Resolution, Revive, SetRole, Win
from engine.roles.factions import TeamOrders, insiders, winner
from engine.roles.mechanics.traits import VOTE_WEIGHT, VOTES_NEEDED
from engine.roles.night_report import announcements, given_wording, report_action, send
from engine.roles.orders import NightRow, killers
from engine.roles.player_state import Players
from engine.roles.resolve_night import Order, ResolvedNight, resolve_night
from engine.roles.settings import MAFIA_WINS
from engine.voting.day_vote import VOTE, DayVote


@dataclass
class DayNightState:
    """Every field holds a value that is replaced and never changed, so a shallow copy is a true copy."""

    players: Players = field(default_factory=Players)
    day: int = 1  # the open day, or the coming one
    night: int = 1  # the open night, or the coming one
    phases_closed: int = 0
    last_death: int = 0  # the phase with the latest death, counted from 1
    winners: tuple[Seat, ...] = ()  # the players who have won by themselves
    last_night: tuple[Action, ...] = ()
    began_with: Players | None = None  # the players as the open phase began

    def copy(self) -> Self:
        return replace(self)


class DayNight(Rules):
    state: DayNightState
    night_form: Form[Any]  # its standing orders are `NightRow`s
    cited: Cited

    # What a ruleset decides

    @abstractmethod
    def read_night_row(self, row: AcceptedRow) -> NightRow:
        """Read a row of `night_form`, or reject it."""

    @abstractmethod
    def night_orders(self, rows: Mapping[Seat, Any]) -> Iterable[Order]:
        """Turn the standing rows into the night's orders, in roster order."""

    @abstractmethod
    def next_phase(self, lynched: Seat | None) -> Phase:
        """Return the phase after the one that is closing."""

    def new_state(self, game: GameState) -> DayNightState:
        return DayNightState()

    def options(self) -> Options:
        state = self.state
        dead = state.players.dead
        return Options(
            state.day if self.is_day() else state.night,
            self.game.settings,
            removed=dead,
            last_night=state.last_night,
            host_kills=self.host_kills(),
            by_day=self.is_day(),
            began_with=state.began_with,
        )

    def lynch(self, effects: list[Kill]) -> list[PostLine]:
        """Apply the deaths of a day's close. The first is the lynch, if there is one."""
        return self.apply(*effects)

    def players_changed(self, before: Players) -> None:
        """React to a resolution, once it is a part of the game."""

    def report(self, night: ResolvedNight) -> None:
        for action in night.actions:
            report_action(self.game, action, night, self.cited)

    def is_stalemate(self) -> bool:
        return False

    # What they share

    @property
    def at_parity(self) -> bool:
        return self.game.settings[MAFIA_WINS] == "parity"

    @property
    def vote(self) -> DayVote:
        return DayVote(self.game, self.state.players.having(VOTE_WEIGHT), self.state.players.having(VOTES_NEEDED))

    def draw(self, label: str, items: Iterable[Any]) -> list[Any]:
        return self.game.draw(f"{self.game.phase}|{label}", items)

    def opened(self) -> None:
        if self.state.players.hooks(OnOpen):
            opening, players = Resolution(self.state.players, self.options(), self.draw), self.state.players
            first, hooks = not self.game.closes, [(s, h) for s, h in players.hooks(OnOpen) if s in players.alive]
            opening.apply([e for seat, hook in hooks for e in hook(players[seat], opening, self.game.phase, first)])
            self.record(opening)
        self.state.began_with = self.state.players
        if not self.game.closes:
            for seat in self.game.roster:
                self.tell_role(seat)

    def is_day(self) -> bool:
        return self.game.phase_clock is not None and VOTE in self.game.phase_clock.phase.forms

    def triggered(self) -> bool:
        return self.is_day() and self.vote.majority() is not None

    def submit(self, row: AcceptedRow) -> str:
        if row.form is VOTE:
            return self.vote.submit(row)
        orders, before = self.read_night_row(row), self._team_orders(row.player)
        words = self.game.standing(self.night_form, row.phase).put(row, orders, str(orders))
        self._team_orders(row.player).tell_if_changed(self.game, before)
        return words

    def present(self) -> Iterator[Event]:
        if self.is_day():
            yield from self.vote.present()
        else:
            mafia = {each.team: each.seat for each in self.state.players.values() if each.alive and each.is_insider}
            yield from (self._team_orders(mafia[team]).item(self.game) for team in sorted(mafia))

    def modkill(self, player: Seat, how: Removal) -> None:
        kill = Kill(self.game.living(self.game.names.shown[player], "Player"), how.cause, how.flip)
        self.die_now(kill, reset_votes=how.reset_votes)

    def die_now(self, kill: Kill, *, reset_votes: bool) -> None:
        """Kill in the middle of a phase. Whoever dies loses their rows, and the votes for them."""
        self.interrupt(lambda: self.apply(kill), kill.cause, reset_votes=reset_votes)

    def interrupt(self, happen: Callable[[], list[PostLine]], cause: Cause, *, reset_votes: bool) -> None:
        """Let something happen in the middle of a phase. `happen` returns the lines that announce its deaths."""
        game, living_before = self.game, list(self.game.alive)
        orders_before = {orders.team: orders for orders in map(self._team_orders, living_before) if orders.living}
        deaths, follows = happen(), list[PostLine]()
        for player in (seat for seat in living_before if seat not in game.alive):
            game.drop_rows(player, f"{fate_of(game, player)}.")
            follows = self.vote.modkill(player, reset_votes=reset_votes) if self.is_day() else [NAMED_IN_VAIN]
        self._judge_victory()
        if deaths:
            game.post_removal(cause, deaths, follows)
        for before in orders_before.values():
            now = (orders for orders in map(self._team_orders, before.living) if orders.living)
            if orders := next((orders for orders in now if orders.team == before.team), None):
                orders.tell_if_changed(game, before)

    def revive(self, player: Seat) -> None:
        self.apply(Revive(player))
        record_lives(self.game, [Revived(EVERYONE, self.game.phase, player)])
        self._judge_victory()

    def change_role(self, change: SetRole) -> None:
        """The player's night row was written for the old role, so it is dropped."""

        def happen() -> list[PostLine]:
            self.game.standing(self.night_form, f"Night {self.state.night}").drop(change.player, "The role changed.")
            return self.apply(change)

        self.interrupt(happen, Cause.KILLED, reset_votes=False)

    def wording_of(self, player: Seat, result: str) -> str:
        return given_wording(self.game.phase, self.state.players[player].abilities, result)

    def host_kills(self) -> list[Kill]:
        return [Kill(player, flip=flip) for player, flip in self.game.doomed.items()]

    def close(self) -> Phase | None:
        return self._close_day(may_lynch=True) if self.is_day() else self._close_night()

    def end_day(self) -> Phase | None:
        return self._close_day(may_lynch=False)

    def apply(self, *effects: Effect) -> list[PostLine]:
        """Apply effects outside a night, with all that they trigger. Return the lines that announce the deaths."""
        resolution = Resolution(self.state.players, self.options(), self.draw)
        resolution.apply(effects)
        return self.record(resolution)

    def record(self, resolution: Resolution) -> list[PostLine]:
        """Make a resolution part of the game. Kills are listed in roster order, which hides who caused them."""
        game, state = self.game, self.state
        before, state.players = state.players, resolution.players
        deaths = sorted(resolution.deaths.values(), key=lambda death: (death.cause is Cause.KILLED, death.player))
        lines: list[PostLine] = []
        for death in deaths:
            if death.flip == "none" and death.player in game.doomed:  # it must look like a janitor's work (H1)
                lines += self.kill(death.player, death.cause, janitored=True)
            else:
                janitored = HideFlip(death.player) in resolution.effects
                lines += self.kill(death.player, death.cause, janitored=janitored, flip=death.flip)
        if deaths:
            state.last_death = state.phases_closed + 1
        for tell in resolution.messages:
            send(game, tell, game.phase)
            if tell.of_new_role:
                self.tell_role(tell.player, "Your role has changed.")
        self.players_changed(before)
        if confirmed := announcements(resolution):
            game.post("confirmation", "The host confirms", confirmed)
        for effect in resolution.effects:
            if isinstance(effect, Win):
                state.winners += (effect.player,)
                game.winner = Winner(players=(effect.player,)) if effect.ends_game else game.winner
        return lines

    def _close_day(self, *, may_lynch: bool) -> Phase | None:
        lynched, lines = self.vote.close(may_lynch=may_lynch)
        if lynched or self.game.doomed:
            lines += self.lynch([*([Kill(lynched, Cause.LYNCHED)] if lynched else []), *self.host_kills()])
        self.game.post("lynch", f"{self.game.phase} is over", lines)
        self.state.day += 1
        return self._next_unless_over(lynched)

    def _close_night(self) -> Phase | None:
        game, state = self.game, self.state
        orders = list(self.night_orders(game.standing(self.night_form).orders))
        night = resolve_night(state.players, orders, self.options(), self.draw)
        self.report(night)
        lines = self.record(night)
        if not lines:
            game.history.append(TimelineRow(EVERYONE, game.phase, "no death"))
        others = not lines and any(isinstance(one, Death) and one.phase == game.phase for one in game.history)
        game.post("dawn", f"Dawn after {game.phase}", lines or [f"Nobody {'else ' * others}died in the night."])
        state.night, state.last_night = state.night + 1, tuple(night.actions)
        return self._next_unless_over(None)

    def _next_unless_over(self, lynched: Seat | None) -> Phase | None:
        self.state.phases_closed += 1
        self._judge_victory()
        if not self.game.winner and self.is_stalemate():
            self.game.winner = Winner(players=self.state.winners, draw=True)
        return None if self.game.winner else self.next_phase(lynched)

    def _judge_victory(self) -> None:
        game, state = self.game, self.state
        game.winner = game.winner or winner(state.players, at_parity=self.at_parity, also=state.winners)

    def _team_orders(self, player: Seat) -> TeamOrders:
        """Word the orders of a mafioso's team. Any other player has no team to tell."""
        players, night = self.state.players, f"Night {self.state.night}"
        team, standing = players[player].team, self.game.standing(self.night_form, night)
        members = insiders(players, team) if players[player].is_insider else []
        sent = [seat for seat in members if seat in standing.orders]
        lines = [f"{seat}: {standing.words[seat]}" for seat in sent]
        if len(sent) > 1 and sum(standing.orders[seat].kill is not None for seat in sent) > 1:
            lines.append(f"Only the latest kill counts, that of {killers(players, standing.orders)[team]}.")
        return TeamOrders(team, members, night, "\n".join(lines))
