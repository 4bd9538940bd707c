from typing import Any

import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import TerminateIllegalWrapper

from guzhi import IllegalMoveError
from guzhi.env import Env


@pytest.mark.parametrize(
    "settings",
    [{}, {"rule": "renju", "size": (9, 7)}, {"size": 5}, {"level": 2}, {"level": 10, "colour": "white", "nodes": 500}],
)
def test_pettingzoo_s_own_tests_pass(settings: dict[str, Any]) -> None:
    api_test(Env(**settings))
    seed_test(lambda: Env(**settings))


def test_each_agent_sees_its_side_and_gets_its_reward() -> None:
    env = Env(size=(7, 5), render_mode="ansi")
    env.reset(options={"moves": "a1 a2 b1 b2 c1 c2 d1 d2 g5"})
    mover, other = env.observe("player_1"), env.observe("player_0")
    assert (env.agent_selection, mover["action_mask"].sum(), other["action_mask"].sum()) == ("player_1", 26, 0)
    assert (mover["observation"][0].sum(), other["observation"][0].sum()) == (4, 5)
    with pytest.raises(IllegalMoveError, match="a1 is occupied"):
        env.step(0)
    env.step(env.board.move_index("e2"))
    assert env.render() == str(env.board)
    rewards = {}
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": -1, "player_1": 1}


def test_guzhi_may_win_with_its_first_move() -> None:
    env = Env(level=10, colour="white", nodes=500)
    env.reset(options={"moves": "a1 a2 b1 b2 c1 c2 d1 d2"})
    assert (env.agents, env.last()[1:3]) == (["player_1"], (-1, True))


def test_games_against_guzhi_differ_from_reset_to_reset() -> None:
    env, replies = Env(level=1), set()
    for game in range(10):
        env.reset(seed=0 if game == 0 else None, options={"moves": "h8"})
        replies.add(env.board.move_stack[1])
    assert len(replies) > 1


def test_a_wrapper_makes_an_illegal_action_lose() -> None:
    env = TerminateIllegalWrapper(Env(), illegal_reward=-1)
    env.reset()
    env.step(0)
    env.step(0)
    assert env.rewards["player_1"] == -1 and all(env.terminations.values())
