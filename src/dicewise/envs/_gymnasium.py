"""Gymnasium environments: the learner has seat 0, and the environment plays the others."""

import warnings
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Literal
from weakref import WeakValueDictionary

import gymnasium
from gymnasium import spaces

from dicewise import michigan, pig
from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.files import StrPath
from dicewise._support.seeds import derive_seed
from dicewise._support.text import plural, quoted
from dicewise.agents import Agent, check_rules, dismiss, forfeiting, load_agent, start_game
from dicewise.envs._actions import Array, Mask, PolicyAgent, in_space
from dicewise.envs._encoded import (
    HOLD,
    RENDER_MODES,
    ROLL,
    EncodedGame,
    EncodedMichigan,
    EncodedPig,
    check_running,
    checked_render_mode,
    payoff,
    rendered,
)
from dicewise.envs._versions import LATEST, playable
from dicewise.games import referee
from dicewise.pig.policies import PolicySpec, load_policy

Info = dict[str, Any]
OnIllegal = Literal["warn", "raise"]

LEARNER = 0

# For each agent that was given as an object, the open environment in which it plays.
_playing_in: "WeakValueDictionary[int, MichiganEnv]" = WeakValueDictionary()


def checked_on_illegal(choice: OnIllegal) -> OnIllegal:
    if choice not in ("warn", "raise"):
        raise InputError(f"on_illegal is 'warn' or 'raise', not {quoted(choice)}.")
    return choice


def warn_of_illegal(consequence: str) -> None:
    # The text never varies, so Python shows it once.
    warnings.warn(
        f"An action that info['action_mask'] forbids {consequence}. info['illegal'] marks each; "
        "on_illegal='raise' makes it an error.",
        stacklevel=1,
    )


