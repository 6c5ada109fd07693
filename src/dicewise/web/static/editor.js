// Entering a position with a thumb.

import { button, dialog, field, fill, h, menu } from "./dom.js";
import { remember } from "./memory.js";
import { FACES, MovePad, faceButtons } from "./pad.js";
import { die } from "./pieces.js";
import { MOST_PLAYERS } from "./position.js";
import { ruleFields } from "./setup.js";
import { plural } from "./words.js";

const USUAL_DICE = 5;

export class PositionEditor {
  #exactWord = "exact";

  /** `changed()` is called after each edit of `position`. */
  constructor(options, position, changed) {
    Object.assign(this, { options, position, changed });
    const heard = ({ exact }) => exact !== this.#exactWord && ((this.#exactWord = exact), this.#draw());
    this.pad = new MovePad((moves) => this.#edit(() => (position.moves = moves)), heard);
    [this.top, this.foot, this.more] = [h("div.entry"), h("div.row.foot"), h("div.entry")];
    this.element = h("section.panel.editor", { "aria-label": "The position" }, this.top, this.pad.element, this.foot, h("details.house", h("summary", "House rules, and more"), this.more));
    this.#draw();
  }

  /** After a lost connection. */
  refresh() {
    this.#draw();
  }

  get #game() {
    return this.options.games.find(({ name }) => name === this.position.game);
  }

  get #rules() {
    return { ...this.#game?.rules, ...this.position.rules };
  }

