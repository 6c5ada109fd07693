"""The sparring partners' styles, written as sheets."""

import numpy as np

from dicewise.agents._duel._features import FOLLOWED, LED, Scene
from dicewise.agents._duel._sheet import (
    NO_ENTRY,
    RUNS,
    SPARE,
    STAYS,
    call_entries,
    run_counts,
    run_entry,
    still_needed,
)
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._menu import COUNTS, PER_FACE, PUSHES, at_least, on_show
from dicewise.michigan.batch._compiled import Games, compiled, kernel
from dicewise.michigan.batch._kernels import Numbers
from dicewise.michigan.batch._numbering import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch._position import (
    Position,
    all_alike,
    count_to_beat,
    logged,
    matching,
    size,
)
from dicewise.training._duel._cups import TALLY, cups_of
from dicewise.training._sparring import Styles

_LEAST_NOISE = 0.01


@compiled
def _shifted(chance: float, evidence: float) -> float:
    for_it = chance * np.exp(evidence)
    return float(for_it / (for_it + 1 - chance))


@compiled
def _score_bids(game: Position, leanings: Floats, evidence: Floats, scores: Floats) -> None:
    shown = on_show(game)
    for face in range(1, 7):
        lowest = count_to_beat(game.count, game.face, face)
        for run in range(RUNS):
            first, low, high = run_counts(game, shown, face, run)
            known = game.hidden[game.turn] if run < STAYS else max(run - STAYS, 1)
            for n in range(low, high):
                true = at_least(
                    game, face, n - SPARE, max(game.dice_in_play - size(shown) - known, 0)
                )
                step = min(first + n - lowest, COUNTS - 1)
                kind = 0 if run < STAYS else 1 + (run == STAYS)
                leaning = leanings[FIRST_BID + (face - 1) * PER_FACE + step * PUSHES + kind]
                scores[run_entry(face, run) + n] = _shifted(true, evidence[face - 1]) + leaning


@compiled
def _score_calls(game: Position, leanings: Floats, evidence: float, scores: Floats) -> None:
    other, needed, (first, last) = 1 - game.turn, still_needed(game), cups_of(game, game.turn)
    unseen, pushed = game.hidden[other], game.pushed[other]
    for cup in range(first, last):
        challenge, exact, passing = call_entries(game, needed, TALLY[cup])
        more = needed - matching(game, TALLY[cup], max(game.face, 1))
        true = at_least(game, game.face, more, unseen)
        if exact != NO_ENTRY:
            scores[exact] = true - at_least(game, game.face, more + 1, unseen) + leanings[EXACT]
        if game.log_face[logged(game, 0)] == 0:
            true = all_alike(pushed) / 6 ** (unseen - (pushed == 0))
        if challenge != NO_ENTRY:
            scores[challenge] = 1 - _shifted(true, evidence) + leanings[CHALLENGE]
        if passing != NO_ENTRY:
            # A true pass is safe, whatever the style's taste for false ones.
            honest = all_alike(TALLY[cup] + game.pushed[game.turn])
            scores[passing] = 1 if honest else leanings[PASS]


@kernel
def spar(games: Games, scene: Scene, rows: Numbers, styles: Styles, logits: Floats) -> None:
    """Fill a blank sheet for each of these rows, in the style of the same number."""
    for n, row in enumerate(rows):
        game, leanings, scores = games[row], styles.leanings[row], logits[n]
        faces = scene.faces[row]
        evidence = styles.trust[row] * (faces[:, LED] + faces[:, FOLLOWED] / 2)
        scores[:] = np.nan
        _score_bids(game, leanings, evidence, scores)
        _score_calls(game, leanings, evidence[game.face - 1] * (game.count > 0), scores)
        noise = max(styles.noise[row], _LEAST_NOISE)
        for entry, score in enumerate(scores):
            scores[entry] = 0 if np.isnan(score) else (score - 0.6) / noise
