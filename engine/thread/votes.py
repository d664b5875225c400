"""Find the vote in a forum post. Quoted text is skipped, and the last vote counts (C13)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.model.forms import Who
from engine.model.names import match
from engine.model.problems import Rejected, did_you_mean, listed, quote
from engine.model.seats import NO_LYNCH, Choice, Seat
from engine.thread.markup import Words, own_words
from engine.thread.vote_names import UNVOTE, VoteReader
from engine.thread.vote_words import Mention

_KEYWORD = re.compile(
    r"\[(?:vote|v)\](?:\s{1,9}+(?=.{1,200}?\s{0,9}+\[/v))?(?P<tagged>.{0,200}?)(?:\[/(?:vote|v)\]|$)"
    r"|\[(?:vote|v)=(?P<argument>[^\]\n]{0,200}+)\]"
    r"|(?P<untagged>\[(?:unvote|unv|uv)(?:=[^\]\n]{0,200}+)?\])"
    r"|\[/\w{1,6}\]"
    r"|(?<![^\W_])(?<![^\W_]_)"  # one underscore may be italics
    r"(?P<word>(?:un-?|re-?)?vote|(?:un-?)?voting|no[ -](?:lynch|elim(?:ination)?)|lynch"
    r"|(?P<since_first_release>no[ -]execution|execute)"
    r"|eliminate(?![^\n.,:]{1,60}? (?:from|as)\b))"  # to eliminate Ann from the suspects is to clear her
    r"(?!_?[^\W_]|['’-])(?P<colon>[ \t]{0,9}:)?",
    re.IGNORECASE | re.MULTILINE,
)
_ABSTAINS = re.compile(r"(?:nobody|no[ -]?one|none|sleep|skip|abstain|pass)\W*", re.IGNORECASE)


class FoundVote(NamedTuple):
    vote: Choice = ""
    typed: str = ""  # the name as it was posted, if it only came close
    unread: Rejected | None = None  # why the post's last vote cannot be read
    unvotes: bool = False  # an unvote comes before that vote
    doubt: str = ""  # a warning for the host about talk that was likely meant as a vote
    is_plain_talk: bool = False  # its own words have none for a vote, so no later alias can change its reading


def read_post(post: str, reader: VoteReader) -> FoundVote:
    least, most = own_words(post, reader.names, released=reader.released)
    talk: list[Mention] = []
    earlier = _votes_from_last(most, reader, talk)
    said = next(earlier, None)
    if least != most and not reader.is_same(said, next(_votes_from_last(least, reader, []), None)):
        fix = "If it is yours, post it again by itself. Or the host can paste it without its quotes, or use submit."
        why = f"It is not clear whether the vote is quoted, since a quote's start or end is not marked. {fix}"
        return FoundVote(unread=Rejected("unclear-quote", why))
    choices, typed = ([], "") if said is None else reader.choices(said)
    vote = choices[0] if len(choices) == 1 else ""
    doubted = next((mention.in_context() for mention in talk if mention.likely_vote() not in (None, vote)), "")
    if said is None and not doubted and _is_only_a_bold_name(most, reader):
        doubted = most.text
    doubt = doubted and f"{quote(doubted)} was read as talk, and does not count. If it was meant as a vote, use submit."
    unread = _why_unread(said, choices, reader) if said is not None and not vote else None
    is_plain_talk = said is None and not talk and not _is_all_bold(most)
    return FoundVote(vote, typed, unread, any(match(other, [UNVOTE]) for other in earlier), doubt, is_plain_talk)


def _is_all_bold(words: Words) -> bool:
    return all(words.bold[place] for place, sign in enumerate(words.text) if sign.isalnum())


def _is_only_a_bold_name(words: Words, reader: VoteReader) -> bool:
    choices = reader.choices(words.text.strip(" \n\0"))[0] if _is_all_bold(words) else []
    return any(isinstance(choice, Seat) for choice in choices)


def _votes_from_last(words: Words, reader: VoteReader, talk: list[Mention]) -> Iterator[str]:
    """Yield what each vote says, the last one first. The talk that is passed on the way is added to `talk`."""
    for found in reversed(list(_KEYWORD.finditer(words.text))):
        if reader.released and found["since_first_release"]:
            continue
        said = UNVOTE if found["untagged"] else found["argument"] or found["tagged"]
        if found["word"] and (said := (mention := Mention(words, found, reader)).vote()) is None:
            talk.append(mention)
        if said is not None:
            yield said.strip()


def _why_unread(said: str, choices: list[Choice], reader: VoteReader) -> Rejected:
    names, words, cannot_be = reader.names, reader.question.words, f"The post's vote cannot be {quote(said)}."
    if choices:
        return Rejected(
            "ambiguous-vote", f"{quote(said)} may be {listed(choices, 'or')}. Vote again with the full name."
        )
    if reader.question.names is Who.NOBODY:
        return Rejected("bad-choice", f"{cannot_be}{did_you_mean(said, words)} Post {listed(words, 'or')}.")
    if not said:
        return Rejected("unknown-player", names.unknown(said, "The post's vote", words))
    if _ABSTAINS.fullmatch(said):
        return Rejected("ambiguous-vote", f"{cannot_be} Did you mean {NO_LYNCH}, or {UNVOTE}? Post that.")
    known, first = [*names.shown.values(), *words], reader.name_at_start(said)
    hint = f" Did you mean {first}?" if first else did_you_mean(said, known) or did_you_mean(said.split()[0], known)
    fix = "Vote again with only the name. If it is a nickname, the host can add it to Aliases."
    return Rejected("unknown-player", f"The post's vote: no player is called {quote(said)}.{hint} {fix}")
