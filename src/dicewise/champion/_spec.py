"""Naming the champion: `champion`, or `champion:FILE.npz` for other weights."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dicewise._support.files import user_path
from dicewise.agents import Agent, AgentSpec
from dicewise.champion._champion import ChampionAgent


@dataclass(frozen=True)
class ChampionSpec(AgentSpec):
    """`text` is what follows the colon."""

    @property
    def label(self) -> str:
        return Path(self.text).stem

    def load(self, move_seconds: float) -> Agent:
        return ChampionAgent(weights=user_path(self.text))

    def files(self) -> list[Path]:
        return [user_path(self.text).resolve()]

    def relocated(self, move: Callable[[Path], Path]) -> str:
        return f"champion:{move(self.files()[0])}"
