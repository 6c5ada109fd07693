"""Naming the champion: `champion:FILE.npz` for other weights, and `champion:daring=X`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import user_path
from dicewise._support.text import quoted
from dicewise.agents import Agent, AgentSpec
from dicewise.champion._champion import ChampionAgent

_DARING = re.compile(r"(?:^|,)\s*daring\s*=(.*)$", re.IGNORECASE)


@dataclass(frozen=True)
class ChampionSpec(AgentSpec):
    """`text` is what follows the colon: a file, a daring, or both with a comma between."""

    @property
    def weights(self) -> Path | None:
        file = _DARING.sub("", self.text)
        return user_path(file) if file.strip() else None

    @property
    def daring(self) -> float | None:
        found = _DARING.search(self.text)
        try:
            return float(found[1]) if found else None
        except ValueError:
            raise InputError(
                f"A daring is 0 to 1, as in daring=0.3; not {quoted(self.text)}."
            ) from None

    @property
    def label(self) -> str:
        name = self.weights.stem if self.weights else "champion"
        return name if self.daring is None else f"{name} {self.daring:g}"

    def load(self, move_seconds: float) -> Agent:
        return ChampionAgent(weights=self.weights, daring=self.daring)

    def files(self) -> list[Path]:
        return [self.weights.resolve()] if self.weights else []

    def relocated(self, move: Callable[[Path], Path]) -> str:
        daring = [] if self.daring is None else [f"daring={self.daring!r}"]
        return f"champion:{','.join([*(str(move(file)) for file in self.files()), *daring])}"
