// The optimal policy of a Pig game: a heat map of the scores, and the chances within one turn.

import { get } from "./client.js";
import { copier, field, fill, h, menu, meter, panel, toast } from "./dom.js";
import { solvedTabs } from "./solved.js";
import { capital, percent } from "./words.js";

// Even in lightness, so it reads without colour vision. The legend in pages.css has the same stops.
const RAMP = [[24, 36, 68], [29, 92, 104], [74, 148, 110], [190, 186, 92], [252, 238, 190]];
const MAPS = [["hold", "When to hold"], ["win", "Chance of winning"]];
const MOST_GOAL_PRINTED = 20;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, 0], ArrowDown: [-1, 0] };

export async function showExplorer(root, signal, game = "pig", goal = "", ...place) {
  const options = await get("options", signal);
  if (!(game in options.goals)) throw new Error("The explorer knows Piglet and the Pig games.");
  const games = menu({}, options.games.filter(({ family }) => family === "pig").map(({ name, title }) => [name, title]), game);
  const goals = h("input", { type: "number", min: 1, max: options.max_goal, required: true, value: goal || options.goals[game] });
  const kind = menu({}, MAPS);
  const body = h("div.explorer");
  let map;
  let isOwnGoal = goals.valueAsNumber !== options.goals[game];

  async function load() {
    if (!goals.checkValidity()) throw new Error(`The goal is a whole number from 1 to ${options.max_goal}.`);
    const [name, target] = [games.value, goals.valueAsNumber];
    fill(body, h("p.thinking", "Solving"));
    const policy = await get(`policy/${name}?goal=${target}`, signal);
    if (name !== games.value || target !== goals.valueAsNumber) return;
    map = new PolicyMap(body, policy, place.splice(0).map((part) => parseInt(part, 10) || 0));
    map.paint(kind.value);
  }

  const reload = () => load().catch((error) => fill(body, h("p", { role: "alert" }, error.message)));
  games.onchange = () => {
    if (!isOwnGoal) goals.value = options.goals[games.value];
    reload();
  };
  goals.onchange = () => {
    isOwnGoal = goals.value !== "";
    reload();
  };
  kind.onchange = () => map?.paint(kind.value);
  fill(root, solvedTabs("explore"), h("div.sheet", h("h1", "Perfect play, mapped"), h("div.fields", field("Game", games), field("Goal", goals), field("Show", kind)), body));
  await reload();
}

class PolicyMap {
  #turns = new Map();
  #timer = null;

  /** With a `place` (score, opponent, turn total), it starts pinned there. */
  constructor(body, policy, place) {
    const { goal } = policy;
    this.policy = policy;
    this.canvas = h("canvas", { width: goal, height: goal });
    this.scale = h("div.scale");
    this.readout = h("div", { "aria-live": "polite" });
    this.advice = h("b");
    this.detail = h("div");
    const number = () => h("input", { type: "number", min: 0, max: goal - 1, value: 0, oninput: () => this.#typed() });
    this.boxes = [number(), number(), number()];
    this.slider = h("input", { type: "range", min: 0, value: 0, "aria-label": "Slide the turn total", oninput: () => this.#pinAt(this.score, this.opponent, this.slider.valueAsNumber) });
    this.pin = h("input", { type: "checkbox", checked: place.length > 0, onchange: () => this.#link() });
    this.address = h("input", { readonly: true, "aria-label": "Link to this position" });
    this.plot = h(
      "div.plot",
      {
        tabindex: 0,
        role: "application",
        "aria-label": "Heat map. Up and down change your score; left and right, your opponent's.",
        "--cells": goal,
        onpointerdown: (event) => this.#pinAt(...this.#under(event)),
        onpointermove: (event) => (event.buttons ? this.#pinAt(...this.#under(event)) : this.pin.checked || this.#select(...this.#under(event))),
        onkeydown: (event) => this.#step(event),
      },
      this.canvas,
      h("i.cursor"),
    );
    const axis = (place, label) => h(`div.axis.${place}`, h("span", "0"), h("span", label), h("span", goal - 1));
    fill(
      body,
      h("figure.map", axis("up", "Your score"), this.plot, axis("across", "Opponent's score"), this.scale),
      panel(
        "This turn",
        h("div.fields.position", ["Your score", "Opponent", "Turn total"].map((label, n) => field(label, this.boxes[n]))),
        this.readout,
        this.slider,
        this.detail,
        h("label.row", this.pin, "Pinned"),
        h("div.row.link-box", this.address, copier("", {}, this.address, "link")),
        h("small.legend", "Point at the map, and click to pin a position. Figures assume perfect play by both."),
      ),
      goal <= MOST_GOAL_PRINTED && holdTable(policy),
    );
    this.#select(place[0] ?? 0, place[1] ?? 0, place[2] ?? 0);
  }

  paint(kind) {
    const { goal, [kind]: rows } = this.policy;
    const most = kind === "win" ? 1 : Math.max(...rows.map((row) => Math.max(...row)));
    const image = new ImageData(goal, goal);
    rows.forEach((row, score) =>
      row.forEach((value, opponent) => image.data.set(shade(value / most), 4 * (goal * (goal - 1 - score) + opponent))),
    );
    this.canvas.getContext("2d").putImageData(image, 0, 0);
    fill(this.scale, kind === "win" ? ["0%", h("i"), "100%"] : ["Hold at 0", h("i"), most]);
  }

  #under({ clientX, clientY }) {
    const { left, bottom, width } = this.plot.getBoundingClientRect();
    const cell = (pixels) => Math.floor((pixels / width) * this.policy.goal);
    return [cell(bottom - clientY), cell(clientX - left)];
  }

  #pinAt(...place) {
    this.pin.checked = true;
    this.#select(...place);
  }

  #typed() {
    const place = this.boxes.map((box) => Math.trunc(box.valueAsNumber));
    if (!place.some(Number.isNaN)) this.#pinAt(...place);
  }

  #link() {
    const page = `#/explore/${this.policy.game}/${this.policy.goal}`;
    const here = `${page}/${this.score}/${this.opponent}/${this.total}`;
    this.address.value = new URL(here, location.href);
    const shown = this.pin.checked ? here : page;
    if (this.plot.isConnected && shown !== location.hash) history.replaceState(null, "", shown);
  }

  #step(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [up, right] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
    this.#pinAt(this.score + up, this.opponent + right);
  }

  #select(up, across, inHand = this.total) {
    const { goal, win } = this.policy;
    const within = (value, end) => Math.max(0, Math.min(end - 1, value));
    const [score, opponent] = [within(up, goal), within(across, goal)];
    const total = within(inHand, goal - score);
    const isSame = score === this.score && opponent === this.opponent && total === this.total;
    Object.assign(this, { score, opponent, total });
    [score, opponent, total].forEach((value, n) => this.boxes[n].valueAsNumber === value || (this.boxes[n].value = value));
    if (isSame) return this.#link();
    Object.assign(this.slider, { max: goal - score - 1, value: total });
    this.plot.style.setProperty("--up", score);
    this.plot.style.setProperty("--across", opponent);
    fill(this.readout, h("p.lede", `You ${score}, opponent ${opponent}`), h("p", this.advice, ` As the turn starts, you win ${percent(uncertain(win[score][opponent]), { digits: 2 })} of games.`));
    this.advice.classList.add("stale");
    this.detail.classList.add("stale");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drawTurn(), 60);
  }

