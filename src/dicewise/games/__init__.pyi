from ._referee import Game as Game, Player as Player, Turn as Turn, referee as referee
from ._registry import (
    GAMES as GAMES,
    Record as Record,
    Rules as Rules,
    load_game as load_game,
    named_game as named_game,
    record_from_json as record_from_json,
)
