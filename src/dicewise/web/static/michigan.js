// A live game of liar's dice: what the game screen shows of it, and when it waits for the player.

import { announce, button, focus, h } from "./dom.js";
import { Draft } from "./draft.js";
import { result } from "./ending.js";
import { felt } from "./felt.js";
import { note, notesOn } from "./memory.js";
import { bid, leather } from "./pieces.js";
import { playedRounds, roundNumber } from "./rounds.js";
import { capital } from "./words.js";

export class MichiganBoard {
  #draft = null;

  constructor(screen, view) {
    this.screen = screen;
    this.read = notesOn(view.id).read ?? 0;
  }

  get view() {
    return this.screen.view;
  }

  /** A showdown stays until the player has read it, whatever has happened since. */
  get holding() {
    return Boolean(this.#unread);
  }

  /** The latest showdown, if it has not been read, and then any resignation that followed it. */
  get #unread() {
    const unread = playedRounds(this.view).filter(({ round }) => round > this.read);
    return unread.findLast(({ resigned }) => !resigned) ?? unread[0];
  }

  press(key) {
    if (this.draft) this.draft.press(key);
    else if (key === "e") focus(document, "interrupt");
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
    const { moves, round } = this.view;
    if (this.holding) return told(this.#unread);
    const sameRound = before?.started && before.round === round;
    return this.#news(sameRound ? moves.slice(before.moves.length) : moves, !sameRound);
  }

  felt(fresh) {
    return felt({ ...this.view, round: roundNumber(this.view) }, { showdown: this.#unread, draft: this.draft, fresh });
  }

  tray() {
    const { view, screen, draft } = this;
    if (this.holding) return this.#verdict();
    if (draft) return draft.controls(screen.coachButton(), screen.guide.task());
    if (screen.mayInterrupt) return waitingFor(view, this.#interruption());
    const out = view.players[view.seat].resigned ? "You have resigned." : !view.dice[view.seat] && `You are out of ${view.rules.lives ? "lives" : "dice"}.`;
    return waitingFor(view, out && [h("p.soft", out), screen.skipButton()]);
  }

  talk() {
    const { moves, winner, special, players } = this.view;
    const line = (action) => talkLine(players, action);
    const earlier = playedRounds(this.view).map((past) => [
      past.number && h("li.round", `Round ${past.number}`),
      past.moves.map(line),
      h("li.result", `${past.finding} ${past.outcome}`),
    ]);
    const opening = special ?? (!moves.length && "The cups are shaken.");
    const current = [h("li.round", `Round ${roundNumber(this.view)}`), opening && h("li.result", opening), moves.map(line)];
    return talk(earlier, !this.holding && (winner === null || moves.length > 0) && current);
  }

  #news(moves, newRound) {
    const { cup, special, legal, winner, seat, words } = this.view;
    if (winner !== null) return result(this.view);
    const rolled = newRound || moves.some((action) => action.seat === seat && action.move.push);
    return [
      newRound && `Round ${roundNumber(this.view)}.`,
      newRound && special,
      ...moves.map((action) => action.text),
      rolled && cup.length && `Under your cup: ${cup.join(", ")}.`,
      legal && "Your turn.",
      moves.length > 0 && this.screen.mayInterrupt && `You may call ${words.exact}.`,
    ].filter(Boolean).join(" ");
  }

  #interruption() {
    const { bid: standing, words } = this.view;
    const call = button(
      ".call.primary",
      { "data-key": "interrupt" },
      () => this.screen.move({ exact: true }),
      h("b", `${capital(words.exact)}!`),
      " ",
      h("small", "exactly ", bid(standing, words)),
    );
    return [h("div.calls.tall.out-of-turn", call), h("p.soft", "You may call this out of turn, until the next move is made.")];
  }

  #verdict() {
    const { id, winner, dice, seat } = this.view;
    const showdown = this.#unread;
    const goOn = () => {
      this.read = showdown.round;
      note(id, { read: this.read });
      announce(this.holding ? told(this.#unread) : this.#news(this.view.moves, true));
      this.screen.resume();
    };
    return h(
      "div.verdict",
      h("h2", showdown.resigned ? showdown.moves.at(-1).text : showdown.outcome),
      this.screen.guide.task() ?? h("p", showdown.resigned ? `${showdown.outcome} The others roll again.` : [showdown.moves.at(-1).text, " ", showdown.finding]),
      h(
        "div.row",
        button(".primary.large", { "data-first": true, "data-key": "next" }, goOn, winner === null ? "Next round" : "See the result"),
        !dice[seat] && this.screen.skipButton(),
      ),
    );
  }
}

const told = ({ moves, finding, outcome }) => [moves.at(-1).text, finding, outcome].filter(Boolean).join(" ");

export const talk = (...lines) => h("ol.talk", { tabindex: 0, "aria-label": "Moves", "data-key": "talk" }, lines);

export const talkLine = (players, { seat, text, by }) => h("li", { class: by && "by-stand-in", "--leather": leather(players, seat) }, text);

export function waitingFor({ players, turn }, extra) {
  const { name, agent } = players[turn];
  return h("div.verdict", h("p.thinking", agent ? [h("bdi", name), " is thinking"] : ["Waiting for ", h("bdi", name)]), extra);
}
