"""What the host and the members are told about each chat (K46)."""

from collections.abc import Iterator

from engine.core.state import GameState
from engine.model.events import HOST, Audience, StatusItem
from engine.model.problems import listed
from engine.roles.mechanics.chats import Chat, chats_of
from engine.roles.player_state import Players
from engine.roles.settings import is_normal


def _describe(chat: Chat, players: Players) -> str:
    members = (f"{seat} ({players[seat].team})" if chat.shows_teams else f"{seat}" for seat in chat.living)
    return f"{listed(members)}, {chat.hours}"


def tell_changes(game: GameState, before: Players, after: Players) -> None:
    """Tell the living members of each chat that has changed. By the original rulings, a death alone is no change."""
    was = chats_of(before, game.settings)
    for name, chat in chats_of(after, game.settings).items():
        old = was.get(name, chat._replace(members=(), living=()))
        is_same = (old.members, old.by_day) == (chat.members, chat.by_day)
        if not is_same or (old.living != chat.living and is_normal(game.settings)):
            text = f"A chat of yours now has {_describe(chat, after)}."
            for seat in chat.living:
                game.tell(seat, "chat", text, about=chat.hours, result=listed(chat.living), lasting="")


def chat_items(game: GameState, players: Players) -> Iterator[StatusItem]:
    chats = {name: chat for name, chat in chats_of(players, game.settings).items() if chat.living}
    if chats:
        yield StatusItem(
            HOST, game.phase, "Chats", "\n".join(f"{n}: {_describe(c, players)}" for n, c in chats.items())
        )
    for seat in game.alive:
        if own := sorted(_describe(chat, players) for chat in chats.values() if seat in chat.living):
            yield StatusItem(Audience(host=False, seats=(seat,)), game.phase, "Your chats", "\n".join(own))
