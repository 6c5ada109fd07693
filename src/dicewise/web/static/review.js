// After a game: the graph, luck against error, each move's grade, and a second try at any of them.

import { chart } from "./chart.js";
import { downloadRecord, get, post, rematch } from "./client.js";
import { chance, legend } from "./coach.js";
import { announce, button, closer, fill, focus, h, meter, onKey, panel, toast } from "./dom.js";
import { Draft } from "./draft.js";
import { felt } from "./felt.js";
import { PigDraft, race } from "./pig.js";
import { agentTitle, capital, listing, percent, plural } from "./words.js";

const SLIPS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

const cost = ({ loss, played, best }) => percent(loss, { exact: played.exact && best.exact, digits: 1 });
const signed = (value, digits) => value.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: digits }).replace("-", "−");
const place = ({ family }, move) => (family === "pig" ? `Move ${move.move}` : `Round ${move.round}`);
const lastMoves = ({ moves }) => moves.slice(-4).map((move) => move.text).join(" ");
const gradeTag = (grade) => h("span.tag", { class: grade }, grade);

export async function showReview(root, signal, id) {
  fill(root, h("div.sheet.narrow", h("p.thinking", "The coach is going over your game")));
  const [game, review] = await Promise.all([get(`games/${id}`, signal), get(`games/${id}/review`, signal)]);
  const retry = new Retry(game);
  onKey(signal, (key) => (key === "escape" ? retry.close() : retry.draft?.press(key)));
  const choose = (move) => retry.open(move).catch((error) => toast(error.message));
  const others = game.players.filter((_, seat) => seat !== game.seat).map((player) => player.name);
  fill(
    root,
    h(
      "div.sheet.review",
      h("h1", `${game.winner === game.seat && !game.players[game.seat].stood_in ? "Your win" : "Your game"} against ${others.length > 3 ? `${others.length} players` : listing(others)}`),
      h("p.lede", tally(review.moves)),
      h("div.overview", chart(review, choose), ledger(review)),
      h("div.row", button(".primary", {}, () => rematch(id), "Rematch"), button("", {}, () => downloadRecord(id), "Download the record")),
    ),
    retry.element,
    h(
      "div.sheet",
      h("h2", "Your moves"),
      h("p.soft", "Each is judged on what you could know at the time, by the chance of winning that it gave up."),
      h("ol.graded", review.moves.map((move) => gradedMove(game, move, choose))),
      legend(review.exact),
    ),
  );
}

function tally(all) {
  const moves = all.filter((move) => !move.by);
  const standIn = all.length > moves.length ? ` A stand-in made ${plural(all.length - moves.length, "move")}.` : "";
  const count = (...grades) => moves.filter((move) => grades.includes(move.grade)).length;
  const slips = Object.entries(SLIPS).filter(([grade]) => count(grade)).map(([grade, many]) => plural(count(grade), grade, many));
  const choices = moves.length - count("forced");
  if (!choices) return `You had no choice to make.${standIn}`;
  return `You chose well ${count("best", "good")} of ${plural(choices, "time")}${slips.length ? `, with ${listing(slips)}` : ""}.${standIn}`;
}

function ledger({ start, end, luck, error, others, exact, moves }) {
  const standIns = moves.filter((move) => move.by);
  const theirs = standIns.reduce((sum, move) => sum + move.loss, 0);
  const largest = Math.max(0.01, ...[luck, error, others].map(Math.abs));
  const total = (label, value) => h("div.sum", h("dt", label), h("dd", value));
  const part = (label, value) =>
    h(
      "div",
      h("dt", label),
      h("dd", `${exact ? "" : "≈ "}${signed(100 * value, exact ? 1 : 0)}`, meter(Math.abs(value) / largest, value < 0 && "against")),
    );
  return panel(
    "Luck or error?",
    h(
      "dl.figures.ledger",
      total("At the start", percent(start, { exact, digits: exact ? 1 : 0 })),
      part("Luck", luck),
      part("Your errors", theirs - error),
      standIns.length > 0 && part("Your stand-in's", -theirs),
      part(exact ? "Their errors" : "Their play and dice", others),
      total("At the end", percent(end)),
    ),
  );
}

function gradedMove(game, move, choose) {
  if (move.grade === "forced") return null;
  const slip = move.grade in SLIPS;
  const label = `Try again: ${place(game, move)}, ${move.played.text}`;
  return h(
    "li",
    { class: slip && "slip" },
    h("small", place(game, move)),
    h("span.what", capital(move.played.text), move.by && h("small", ` · by ${agentTitle(move.by)}, your stand-in`)),
    h("span.cost", move.loss >= 0.0005 && `gave up ${cost(move)}`),
    gradeTag(move.grade),
    button(slip ? "" : ".link", { "aria-label": label }, () => choose(move), "Try again"),
  );
}

/** The table as it stood before one of the player's moves, with the coach grading each new try. */
class Retry {
  draft = null;

  constructor(game) {
    this.game = game;
    this.family = game.family === "pig" ? { Draft: PigDraft, felt: race } : { Draft, felt };
    this.felt = h("div.stage");
    this.tray = h("section.tray", { "aria-label": "Your move", tabindex: -1 });
    this.side = h("div.side");
    this.element = h("div.game.retry", { hidden: true }, h("div.play", this.felt, this.tray), this.side);
  }

  async open(move) {
    this.opener = document.activeElement;
    this.path = `games/${this.game.id}/review/${move.round}/${move.move}`;
    const view = { ...this.game, ...(await get(this.path)) };
    Object.assign(this, { move, tries: [], revealed: false });
    this.draft = new this.family.Draft(view, () => this.#draw(), (attempt) => this.#judge(attempt));
    this.element.hidden = false;
    this.#draw();
    this.tray.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "start" });
    announce(`${place(view, move)}.`, lastMoves(view), view.cup && `Under your cup: ${view.cup.join(", ")}.`);
  }

  close() {
    if (!this.draft) return;
    this.draft = null;
    this.element.hidden = true;
    this.opener.focus();
  }

  async #judge(attempt) {
    const verdict = await post(this.path, { move: attempt });
    if (!this.draft) return;
    this.tries.push(verdict);
    announce(`${capital(verdict.played.text)}: ${verdict.grade}.`);
    this.#draw();
    this.side.querySelector(".tries").scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { draft, move } = this;
    const line = ({ played, grade }) => h("li", h("span", capital(played.text)), h("b", chance(played, 1)), gradeTag(grade));
    const reveal = () => {
      this.revealed = true;
      announce(`The coach would ${move.best.text}.`);
      this.#draw();
      focus(this.side, "best");
    };
    fill(this.felt, this.family.felt(draft.view, { draft }));
    fill(this.tray, draft.controls());
    fill(
      this.side,
      panel(
        `${place(this.game, move)}, again`,
        closer("this retry", () => this.close()),
        h("p.soft", lastMoves(draft.view)),
        h("h3", move.by ? `${agentTitle(move.by)} played for you` : "You played"),
        h("ol.tried", line(move)),
        h("h3", "Now try another"),
        h("ol.tried.tries", this.tries.map(line)),
        this.revealed
          ? [h("h3", "The coach would play"), h("ol.tried", { tabindex: -1, "data-key": "best" }, line({ played: move.best, grade: "best" }))]
          : button("", {}, reveal, "Show the coach's move"),
      ),
    );
  }
}
