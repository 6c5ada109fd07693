"""The input link, written out for people and for programs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dicewise.soar._link import LEAST_BID, Node

_WIDTH = 100
# Each of these attributes shares an identifier that is shown in full elsewhere.
_POINTERS = {"me", "current", "victor", "target", "last-bid"}


@dataclass(frozen=True, slots=True, repr=False)
class InputLink:
    """The input link at one moment. Print it, or take it as JSON data."""

    _root: Node

    def __repr__(self) -> str:
        return "\n".join(_lines(self._root, "", ""))

    def to_json(self) -> dict[str, Any]:
        """`die`, `player`, `action`, `target` and `least-bid` are lists where the link allows many.

        A shared player is its id, and `last-bid` is its multiplier and face. `history` and
        `rounds` are lists, newest first.
        """
        return _to_json(self._root, "")


def _is_shared(attribute: str, parent: str) -> bool:
    return attribute in _POINTERS or (attribute == "player" and parent != "players")


def _chain(node: Node | int | str) -> Iterator[Node]:
    """Each entry of a linked list, without its `next`."""
    while isinstance(node, list):
        *entry, (_, node) = node
        yield entry


def _lines(node: Node, name: str, indent: str) -> Iterator[str]:
    for attribute, value in node:
        line = f"{indent}^{attribute}"
        if not isinstance(value, list) or _is_shared(attribute, name):
            yield indent + _inline([(attribute, value)], name)
        elif attribute in ("history", "rounds"):
            yield line
            for number, entry in enumerate(_chain(value)):
                yield f"{indent}  {'^next' if number else '':5} {_inline(entry, attribute)}"
            yield f"{indent}  ^next nil"
        elif name and len(short := f"{line} {_inline(value, attribute)}") <= _WIDTH:
            yield short
        else:
            yield line
            yield from _lines(value, attribute, indent + "  ")


def _inline(node: Node, name: str) -> str:
    words = []
    for attribute, value in node:
        words.append(f"^|{attribute}|" if attribute.isdigit() else f"^{attribute}")
        if not isinstance(value, list):
            words.append(str(value))
        elif attribute == "last-bid":
            words.append("<bid {multiplier} x {face}>".format_map(dict(value)))
        elif _is_shared(attribute, name):
            words.append(f"<{dict(value)['name']}>")
        else:
            words.append(f"({_inline(value, attribute)})")
    return " ".join(words)


def _to_json(node: Node, name: str) -> dict[str, Any]:
    many = {"players": ["player"], "affordances": ["action"], "action": ["target", LEAST_BID]}
    data: dict[str, Any] = {}
    for attribute, value in node:
        item: Any = value
        if attribute in ("history", "rounds"):
            item = [_to_json(entry, attribute) for entry in _chain(value)]
        elif isinstance(value, list) and attribute == "last-bid":
            item = {key: dict(value)[key] for key in ("multiplier", "face")}
        elif isinstance(value, list):
            item = dict(value)["id"] if _is_shared(attribute, name) else _to_json(value, attribute)
        if attribute in many.get(name, ["die"]):
            data.setdefault(attribute, []).append(item)
        else:
            data[attribute] = item
    return data