  async #drawTurn() {
    const { game, goal } = this.policy;
    const where = () => `${this.score}/${this.opponent}`;
    const asked = where();
    this.#link();
    try {
      if (!this.#turns.has(asked)) this.#turns.set(asked, await get(`policy/${game}/${asked}?goal=${goal}`));
    } catch (error) {
      return toast(error.message);
    }
    if (asked !== where()) return;
    const turn = this.#turns.get(asked);
    const { total } = this;
    const verb = game === "piglet" ? "flip" : "roll";
    fill(this.advice, this.policy.hold[this.score][this.opponent] === null ? "Too close to call." : inWords(turn, verb));
    for (const part of [this.advice, this.detail]) part.classList.remove("stale");
    fill(
      this.detail,
      h("div.strip", { "aria-hidden": true }, turn.map(({ action }) => h("i", { class: action }))),
      h("small.key", h("i.roll"), ` ${verb} `, h("i.hold"), " hold"),
      h("h3", `Your chance of winning with a turn total of ${total}`),
      choices(turn[total], verb),
    );
  }
}

/** The map's chances come rounded, but no game is decided as a turn starts. */
const uncertain = (chance) => Math.min(Math.max(chance, Number.EPSILON), 1 - Number.EPSILON);

/** Every run of turn totals that has one choice: best play may hold, and then roll again. */
function inWords(turn, verb) {
  const starts = [...turn.keys()].filter((total) => turn[total].action !== turn[total - 1]?.action);
  if (starts.length === 1) return `Go for the win: you need ${turn.length}.`;
  const runs = starts.map((first, n) => {
    const last = (starts[n + 1] ?? turn.length) - 1;
    return `${turn[first].action === "roll" ? verb : "hold"} at ${first}${last > first ? `–${last}` : ""}`;
  });
  return `${capital(runs.join(", "))}. With ${turn.length}, hold and win.`;
}

/** The table as the assignment prints it. */
function holdTable({ hold, goal }) {
  const cells = hold.map((row) => row.map((cell) => String(cell ?? "?")));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const lines = cells.map((row) => row.map((cell, column) => cell.padStart(widths[column])).join(" "));
  const box = h("textarea.hold-table", { readonly: true, rows: goal, cols: lines[0].length + 1, wrap: "off", "aria-label": "The hold table as text" }, lines.join("\n"));
  return panel("Hold table", h("p", "Each cell is the smallest turn total at which to hold. Your score runs down from 0, and your opponent's across."), box, copier("", {}, box, "table"));
}

/** The chance of winning after each choice, with the better one marked. */
function choices(advice, verb) {
  const row = (name) =>
    advice[name] !== null &&
    h(
      "li.option",
      h("span", capital(name === "roll" ? verb : name), " ", advice.action === name && h("span.tag.best", "best")),
      h("b", percent(advice[name], { digits: 2 })),
      meter(advice[name]),
    );
  return h("ol.options", ["roll", "hold"].map(row));
}

function shade(share) {
  const place = Math.min(share, 0.9999) * (RAMP.length - 1);
  const [low, high] = RAMP.slice(Math.floor(place));
  return [...low.map((value, channel) => value + (high[channel] - value) * (place % 1)), 255];
}
