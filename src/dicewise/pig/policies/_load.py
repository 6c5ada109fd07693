"""The one place that turns a POLICY argument into a policy."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, user_path
from dicewise._support.text import listing, quoted, suggestion
from dicewise._support.usercode import names_code, split_spec
from dicewise._support.working_copy import own_copy, work_beside
from dicewise.pig._answers._reading import Reading
from dicewise.pig._games import load_rules
from dicewise.pig._rules import MAX_GOAL, Rules
from dicewise.pig.policies._answered import blaming
from dicewise.pig.policies._built_in import DecisionTable, HoldAt, KeepPace, Optimal
from dicewise.pig.policies._function import TIME_LIMIT, Function, FunctionPolicy, SubprocessPolicy
from dicewise.pig.policies._policy import MAX_TABLE_GOAL, Policy

if TYPE_CHECKING:
    from dicewise.pig.policies._program import Running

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
    return max(_read(spec).goals, default=None) if _is_an_answer(spec) else None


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
            spec = _answered(spec, rules, free, most, time_limit)
        own_goal = spec.rules.goal if isinstance(spec, Policy) else own_goal
        if free and own_goal:
            rules, free = load_rules(rules, own_goal), False
        loaded.append(spec)
    return [_policy(spec, rules, time_limit) for spec in loaded]


def load_graded(
    spec: PolicySpec,
    game: StrPath | Rules,
    goal: int | None,
    usual_goal: Callable[[], int | None],
    running: "Running",
    pick: int | None,
) -> PolicySpec:
    """A student's work as a policy. A program runs in a copy, and all that it shows is weighed."""
    rules, free = load_rules(game, goal), goal is None and not isinstance(game, Rules)
    if free and isinstance(spec, str | os.PathLike) and names_code(os.fspath(spec)):
        rules = load_rules(rules, usual_goal())
    if _is_an_answer(spec):
        return _answered(spec, rules, free, MAX_TABLE_GOAL, running, pick)
    if pick is not None:
        raise InputError("--pick chooses among the answers in a file.")
    if isinstance(spec, str | os.PathLike) and names_code(name := os.fspath(spec)):
        path, function = split_spec(name)
        with own_copy(work_beside(path := path.resolve())) as root:
            code = f"{root / path.name}:{function}"
            policy = SubprocessPolicy(code, rules, running.seconds, name, running.python)
            with closing(policy):
                policy.rolls_on(0)  # It is asked for every choice, while its copy lasts.
            return policy
    return spec


def _answered(
    spec: PolicySpec,
    rules: Rules,
    free: bool,
    most: int,
    running: "Running | float",
    pick: int | None = None,
) -> Policy:
    """If the goal is `free`, it is that of the answer."""
    from dicewise.pig.policies._decision import decide

    name, reading = name_of(spec), _read(spec, rules.goal, free, most, running)
    if free and len(reading.goals) > 1:
        goals = listing(reading.goals, "and")
        raise InputError(f"{name} has answers for goals {goals}. Pick one with --goal.")
    if free and reading.goals:
        rules = load_rules(rules, reading.goals[0])
    return decide(reading.named(name), rules).policy(pick)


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
        from dicewise.pig.policies._outline import outline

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


def _read(
    spec: PolicySpec,
    goal: int | None = None,
    free: bool = True,
    most: int = MAX_GOAL,
    running: "Running | float" = TIME_LIMIT,
) -> Reading:
    """Every candidate in a file, a program or Python data. It is read once: it may be a pipe."""
    # A policy that goes by a name should not wait for the readers.
    from dicewise.pig._answers._data import read_data
    from dicewise.pig._answers._files import read_file
    from dicewise.pig._answers._text import read_answers
    from dicewise.pig.policies._program import Program, Running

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
    if not _is_a_program(spec):
        # Whoever names one file means that one, whatever it is called.
        return read_file(path, PurePosixPath(), most)
    if not (path := path.resolve()).is_file():
        raise InputError(f"{name} is not an ordinary file.")
    running = running if isinstance(running, Running) else Running(seconds=running)
    program = Program(work_beside(path), PurePosixPath(path.name), running)
    if free and not program.needs_a_goal:
        reading = program.read(None)
        if reading.goals and not any(
            doubt.scores is None and not doubt.slight for doubt in reading.doubts
        ):
            return reading
    return program.read(goal)
