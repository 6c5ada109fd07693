// A move of liar's dice in the making, and the controls for it. Everything offered comes from `legal`.

import { button, focus, h, toast } from "./dom.js";
import { bid, dice, die, playerName } from "./pieces.js";
import { bidName, capital, facesName } from "./words.js";

const SHORTCUTS = { c: "challenge-0", p: "pass", e: "exact" };

export class Draft {
  face = null;
  pushing = new Set();

  /** `redraw()` is called when the draft changes, and `play(move)` when it is complete. */
  constructor(view, redraw, play) {
    Object.assign(this, { view, redraw, play });
  }

  get canPush() {
    return this.view.legal.push;
  }

  get push() {
    return [...this.pushing].map((place) => this.view.cup[place]).sort();
  }

  togglePush(place) {
    if (!this.pushing.delete(place)) {
      if (this.pushing.size + 1 < this.view.cup.length) this.pushing.add(place);
      else toast("One die has to stay under your cup.");
    }
    this.redraw();
  }

  press(key) {
    if (key in SHORTCUTS) focus(document, SHORTCUTS[key]);
    else if (this.#counts(Number(key)).length) this.#pick(Number(key));
  }

  /** A `lesson` takes the place of the prompt. */
  controls(extra, lesson) {
    const { legal } = this.view;
    return [
      lesson || h("div.prompt", h("p", this.#prompt()), extra),
      legal.bids.length > 0 && h("div.bidding", this.#faces(), this.#countRow()),
      h("div.calls", this.#calls()),
    ];
  }

  #counts(face) {
    return this.view.legal.bids.filter((each) => each[1] === face).map(([count]) => count);
  }

  #pick(face) {
    this.face = face;
    this.redraw();
    focus(document, `count-${this.#firstCount()}`);
  }

  /** Where the row of counts starts. Nobody opens at 1 with fifty dice in play. */
  #firstCount() {
    const counts = this.#counts(this.face);
    const modest = Math.floor(counts.at(-1) / (this.face === 1 ? 12 : 6));
    return Math.max(counts[0], modest);
  }

  #prompt() {
    if (this.pushing.size) return [h("b", "Your bid pushes "), dice(this.push), " and re-rolls the rest."];
    if (!this.view.legal.bids.length) return [h("b", "Your turn."), " No higher bid is left."];
    return [h("b", "Your turn."), this.canPush && h("span.soft", " Tap dice to push them.")];
  }

  #faces() {
    const choice = (face) => {
      const [least] = this.#counts(face);
      const props = {
        disabled: !least,
        "aria-label": capital(facesName(face, this.view.words)),
        "aria-pressed": face === this.face,
        "data-key": `face-${face}`,
        "data-repeats": true,
      };
      return button(".face", props, () => this.#pick(face), die(face), h("small", least ? `${least}+` : "–"));
    };
    const faces = this.view.order === "lowest" ? [1, 2, 3, 4, 5, 6] : [2, 3, 4, 5, 6, 1];
    return h("div.faces", { role: "group", "aria-label": "Face to bid on" }, faces.map(choice));
  }

  #countRow() {
    if (!this.face) return h("p.counts.unpicked", "Pick a face, then how many");
    const choice = (count) => {
      const claim = [count, this.face];
      const move = this.pushing.size ? { bid: claim, push: this.push } : { bid: claim };
      const props = { "aria-label": `Bid ${bidName(claim, this.view.words)}`, "data-key": `count-${count}` };
      return button(".count", props, () => this.play(move), bid(claim, this.view.words));
    };
    const onkeydown = (event) => {
      const next = { ArrowRight: "nextSibling", ArrowLeft: "previousSibling" }[event.key];
      if (next) event.preventDefault();
      event.target[next]?.focus();
    };
    const row = h("div.counts", { role: "group", "aria-label": "How many", onkeydown }, this.#counts(this.face).map(choice));
    const first = row.querySelector(`[data-key="count-${this.#firstCount()}"]`);
    queueMicrotask(() => (row.scrollLeft = first.offsetLeft - 30));
    return row;
  }

  #calls() {
    const { legal, moves, players, rules, words } = this.view;
    const call = (look, key, move, title, ...detail) =>
      button(look, { "data-key": key }, () => this.play(move), h("b", title), " ", h("small", detail));
    const challenge = (seat, place) => {
      const { move } = moves.findLast((action) => action.seat === seat);
      const whose = [playerName(players, seat), "’s\u00a0"];
      const title = [capital(words.challenge), legal.challenge.length > 1 && h("span.which", ` the ${move.bid ? "bid" : "pass"}`)];
      return call(".call.challenge", `challenge-${place}`, { challenge: seat }, title, whose, move.bid ? bid(move.bid, words) : "pass");
    };
    return [
      legal.challenge.map(challenge),
      legal.pass && call(".call", "pass", { pass: true }, "Pass", "“all alike”"),
      legal.exact && call(".call", "exact", { exact: true }, capital(words.exact), rules.exact === "once" ? "once a game" : "“exactly right”"),
    ];
  }
}
