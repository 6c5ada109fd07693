"""PettingZoo's turn-by-turn (AEC) environments, in which the caller plays every seat."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces

from dicewise import michigan, pig
from dicewise._support.extras import require_extra
from dicewise._support.files import StrPath
from dicewise._support.seeds import derive_seed
from dicewise.envs._actions import Array
from dicewise.envs._encoded import (
    RENDER_MODES,
    EncodedGame,
    EncodedMichigan,
    EncodedPig,
    check_running,
    checked_render_mode,
    payoff,
    player_names,
    rendered,
)
from dicewise.envs._versions import LATEST, playable

require_extra("rl", "pettingzoo")

from pettingzoo import AECEnv  # noqa: E402


class _TurnByTurn(AECEnv):  # type: ignore[misc]
    def __init__(self, encoded: EncodedGame, name: str, render_mode: str | None) -> None:
        super().__init__()
        self._encoded, self._rng = encoded, Random()
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = player_names(encoded.players)
        self.agents: list[str] = []
        self.action_spaces: dict[str, spaces.Discrete[np.int64]] = {
            agent: spaces.Discrete(encoded.actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=encoded.observation_space(),
                action_mask=spaces.Box(0, 1, (encoded.actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(derive_seed(seed, "environment"))
        self._encoded.start(self._rng.getrandbits(63))
        self.agents = list(self.possible_agents)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_table()

    def observe(self, agent: str) -> dict[str, Array]:
        observation, mask = self._encoded.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask}

    def step(self, action: object) -> None:
        """Move for `agent_selection`. A masked action raises, and changes nothing."""
        check_running(bool(self.agents))
        if self._encoded.game.turn is None:
            self._was_dead_step(action)
        else:
            self._encoded.play(action)
            self._follow_table()

    def render(self) -> str | None:
        return rendered(self._encoded, self._encoded.game.turn or 0, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _follow_table(self) -> None:
        encoded = self._encoded
        self.rewards = {
            agent: payoff(seat, encoded.game.winner, encoded.players)
            for seat, agent in enumerate(self.agents)
        }
        self._cumulative_rewards = dict(self.rewards)  # Only the last move pays.
        self.terminations = dict.fromkeys(self.agents, encoded.game.turn is None)
        self.agent_selection = self.agents[encoded.game.turn or 0]
        if self.render_mode == "human":
            self.render()


class MichiganAEC(_TurnByTurn):
    """`dicewise/Michigan-v1`. A player who is out has no more turns, and is paid at the end."""

    def __init__(
        self,
        *,
        players: int = 2,
        dice: michigan.Start = michigan.USUAL_DICE,
        rules: michigan.AnyRules = "michigan",
        render_mode: str | None = None,
        version: int = LATEST,
    ) -> None:
        encoded = EncodedMichigan(players, dice, playable(rules, version))
        super().__init__(encoded, f"michigan_v{version}", render_mode)


class PigAEC(_TurnByTurn):
    """`dicewise/Pig-v0`: any game of the Pig family. Action 0 holds, and 1 rolls."""

    def __init__(
        self,
        *,
        game: StrPath | pig.Rules = "pig",
        goal: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(EncodedPig(game, goal), "pig_v0", render_mode)
