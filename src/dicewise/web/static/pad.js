// Telling a round's moves, a tap for each. The server says which could come next, and only those are offered.

import { post } from "./client.js";
import { button, fill, h } from "./dom.js";
import { bid, die } from "./pieces.js";
import { bidName, capital } from "./words.js";

export const FACES = [1, 2, 3, 4, 5, 6];
const ROWS = 2;

export function faceButtons(key, label, pick) {
  const choice = (face) => button(".face", { "aria-label": label(face), "data-key": `${key}-${face}`, "data-repeats": true }, () => pick(face), die(face));
  return h("div.faces", FACES.map(choice));
}

export class MovePad {
  #asked = null;
  #next = null;
  #page = 0;
  #pushing = false;
  #tapped = false;

  /** `say(moves)` is called with the round's moves as text, and `heard(words)` with the game's words. */
  constructor(say, heard) {
    Object.assign(this, { say, heard });
    const oninput = () => say(this.box.value);
    this.box = h("input", { "aria-label": "This round's moves", placeholder: "This round's moves", autocomplete: "off", autocapitalize: "off", maxlength: 4000, oninput });
    const undo = button("", { "data-repeats": true }, () => this.#tell(this.#moves.slice(0, -1)), "Undo");
    this.keys = h("div.entry");
    this.element = h("div.entry.pad", { role: "group", "aria-label": "This round so far" }, h("div.row.link-box", this.box, undo), this.keys);
  }

  /** Follow the position. `options` are those of its rules. */
  show({ game, rules, words, dice, moves, special }, options) {
    if (this.box.value !== moves) this.box.value = moves;
    Object.assign(this, { options, total: dice.reduce((sum, count) => sum + count, 0) });
    const round = { game, rules, words, dice, moves, special };
    if (JSON.stringify(round) !== this.#asked) this.#ask(round);
  }

  get #moves() {
    return this.box.value.split(",").map((move) => move.trim()).filter(Boolean);
  }

  #tell(moves, pushing = false) {
    this.#pushing = pushing;
    this.say(moves.join(", "));
  }

  #push(face) {
    const moves = this.#moves;
    this.#tell(moves.with(-1, `${moves.at(-1)}${moves.at(-1).includes("push") ? "" : " push "}${face}`), true);
  }

  async #ask(round) {
    const asked = (this.#asked = JSON.stringify(round));
    // Until the answer comes, the keys belong to the round as it was.
    this.keys.inert = !this.#pushing;
    // If this fails, so does the advice, which says why.
    const next = round.dice.length > 1 ? await post("analysis/next", round).catch(() => null) : null;
    if (asked !== this.#asked) return;
    [this.#next, this.#page, this.keys.inert] = [next, 0, false];
    this.#draw();
    if (next) this.heard(next.words);
    else this.#asked = null;
    if (this.#tapped) this.keys.querySelector(".count:enabled")?.focus({ preventScroll: true });
    this.#tapped = false;
  }

  #draw() {
    const [moves, { pass, push }] = [this.#moves, this.options];
    const canPush = push && /^\d/.test(moves.at(-1));
    const pushing = this.#pushing && canPush;
    const toggle = () => ((this.#pushing = !pushing), this.#draw());
    const turn = (label, by) =>
      button("", { "aria-label": `${label} bids`, disabled: pushing || !this.#bids(this.#page + by).some(Boolean), "data-key": label, "data-repeats": true }, () => ((this.#page += by), this.#draw()), label);
    fill(
      this.keys,
      h("div.next-bids", pushing ? [faceButtons("pushed", (face) => `They pushed a ${face}`, (face) => this.#push(face)), h("p.soft", "Tap each die that was pushed")] : this.#bidButtons(moves)),
      h(
        "div.row.keys",
        turn("Lower", -1),
        turn("Higher", 1),
        pass !== "never" && button("", { disabled: !this.#next?.pass, "aria-label": "A pass", "data-key": "passed" }, () => this.#tell([...moves, "pass"]), "Pass"),
        push && button("", { disabled: !canPush, "aria-label": "That bid pushed", "aria-pressed": pushing, "data-key": "pushed" }, toggle, pushing ? "Done" : "Pushed…"),
      ),
    );
  }

  #bidButtons(moves) {
    const bids = this.#bids(this.#page);
    if (!bids.some(Boolean)) return h("p.soft", this.#next ? "No bid can follow." : "The bids come here, once the table is set.");
    const { words } = this.#next;
    const add = (claim) => ((this.#tapped = true), this.#tell([...moves, claim.join("x")]));
    const choice = (claim) => (claim ? button(".count", { "aria-label": capital(bidName(claim, words)), "data-repeats": true }, () => add(claim), bid(claim, words)) : h("span"));
    return h("div.faces", bids.map(choice));
  }

  /** One page of bids, row by row, with a column for each face. A gap is undefined. */
  #bids(page) {
    const bids = this.#next?.bids ?? [];
    const slots = Array.from({ length: ROWS * FACES.length }, (_, slot) => slot);
    if (bids.every(([, face]) => face === bids[0][1])) return slots.map((slot) => bids[page * slots.length + slot]);
    const columns = FACES.map((face) => bids.filter((claim) => claim[1] === face));
    return slots.map((slot) => {
      const column = columns[slot % FACES.length];
      return column[this.#firstShown(column) + page * ROWS + Math.floor(slot / FACES.length)];
    });
  }

  /** Nobody opens at one with twenty dice in play, so an opening's first page starts a little below what to expect. */
  #firstShown(column) {
    if (this.#moves.some((move) => move !== "pass") || !column.length) return 0;
    const isDouble = this.options.wild_ones && column[0][1] !== 1;
    return Math.max(0, column.findIndex(([count]) => count >= Math.floor(this.total / (isDouble ? 5 : 10))));
  }
}
