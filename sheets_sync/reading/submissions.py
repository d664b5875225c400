"""Read the rows of every form tab into one pandas DataFrame."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import pandas as pd

from engine.model.entries import THREAD, Submission
from engine.model.problems import QUOTED_LENGTH, Problem, RowRef, quote
from sheets_sync import limits
from sheets_sync.reading.answers import AnswerReader
from sheets_sync.reading.cells import RosterNames, cell_text, folded
from sheets_sync.reading.copied_tabs import without_edited_copies
from sheets_sync.reading.form_tabs import FormTab
from sheets_sync.reading.row_ids import Context, RowIdentifier
from sheets_sync.reading.times import EXAMPLE, Stamp

FrameRow = tuple[str, datetime, RowRef, str, str, Mapping[str, str], str, str, str, str, str]
COLUMNS = pd.Index(
    ["id", "at", "source", "form", "player", "answers", "code", "email", "fault", "number", "sender"], dtype=object
)
"""The first fields of `Submission`, in its order."""

SHORT = 300  # characters kept of a name, code or address, and of each answer in a row that is too long
_LIKE_A_ROW = re.compile(r'\n"?\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?:\d\d[^\n,;\t]{0,30}[,;\t][^\n,;\t]{1,100}[,;\t]')


def read_submissions(
    tabs: Sequence[FormTab], context: Context, names: RosterNames, codes: RosterNames, problems: list[Problem]
) -> pd.DataFrame:
    """Return one frame of all submissions, in tab order and then row order. Add what is wrong to `problems`.

    A response that stands in two tabs, or a post that was pasted twice, is kept once.
    """
    pages = {n: list(_parse_tab(tab, context, names, codes, problems)) for n, tab in enumerate(tabs) if tab.is_page}
    context = replace(context, page_ids={row[0] for rows in pages.values() for row in rows})
    parsed = (
        pages[n] if tab.is_page else _parse_tab(tab, context, names, codes, problems) for n, tab in enumerate(tabs)
    )
    frame = as_frame(row for rows in parsed for row in rows)
    linked = [tab.form.name for tab in tabs if not tab.is_page]
    if len(set(linked)) < len(linked):
        frame = without_edited_copies(frame, context.sealed, problems)
    if frame["id"].is_unique:
        return frame
    if not (posts := frame[frame["form"] == THREAD])["id"].is_unique:
        problems += _doubtful_repeats(posts)
    return frame.drop_duplicates(["id", "code", "email"])


def as_frame(rows: Iterable[FrameRow]) -> pd.DataFrame:
    """The `object` type stops pandas from converting anything, so that players called `007` and `NA` survive."""
    return pd.DataFrame(list(rows), columns=COLUMNS, dtype=object)


def as_submissions(frame: pd.DataFrame) -> list[Submission]:
    return [Submission(*row) for row in frame.to_numpy().tolist()]


def length_fault(answers: Mapping[str, str]) -> str:
    length = sum(map(len, answers.values()))
    if length <= limits.ANSWER_LENGTH:
        return ""
    return f"This row has {length:,} characters, and the limit is {limits.ANSWER_LENGTH:,}. Send a shorter one."


def _parse_tab(
    tab: FormTab, context: Context, names: RosterNames, known_codes: RosterNames, problems: list[Problem]
) -> Iterator[FrameRow]:
    frame = tab.frame
    reader = AnswerReader(frame, names)
    players = reader.names("Player", frame.columns("Player"))
    codes = reader.texts("Code", frame.columns("Code"), known_codes.text)
    emails = reader.texts("Email", tab.emails)
    post_numbers = reader.texts("Number", frame.columns("Number") if tab.form.name == THREAD else [])
    columns = {asked.question.title: reader.answers(asked) for asked in tab.asked}
    moments = tab.time_column.moments(context.date_order)
    unreadable, overflowing = _unreadable_rows(tab, moments), _overflowing_rows(tab)
    identifier = RowIdentifier(tab.form.name, moments, context)
    for index, number in enumerate(frame.numbers):
        source, player = RowRef(frame.title, number), players[index][:SHORT]
        answers = {title: texts[index] for title, texts in columns.items() if texts[index]}
        if index in unreadable:
            if player or answers or cell_text(tab.time_column.cells[index]):
                code, text = unreadable[index]
                problems.append(Problem("error", code, source, text, player[:QUOTED_LENGTH]))
            continue
        quoting_warning = overflowing.get(index) or _swallowed_rows_warning(answers)
        if too_long := length_fault(answers):
            answers = {title: text[:SHORT] for title, text in answers.items()}
        row_id, at, _, time_warning = identifier.identify(index, player, answers)
        for code, text in (("doubtful-time", time_warning), ("bad-quoting", quoting_warning)):
            if text:
                problems.append(Problem("warning", code, source, text, player[:QUOTED_LENGTH]))
        post = post_numbers[index].lstrip("# ")[:20]  # it is no part of the id, so it can be filled in later
        fault = too_long or reader.faults.get(number, "")
        yield (
            row_id,
            at,
            source,
            tab.form.name,
            player,
            answers,
            codes[index][:SHORT],
            emails[index][:SHORT],
            fault,
            post,
            player if tab.is_page else "",
        )


def _doubtful_repeats(posts: pd.DataFrame) -> Iterator[Problem]:
    """Warn of a repeated post that may be real: forums show only minutes, and a player may go back to a vote."""
    posts = posts.assign(tab=[source.tab for source in posts["source"]], author=posts["player"].map(folded))
    minute = ["tab", "author", "at"]
    last_counted = posts.drop_duplicates(["tab", "id"]).drop_duplicates(minute, keep="last")
    last = posts.drop_duplicates(minute, keep="last").merge(last_counted, on=minute, suffixes=("", "_counted"))
    text = (
        "modsheet takes this post for one that was pasted twice, so a different post of the same time counts after it. "
        "If it was really posted again, add a second to its Timestamp. If not, delete this row."
    )
    for source, player in last.loc[last["id"] != last["id_counted"], ["source", "player"]].to_numpy():
        yield Problem("warning", "same-timestamp", source, text, player[:QUOTED_LENGTH])


def _unreadable_rows(tab: FormTab, moments: list[datetime | str]) -> dict[int, tuple[str, str]]:
    """Return a code and a message for each row that cannot be read. It counts as soon as the host has fixed it."""
    reasons: dict[int, tuple[str, str]] = {}
    for column, title in tab.misspelt.items():
        text = f"This row has an answer under {quote(tab.frame.headers[column])}. Correct that header to {title}."
        reasons |= dict.fromkeys(tab.frame.filled(column), ("misspelt-column", text))
    for index, (stamp, moment) in enumerate(zip(tab.time_column.stamps, moments, strict=True)):
        if isinstance(moment, str):
            reasons[index] = "bad-timestamp", f"The Timestamp cannot be read. {moment}"
        elif isinstance(stamp, Stamp) and not stamp.has_clock:
            reasons[index] = "bad-timestamp", f"The Timestamp has a date but no time of day. Write it like {EXAMPLE}."
    return reasons


def _overflowing_rows(tab: FormTab) -> dict[int, str]:
    """Warn of rows that run past the last column, as a list does that is typed into a CSV file without quotes."""
    last = max((column for column, key in enumerate(tab.frame.keys) if key), default=0)
    if not any(last in asked.columns for asked in tab.asked):
        return {}
    text = (
        f"The cell after {tab.frame.headers[last]} has no header and is not read. "
        "If it is part of the answer, move it there: in a CSV file, put the whole answer in quotation marks."
    )
    return dict.fromkeys(tab.frame.filled(last + 1), text)


def _swallowed_rows_warning(answers: Mapping[str, str]) -> str:
    """Two misplaced quotation marks make a valid CSV file, in which the rows between them are one cell."""
    for title, text in answers.items():
        if "\n" in text and _LIKE_A_ROW.search(text):
            return f"{title} seems to hold other rows. If they are real, remove the quotation marks around them."
    return ""
