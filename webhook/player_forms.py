"""Work out the forms on a player's page: what each asks, what stands, and its Google Form's prefilled address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.core.offers import Offer, answerable
from engine.core.report import GameReport
from engine.model.events import Event, OpenForm, dead_players, of_kind
from engine.model.forms import CONTACT, Shape
from engine.model.names import normalize
from engine.model.seats import Choice, Seat
from sheets_sync.reading.form_links import FormLink

Typed = Mapping[str, str]
"""A refused submission's `Form` and answers, which the page shows again."""


class PageChoice(NamedTuple):
    name: str
    help: str
    chosen: bool


class PageQuestion(NamedTuple):
    title: str
    help: str
    shape: str
    required: bool
    may_be_cleared: bool
    choices: Sequence[PageChoice]
    text: str


@dataclass(frozen=True, slots=True)
class PageForm:
    name: str
    help: str
    phase: str
    stands: str
    dropped: str
    is_owed: bool
    if_missed: str
    locked: bool
    address: str  # of its Google Form; empty if the host has recorded none
    questions: Sequence[PageQuestion]


def page_forms(
    report: GameReport, seat: Seat, seen: Sequence[Event], links: Mapping[str, FormLink], typed: Typed, *, locked: bool
) -> list[PageForm]:
    rules, dead, forms = report.rules, set(dead_players(seen)), []
    for open_form in (one for one in of_kind(OpenForm, seen) if one.player == seat):
        form, link = open_form.form, links.get(open_form.form.name)
        phase = "" if form is CONTACT else open_form.phase
        last = rules.game.last_answers.get((seat, form.name), {}) if open_form.stands else {}
        answers = typed if typed.get("Form") == form.name else last
        questions = [
            _question(report, open_form, offer, answers, dead) for offer in answerable(rules.offers(seat, form))
        ]
        prefilled = {"Player": report.names[seat], "Code": report.code_of(seat), "Phase": phase}
        prefilled |= {question.title: question.text for question in questions if question.shape == "ranking"}
        forms.append(
            PageForm(
                name=form.name,
                help=report.reword(form.help),
                phase=phase,
                stands=open_form.stands,
                dropped=open_form.dropped,
                is_owed=bool(phase) and rules.owes(seat, form),
                if_missed=rules.if_missed(seat, form),
                locked=locked and phase == report.phase and form is not CONTACT and not form.after_lock,
                address=link.prefilled(prefilled) if link else "",
                questions=questions,
            )
        )
    return forms


def _question(report: GameReport, open_form: OpenForm, offer: Offer, answers: Typed, dead: set[Seat]) -> PageQuestion:
    def spell(choice: Choice) -> str:
        return report.names[choice] if isinstance(choice, Seat) else report.reword(choice)

    question, text = offer.question, answers.get(offer.question.title, "")
    chosen, helps = list(map(normalize, text.splitlines())), dict(offer.choices)
    order = list(helps)
    if question.shape is Shape.RANKING:
        order = _order(open_form, order, dead)
        order.sort(key=lambda one: chosen.index(name) if (name := normalize(spell(one))) in chosen else len(chosen))
        helps = {one: "you" if one == open_form.player else "dead" * (one in dead) for one in order}
        text = "\n".join(map(spell, order))
    choices = [
        PageChoice(spell(one), _sentence(report.reword(helps[one])), normalize(spell(one)) in chosen) for one in order
    ]
    help_text = report.reword(offer.help or question.help)
    # A form's first question has a word of its own for doing nothing, such as Unvote.
    may_be_cleared = not question.required and question.title != open_form.form.questions[0].title
    shape = question.shape.value
    return PageQuestion(question.title, help_text, shape, question.required, may_be_cleared, choices, text)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] if text.endswith(".") else text


def _order(open_form: OpenForm, offered: Sequence[Choice], dead: set[Seat]) -> list[Choice]:
    """Start from the last list, and add what it left out. The player comes last, so an untouched list is harmless."""
    rest = sorted(offered, key=lambda one: (one == open_form.player, isinstance(one, str), one in dead))
    return list(dict.fromkeys([*(one for one in open_form.last_ranking if one in offered), *rest]))
