"""A PettingZoo environment. It needs the extra `guzhi[pettingzoo]`."""

from typing import Any, ClassVar, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from guzhi import Board, Colour, Engine

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; guzhi.env needs the extra guzhi[pettingzoo]", name=error.name) from None

_AGENTS: dict[Colour, str] = {"black": "player_0", "white": "player_1"}
_COLOURS = {agent: colour for colour, agent in _AGENTS.items()}


class Env(AECEnv):
    """Five in a row between `player_0`, who is black, and `player_1`.

    An action is a move's index, and an illegal one raises `IllegalMoveError`. An observation has `Board.planes` under
    `"observation"`, and the legal actions under `"action_mask"`. A win is rewarded with 1 and a loss with -1.

    With a `level` from 1 to 10 Guzhi takes one side, and searches at most `nodes` for each move. The only agent is then
    that of `colour`, and a step includes Guzhi's reply.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "guzhi_v0", "render_modes": ["ansi", "human"]}

    board: Board
    """The game so far."""

    def __init__(
        self,
        *,
        rule: str = "freestyle",
        size: int | tuple[int, int] = 15,
        level: int | None = None,
        colour: Colour = "black",
        nodes: int = 100_000,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if colour not in _AGENTS:
            raise ValueError(f"a colour is 'black' or 'white', not {colour!r}")
        if nodes < 1:
            raise ValueError(f"nodes must be at least 1, not {nodes}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"the render mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.board = Board(rule=rule, size=size)
        self.render_mode = render_mode
        self._engine = None if level is None else Engine(level=level)
        self._nodes = nodes
        self._random = np.random.default_rng()

        self.possible_agents = list(_COLOURS) if level is None else [_AGENTS[colour]]
        planes, actions = self.board.planes().shape, self.board.legal_mask().size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, planes, np.float32), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game, after the moves `options["moves"]` if there are any. The seed varies Guzhi's play."""
        board = Board((options or {}).get("moves"), rule=self.board.rule, size=self.board.size)
        if board.is_game_over():
            raise ValueError("the game is over after these moves")
        if seed is not None:
            self._random = np.random.default_rng(seed)
        if self._engine is not None:
            self._engine.seed = int(self._random.integers(1, 2**63))
            self._engine.forget()
        self.board = board
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._pass_turn_on()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """The board as `agent` sees it. Its mask is all zeros unless it is to move."""
        colour = _COLOURS[agent]
        mask = self.board.legal_mask() & (self.board.turn == colour)
        return {"observation": self.board.planes(colour), "action_mask": mask.astype(np.int8).ravel()}

    def step(self, action: SupportsIndex | None) -> None:
        """Play the selected agent's move. Once the game is over, each agent takes one more step, with `None`."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError("the action is None, but the game is not over")
        else:
            self.board.push(action)
            self._pass_turn_on()

    def render(self) -> str | None:
        """The board as text, which the mode `"human"` prints instead."""
        if self.render_mode == "human":
            print(self.board, end="\n\n")
            return None
        return str(self.board)

    def close(self) -> None:
        """Free the engine's table."""
        if self._engine is not None:
            self._engine.forget()

    def _pass_turn_on(self) -> None:
        """Lets Guzhi move if it is to, then selects the next agent, and rewards the end of the game."""
        if self._engine is not None and _AGENTS[self.board.turn] not in self.agents and not self.board.is_game_over():
            self.board.push(self._engine.play(self.board, nodes=self._nodes).move)
        if self._engine is None:
            self.agent_selection = _AGENTS[self.board.turn]
        if outcome := self.board.outcome():
            for agent in self.agents:
                self.terminations[agent] = True
                if outcome.winner is not None:
                    self.rewards[agent] = 1.0 if outcome.winner == _COLOURS[agent] else -1.0
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
