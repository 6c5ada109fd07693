"""The Michigan dice game: liar's dice with wild ones, push, pass and exact."""

from dicewise.michigan._dice import DiceSource, SecureDice, SeededDice
from dicewise.michigan._game import Game
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._notation import parse_bid, parse_move
from dicewise.michigan._odds import Odds, bid_odds
from dicewise.michigan._record import Record, Round, Step, move_to_json
from dicewise.michigan._record_files import read_records, write_records
from dicewise.michigan._record_json import move_from_json, record_from_json
from dicewise.michigan._rules import MICHIGAN, MICHIGAN_FULL, Rules
from dicewise.michigan._showdown import Showdown
from dicewise.michigan._state import State
from dicewise.michigan._table import Legal, Table
from dicewise.michigan._view import View

__all__ = [
    "MICHIGAN",
    "MICHIGAN_FULL",
    "Action",
    "Bid",
    "Challenge",
    "DiceSource",
    "Exact",
    "Forfeit",
    "Game",
    "Legal",
    "Move",
    "Odds",
    "Pass",
    "Record",
    "Round",
    "Rules",
    "SecureDice",
    "SeededDice",
    "Showdown",
    "State",
    "Step",
    "Table",
    "View",
    "bid_odds",
    "move_from_json",
    "move_to_json",
    "parse_bid",
    "parse_move",
    "read_records",
    "record_from_json",
    "write_records",
]
