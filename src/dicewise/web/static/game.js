// The screen of a game of either family: views arrive, queue, and are shown at a human pace.

import { get, post } from "./client.js";
import { advice, thinking } from "./coach.js";
import { announce, button, closer, fill, focus, h, onKey, panel, toast } from "./dom.js";
import { ending } from "./ending.js";
import { follow } from "./feed.js";
import { Guide } from "./guide.js";
import { MichiganBoard } from "./michigan.js";
import { PigBoard } from "./pig.js";
import { houseRules, tableRules } from "./rules.js";
import { seatMenu, seatNotices, waitingRoom } from "./seating.js";

const SETTLE_MS = 500;

export async function showGame(root, signal, id) {
  const paths = ["options", `games/${id}`, `games/${id}/lessons`, `games/${id}/agents`];
  const [options, view, lessons, agents] = await Promise.all(paths.map((path) => get(path, signal)));
  const game = new GameScreen(root, { ...options, agents }, view, lessons);
  const keys = { a: () => game.askCoach(), escape: () => game.closeCoach() };
  onKey(signal, (key) => (keys[key] ? keys[key]() : game.board.press(key)));
  signal.addEventListener("abort", () => game.stop());
  await follow(id, signal, (next) => game.receive(next), (up) => (game.offline.hidden = up));
}

class GameScreen {
  #queue = [];
  #timer = null;
  #shownAt = 0;
  #sending = false;
  #stopped = false;
  #settled = null;

  constructor(root, options, view, lessons) {
    this.options = options;
    this.hint = null;
    this.offline = h("p.notice", { role: "status", hidden: true }, "Out of touch with the server. Trying again…");
    this.notices = h("div.notices");
    this.felt = h("div.stage");
    this.tray = h("section.tray", { "aria-label": "Your move", tabindex: -1 });
    this.tray.addEventListener("click", (event) => this.#catchLateTap(event), { capture: true });
    this.guide = new Guide(this, view.id, lessons);
    this.side = h("div.side");
    this.board = new (view.family === "pig" ? PigBoard : MichiganBoard)(this, view);
    const title = h("h1.unseen", view.title);
    const game = h("div.game", h("div.play", this.felt, this.tray), this.side);
    fill(root, title, this.offline, this.notices, game, this.guide.book, tableRules(view));
    this.#show(view);
  }

  get latest() {
    return this.#queue.at(-1) ?? this.view;
  }

  /** Whether the player may move on what they are looking at. */
  get mayMove() {
    return Boolean(this.view.legal) && this.#isLive;
  }

  get mayInterrupt() {
    return this.view.may_interrupt && this.#isLive && !this.guide.isOn;
  }

  get #isLive() {
    return !this.#holding && this.latest.version === this.view.version;
  }

