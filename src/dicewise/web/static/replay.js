// A finished game of liar's dice on the table, a move at a time.

import { get } from "./client.js";
import { gradeTag, sentence } from "./coach.js";
import { announce, button, fill, h, panel } from "./dom.js";
import { felt } from "./felt.js";

export class Replay {
  #place = 0;
  #open = true;

  /** `retry(move)` is offered on each graded move. */
  constructor(game, review, retry) {
    Object.assign(this, { game, review, retry });
    const rounds = game.showdowns.map((showdown) => showdown.moves);
    // A game that ends by resignation stops in the middle of a round.
    if (game.moves.length) rounds.push(game.moves);
    this.rounds = rounds;
    // A step shows the table once so many moves of its round are made.
    this.steps = rounds.flatMap((moves, index) => {
      const length = moves.length + (index < game.showdowns.length);
      return Array.from({ length }, (_, made) => ({ round: index + 1, made }));
    });
    [this.stage, this.side, this.controls] = [h("div.stage"), h("div.side"), h("div.row.stepper")];
    this.element = h("section.game.replay", { "aria-label": "The game, move by move" }, h("div.play", this.stage, this.controls), this.side);
  }

  async step(by) {
    await this.#go(Math.min(Math.max(this.#place + by, 0), this.steps.length - 1));
    const { round, made } = this.steps[this.#place];
    announce(this.rounds[round - 1][made - 1]?.text ?? `Round ${round}.`);
  }

  async show(round, made) {
    await this.#go(Math.max(0, this.steps.findIndex((step) => step.round === round && step.made === made)));
  }

  async #go(place) {
    this.#place = place;
    const { game } = this;
    const { round, made } = this.steps[place];
    const isOver = made === this.rounds[round - 1].length;
    const view = isOver ? game : { ...game, ...(await get(`games/${game.id}/review/${round}/${made + 1}`)) };
    if (place !== this.#place) return;
    this.draw = () => this.#draw(view, isOver ? game.showdowns[round - 1] : null);
    this.draw();
  }

  #draw(view, showdown) {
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
    const lines = this.rounds[round - 1].slice(0, made).map((action, index) => this.#line(action, round, index + 1));
    const analyse = !showdown && h("a", { href: `#/analyse/${this.game.id}/${round}/${made + 1}` }, "Analyse this turn");
    const result = showdown && h("li.result", `${showdown.finding} ${showdown.outcome}`);
    const list = h("ol.talk.told", { tabindex: 0, "aria-label": "Moves", "data-key": "talk" }, made ? lines : h("li.result", "The cups are shaken."), result);
    fill(this.side, panel(`Round ${round} of ${this.rounds.length}`, list, analyse));
    list.scrollTop = list.scrollHeight;
  }

  #line({ text }, round, number) {
    const here = (each) => each.round === round && each.move === number;
    const [bluff, graded] = [this.review.bluffs.find(here), this.review.moves.find(here)];
    return h(
      "li",
      h("p", text, " ", graded && graded.grade !== "forced" && gradeTag(graded.grade)),
      bluff && h("p.bluff", { class: bluff.worked ? "won" : "lost" }, bluff.text),
      graded && graded.grade !== "forced" && h("small", sentence(graded.played.reason), " ", button(".link", {}, () => this.retry(graded), "Retry")),
    );
  }
}
