"""Which of the candidates is the answer, or why a person has to say."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from dicewise._support.errors import InputError
from dicewise._support.text import listing, printable, shorten
from dicewise.pig._answers._answer import Answer
from dicewise.pig._answers._arrays import trimmed
from dicewise.pig._answers._reading import NO_TABLE, Candidate, Doubt, Reading, Standing
from dicewise.pig._answers._titles import is_claimed, is_quoted
from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig.policies._answered import blaming, policy_of
from dicewise.pig.policies._built_in import optimal_for
from dicewise.pig.policies._policy import Policy

MOST_OPTIONS = 12
_SAME_VALUES = 0.006


@dataclass(frozen=True, eq=False)
class Option:
    """One answer that could be graded, and every candidate that agrees with it."""

    policy: Policy
    candidates: tuple[Candidate, ...]

    @property
    def file(self) -> str:
        return self.candidates[0].file

    @cached_property
    def digest(self) -> str:
        """The same in another run, if the answer is."""
        answer, digest = _answer(self), hashlib.sha256(self.policy.hold.tobytes())
        for numbers in answer.values, answer.rolls:
            digest.update(b"" if numbers is None else numbers.round(4).tobytes())
        return digest.hexdigest()[:16]

    def __str__(self) -> str:
        first, *others = self.candidates
        title = f' ("{shorten(first.title)}")' if first.title else ""
        more = f", and {len(others)} more like it" if others else ""
        return printable(", ".join(filter(None, [first.file, first.place])) + title + more)


@dataclass(frozen=True, slots=True)
class Decision:
    """The `chosen` one of the `options`, or else the `reason` why none is."""

    options: Sequence[Option]
    chosen: Option | None = None
    reason: str | None = None
    is_blank: bool = False
    """There is nothing for this goal, and nothing unread that could be for it."""

    def policy(self, pick: int | None = None) -> Policy:
        """The one that is picked or chosen, or a refusal that lists them."""
        if pick is None and self.chosen:
            return self.chosen.policy
        if pick is not None and 1 <= pick <= len(self.options):
            return self.options[pick - 1].policy
        reason = (
            f"There is no candidate {pick}." if self.options and pick is not None else self.reason
        )
        lines = [f"  {n}. {option}" for n, option in enumerate(self.options, start=1)]
        how = ["Say which to grade with --pick N:", *lines] if lines else []
        raise InputError("\n".join([str(reason), *how]))


def decide(reading: Reading, rules: Rules) -> Decision:
    """For the goal of `rules`. Nothing here looks at which candidate is the better answer."""
    own = [c for c in reading.candidates if c.answer.goal == rules.goal]
    own = own or _one_too_large(reading.candidates, rules)
    by_file = (_with_values(list(found)) for _, found in groupby(own, lambda c: c.file))
    options = _options([candidate for found in by_file for candidate in found], rules)
    unread = [doubt for doubt in reading.doubts if doubt.may_hide(rules.goal)]
    slight = [doubt for doubt in reading.doubts if doubt.slight]
    if not options:
        return Decision([], None, _why_none(reading, rules, unread), not (unread or slight))
    listed = options[: MOST_OPTIONS // 2] + options[MOST_OPTIONS // 2 :][-MOST_OPTIONS // 2 :]
    best = min(map(_standing, options))
    rivals = [option for option in options if _standing(option) <= max(best, Standing.README)]
    if unread or (slight and best > Standing.HANDED_IN):
        return Decision(listed, None, _reasons(unread or slight))
    if best == Standing.QUOTED or all(is_quoted(c) for o in rivals for c in o.candidates):
        aside = f"{rivals[0]} seems to be there for comparison, and there is no other answer."
        return Decision(listed, None, aside)
    claims = [{is_claimed(candidate) for candidate in option.candidates} for option in rivals]
    meant = [(o, claim) for o, claim in zip(rivals, claims, strict=True) if claim != {False}]
    if len(rivals) == 1:
        return Decision(listed, rivals[0])
    if len(meant) == 1 and True in meant[0][1]:
        return Decision(listed, meant[0][0])
    files = list(dict.fromkeys(option.file for option in rivals))
    where = f"{listing(files[:4], 'and')} {'has' if len(files) == 1 else 'have'}"
    return Decision(listed, None, f"{where} {len(rivals)} different answers for goal {rules.goal}.")


def _answer(option: Option) -> Answer:
    assert option.policy.answer
    return option.policy.answer


def _standing(option: Option) -> Standing:
    return min(candidate.standing for candidate in option.candidates)


def _one_too_large(candidates: Sequence[Candidate], rules: Rules) -> list[Candidate]:
    """Values in an array with room for the goal itself, unless they are right for its size."""
    found = []
    for candidate in candidates:
        answer = candidate.answer
        if answer.goal == rules.goal + 1 and answer.values is not None and not answer.has_choices:
            wins = optimal_for(load_rules(rules, answer.goal)).solution.wins
            starts = answer.values[..., 0]
            if not (
                np.isnan(starts[:-1, :-1]).any() or np.allclose(starts, wins, atol=_SAME_VALUES)
            ):
                found.append(replace(candidate, answer=trimmed(answer)))
    return found


def _with_values(candidates: list[Candidate]) -> list[Candidate]:
    """A file's choices and its values are one answer, if it has one set of values.

    Values that stand lower than the choices, as a variable does, get feedback and no marks.
    """
    best = min((c.standing for c in candidates if c.answer.has_choices), default=Standing.QUOTED)
    values = [c for c in candidates if not (c.answer.has_choices or is_quoted(c))]
    standing = min((c.standing for c in values), default=Standing.QUOTED)
    values = [c for c in values if c.standing == standing]
    if not best <= standing < Standing.QUOTED:
        return candidates
    if not all(_same_values(values[0].answer, c.answer) for c in values):
        return candidates
    given = replace(values[0].answer, values_count=standing == best)
    return [
        replace(c, answer=replace(given, table=a.table, runs=a.runs, rolls=a.rolls))
        if (a := c.answer).values is None and c.standing == best
        else c
        for c in candidates
        if c not in values
    ]


def _same_values(one: Answer, other: Answer) -> bool:
    if one.values is None or other.values is None:
        return True
    return not (np.abs(one.values - other.values) > _SAME_VALUES).any()


def _options(candidates: Sequence[Candidate], rules: Rules) -> list[Option]:
    """The first of each speaks for it: the one that stands highest and says most."""

    def rank(c: Candidate) -> tuple[object, ...]:
        has_values = c.answer.values is not None and c.answer.values_count
        return c.standing, not has_values, c.answer.rolls is None

    options: list[Option] = []
    alike: dict[bytes, list[int]] = {}
    for candidate in sorted(candidates, key=rank):
        with blaming(candidate.file):
            policy = policy_of(candidate.file, rules, candidate.answer)
            holds = policy.hold.tobytes() if len(candidates) > 1 else b""
        for n in (same := alike.setdefault(holds, []))[:MOST_OPTIONS]:
            if _agree(options[n], policy, candidate.answer):
                options[n] = Option(options[n].policy, (*options[n].candidates, candidate))
                break
        else:
            same.append(len(options))
            options.append(Option(policy, (candidate,)))
    places = {candidate: n for n, candidate in enumerate(candidates)}
    return sorted(options, key=lambda option: min(map(places.__getitem__, option.candidates)))


def _agree(option: Option, policy: Policy, answer: Answer) -> bool:
    """They have one hold table. With a coin, a turn never gets past its first hold."""
    first = _answer(option)
    if first.values_count and answer.values_count and not _same_values(first, answer):
        return False
    if policy.rules.gains[-1][0] == 1 or first.rolls is None or answer.rolls is None:
        return True
    return all(map(np.array_equal, option.policy.rows(), policy.rows()))


def _reasons(doubts: Sequence[Doubt]) -> str:
    """The first from each file."""
    firsts = {doubt.file: doubt for doubt in reversed(doubts)}
    return " ".join(f"{d.file}: {d.reason}" for d in list(firsts.values())[::-1][:3])


def _why_none(reading: Reading, rules: Rules, unread: Sequence[Doubt]) -> str:
    if not reading.candidates:
        # A fault in a table, however small, says more than that there is none.
        faults = [d for d in reading.doubts if d.slight or "could not be read" not in d.reason]
        file = next((f"{doubt.file}: " for doubt in reading.doubts), "")
        return _reasons(unread or faults) or f"{file}{NO_TABLE}"
    first = next(c for c in reading.candidates if c.answer.goal in reading.goals)
    goal = first.answer.goal
    if len(reading.goals) > 1:
        wrong = (
            f"it has answers for goals {listing(reading.goals, 'and')}, and none for {rules.goal}."
        )
    else:
        size = (
            f"the table has {goal} rows and columns"
            if first.answer.table
            else f"it has {goal} scores"
        )
        wrong = (
            f"{size}, and {rules} needs {rules.goal}: scores run from 0 to {rules.goal - 1}. "
            f"It is for the wrong goal{', or is off by one' * (abs(goal - rules.goal) == 1)}."
        )
    return f"{first.file}: {wrong} {_reasons(unread)}".strip()
