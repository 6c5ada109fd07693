from importlib.util import find_spec
from itertools import count

import pytest

from dicewise.michigan import State
from dicewise.soar import SoarAgent
from dicewise.soar._inspect import traced

# While a link stands, the state has ^turn or ^off. Each is new with every link.
FRAME = """
sp {links (state <s> ^superstate nil ^io <io>) (<io> ^input-link <in> ^output-link <out>)
--> (<s> ^in <in> ^out <out>)}
sp {turn (state <s> ^in.players <ps>) (<ps> ^mystatus play ^me <me> ^current <me>)
--> (<s> ^turn <t>)}
sp {off (state <s> ^in.players <ps>) (<ps> ^me <me>) -{(<ps> ^mystatus play ^current <me>)}
--> (<s> ^off <t>)}
sp {sleep (state <s> ^off <t> ^out <out>) --> (<out> ^sleep <z>)}
"""


@pytest.fixture
def kernel():
    if not find_spec("soar_sml"):
        pytest.skip("the Soar kernel has no build for this platform")


@pytest.fixture
def soar_file(tmp_path):
    """Save rules, after a frame that sleeps off turn. A rule of the same name replaces one."""
    numbers = count()

    def save(rules):
        path = tmp_path / f"agent{next(numbers)}.soar"
        path.write_text(FRAME + rules)
        return path

    return save


@pytest.fixture
def start(kernel):
    """Build agents that are closed after the test."""
    agents = []

    def build(file=None, **options):
        agents.append(SoarAgent(file, **{"move_seconds": 120, **options}))
        return agents[-1]

    yield build
    for agent in agents:
        agent.close()


@pytest.fixture
def agent(start, soar_file):
    return lambda rules, **options: start(soar_file(rules), **options)


@pytest.fixture
def table():
    """The state after a deal and some moves. A push comes as (bid, re-roll)."""

    def build(cups, *moves, first=0, rules="michigan"):
        state = State.new(len(cups), dice=len(cups[0]), first=first, rules=rules).deal(cups)
        for move in moves:
            if isinstance(move, list):
                state = state.deal(move)
            else:
                state = state.play(*move) if isinstance(move, tuple) else state.play(move)
        return state

    return build


@pytest.fixture
def said():
    """Give an agent a look. Return the lines that its rules wrote, and its move."""

    def look(agent, view):
        text, move = traced(agent, view, 0)
        return [line[2:] for line in text.splitlines() if line.startswith("> ")], move

    return look
