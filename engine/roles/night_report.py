"""A resolved night put into words: the rows of `Actions`, and the messages with results."""

from collections.abc import Iterable

from engine.core.state import GameState
from engine.model.events import ON_REVEAL, ActionRecord, PostLine
from engine.model.names import match
from engine.model.problems import listed, quote
from engine.model.seats import Choice, joined
from engine.night.explain import Cited, named, what_it_changed, why_it_landed
from engine.night.resolver import PLAIN
from engine.roles.effects import Announce, Resolution, Result, Tell
from engine.roles.player_state import MAFIA, SOLO, TOWN
from engine.roles.resolve_night import NO_RESULT, Explains, NightAction, ResolvedNight, Survives, is_piercing
from engine.roles.role import Ability, RoleAbility


def result_text(game: GameState, result: Result) -> str:
    if isinstance(result, str):
        return result
    return joined(game.alphabetical(dict.fromkeys(result)) if len(result) > 1 else result)


def result_sentence(night: str, own: RoleAbility, target: Choice, result: str, *, redirected: bool = False) -> str:
    """Word a result as one sentence that is true by itself (H9). With `redirected`, `target` is where it landed."""
    ability = own.ability
    if own.label != ability.name and result != NO_RESULT:
        return f"{night}: you checked {target} for {quote(own.label.partition(' ')[2])}. The answer is {result}."
    words = (ability.says.get(result) or ability.says.get("", "")).replace("{result}", result)
    if words and result != NO_RESULT:
        return (
            f"{night}: you were redirected to {target}, who {words}." if redirected else f"{night}: {target} {words}."
        )
    got = "got no result" if result == NO_RESULT else f"got this result: {result}"
    sentence = f"you were redirected to {target}, and {got}" if redirected else f"you targeted {target}, and {got}"
    return f"{night}: {sentence}{'' if sentence.endswith(('.', '!', '?')) else '.'}"


def report_action(
    game: GameState, action: NightAction, night: ResolvedNight, cited: Cited, *, tell_redirect: bool = False
) -> None:
    """Record the action with its `Why`, and send its result."""
    seat, order, ability, phase = action.performer, action.order, action.order.ability.ability, game.phase
    outcome, why = verdict(action, night, cited)
    if order.is_drawn:
        why = f"Its target was drawn ({cited.drawn}). {why}"
    if given := _given_result(game, action) if game.given_results else "":
        why += f" The host gave this result, in place of {result_text(game, action.result) or 'none'} (H1)."
    if found := given or action.result:
        result, target = result_text(game, found), action.aimed[0]
        outcome = result if action.landed else outcome
        if "result to target" in order.ability.tags:
            why += " Its target gets the result (K45)."
        elif night.hears(seat):
            moved = tell_redirect and bool(action.landed)
            text = result_sentence(
                phase, order.ability, action.landed[0] if moved else target, result, redirected=moved
            )
            cause = (
                f"{game.now.isoformat()} {order.ability.label}" if "combined" in night.players[seat].role.tags else ""
            )
            game.tell(seat, ability.message_kind, text, about=target, result=result, phase=phase, cause=cause)
        else:
            why += f" {seat} dies tonight, and is not told ({cited.not_told})."
    aimed = order.targets or action.aimed
    game.history.append(ActionRecord(ON_REVEAL, phase, seat, ability.name, aimed, action.landed, outcome, why))


def send(game: GameState, tell: Tell, phase: str) -> None:
    result = result_text(game, tell.result)
    text = game.reword(tell.text).format(phase=phase, about=tell.about, result=result)
    game.tell(tell.player, tell.kind, text, about=tell.about, result=result, phase=phase)


def announcements(resolution: Resolution) -> list[PostLine]:
    return [(f"{effect.player}", effect.text) for effect in resolution.effects if isinstance(effect, Announce)]


def _given_result(game: GameState, action: NightAction) -> str:
    """Take the result that the host has given in place of this action's (H1)."""
    ability = action.order.ability.ability
    if not ability.message_kind or action.performer not in game.given_results:
        return ""
    return as_result(game.given_results.pop(action.performer), ability)


def given_wording(night: str, abilities: Iterable[RoleAbility], typed: str) -> str:
    """Show the host the sentence that each of the player's investigations would make of a typed result."""
    shown = []
    for own in (own for own in abilities if own.ability.says):
        result, words = as_result(typed, own.ability), [word for word in own.ability.says if word]
        shown.append(f'They will read: "{result_sentence(night, own, "(Target)", result)}"')
        if "" not in own.ability.says and result not in (*words, NO_RESULT):
            shown.append(f"A real result is {listed(words, 'or')}.")
    return " ".join(shown)


def as_result(typed: str, ability: Ability) -> str:
    """Spell a result of the host's as a real one is spelled. `nothing` is no message, where the ability sends none."""
    if match(typed, ["nothing"]) and "nothing" not in ability.says:
        return NO_RESULT if ability.says else ""
    return match(typed, [*ability.says, NO_RESULT, TOWN, MAFIA, SOLO]) or typed


def verdict(action: NightAction, night: ResolvedNight, cited: Cited) -> tuple[str, str]:
    """Give the action's `Outcome` and its `Why`."""
    order = action.order
    if action.failed and not action.blocked_by:
        removed = listed(seat for seat in order.targets if seat in night.options.removed)
        words = {"target": action.aimed[0], "removed": removed, "killer": order.dropped_for, "one_kill": cited.one_kill}
        return action.failed.outcome, action.failed.why.format_map(words)
    why = " ".join(why_it_landed(action, cited))
    if not action.landed:
        return "blocked" if action.blocked_by else "failed", why
    return (
        "stopped" if action.stopped_by or action.survived else "worked",
        f"{why} {_effect(action, night, cited)}".lstrip(),
    )


def _effect(action: NightAction, night: ResolvedNight, cited: Cited) -> str:
    ability, target = action.order.ability.ability, action.landed[0]
    if action.stopped_by or action.stopped:
        protector = action.stopped_by[0] if action.stopped_by else action
        return _saved(protector, action.stopped or action)
    if "kills" in ability.tags:
        if action.survived and not night.players[target].role.hooks(Survives):
            return f"{target} joins the team instead (K51)."
        return f"{target} {'is bulletproof' if action.survived else f'dies{_despite(action, night)}'} ({ability.rule})."
    template = ""
    for explain in action.order.ability.hooks(Explains):
        template = template or explain(action, night)
    if not template and action.kind is not PLAIN:
        return f"{what_it_changed(action, night.actions)} ({cited.landing})."
    why = (template or ability.why).format(target=target)
    return f"{why}." if template.endswith(")") else f"{why} ({ability.rule})."


def _saved(protector: NightAction, kill: NightAction) -> str:
    ability = protector.order.ability.ability
    assert ability.protection
    words = {"performer": protector.performer, "ability": ability.name, "target": kill.landed[0], "kill": named([kill])}
    return f"{ability.protection.why.format_map(words)} ({ability.rule})."


def _despite(kill: NightAction, night: ResolvedNight) -> str:
    role, protections = night.players[kill.landed[0]].role, kill.protections
    if is_piercing(kill) and (protections or role.hooks(Survives)):
        return f", since a strongman kill goes through {named(protections) or 'a vest'}"
    if protections:
        reason = "and cannot be protected" if "unprotectable" in role.tags else "used up on another kill"
        return f" despite {named(protections)}, {reason}"
    return ", since the vest is spent or does not work tonight" if role.hooks(Survives) else ""
