"""The one place that turns a POLICY argument into a policy."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dicewise._support.errors import InputError, MissingExtraError
from dicewise._support.files import StrPath, user_path
from dicewise._support.text import listing, quoted, suggestion
from dicewise._support.usercode import names_code
from dicewise.pig._answers._answer import Reading
from dicewise.pig._games import load_rules
from dicewise.pig._rules import MAX_GOAL, Rules
from dicewise.pig.policies._answered import policy_of
from dicewise.pig.policies._built_in import DecisionTable, HoldAt, KeepPace, Optimal
from dicewise.pig.policies._function import TIME_LIMIT, Function, FunctionPolicy, SubprocessPolicy
from dicewise.pig.policies._policy import Policy

PolicySpec = StrPath | Policy | Function | Iterable[Any]

_NAMED = {"optimal": Optimal, "keep-pace": KeepPace}
_HOLD_AT = re.compile(r"hold-at-([0-9]{1,9})")


def load_policy(
    spec: PolicySpec, rules: StrPath | Rules, *, time_limit: float = TIME_LIMIT
) -> Policy:
    """The policy that `spec` names, for the game `rules`.

    That is `optimal`, `hold-at-N`, `keep-pace`, `FILE.py:NAME`, or the path of a hold table, a
    whole policy, values or a program that prints one of those; or, from Python, a function or such
    data itself. FILE.py runs in a child process with the user's rights. It gets `time_limit`
    seconds for one choice, or for all of `decisions`, and as long to load, but at least 10. Its
    failures are raised as `InputError`.
    """
    return load_policies([spec], load_rules(rules), None, time_limit)[0]


def table_goal(spec: PolicySpec) -> int | None:
    """The goal that a table or a loaded policy is made for. Other policies suit any goal."""
    if isinstance(spec, Policy):
        return spec.rules.goal
    spec = _in_full(spec)[0]
    return max(read(spec).answers) if _is_an_answer(spec) else None


def load_policies(
    specs: Sequence[PolicySpec],
    game: StrPath | Rules,
    goal: int | None,
    time_limit: float = TIME_LIMIT,
    most: int = MAX_GOAL,
) -> list[Policy]:
    """Policies for one game. Unless `goal` or `game` fixes the goal, the first table does."""
    rules = load_rules(game, goal)
    free = goal is None and not isinstance(game, Rules)
    loaded = []
    for spec, own_goal in map(_in_full, specs):
        if _is_an_answer(spec):
            # Once only: it may be a pipe.
            reading = read(spec, None if free else rules.goal, most, time_limit)
            if free and len(reading.answers) > 1:
                goals = listing(sorted(reading.answers), "and")
                raise InputError(
                    f"{name_of(spec)} has answers for goals {goals}. Pick one with --goal."
                )
            own = load_rules(rules, max(reading.answers)) if free else rules
            spec = policy_in(name_of(spec), reading, own)
        own_goal = spec.rules.goal if isinstance(spec, Policy) else own_goal
        if free and own_goal:
            rules, free = load_rules(rules, own_goal), False
        loaded.append(spec)
    return [_policy(spec, rules, time_limit) for spec in loaded]


def _policy(spec: PolicySpec, rules: Rules, time_limit: float) -> Policy:
    if isinstance(spec, Policy):
        if spec.rules == rules:
            return spec
        if spec.rules.goal != rules.goal:
            raise InputError(f"{spec.name} is a policy for {spec.rules}, not for {rules}.")
        return DecisionTable(spec.name, rules, spec.rows())
    if callable(spec):
        return FunctionPolicy(spec, rules)
    word = str(spec).strip().lower()
    if word in _NAMED:
        return _NAMED[word](rules)
    if found := _HOLD_AT.fullmatch(word):
        return HoldAt(rules, int(found[1]))
    return SubprocessPolicy(str(spec), rules, time_limit)


def _in_full(spec: PolicySpec) -> tuple[PolicySpec, int | None]:
    """A bare FILE.py gains the name of its function, if it has one, and brings its own goal."""
    if _is_a_program(spec) and (path := user_path(str(spec))).is_file():
        from dicewise.pig._answers._program import outline

        found = outline(path, "policy")
        if found.function:
            return f"{spec}:{found.function}", found.goal
    return spec, None


def _is_a_program(spec: PolicySpec) -> bool:
    return isinstance(spec, str | os.PathLike) and os.fspath(spec).lower().endswith(".py")


def _is_an_answer(spec: PolicySpec) -> bool:
    word = spec.strip().lower() if isinstance(spec, str) else ""
    if word in _NAMED or _HOLD_AT.fullmatch(word):
        return False
    if isinstance(spec, str | os.PathLike):
        return _is_a_program(spec) or not names_code(os.fspath(spec))
    return not isinstance(spec, Policy) and not callable(spec)


def name_of(spec: PolicySpec) -> str:
    return os.fspath(spec) if isinstance(spec, str | os.PathLike) else "your answer"


def read(
    spec: PolicySpec, goal: int | None = None, most: int = MAX_GOAL, seconds: float = TIME_LIMIT
) -> Reading:
    """Every answer in a file, a program's output or Python data."""
    # A policy that goes by a name should not wait for the readers.
    from dicewise.pig._answers._data import read_data
    from dicewise.pig._answers._files import read_file
    from dicewise.pig._answers._program import run_program
    from dicewise.pig._answers._text import read_answers

    name = name_of(spec)
    if not isinstance(spec, str | os.PathLike):
        with blaming(name):
            return read_data(spec, read_answers)
    if not os.path.lexists(path := user_path(name)):
        choices = ["optimal", "hold-at-N", "keep-pace", "FILE.py:NAME", "the path of a hold table"]
        raise InputError(
            f"There is no policy or file called {quoted(name)}."
            f"{suggestion(name, [*_NAMED, 'hold-at-20'])} Choose {listing(choices)}."
        )
    with blaming(name, path):
        if _is_a_program(spec):
            return run_program(path, goal, most, seconds, alone=False)
        return read_file(path, most)


def policy_in(name: str, reading: Reading, rules: Rules) -> Policy:
    """The answer for this game's goal."""
    with blaming(name):
        if rules.goal not in reading.answers:
            raise InputError(wrong_goal(reading, rules))
        return policy_of(name, rules, reading.answers[rules.goal])


def wrong_goal(reading: Reading, rules: Rules) -> str:
    """Why none of these answers is for this game. It reads on from the name of the file."""
    goals = sorted(reading.answers)
    if len(goals) > 1:
        fault = "".join(f" In what may be another, {fault}" for fault in reading.faults[:1])
        return (
            f"it has answers for goals {listing(goals, 'and')}, and none for {rules.goal}.{fault}"
        )
    size = (
        "the table has {} rows and columns"
        if reading.answers[goals[0]].table
        else "it has {} scores"
    )
    return (
        f"{size.format(goals[0])}, and {rules} needs {rules.goal}: scores run from 0 to "
        f"{rules.goal - 1}. It is for the wrong goal"
        + (", or is off by one." if abs(goals[0] - rules.goal) == 1 else ".")
    )


@contextmanager
def blaming(name: str, path: Path | None = None) -> Iterator[None]:
    """Start each refusal with the file's name."""
    try:
        yield
    except MissingExtraError:
        raise
    except InputError as error:
        if path and str(path) in str(error):
            raise InputError(str(error).replace(str(path), name)) from None
        raise InputError(f"{name}: {error}") from None
