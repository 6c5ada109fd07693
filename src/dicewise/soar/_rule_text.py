"""Reading rules as the kernel prints them: one attribute at a time, with no dots."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_RULE = re.compile(r"^sp \{(\S+)\n(.*?)^    -->\n(.*?)^\}$", re.MULTILINE | re.DOTALL)
_TOKEN = re.compile(r"""\|(?:[^|\\]|\\.)*\||"(?:[^"\\]|\\.)*"|[(){}^]|[^\s(){}^|]+""", re.DOTALL)
_VARIABLE = re.compile(r"<[^<>=]+>")


class Element(NamedTuple):
    """`(identifier ^attribute value)` in a condition or an action. `value` is its tokens."""

    identifier: str
    attribute: str
    value: tuple[str, ...]

    @property
    def variables(self) -> list[str]:
        return [token for token in self.value if is_variable(token)]

    @property
    def constants(self) -> list[str]:
        return [t for t in self.value if not is_variable(t) and re.search(r"\w", t)]


class Rule(NamedTuple):
    name: str
    conditions: str
    """With any flags and documentation before them."""
    actions: str


def is_variable(token: str) -> bool:
    return _VARIABLE.fullmatch(token) is not None


def rules_in(printed: str) -> list[Rule]:
    return [Rule(*found) for found in _RULE.findall(printed)]


def groups(side: str) -> Iterator[list[str]]:
    """The tokens inside each outermost pair of round brackets."""
    depth, group = 0, list[str]()
    for token in _TOKEN.findall(side):
        depth -= token == ")"
        if depth:
            group.append(token)
        elif token == ")":
            yield group
            group = []
        depth += token == "("


def elements(group: list[str]) -> list[Element]:
    """None for a call of a function."""
    starts = [place for place, token in enumerate(group) if token == "^"]
    identifier = next(filter(is_variable, group[: starts[0]]), "") if starts else ""
    return [
        Element(identifier, group[start + 1], tuple(group[start + 2 : end]))
        for start, end in zip(starts, [*starts[1:], len(group)], strict=False)
    ]
