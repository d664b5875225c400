"""Tell a host's duplicate of a form tab from the tab of a form that is linked a second time.

Both repeat the first tab's rows. A linked tab then gains later rows, while a duplicate gains edits.
"""

from collections.abc import Collection

import pandas as pd

from engine.model.entries import THREAD
from engine.model.problems import Problem, RowRef, quote
from sheets_sync.reading.cells import folded
from sheets_sync.reading.tab_names import title_key

_FIX = "If this tab is your own copy, put the word Copy in its name, and modsheet will not read it."


def without_edited_copies(rows: pd.DataFrame, sealed: Collection[str], problems: list[Problem]) -> pd.DataFrame:
    """Leave out each unsealed row of a second tab that changes what the form's own tab says."""
    tabs = pd.Series([source.tab for source in rows["source"]], rows.index, dtype=object)
    left_out: list[int] = []
    for form, group in rows[rows["sender"] == ""].groupby("form", sort=False):
        parts = {str(title): part for title, part in group.groupby(tabs, sort=False)}
        ranks = {
            title: (
                title_key(title) in (title_key(f"Form {form}"), "thread"),
                sum(map(sealed.__contains__, part["id"])),
            )
            for title, part in parts.items()
        }
        own_title = max(parts, key=ranks.__getitem__)
        for title in parts.keys() - {own_title}:
            own, other = parts[own_title], parts[title]
            extra = other[~other["id"].isin(own["id"])]
            is_sealed = extra["id"].map(sealed.__contains__).astype(bool)
            new, repeats = extra[~is_sealed], len(extra) < len(other)
            # A row that has changed in the form's own tab must be missed, though the duplicate has it as it was sealed.
            changed_at = {at for at, row_id in own[["at", "id"]].to_numpy() if row_id not in sealed}
            outdated = list(extra.index[is_sealed & extra["at"].isin(changed_at)])
            senders = set(zip(own["at"], own["player"].map(folded), strict=True))
            last = max(own["at"])
            edited = [
                index
                for index, at, player in zip(new.index, new["at"], new["player"], strict=True)
                if (at, folded(player)) in senders or (repeats and at <= last and form != THREAD)
            ]
            left_out += edited + outdated
            text = (
                f"This tab repeats {quote(own_title)}, where this row is different or missing, so it does not count. "
            )
            text += f"To count it, use submit in Host. {_FIX}"
            problems += [Problem("warning", "copied-tab", source, text) for source in new.loc[edited, "source"]]
            if repeats and len(extra) > len(edited) + len(outdated):
                text = f"This tab repeats {quote(own_title)}, and its later rows count, as those of a linked form do. "
                text += f"If the form fills this tab now, delete the other one. {_FIX}"
                problems.append(Problem("warning", "second-form-tab", RowRef(title), text))
    return rows.drop(left_out)