  get #hasSpecialRounds() {
    return this.#rules.last_die !== "plain" && !this.#rules.lives;
  }

  get #lives() {
    return this.position.dice.map((_, seat) => this.position.lives?.[seat] ?? this.#rules.lives);
  }

  #who(seat) {
    return this.position.names?.[seat] ?? (seat ? `Player ${seat + 1}` : "You");
  }

  #whose(seat) {
    return seat || this.position.names?.[0] ? `${this.#who(seat)}'s` : "Your";
  }

  #edit(change) {
    change();
    this.#draw();
    this.changed();
  }

  #draw() {
    fill(this.top, h("div.row.foot", this.#gameMenu(), this.#specialBox()), this.#cup(), this.#players());
    this.pad.show(this.position, this.#rules);
    fill(this.foot, this.#turnMenu(), button("", { "data-key": "round", disabled: this.position.dice.length < 2 }, () => this.#askWhoLost(), "Next round…"));
    fill(this.more, this.#details());
  }

  #check(key, label, checked, change) {
    return h("label.check", h("input", { type: "checkbox", checked, "data-key": key, onchange: (event) => this.#edit(() => change(event.target.checked)) }), label);
  }

  #menu(key, label, choices, chosen, change) {
    return menu({ "aria-label": label, "data-key": key, onchange: (event) => this.#edit(() => change(event.target.value)) }, choices, chosen);
  }

  #gameMenu() {
    const { position } = this;
    const games = this.options.games.filter(({ rules }) => rules).map(({ name, title }) => [name, title]);
    return this.#menu("game", "Game", this.#game ? games : [...games, [position.game, position.game]], position.game, (game) => {
      for (const name of ["rules", "words", "exacts_spent", "special", "lives", "turn"]) delete position[name];
      remember("analysedGame", (position.game = game));
    });
  }

  #specialBox() {
    const { position } = this;
    const label = this.#rules.last_die === "palifico" ? "Palifico" : "Special round";
    return (this.#hasSpecialRounds || position.special) && this.#check("special", label, position.special, (on) => (position.special = on));
  }

  /** Your count of dice follows your cup. */
  #setCup(faces) {
    const { position } = this;
    this.#edit(() => {
      const pushed = position.moves.includes("push") && position.cup ? position.dice[0] - position.cup.length : 0;
      position.cup = faces.join("");
      if (faces.length) position.dice[0] = faces.length + Math.max(0, pushed);
    });
  }

  #cup() {
    const held = [...this.position.cup].map(Number).filter((face) => FACES.includes(face));
    const remove = (face, place) =>
      button(".pushable", { "aria-label": `Remove the ${face}`, "data-key": `held-${place}`, "data-repeats": true }, () => this.#setCup(held.toSpliced(place, 1)), die(face));
    return [
      h("div.held", h("h3", `${this.#whose(0)} cup`), held.length ? [held.map(remove), button(".link", {}, () => this.#setCup([]), "Clear")] : h("span.soft", "Tap each die.")),
      faceButtons("cup", (face) => `Add a ${face}`, (face) => held.length < 6 && this.#setCup([...held, face])),
    ];
  }

  #players() {
    const { position } = this;
    const { lives } = this.#rules;
    const upTo = (most, ...unit) => Array.from({ length: most }, (_, less) => [less + 1, plural(less + 1, ...unit)]);
    const player = (count, seat) => {
      const who = this.#who(seat);
      const setDice = (value) => (value === "out" ? this.#drop(seat) : (position.dice[seat] = Number(value)));
      return h(
        "div.field",
        h("bdi", { title: who }, who),
        this.#menu(`dice-${seat}`, `${this.#whose(seat)} dice`, [...upTo(6, "die", "dice"), ...(seat ? [["out", "Out"]] : [])], count, setDice),
        lives > 0 && this.#menu(`lives-${seat}`, `${this.#whose(seat)} lives`, upTo(lives, "life", "lives"), this.#lives[seat], (value) => (position.lives = this.#lives.with(seat, Number(value)))),
      );
    };
    const seat = (count) => {
      position.dice.push(count);
      position.lives &&= this.#lives;
    };
    const adder = (count) => {
      const props = { "aria-label": `Add a player with ${plural(count, "die", "dice")}`, disabled: position.dice.length >= MOST_PLAYERS, "data-key": `add-${count}`, "data-repeats": true };
      return button("", props, () => this.#edit(() => seat(count)), count);
    };
    return [h("div.players", position.dice.map(player)), h("div.adders", h("h3", `Add ${this.#whose(position.dice.length)} dice`), FACES.map(adder))];
  }

  #drop(seat) {
    const { position } = this;
    const renumbered = (players) => players.filter((player) => player !== seat + 1).map((player) => player - (player > seat + 1));
    for (const bySeat of [position.dice, position.lives, position.names]) bySeat?.splice(seat, 1);
    position.exacts_spent &&= renumbered(position.exacts_spent);
    position.turn &&= renumbered([position.turn])[0];
  }

  #turnMenu() {
    const { position } = this;
    const turn = position.turn ?? 1;
    if (turn === 1 && (this.#rules.exact === "never" || position.dice.length < 3)) return null;
    const choice = (_, seat) => [seat + 1, `${this.#whose(seat)} turn${seat ? `: call ${this.#exactWord}?` : ""}`];
    return this.#menu("turn", "Whose turn it is", position.dice.map(choice), turn, (value) => (position.turn = Number(value)));
  }

  #askWhoLost() {
    const { dice, starting_dice: start = Math.max(USUAL_DICE, ...dice) } = this.position;
    const { lives, exact } = this.#rules;
    const [left, most, unit] = lives ? [this.#lives, lives, "life"] : [dice, start, "die"];
    dialog(`Who lost a ${unit}?`, (close) => {
      const choice = (label, seat, by) => button("", {}, () => (close(), this.#edit(() => this.#nextRound(seat, by, start))), label);
      const lost = left.map((count, seat) => (seat > 0 || count > 1) && choice(this.#who(seat), seat, -1));
      const won = ["once", "calza"].includes(exact) && left.map((count, seat) => count < most && choice(`${this.#who(seat)} won one back`, seat, 1));
      return [h("p.soft", "The next round starts from this one's table, with an empty cup."), h("div.choices", lost, choice("Nobody", 0, 0), won)];
    });
  }

  #nextRound(seat, by, start) {
    const { position } = this;
    const left = this.#rules.lives ? (position.lives = this.#lives) : position.dice;
    left[seat] += by;
    // Likely, not certain: a player's second time on one die brings no such round.
    const special = this.#hasSpecialRounds && by < 0 && left[seat] === 1 && left.length > 2;
    Object.assign(position, { cup: "", moves: "", turn: undefined, special: special || undefined });
    if (start !== USUAL_DICE) position.starting_dice = start;
    if (!left[seat]) this.#drop(seat);
  }

  #details() {
    const { position, options } = this;
    const [rules, spent] = [this.#rules, position.exacts_spent ?? []];
    const exact = (_, seat) =>
      this.#check(`exact-${seat}`, `${this.#who(seat)} spent the exact`, spent.includes(seat + 1), (on) => (position.exacts_spent = on ? [...spent, seat + 1] : spent.filter((n) => n !== seat + 1)));
    const start = position.starting_dice ?? Math.max(USUAL_DICE, ...position.dice);
    const house = (name, value) =>
      this.#edit(() => {
        position.rules = { ...position.rules, [name]: value };
        if (name === "lives") delete position.lives;
      });
    return [
      (rules.exact === "once" || spent.length > 0) && position.dice.map(exact),
      h(
        "div.fields",
        field("Starting dice", this.#menu("start", null, FACES.map((n) => [n, n]), start, (value) => (position.starting_dice = Number(value)))),
        ruleFields(options, rules, house),
      ),
    ];
  }
}