class _OneSeat(gymnasium.Env[Array, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, encoded: EncodedGame, on_illegal: OnIllegal, render_mode: str | None
    ) -> None:
        self._encoded, self._running = encoded, False
        self._on_illegal = checked_on_illegal(on_illegal)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = encoded.observation_space()
        self.action_space = spaces.Discrete(encoded.actions)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        game_seed = int(self.np_random.integers(2**63))
        self._encoded.start(game_seed)
        self._start_opponents(game_seed)
        self._running = True
        return self._next_turn()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        check_running(self._running)
        encoded, refusal = self._encoded, None
        action = in_space(action, encoded.actions)
        # An opponent can win before the learner's first move. This step then only reports it.
        if encoded.game.turn is not None:
            try:
                encoded.play(action)
            except IllegalMoveError as error:
                if self._on_illegal == "raise":
                    raise
                refusal = str(error)
                self._replace_illegal(action, refusal)
        observation, info = self._next_turn()
        if refusal:
            info["illegal"] = refusal
        self._running = encoded.game.turn is not None
        reward = payoff(LEARNER, encoded.game.winner, encoded.players)
        return observation, reward, not self._running, False, info

    def action_masks(self) -> Array:
        """`info["action_mask"]` as booleans, under the name that maskable learners look for."""
        return self._observe()[1].astype(bool)

    def render(self) -> Any:
        return rendered(self._encoded, LEARNER, self.render_mode)

    def _next_turn(self) -> tuple[Array, Info]:
        self._play_opponents()
        if self.render_mode == "human":
            self.render()
        observation, mask = self._observe()
        return observation, {"action_mask": mask}

    def _observe(self) -> tuple[Array, Mask]:
        observation, mask = self._encoded.observe(LEARNER)
        if self._encoded.game.turn is None:
            mask[0] = 1  # A softmax over no actions at all is NaN.
        return observation, mask

    @abstractmethod
    def _start_opponents(self, seed: int) -> None: ...

    @abstractmethod
    def _play_opponents(self) -> None:
        """Play on until the learner's turn, or the end."""

    @abstractmethod
    def _replace_illegal(self, action: int, refusal: str) -> None:
        """Warn, and do what the rules do with a move that they forbid."""


class MichiganEnv(_OneSeat):
    """`dicewise/Michigan-v1`: liar's dice against any agents.

    `opponent` is an agent's name, which fills every other seat, or an agent, or a list of either
    with one for each other seat. `players` is by default one more than the opponents given.
    An agent that is playing in another open environment is copied.
    """

    _encoded: EncodedMichigan

    def __init__(
        self,
        *,
        opponent: str | Agent | Sequence[str | Agent] = "odds",
        players: int | None = None,
        dice: michigan.Start = michigan.USUAL_DICE,
        rules: michigan.AnyRules = "michigan",
        on_illegal: OnIllegal = "warn",
        render_mode: str | None = None,
        version: int = LATEST,
    ) -> None:
        named = isinstance(opponent, str)
        given = list(opponent) if isinstance(opponent, Sequence) and not named else [opponent]
        players = len(given) + 1 if players is None else players
        encoded = EncodedMichigan(players, dice, playable(rules, version))
        super().__init__(encoded, on_illegal, render_mode)
        specs: list[Any] = given * (players - 1) if named else given
        _check_opponents(specs, players)
        agents = [load_agent(spec) if isinstance(spec, str) else self._own(spec) for spec in specs]
        self._seating: list[Agent | None] = [None, *agents]
        self._loaded = [a for a, spec in zip(agents, specs, strict=True) if a is not spec]
        check_rules(agents, self._encoded.rules, michigan.dice_by_seat(players, dice))

    @property
    def record(self) -> michigan.Record:
        """The game so far, with every hidden die: for study, and not for the learner."""
        return self._encoded.game.record

    def close(self) -> None:
        """Close the agents that were given by name, or copied."""
        dismiss(self._loaded)
        for agent in self._seating:
            if _playing_in.get(id(agent)) is self:
                del _playing_in[id(agent)]

    def _own(self, agent: Agent) -> Agent:
        """An agent plays one game at a time, and `make_vec` gives the same one to every game."""
        if _playing_in.setdefault(id(agent), self) is self:
            return agent
        # A policy stays shared, so that self-play follows it as it learns.
        return PolicyAgent(agent.choose) if type(agent) is PolicyAgent else deepcopy(agent)

    def _start_opponents(self, seed: int) -> None:
        start_game(self._seating, seed)

    def _play_opponents(self) -> None:
        for turn in referee(self._encoded.game, forfeiting(self._seating)):
            if isinstance(turn.move, michigan.Forfeit):
                warnings.warn(f"The opponent in seat {turn.seat} made a {turn.move}.", stacklevel=1)

    def _replace_illegal(self, action: int, refusal: str) -> None:
        warn_of_illegal(f"forfeits a {self._encoded.rules.stake[0]}")
        self._encoded.game.play(michigan.Forfeit(f"illegal move: {refusal}"))


def _check_opponents(specs: list[Any], players: int) -> None:
    objects = [spec for spec in specs if not isinstance(spec, str)]
    for agent in objects:
        if isinstance(agent, type) or not callable(getattr(agent, "act", None)):
            raise InputError(
                f"{quoted(agent)} is not an agent: that is a name, or an object with act(view). "
                "To use a policy function, pass PolicyAgent(policy)."
            )
    if len(specs) != players - 1 or len(set(map(id, objects))) < len(objects):
        raise InputError(
            f"A table of {players} needs {plural(players - 1, 'opponent')}, each an agent of its "
            "own, or one would see two cups."
        )


class PigEnv(_OneSeat):
    """`dicewise/Pig-v0`: any game of the Pig family, against a policy. Action 0 holds, and 1 rolls.

    `opponent` is whatever `load_policy` takes. A function `(score, opponent, turn_total) -> bool`
    is asked afresh at each choice, so the learner's own function gives self-play.
    """

    _encoded: EncodedPig

    def __init__(
        self,
        *,
        game: StrPath | pig.Rules = "pig",
        goal: int | None = None,
        opponent: PolicySpec = "optimal",
        on_illegal: OnIllegal = "warn",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(EncodedPig(game, goal), on_illegal, render_mode)
        self._opponent = load_policy(opponent, self._encoded.rules)

    def close(self) -> None:
        self._opponent.close()

    def _start_opponents(self, seed: int) -> None:
        self._opponent.new_game(derive_seed(seed, "opponent"))

    def _play_opponents(self) -> None:
        deque(referee(self._encoded.game, [None, self._opponent]), maxlen=0)

    def _replace_illegal(self, action: int, refusal: str) -> None:
        warn_of_illegal("is replaced by the only legal one")
        self._encoded.play(ROLL if action == HOLD else HOLD)
