// A finished game of liar's dice on the table, a move at a time.

import { get } from "./client.js";
import { failure, gradeTag, sentence } from "./coach.js";
import { announce, button, fill, h, panel } from "./dom.js";
import { felt } from "./felt.js";
import { playedRounds, roundNumber } from "./rounds.js";

const BLUFF = "A bluff is a bid or a pass that was likelier false than true, going by its maker's own dice.";

/** A view from the middle of a finished game. Its players have resigned, or had a stand-in, only if they had by then. */
export function asItWas(view, made = [...(view.showdowns ?? []).flatMap(({ moves }) => moves), ...view.moves]) {
  const then = (player, seat) => {
    const last = made.findLast((action) => action.seat === seat);
    return { ...player, resigned: last?.move?.forfeit === "resigned", abandoned: false, agent: player.person ? last?.by : player.agent };
  };
  return { ...view, players: view.players.map(then) };
}

export class Replay {
  #place = 0;
  #open = true;

  /** `retry(move)` is offered on each graded move, and `moved([round, made])` hears of each step. */
  constructor(game, review, retry, moved) {
    Object.assign(this, { game, review, retry, moved });
    const rounds = playedRounds(game).map((showdown) => ({ ...showdown, showdown }));
    // A game that ends by resignation stops in the middle of a round.
    if (game.moves.length) rounds.push({ round: game.round, number: roundNumber(game), moves: game.moves });
    this.rounds = new Map(rounds.map((each) => [each.round, each]));
    this.lastNumber = rounds.findLast(({ number }) => number)?.number;
    // A step shows the table once so many moves of its round are made.
    this.steps = rounds.flatMap(({ round, moves, showdown }) => Array.from({ length: moves.length + Boolean(showdown) }, (_, made) => ({ round, made })));
    [this.stage, this.side, this.controls] = [h("div.stage"), h("div.side"), h("div.row.stepper")];
    this.element = h("section.game.replay", { "aria-label": "The game, move by move" }, h("div.play", this.stage, this.controls), this.side);
  }

  async step(by) {
    const from = this.#place;
    const place = Math.min(Math.max(from + by, 0), this.steps.length - 1);
    try {
      if (!(await this.#go(place))) return;
    } catch (error) {
      if (place !== this.#place) return;
      this.#place = from;
      this.controls.querySelector(".failure")?.remove();
      return this.controls.append(failure(error, () => this.step(by)));
    }
    const { round, made } = this.steps[place];
    this.moved([round, made]);
    announce(this.rounds.get(round).moves[made - 1]?.text ?? `${this.#title(round)}.`);
  }

  async show(round, made) {
    await this.#go(Math.max(0, this.steps.findIndex((step) => step.round === round && step.made === made)));
  }

  /** False if a later step has overtaken this one. */
  async #go(place) {
    this.#place = place;
    const { game } = this;
    const { round, made } = this.steps[place];
    const { moves, showdown } = this.rounds.get(round);
    const isOver = made === moves.length;
    const view = isOver ? game : { ...game, ...(await get(`games/${game.id}/review/${round}/${made + 1}`)) };
    if (place !== this.#place) return false;
    const shown = asItWas(view, [...game.showdowns.slice(0, round - 1).flatMap((past) => past.moves), ...moves.slice(0, made)]);
    // A resignation that ends the game is no move of the record.
    const leavers = place < this.steps.length - 1 ? [] : game.players.filter(({ resigned }, seat) => resigned && !shown.players[seat].resigned);
    this.draw = () => this.#draw(shown, isOver ? showdown : null, leavers);
    this.draw();
    return true;
  }

  #draw(view, showdown, leavers) {
    const place = this.#place;
    const { round, made } = this.steps[place];
    const to = (label, key, target) => {
      const props = { "data-key": key, "data-repeats": true, "aria-disabled": target === place || !this.steps[target] };
      return button("", props, () => this.step(target - place), label);
    };
    const nextRound = this.steps.findIndex((step) => step.round > round);
    const onchange = (event) => ((this.#open = event.target.checked), this.draw());
    fill(this.stage, felt(view, { showdown, cups: this.#open ? view.cups : null }));
    fill(
      this.controls,
      to("Back", "back", place - 1),
      to("Next move", "forward", place + 1),
      to("Next round", "round", nextRound < 0 ? this.steps.length - 1 : nextRound),
      h("label.check", h("input", { type: "checkbox", checked: this.#open, onchange, "data-key": "cups" }), "Open the cups"),
    );
    const lines = this.rounds.get(round).moves.slice(0, made).map((action, index) => this.#line(action, round, index + 1));
    const bluffs = this.review.bluffs.some((bluff) => bluff.round === round && bluff.move <= made);
    const result = showdown && h("li.result", `${showdown.finding} ${showdown.outcome}`);
    const left = leavers.map((player) => h("li.result", player === this.game.players[this.game.seat] ? "You" : player.name, " then resigned."));
    const list = h("ol.talk.told", { tabindex: 0, "aria-label": "Moves", "data-key": "talk" }, made ? lines : h("li.result", "The cups are shaken."), result, left);
    fill(this.side, panel(this.#title(round), list, bluffs && h("small", BLUFF)));
    list.scrollTop = list.scrollHeight;
  }

  #title(round) {
    const { number } = this.rounds.get(round);
    return number ? `Round ${number} of ${this.lastNumber}` : "Between two rounds";
  }

  #line({ text, move }, round, number) {
    const here = (each) => each.round === round && each.move === number;
    const [bluff, graded] = [this.review.bluffs.find(here), this.review.moves.find(here)];
    const isChoice = graded && graded.grade !== "forced";
    return h(
      "li",
      h("p", text, " ", isChoice && gradeTag(graded.grade)),
      bluff && h("p.bluff", { class: bluff.worked ? "won" : "lost" }, bluff.text),
      isChoice && h("small", sentence(graded.played.reason)),
      h(
        "div.row",
        !move.forfeit && h("a", { href: `#/analyse/${this.game.id}/${round}/${number}` }, "Analyse this turn"),
        isChoice && button(".link", {}, () => this.retry(graded), "Retry"),
      ),
    );
  }
}
