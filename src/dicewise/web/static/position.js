// Entering a position with a thumb, and the link that holds it.

import { button, field, fill, h, menu } from "./dom.js";
import { bid, die } from "./pieces.js";
import { ruleFields } from "./setup.js";
import { bidName, capital, facesName, plural } from "./words.js";

const FACES = [1, 2, 3, 4, 5, 6];
const MOST_PLAYERS = 10;
const numbers = (text) => (text ?? "").split(/[^0-9]+/).filter(Boolean).map(Number);
const who = (seat) => (seat ? `Player ${seat + 1}` : "You");

/** A position as the server takes it. What a link leaves out is left to the server to assume. */
export function fromLink(query) {
  const link = new URLSearchParams(query);
  const house = link.has("rules") && link.get("rules").split(",").map((pair) => pair.split(":"));
  return {
    game: link.get("game") ?? "michigan",
    rules: house ? Object.fromEntries(house.map(([name, value]) => [name, { true: true, false: false }[value] ?? value])) : undefined,
    words: link.get("words") ?? undefined,
    cup: link.get("cup") ?? "",
    dice: link.has("dice") ? numbers(link.get("dice")).slice(0, MOST_PLAYERS + 1) : [5, 5],
    moves: link.get("moves") ?? "",
    exacts_spent: link.has("exacts_spent") ? numbers(link.get("exacts_spent")) : undefined,
    special: link.get("special") === "true" || undefined,
    starting_dice: numbers(link.get("starting_dice"))[0],
    opponents: link.get("opponents") ?? undefined,
  };
}

