"""A class's agents, which `classroom` finds."""

from pkgutil import resolve_name
from typing import Any


def class_entries(*arguments: object) -> Any:
    return resolve_name("dicewise.classroom:class_entries")(*arguments)
