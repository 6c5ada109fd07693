// A live game of Piglet or Pig.

import { get } from "./client.js";
import { button, h, toast } from "./dom.js";
import { result } from "./ending.js";
import { talk, talkLine, waitingFor } from "./michigan.js";
import { cup, die } from "./pieces.js";
import { capital } from "./words.js";

const OUTCOMES = { bust: "Bust!", wipe: "Wiped out!" };

export const coin = (side) => h("span.coin", { class: side, role: "img", "aria-label": side }, side);

export class PigBoard {
  holding = false;
  #moves = []; // All so far. A view has only the latest.

  constructor(screen) {
    this.screen = screen;
  }

  get view() {
    return this.screen.view;
  }

  arrive(before) {
    this.#keep(this.view.moves);
    const { moves, version, legal, winner, players } = this.view;
    const made = version - (before?.version ?? version) - players.filter((player) => player.resigned).length;
    const news = moves.slice(Math.max(0, moves.length - made));
    const ending = winner !== null && result(this.view);
    return [...news.map((move) => move.text), legal && !before?.legal && "Your turn.", ending].filter(Boolean).join(" ");
  }

  get draft() {
    const { screen } = this;
    return screen.mayMove ? new PigDraft(screen.guide.narrow(this.view), null, (move) => screen.move(move)) : null;
  }

  press(key) {
    return this.draft?.press(key);
  }

  felt(fresh) {
    return race(this.view, { fresh });
  }

  tray() {
    return this.draft?.controls(this.screen.coachButton(), this.screen.guide.task()) ?? waitingFor(this.view);
  }

  talk() {
    const { moves, players } = this.view;
    const made = this.#moves.slice(0, moves.at(-1)?.number ?? 0);
    return talk(made.length ? made.map((move) => talkLine(players, move)) : h("li.round", "No moves yet"));
  }

  /** After a reload or a lost connection, there may be more to fetch than a view has. */
  async #keep(latest) {
    for (const move of latest) this.#moves[move.number - 1] = move;
    if (!this.#moves.includes(undefined)) return;
    const all = await get(`games/${this.view.id}/moves`).catch((error) => toast(error.message));
    Object.assign(this.#moves, all);
    this.screen.draw();
  }
}

/** The controls for a move. Like a Michigan `Draft`, but one tap completes it. */
export class PigDraft {
  constructor(view, redraw, play) {
    Object.assign(this, { view, play });
  }

  press(key) {
    const choice = { r: "roll", f: "roll", h: "hold" }[key];
    if (this.view.legal[choice]) return this.play({ [choice]: true });
  }

  controls(extra, lesson) {
    const { legal, turn_total: total, verb, scores, seat, goal } = this.view;
    const choice = (name, look, title, detail) => {
      const rolls = name === "roll";
      const props = { disabled: !legal[name], "data-key": name, "data-first": rolls === legal.roll };
      return button(look, props, () => this.play({ [name]: true }), h("b", title), " ", h("small", detail));
    };
    const banking = total ? `and bank ${total}, making ${scores[seat] + total}` : "nothing yet";
    return [
      lesson || h("div.prompt", h("p", h("b", "Your turn.")), extra),
      h(
        "div.calls.tall",
        choice("roll", ".call.primary", capital(verb), total ? `and risk ${total}` : "to start your turn"),
        choice("hold", ".call", "Hold", scores[seat] + total < goal ? banking : "and win"),
      ),
    ];
  }
}

export function race(view, { fresh = false } = {}) {
  return h(
    "div.felt.race",
    { class: fresh && "fresh" },
    lane(view, 1 - view.seat),
    h("div.middle", lastRoll(view), h("p.caption", `${view.title} · first to ${view.goal}`)),
    lane(view, view.seat),
  );
}

function lane(view, seat) {
  const score = view.scores[seat];
  const atRisk = view.turn === seat ? view.turn_total : 0;
  const shares = { "--banked": Math.min(1, score / view.goal), "--at-risk": Math.min(1, (score + atRisk) / view.goal) };
  return h(
    "div.lane",
    { class: view.turn === seat && "on-turn" },
    cup(view.players, seat),
    h("div.name", h("bdi", seat === view.seat ? "You" : view.players[seat].name), view.players[seat].resigned && h("small", "resigned")),
    h("p.score", atRisk > 0 && h("small", `+${atRisk}`), " ", h("b", score)),
    h("div.track", shares),
  );
}

function lastRoll({ moves, turn_total: total, started }) {
  const last = moves.at(-1);
  if (!last) return h("p.standing.none", started ? (total ? `${total} this turn` : "Ready") : "Take your seats");
  if (last.effect === "hold") return h("p.standing.none", last.text);
  return [
    h("div.thrown", last.dice.length ? last.dice.map((face) => die(face)) : coin(last.label)),
    h("p.standing.none", OUTCOMES[last.effect] ?? `${total} this turn`),
  ];
}
