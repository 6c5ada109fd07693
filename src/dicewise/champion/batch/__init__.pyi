from ._champion import BatchChampion as BatchChampion
from ._kernels import (
    choose as choose,
    in_parts as in_parts,
    move_for as move_for,
    noted_games as noted_games,
    play_noted as play_noted,
    sight_of as sight_of,
)
from ._seats import ChampionSeats as ChampionSeats
