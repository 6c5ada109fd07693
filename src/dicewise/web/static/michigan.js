// A live game of liar's dice: what the game screen shows of it, and when it waits for the player.

import { announce, button, h } from "./dom.js";
import { Draft } from "./draft.js";
import { result } from "./ending.js";
import { felt } from "./felt.js";
import { note, notesOn } from "./memory.js";
import { leather } from "./pieces.js";
import { tableRules } from "./rules.js";

export class MichiganBoard {
  #draft = null;

  constructor(screen, view) {
    this.screen = screen;
    this.read = notesOn(view.id).read ?? 0;
    this.rules = tableRules(view.id);
  }

  get view() {
    return this.screen.view;
  }

  /** A showdown stays until the player has read it, whatever has happened since. */
  get holding() {
    return this.view.showdown?.round > this.read;
  }

  get draft() {
    const { screen, view } = this;
    if (!screen.mayMove) return null;
    if (this.#draft?.view.version !== view.version) {
      this.#draft = new Draft(view, () => screen.draw(), (move) => screen.move(move));
    }
    this.#draft.view = screen.guide.narrow(view);
    return this.#draft;
  }

  /** What a screen reader should hear of a new view. */
  arrive(before) {
    const { showdown, moves, round } = this.view;
    if (this.holding) return [showdown.moves.at(-1).text, showdown.finding, showdown.outcome].join(" ");
    const sameRound = before?.started && before.round === round;
    return this.#news(sameRound ? moves.slice(before.moves.length) : moves, !sameRound);
  }

  felt(fresh) {
    return felt(this.view, { showdown: this.holding ? this.view.showdown : null, draft: this.draft, fresh });
  }

  tray() {
    const { view, screen, draft } = this;
    if (this.holding) return this.#verdict();
    if (draft) return draft.controls(screen.coachButton(), screen.guide.task());
    const out = view.players[view.seat].resigned ? "You have resigned." : !view.dice[view.seat] && "You are out of dice.";
    return waitingFor(view, out && [h("p.soft", out), screen.skipButton()]);
  }

  talk() {
    const { showdowns, moves, round, winner, special, players } = this.view;
    const line = (action) => talkLine(players, action);
    const earlier = showdowns.map((past) => [
      h("li.round", `Round ${past.round}`),
      past.moves.map(line),
      h("li.result", `${past.finding} ${past.outcome}`),
    ]);
    const opening = special ?? (!moves.length && "The cups are shaken.");
    const current = [h("li.round", `Round ${round}`), opening && h("li.result", opening), moves.map(line)];
    return talk(earlier, !this.holding && (winner === null || moves.length > 0) && current);
  }

  #news(moves, newRound) {
    const { round, cup, special, legal, winner, seat } = this.view;
    if (winner !== null) return result(this.view);
    const rolled = newRound || moves.some((action) => action.seat === seat && action.move.push);
    return [
      newRound && `Round ${round}.`,
      newRound && special,
      ...moves.map((action) => action.text),
      rolled && cup.length && `Under your cup: ${cup.join(", ")}.`,
      legal && "Your turn.",
    ].filter(Boolean).join(" ");
  }

  #verdict() {
    const { id, showdown, winner, dice, seat } = this.view;
    const goOn = () => {
      this.read = showdown.round;
      note(id, { read: this.read });
      announce(this.#news(this.view.moves, true));
      this.screen.resume();
    };
    return h(
      "div.verdict",
      h("h2", showdown.outcome),
      this.screen.guide.task() ?? h("p", showdown.moves.at(-1).text, " ", showdown.finding),
      h(
        "div.row",
        button(".primary.large", { "data-first": true, "data-key": "next" }, goOn, winner === null ? "Next round" : "See the result"),
        !dice[seat] && this.screen.skipButton(),
      ),
    );
  }
}

export const talk = (...lines) => h("ol.talk", { tabindex: 0, "aria-label": "Moves", "data-key": "talk" }, lines);

export const talkLine = (players, { seat, text, by }) => h("li", { class: by && "by-stand-in", "--leather": leather(players, seat) }, text);

export function waitingFor({ players, turn }, extra) {
  const { name, agent } = players[turn];
  return h("div.verdict", h("p.thinking", agent ? [h("bdi", name), " is thinking"] : ["Waiting for ", h("bdi", name)]), extra);
}