  get #holding() {
    return this.board.holding || this.guide.holding;
  }

  receive(view) {
    const { latest } = this;
    if (view.version < latest.version || JSON.stringify(view) === JSON.stringify(latest)) return;
    if (view.version > latest.version) this.#queue.push(view);
    else if (this.#queue.length) this.#queue.splice(-1, 1, view);
    else return this.#show(view);
    this.#advance();
    this.#drawTitle();
  }

  /** Go on, once a showdown or a lesson has been read. */
  resume() {
    this.#shownAt = performance.now();
    this.draw(true);
    this.#advance();
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async move(move) {
    // The server says who was first, if the table has moved on from a call out of turn.
    if (this.#sending || !(this.mayMove || this.view.may_interrupt) || !this.guide.allows(move)) return;
    this.#sending = true;
    try {
      const { id, version } = this.view;
      const coached = this.hint;
      this.receive(await post(`games/${id}/moves`, { version, move }));
      // On a phone, the page had scrolled down to the coach's advice.
      if (coached) this.felt.scrollIntoView({ block: "nearest" });
    } catch (error) {
      toast(error.message);
    } finally {
      this.#sending = false;
    }
  }

  async askCoach() {
    if (!this.view.coach || !this.mayMove || this.hint) return;
    const { id, version } = this.view;
    this.hint = { thinking: true };
    this.draw();
    const hint = await get(`games/${id}/hint${this.opponents ? `?opponents=${this.opponents}` : ""}`).catch((error) => toast(error.message));
    if (this.view.version !== version || this.#stopped || !this.hint) return;
    this.hint = hint;
    this.draw();
    const advice = this.side.querySelector(".coach");
    this.side.style.setProperty("--felt-height", `${this.felt.offsetHeight}px`);
    advice?.focus({ preventScroll: true });
    advice?.scrollIntoView({ block: "nearest" });
  }

  closeCoach() {
    if (!this.hint) return;
    this.hint = null;
    this.draw();
    focus(this.tray, "coach");
    this.felt.scrollIntoView({ block: "nearest" });
  }

  /** Draw the current view. Things move only if it is `fresh`. */
  draw(fresh = false) {
    const { view, board } = this;
    const hadFocus = document.activeElement.closest(".game");
    fill(this.notices, seatNotices(view, this.options));
    fill(this.felt, board.felt(fresh));
    fill(this.tray, this.#trayContent(fresh));
    const seat = button("", { "data-key": "seat" }, () => seatMenu(this.latest, this.options), "Your seat…");
    fill(this.side, this.#coachPanel(), seat, houseRules(view), view.started && panel("Table talk", board.talk()));
    this.side.querySelector(".talk")?.scrollTo(0, 1e6);
    this.#drawTitle();
    if ((fresh || hadFocus) && document.activeElement.matches("body, main, .tray")) {
      (this.tray.querySelector("[data-first]") ?? this.tray).focus({ preventScroll: true });
    }
  }

  coachButton() {
    return this.view.coach && button(".link.ask", { "data-key": "coach" }, () => this.askCoach(), "Ask the coach");
  }

  skipButton() {
    const skip = () => {
      const { latest } = this;
      this.#queue = [];
      this.#show(latest);
    };
    return this.#queue.length > 0 && button("", { "data-key": "skip" }, skip, "Skip ahead");
  }

  #advance() {
    clearTimeout(this.#timer);
    if (this.#stopped || !this.#queue.length || this.#holding) return;
    const { view } = this;
    const byAgent = view.players[view.turn]?.agent;
    const wait = byAgent ? this.#shownAt + 700 * view.pace - performance.now() : 0;
    if (wait > 0) {
      this.#timer = setTimeout(() => this.#advance(), wait);
    } else {
      this.#show(this.#queue.shift());
      this.#advance();
    }
  }

  #show(view) {
    const before = this.view;
    const fresh = view.version !== before?.version || view.started !== before.started;
    if (fresh && this.tray.querySelector("[data-key=interrupt]")) this.#settle();
    this.view = view;
    if (fresh) {
      this.hint = null;
      this.#shownAt = performance.now();
      if (view.started) announce(this.board.arrive(before));
    }
    if (view.rematch && before && !before.rematch) announce("A rematch is waiting.");
    this.draw(fresh);
  }

  /** A tap that was meant for a call out of turn must not land on what has just taken its place. */
  #settle() {
    clearTimeout(this.#settled);
    this.tray.classList.add("settling");
    this.#settled = setTimeout(() => this.tray.classList.remove("settling"), SETTLE_MS);
  }

  #catchLateTap(event) {
    if (!this.tray.matches(".settling")) return;
    event.stopPropagation();
    const { moves, showdown, players, seat } = this.view;
    const first = (moves.at(-1) ?? showdown.moves.at(-1)).seat;
    if (first !== seat) toast(`Too late: ${players[first].name} moved first.`);
  }

  #drawTitle() {
    if (!this.#stopped) document.title = `${this.latest.legal ? "● Your turn" : this.view.title} · dicewise`;
  }

  #trayContent(fresh) {
    const { view, board } = this;
    if (!view.started) return waitingRoom(view, this.options, () => this.draw());
    if (this.guide.holding) return this.guide.reading();
    if (view.winner !== null && !board.holding) return ending(view, fresh);
    return board.tray();
  }

  #coachPanel() {
    if (!this.hint) return null;
    const name = (kind) => {
      Object.assign(this, { opponents: kind, hint: null });
      this.askCoach();
    };
    const play = (move) => this.move(move);
    const content = this.hint.thinking ? thinking() : advice(this.hint, this.view, { play, opponents: this.opponents, name });
    return h("section.panel.coach", { "aria-label": "The coach", tabindex: -1, "data-key": "advice" }, h("h2", "The coach"), closer("the coach", () => this.closeCoach()), content);
  }
}
