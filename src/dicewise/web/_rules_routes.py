"""Routes for choosing a game: what is on offer, and the rules of each."""

from fastapi import APIRouter, Request

from dicewise import __version__, games, michigan, pig
from dicewise.agents import BUILT_IN
from dicewise.web._access import Seated, TheLobby
from dicewise.web._answers import RulesPage
from dicewise.web._limits import MAX_GOAL, MAX_NAME
from dicewise.web._michigan import MichiganWebGame
from dicewise.web._pig import PigWebGame
from dicewise.web._rules_pages import rules_page
from dicewise.web._store import Json

router = APIRouter(tags=["Games"])


@router.get("/options")
async def what_is_on_offer(request: Request, lobby: TheLobby) -> Json:
    """The `games`, the `options` of house rules, and the `agents` that liar's dice may seat."""
    return {
        "version": __version__,
        "agents": lobby.menu.names,
        "blurbs": {name: kind.blurb for name, kind in BUILT_IN.items()},
        "games": [_game_to_json(rules) for rules in games.GAMES.values()],
        "options": [
            {"name": option.name, "question": option.question, "choices": [*option.choices.items()]}
            for option in michigan.OPTIONS
        ],
        "goals": {name: rules.goal for name, rules in pig.GAMES.items()},
        "max_goal": MAX_GOAL,
        "max_name": MAX_NAME,
        "public_url": request.app.state.public_url,
    }


@router.get("/rules/{game}", response_model=RulesPage)
async def read_the_rules(game: str) -> Json:
    """A named game, told to a player."""
    return rules_page(games.load_game(game, files=False))


@router.get("/games/{id}/rules", response_model=RulesPage)
async def read_your_tables_rules(caller: Seated) -> Json:
    """The same for this table, with any house rules."""
    return rules_page(caller.table.setup.load_rules())


def _game_to_json(rules: games.Rules) -> Json:
    about = {"name": rules.name, "title": rules.title, "blurb": rules.blurb}
    if isinstance(rules, pig.Rules):
        return about | {"family": PigWebGame.family}
    return {**about, "family": MichiganWebGame.family, "rules": rules.options}
