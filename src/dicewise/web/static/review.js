// After a game: the graph, luck against error, each move's grade, and a second try at any of them.

import { chart } from "./chart.js";
import { downloadRecord, get, post, rematch } from "./client.js";
import { gradeTag, legend, sentence, thinking } from "./coach.js";
import { button, fill, h, meter, onKey, panel, toast } from "./dom.js";
import { numbers } from "./position.js";
import { Replay, asItWas } from "./replay.js";
import { Retry, isMarkedDown } from "./retry.js";
import { playedRounds, roundNumber } from "./rounds.js";
import { agentTitle, capital, listing, percent, plural } from "./words.js";

const ASK_EVERY = 1000; // Milliseconds.

const cost = ({ loss, played }) => percent(loss, { exact: played.exact, digits: played.exact ? 2 : 1 });
const signed = (value) => value.toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 }).replace("-", "−");
/** A round of the record, as the players counted it. */
const counted = (game, round) => (round > game.showdowns.length ? roundNumber(game) : playedRounds(game).find((each) => each.round === round)?.number);
const place = (game, move) => (game.family === "pig" ? `Move ${move.move}` : `Round ${counted(game, move.round)}`);

/**
 * With a `round` and a `number`, it opens on a retry of that move, and with `?at=ROUND.MOVES` at that
 * place in the replay. The address follows both, so that going back finds them.
 */
export async function showReview(root, signal, id, round, number) {
  const [game, review] = await withProgress(root, signal, id, Promise.all([get(`games/${id}`, signal), get(`games/${id}/review`, signal)]));
  const retry = new Retry();
  const report = (error) => toast(error.message);
  const stay = (place) => signal.aborted || history.replaceState(null, "", `#/review/${id}${place}`);
  const choose = (move) => tryAgain(move).catch(report);
  const replay = game.family !== "pig" && new Replay(game, review, choose, (at) => stay(`?at=${at.join(".")}`));
  const hasSteps = replay && replay.steps.length > 0;
  const at = numbers(new URLSearchParams(location.hash.split("?")[1]).get("at"));
  if (hasSteps) await replay.show(...at);

  async function tryAgain(move) {
    const turn = await pastMove(game, move);
    const next = review.moves.slice(review.moves.indexOf(move) + 1).find(isMarkedDown);
    const more = [next && button(".primary", {}, () => choose(next), "Next mistake"), turn.more];
    retry.open(turn.view, { ...turn, title: `${place(game, move)}, again`, more, closed: () => stay("") });
    stay(`/${move.round}/${move.move}`);
  }

  onKey(signal, (key) => {
    const by = { arrowleft: -1, arrowright: 1 }[key];
    if (key === "escape") retry.close();
    else if (retry.draft) retry.press(key);
    else if (by && hasSteps) replay.step(by);
  });
  const others = game.players.filter((_, seat) => seat !== game.seat).map((player) => player.name);
  fill(
    root,
    h(
      "div.sheet.review",
      h("h1", `${game.winner === game.seat && !game.players[game.seat].stood_in ? "Your win" : "Your game"} against ${others.length > 3 ? `${others.length} players` : listing(others)}`),
      h("p.lede", sentence(review.headline), standIn(review.moves)),
      h("div.overview", chart(review, choose, (round) => counted(game, round)), ledger(review)),
      h("div.row", button(".primary", {}, () => rematch(id), "Rematch"), button("", {}, () => downloadRecord(id), "Download the record")),
    ),
    hasSteps && replay.element,
    retry.element,
    h(
      "div.sheet",
      h("h2", "Your moves"),
      h("p.soft", "Each is judged on what you could know at the time, by the chance of winning that it gave up, against what was at stake."),
      h("ol.graded", review.moves.map((move) => gradedMove(game, move, choose))),
      legend(review.exact),
    ),
  );
  const wanted = review.moves.find((move) => `${move.round}/${move.move}` === `${round}/${number}`);
  if (wanted) await choose(wanted);
  else if (hasSteps && at.length) replay.element.scrollIntoView();
}

async function withProgress(root, signal, id, work) {
  const bar = h("progress", { hidden: true, "aria-label": "How much is reviewed" });
  fill(root, h("div.sheet.narrow", thinking("The coach is going over your game"), bar));
  const show = ({ done }) => done && Object.assign(bar, { hidden: false, value: done });
  // If this fails, so does the review, which says why.
  const timer = setInterval(() => get(`games/${id}/review/progress`, signal).then(show, () => {}), ASK_EVERY);
  return work.finally(() => clearInterval(timer));
}

/** One of the player's own graded moves, as `Retry` takes it. */
export async function pastMove(game, move) {
  const path = `games/${game.id}/review/${move.round}/${move.move}`;
  return {
    view: asItWas({ ...game, ...(await get(path)) }),
    judge: (attempt) => post(path, { move: attempt }),
    best: move.best,
    earlier: { ...move, heading: move.by ? `${agentTitle(move.by)} played for you` : "In the game, you played" },
    more: game.family !== "pig" && h("a", { href: `#/analyse/${game.id}/${move.round}/${move.move}` }, "Analyse this turn"),
  };
}

function standIn(moves) {
  const count = moves.filter((move) => move.by).length;
  return count > 0 && ` A stand-in made ${plural(count, "move")}.`;
}

function ledger({ start, end, luck, error, others, exact, moves, ending }) {
  const standIns = moves.filter((move) => move.by);
  const theirs = standIns.reduce((sum, move) => sum + move.loss, 0);
  const largest = Math.max(0.01, ...[luck, error, others].map(Math.abs));
  const total = (label, value) => h("div.sum", h("dt", label), h("dd", value));
  const part = (label, value) =>
    h(
      "div",
      h("dt", label),
      h("dd", `${exact ? "" : "≈ "}${signed(100 * value)}`, meter(Math.abs(value) / largest, value < 0 && "against")),
    );
  return panel(
    "Luck or error?",
    h(
      "dl.figures.ledger",
      total("At the start", percent(start, { exact, digits: 1 })),
      part("Luck", luck),
      part("Your errors", theirs - error),
      standIns.length > 0 && part("Your stand-in's", -theirs),
      part(exact ? "Their errors" : "Their play and dice", others),
      ending === "end" ? total("At the end", percent(end)) : total("At the resignation", percent(end, { exact, digits: 1 })),
    ),
  );
}

function gradedMove(game, move, choose) {
  if (move.grade === "forced") return null;
  const marked = isMarkedDown(move);
  const label = `Try again: ${place(game, move)}, ${move.played.text}`;
  return h(
    "li",
    { class: marked && "marked-down" },
    h("small", place(game, move)),
    h(
      "span.what",
      capital(move.played.text),
      move.by && h("small", ` · by ${agentTitle(move.by)}, your stand-in`),
      h("small.where", move.situation),
      (marked || !move.played.exact) && h("small.reason", sentence(move.played.reason)),
    ),
    h("span.cost", move.loss > 0 && `gave up ${cost(move)}`),
    gradeTag(move.grade),
    button(marked ? "" : ".link", { "aria-label": label }, () => choose(move), "Try again"),
  );
}