export function linkTo({ rules, ...position }) {
  const house = rules && Object.entries(rules).map((pair) => pair.join(":"));
  const given = Object.entries({ ...position, rules: house }).filter(([, value]) => value && String(value));
  return `#/analyse?${String(new URLSearchParams(given)).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

export class PositionEditor {
  #face = null;
  #pushing = false;

  /** `changed()` is called after each edit of `position`. */
  constructor(options, position, changed) {
    Object.assign(this, { options, position, changed });
    const typed = () => this.#edit(() => (position.moves = this.box.value));
    this.box = h("input", { "aria-label": "This round's moves", placeholder: "2x3, 3x4", autocomplete: "off", autocapitalize: "off", maxlength: 4000, oninput: typed });
    [this.top, this.pad, this.more] = [h("div.entry"), h("div.entry"), h("div.entry")];
    const moves = h("div.entry", h("h3", "This round's moves, up to your turn"), h("div.row.link-box", this.box, button("", { "data-repeats": true }, () => this.#undo(), "Undo")), this.pad);
    this.element = h("section.panel.editor", { "aria-label": "The position" }, this.top, moves, h("details.house", h("summary", "More"), this.more));
    this.#draw();
  }

  get #game() {
    return this.options.games.find(({ name }) => name === this.position.game);
  }

  get #rules() {
    return { ...this.#game?.rules, ...this.position.rules };
  }

  get #moves() {
    return this.position.moves.split(",").map((move) => move.trim()).filter(Boolean);
  }

  #edit(change) {
    change();
    this.#draw();
    this.changed();
  }

  #draw() {
    if (this.box.value !== this.position.moves) this.box.value = this.position.moves;
    fill(this.top, this.#gameMenu(), this.#cup(), this.#players());
    fill(this.pad, this.#movePad());
    fill(this.more, this.#details());
  }

  #gameMenu() {
    const { position } = this;
    const games = this.options.games.filter(({ rules }) => rules).map(({ name, title }) => [name, title]);
    const cleared = { rules: undefined, words: undefined, exacts_spent: undefined, special: undefined };
    const onchange = (event) => this.#edit(() => Object.assign(position, cleared, { game: event.target.value }));
    return field("Game", menu({ onchange, "data-key": "game" }, this.#game ? games : [...games, [position.game, position.game]], position.game));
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
      h("h3", "Your cup"),
      h("div.held", held.length ? [held.map(remove), button(".link", {}, () => this.#setCup([]), "Clear")] : h("span.soft", "Tap each of your dice.")),
      this.#faces("cup", (face) => `Add a ${face}`, (face) => held.length < 6 && this.#setCup([...held, face])),
    ];
  }

  #players() {
    const { dice } = this.position;
    const counts = FACES.map((count) => [count, plural(count, "die", "dice")]);
    const player = (count, seat) =>
      field(who(seat), menu({ "data-key": `dice-${seat}`, onchange: (event) => this.#edit(() => (dice[seat] = Number(event.target.value))) }, counts, count));
    const resize = (label, sign, disabled, change) =>
      button("", { "aria-label": label, "data-key": sign, "data-repeats": true, disabled }, () => this.#edit(change), sign);
    const drop = () => {
      dice.pop();
      this.position.exacts_spent &&= this.position.exacts_spent.filter((number) => number <= dice.length);
    };
    return [
      h("h3", "Dice, in order of play"),
      h("div.players", dice.map(player), h("div.row", resize("One player fewer", "−", dice.length <= 2, drop), resize("One more player", "+", dice.length >= MOST_PLAYERS, () => dice.push(5)))),
    ];
  }

  #faces(key, label, pick, picked) {
    const choice = (face) =>
      button(".face", { "aria-label": label(face), "aria-pressed": picked && face === picked, "data-key": `${key}-${face}`, "data-repeats": true }, () => pick(face), die(face));
    return h("div.faces", FACES.map(choice));
  }

  #say(moves) {
    this.#edit(() => (this.position.moves = moves.join(", ")));
  }

  #undo() {
    this.#pushing = false;
    this.#say(this.#moves.slice(0, -1));
  }

  #movePad() {
    const [moves, rules] = [this.#moves, this.#rules];
    const last = moves.at(-1) ?? "";
    const canPush = rules.push && /^\d/.test(last);
    const pushing = this.#pushing && canPush;
    const push = (face) => this.#say([...moves.slice(0, -1), `${last}${last.includes("push") ? "" : " push "}${face}`]);
    const toggle = () => ((this.#pushing = !pushing), this.#draw());
    const pass = () => this.#say([...moves, "pass"]);
    return [
      pushing
        ? [this.#faces("said", (face) => `They pushed a ${face}`, push), h("p.counts.unpicked", "Tap each die that was pushed")]
        : [this.#faces("said", (face) => `A bid on ${facesName(face)}`, (face) => ((this.#face = face), this.#draw()), this.#face), this.#counts(moves)],
      h(
        "div.row",
        rules.pass !== "never" && button("", { "data-key": "passed" }, pass, "A pass"),
        rules.push && button("", { disabled: !canPush, "aria-pressed": pushing, "data-key": "pushed" }, toggle, pushing ? "Done pushing" : "That bid pushed…"),
      ),
    ];
  }

  #counts(moves) {
    const face = this.#face;
    if (!face) return h("p.counts.unpicked", "Pick a face, then how many");
    const add = (count) => {
      [this.#face, this.#pushing] = [null, false];
      this.#say([...moves, `${count}x${face}`]);
    };
    const choice = (count) => button(".count", { "aria-label": capital(bidName([count, face])) }, () => add(count), bid([count, face]));
    const total = Math.min(60, this.position.dice.reduce((sum, count) => sum + count, 0));
    const row = h("div.counts", { role: "group", "aria-label": "How many" }, Array.from({ length: total }, (_, place) => choice(place + 1)));
    const standing = numbers(moves.findLast((move) => /^\d/.test(move)))[0] ?? 1;
    const first = row.children[Math.floor(face === 1 ? standing / 2 : standing) - 1];
    if (first) queueMicrotask(() => (row.scrollLeft = first.offsetLeft - 30));
    return row;
  }

  #details() {
    const { position, options } = this;
    const [rules, spent] = [this.#rules, position.exacts_spent ?? []];
    const check = (key, label, checked, change) =>
      h("label.check", h("input", { type: "checkbox", checked, "data-key": key, onchange: (event) => this.#edit(() => change(event.target.checked)) }), label);
    const exact = (_, seat) =>
      check(`exact-${seat}`, `${who(seat)} spent the exact`, spent.includes(seat + 1), (on) => (position.exacts_spent = on ? [...spent, seat + 1] : spent.filter((n) => n !== seat + 1)));
    const start = (event) => this.#edit(() => (position.starting_dice = Number(event.target.value)));
    const house = (name, value) => this.#edit(() => (position.rules = { ...position.rules, [name]: value }));
    return [
      (rules.exact === "once" || spent.length > 0) && position.dice.map(exact),
      (rules.last_die !== "plain" || position.special) && check("special", "This is the round of a last die", position.special, (on) => (position.special = on)),
      h(
        "div.fields",
        field("Starting dice", menu({ onchange: start, "data-key": "start" }, FACES.map((n) => [n, n]), position.starting_dice ?? Math.max(5, ...position.dice))),
        ruleFields(options, rules, house),
      ),
    ];
  }
}
