import dicewise.champion
import dicewise.equilibrium

from ._agent import (
    MOVE_SECONDS as MOVE_SECONDS,
    Agent as Agent,
    BaseAgent as BaseAgent,
    call_hook as call_hook,
    has_policy as has_policy,
    learns as learns,
    memory_of as memory_of,
    watches as watches,
)
from ._belief import Belief as Belief
from ._cup_belief import CupBelief as CupBelief
from ._expectation import ExpectationAgent as ExpectationAgent
from ._odds import PUSH_COST as PUSH_COST, OddsAgent as OddsAgent
from ._policies import policy_table as policy_table
from ._random import RandomAgent as RandomAgent
from ._reader import ReaderAgent as ReaderAgent
from ._registry import (
    AGENT_FORMS as AGENT_FORMS,
    BUILT_IN as BUILT_IN,
    AgentSpec as AgentSpec,
    load_agent as load_agent,
    parse_agent as parse_agent,
)
from ._seating import (
    Forfeiting as Forfeiting,
    Seating as Seating,
    check_rules as check_rules,
    dismiss as dismiss,
    forfeiting as forfeiting,
    play_game as play_game,
    repeatable as repeatable,
    start_game as start_game,
)
from ._subprocess import SubprocessAgent as SubprocessAgent

ChampionAgent = dicewise.champion.ChampionAgent
EquilibriumAgent = dicewise.equilibrium.EquilibriumAgent
