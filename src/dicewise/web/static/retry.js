// A position on the table, with the coach grading each try at it.

import { verdict } from "./coach.js";
import { announce, button, closer, fill, focus, h, panel } from "./dom.js";
import { Draft } from "./draft.js";
import { felt } from "./felt.js";
import { PigDraft, race } from "./pig.js";
import { capital } from "./words.js";

export const lastMoves = ({ moves }) => moves.slice(-4).map((move) => move.text).join(" ");

export class Retry {
  draft = null;

  constructor() {
    this.felt = h("div.stage");
    this.tray = h("section.tray", { "aria-label": "Your move", tabindex: -1 });
    this.side = h("div.side");
    this.element = h("div.game.retry", { hidden: true }, h("div.play", this.felt, this.tray), this.side);
  }

  /**
   * `judge(move)` gives a judgement, and `best` is the coach's choice. `earlier` is a heading and
   * the judgement of what was played, if anything was. `more` goes at the foot.
   */
  open(view, { title, judge, best, earlier, more }) {
    this.opener = document.activeElement;
    Object.assign(this, { title, best, earlier, more, tries: [], revealed: false });
    this.family = view.family === "pig" ? { Draft: PigDraft, felt: race } : { Draft, felt };
    this.draft = new this.family.Draft(view, () => this.#draw(), (attempt) => this.#judge(judge, attempt));
    this.element.hidden = false;
    this.#draw();
    this.tray.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: earlier ? "start" : "nearest" });
    announce(`${title}.`, lastMoves(view), view.cup && `Under your cup: ${view.cup.join(", ")}.`);
  }

  close() {
    if (!this.draft || !this.earlier) return;
    this.draft = null;
    this.element.hidden = true;
    this.opener.focus();
  }

  async #judge(judge, attempt) {
    const { tries } = this;
    const judged = await judge(attempt);
    if (!this.draft || tries !== this.tries) return;
    tries.push(judged);
    announce(`${capital(judged.played.text)}: ${judged.grade}.`);
    this.#draw();
    this.side.querySelector(".tries").lastChild.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { draft, earlier, best } = this;
    const reveal = () => {
      this.revealed = true;
      announce(`The coach would ${best.text}.`);
      this.#draw();
      focus(this.side, "best");
    };
    fill(this.felt, this.family.felt(draft.view, { draft }));
    fill(this.tray, draft.controls());
    fill(
      this.side,
      panel(
        this.title,
        earlier && closer("this retry", () => this.close()),
        h("p.soft", lastMoves(draft.view)),
        earlier && [h("h3", earlier.heading), h("ol.tried", verdict(earlier))],
        h("h3", earlier ? "Now try another" : "Find the best move"),
        h("ol.tried.tries", this.tries.map(verdict)),
        this.revealed
          ? [h("h3", "The coach would play"), h("ol.tried", { tabindex: -1, "data-key": "best" }, verdict({ played: best, grade: "best" }))]
          : button("", {}, reveal, "Show the coach's move"),
        this.more,
      ),
    );
  }
}
