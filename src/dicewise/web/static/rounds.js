// The rounds of a game as its players count them. A record takes a resigned player out with one
// forfeit for each die, and so one round for each. The table tells those as a single event.

/**
 * The finished rounds. Each has `round`, its place in the record, and `number`, as players count.
 * A resignation that came before any move of its round has no number.
 */
export function playedRounds({ showdowns }) {
  const rounds = [];
  let count = 0;
  for (const showdown of showdowns) {
    const { resigned, moves, dice_after, lives_after } = showdown;
    const last = rounds.at(-1);
    if (resigned && last?.resigned && last.moves.at(-1).seat === moves.at(-1).seat) Object.assign(last, { dice_after, lives_after });
    else rounds.push({ ...showdown, number: resigned && moves.length === 1 ? null : ++count });
  }
  return rounds;
}

/** The number of the round in play or, once the game is over, of its last. */
export function roundNumber(view) {
  const ended = playedRounds(view).filter(({ number }) => number).length;
  return Math.max(1, ended + (view.round > view.showdowns.length));
}
