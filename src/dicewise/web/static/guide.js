// The guided game. The server scripts it, so each lesson has its own move, and waits for it.

import { announce, button, h, toast } from "./dom.js";
import { note, notesOn } from "./memory.js";
import { dice } from "./pieces.js";
import { ladder } from "./rules.js";

const sorted = (move) => JSON.stringify(Object.entries(move).sort());

export class Guide {
  #announced = null;

  constructor(screen, id, lessons) {
    const { learnt = 0, unguided = false } = notesOn(id);
    Object.assign(this, { screen, id, lessons, learnt, unguided });
    this.book = lessons.length > 0 && h("section.panel.lessons", { "aria-label": "Lessons" }, h("h2", "Lessons"), lessons.map(page));
  }

  get isOn() {
    return this.screen.view.guided && !this.unguided;
  }

  /** The lesson for this moment. One that asks for no move stays until it has been read. */
  get #current() {
    const { view, board } = this.screen;
    if (!this.isOn) return null;
    const suits = (lesson, place) => {
      if (lesson.move) return lesson.version === view.version && !board.holding;
      return place >= this.learnt && lesson.version === view.version && lesson.at_showdown === board.holding;
    };
    return this.lessons.find(suits);
  }

  /** Whether a lesson is waiting to be read, so that the game should wait too. */
  get holding() {
    return this.#current?.move === null && !this.#current.at_showdown;
  }

  /** The view, with only the lesson's move left open. */
  narrow(view) {
    const move = this.#current?.move;
    if (!move) return view;
    const only = { bids: move.bid ? [move.bid] : [], challenge: "challenge" in move ? [move.challenge] : [] };
    for (const kind of ["push", "pass", "exact", "roll", "hold"]) only[kind] = kind in move;
    return { ...view, legal: only };
  }

  allows(move) {
    const lesson = this.#current;
    if (!lesson?.move || sorted(move) === sorted(lesson.move)) return true;
    toast(lesson.task);
    return false;
  }

  /** A lesson to stand above the controls or the showdown that it describes. */
  task() {
    const lesson = this.#current;
    return lesson && this.#card(lesson, lesson.task && h("p.task", lesson.task));
  }

  /** A lesson to be read by itself. */
  reading() {
    const lesson = this.#current;
    const next = () => {
      note(this.id, { learnt: (this.learnt = this.lessons.indexOf(lesson) + 1) });
      this.screen.resume();
    };
    const label = lesson === this.lessons.at(-1) && this.screen.view.winner === null ? "Play on" : "Next";
    return this.#card(lesson, button(".primary", { "data-first": true, "data-key": "lesson" }, next, label));
  }

  #card(lesson, onward) {
    if (lesson !== this.#announced) announce(`${lesson.title}.`, lesson.text, lesson.task);
    this.#announced = lesson;
    const stop = () => {
      note(this.id, { unguided: (this.unguided = true) });
      this.screen.resume();
    };
    const place = h("small", `${this.lessons.indexOf(lesson) + 1} of ${this.lessons.length}`);
    return h(
      "section.guide",
      { "aria-label": "The guide" },
      h("header", h("h2", lesson.title), place, button(".link", { "data-key": "unguide" }, stop, "End the guide")),
      h("p", lesson.text),
      h("div.row", example(lesson), onward),
    );
  }
}

const example = (lesson) => (lesson.bids.length ? ladder(...lesson.bids) : lesson.dice.length > 0 && h("p.example", dice(lesson.dice)));

const page = (lesson) =>
  h("details", h("summary", lesson.title), h("p", lesson.text), example(lesson), lesson.task && h("p.soft", `For example: ${lesson.task}`));
