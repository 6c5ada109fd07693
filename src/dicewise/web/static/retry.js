// A position on the table, with the coach grading each try at it.

import { figures, gradeTag, verdict } from "./coach.js";
import { announce, button, closer, fill, focus, h, panel } from "./dom.js";
import { Draft } from "./draft.js";
import { felt } from "./felt.js";
import { bid, leather } from "./pieces.js";
import { PigDraft, race } from "./pig.js";
import { capital } from "./words.js";

export const isMarkedDown = ({ grade }) => ["inaccuracy", "mistake", "blunder"].includes(grade);

export class Retry {
  draft = null;
  #onVerdict = false;

  constructor() {
    [this.felt, this.round, this.side] = [h("div.stage"), h("ol.so-far", { "aria-label": "This round's moves" }), h("div.side")];
    this.tray = h("section.tray", { "aria-label": "Your move", tabindex: -1 });
    this.element = h("div.game.retry", { hidden: true }, h("div.play", this.felt, this.round, this.tray), this.side);
  }

  /**
   * `judge(move)` gives a judgement, and `best` is the coach's choice. `earlier` is a heading and
   * the judgement of what was played, if anything was. `more` goes at the foot.
   *
   * A drill also gives the `work` done here so far, `worked()` to hear of more, and `onward()` for
   * the controls that follow an answer. Until there is one, it shows nothing of `earlier`.
   */
  open(view, { title, judge, best, earlier, more, closed, work = { tries: [], revealed: false }, worked, onward }) {
    this.opener = document.activeElement;
    Object.assign(this, { title, best, earlier, more, closed, work, worked, onward });
    this.family = view.family === "pig" ? { Draft: PigDraft, felt: race } : { Draft: view.legal ? Draft : CallDraft, felt };
    this.draft = new this.family.Draft(view, () => this.#draw(), (attempt) => this.#judge(judge, attempt));
    this.#onVerdict = this.#isAnswered;
    this.element.hidden = false;
    this.#draw();
    this.tray.focus({ preventScroll: true });
    (onward ? this.tray : this.element).scrollIntoView({ block: onward ? "nearest" : "start" });
    const told = view.family === "pig" ? [] : view.moves.map((move) => move.text);
    announce(`${title}.`, ...told, view.cup && `Under your cup: ${view.cup.join(", ")}.`);
  }

  close() {
    if (!this.draft || !this.closed) return;
    this.draft = null;
    this.element.hidden = true;
    this.opener.focus();
    this.closed();
  }

  press(key) {
    if (!(this.onward && this.#onVerdict)) this.draft?.press(key);
  }

  get #isAnswered() {
    return this.work.tries.length > 0 || this.work.revealed;
  }

  async #judge(judge, attempt) {
    const { work } = this;
    const judged = await judge(attempt);
    if (!this.draft || work !== this.work) return;
    work.tries.push(judged);
    this.#answered(`${capital(judged.played.text)}: ${judged.grade}.`);
    if (!this.onward) this.side.querySelector(".tries").lastChild.scrollIntoView({ block: "nearest" });
  }

  #answered(news) {
    this.worked?.();
    this.#onVerdict = true;
    announce(news);
    this.#draw();
    if (!this.onward) return;
    focus(this.tray, "next");
    this.tray.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { draft, earlier, best, work, onward } = this;
    const reveal = () => {
      work.revealed = true;
      this.#answered(`The coach would ${best.text}.`);
      if (!onward) focus(this.side, "best");
    };
    const showsBest = work.revealed || (onward && work.tries.length > 0);
    fill(this.felt, this.family.felt(draft.view, { draft }));
    fill(this.round, draft.view.family !== "pig" && draft.view.moves.map((action) => said(draft.view, action)));
    fill(this.tray, onward && this.#onVerdict ? this.#verdict() : draft.controls());
    fill(
      this.side,
      panel(
        this.title,
        this.closed && closer("this retry", () => this.close()),
        earlier && (!onward || this.#isAnswered) && [h("h3", earlier.heading), h("ol.tried", verdict(earlier))],
        h("h3", work.tries.length ? "Your tries" : earlier && !onward ? "Now try another" : "Find a good move"),
        h("ol.tried.tries", work.tries.map(verdict)),
        showsBest
          ? !work.tries.some(({ played }) => onward && played.text === best.text) && [h("h3", "The coach would play"), h("ol.tried", { tabindex: -1, "data-key": "best" }, verdict({ played: best, grade: "best" }))]
          : button("", {}, reveal, "Show the coach's move"),
        this.more,
      ),
    );
  }

  #verdict() {
    const last = this.work.tries.at(-1);
    const again = () => ((this.#onVerdict = false), this.#draw(), this.tray.focus({ preventScroll: true }));
    return h(
      "div.verdict",
      last && [h("h2", capital(last.played.text), " ", gradeTag(last.grade)), figures(last.played)],
      last?.played.text !== this.best.text && h("p", "The coach would ", h("b", this.best.text), "."),
      h("div.row", this.onward(), button(".link", {}, again, "Try another move")),
    );
  }
}

function said({ players, seat: you, words }, { seat, move, text }) {
  const what = move.bid ? [bid(move.bid, words), move.push && h("small", "push")] : "pass";
  return h("li", { title: text, "--leather": leather(players, seat) }, h("bdi", seat === you ? "You" : players[seat].name, ":"), what);
}

/** The choice off turn: the exact call, or none. */
class CallDraft {
  constructor(view, redraw, play) {
    Object.assign(this, { view, play });
  }

  press(key) {
    if (key === "e") focus(document, "exact");
  }

  controls() {
    const choice = (name, title) => button(".call", { "data-key": name }, () => this.play({ [name]: true }), h("b", title));
    const prompt = h("div.prompt", h("p", h("b", "It is not your turn,"), " but you may call."));
    return [prompt, h("div.calls.tall", choice("exact", capital(this.view.words.exact)), choice("wait", "Make no call"))];
  }
}
