// The coach's advice on a move.

import { get } from "./client.js";
import { button, field, h, menu, meter } from "./dom.js";
import { bid, die } from "./pieces.js";
import { capital, percent } from "./words.js";

const PAGES = { analyse: "Any position", leaks: "Your leaks", practice: "Practice" };
const ASK_EVERY = 1000; // Milliseconds.
const OPPONENTS = [
  ["", "Whatever their play shows"],
  ["honest", "Honest: they never bluff"],
  ["bluffer", "Bluffers: they often do"],
  ["champion", "Like the champion"],
  ["perfect", "Perfect"],
];

export const coachTabs = (here) =>
  h("nav.tabs", { "aria-label": "The coach" }, Object.entries(PAGES).map(([page, title]) => h("a", { href: `#/${page}`, "aria-current": page === here ? "page" : null }, title)));

/** Stands in for an answer that is on its way. While it is on the page, it tells of any long delay. */
export function thinking(text = "Thinking") {
  const why = h("small", { role: "status" });
  const element = h("div.wait", h("p.thinking", text), why);
  const ask = async () => {
    if (!element.isConnected) return;
    // If this fails, so does the answer, which says why.
    const { delay } = await get("coach").catch(() => ({}));
    if (delay && !why.textContent) why.textContent = delay;
    setTimeout(ask, ASK_EVERY);
  };
  setTimeout(ask, ASK_EVERY);
  return element;
}

/** Why a request failed. Unless the server refused it for good, there is a button to try `again`. */
export function failure({ message, status }, again) {
  const isFinal = status >= 400 && status < 500 && ![408, 429].includes(status);
  return h("div.failure", h("p", { role: "alert" }, message), !isFinal && button(".primary", {}, again, "Try again"));
}

export const legend = (exact) =>
  h("small.legend", exact ? "Exact figures, against perfect play." : "≈ marks an estimate. The other figures are exact.");

/** A small stake needs a decimal, or every move would look alike. */
export const chance = ({ win, exact, stake }, digits = exact ? 2 : Number(stake <= 0.2)) => percent(win, { exact, digits });

export const sentence = (text) => text.replaceAll("~", "≈\u00a0");
export const gradeTag = (grade) => h("span.tag", { class: grade }, grade);

/** A move's chances, each with its name. In liar's dice, the chance of losing a die or a life leads. */
export function figures(choice, digits) {
  const figure = (label, value) => h("span", `${label} `, h("b", value));
  const hasDice = choice.lose !== null;
  return h(
    "span.chances",
    hasDice && figure(`Lose a ${choice.unit}`, percent(choice.lose, { exact: false })),
    figure("Win the game", chance(choice, digits)),
    hasDice && choice.probability !== null && figure("Perfect play picks it", percent(choice.probability)),
  );
}

/** A judged move, with its reason. */
export const verdict = ({ played, grade }) =>
  h("li", h("span", capital(played.text)), gradeTag(grade), figures(played, 1), h("small", sentence(played.reason)));

/**
 * With `play`, each of the best moves has a button that plays it. `opponents` is the kind that the
 * player has named, if any, and `name(kind)` is called when they name another.
 */
export function advice(hint, view, { play, opponents = "", name }) {
  const player = ({ move, text }, place) => button(".play-it", { "aria-label": `Play: ${text}`, "data-key": `option-${place}` }, () => play(move), "Play");
  const choice = (option, place) => h("li.option", h("span", capital(option.text)), figures(option), play && player(option, place), meter(option.win));
  const other = (option) => h("li", { title: sentence(option.reason) }, h("span", capital(option.text)), gradeTag(option.grade), figures(option));
  const kinds = OPPONENTS.some(([kind]) => kind === opponents) ? OPPONENTS : [...OPPONENTS, [opponents, opponents]];
  const onchange = (event) => name(event.target.value);
  return [
    h("h3", "Best moves"),
    h("ol.options", hint.options.map(choice)),
    h("p.why", sentence(hint.options[0].reason)),
    hint.others.length > 0 && [h("h3", "Other moves"), h("ol.tried", hint.others.map(other))],
    hint.bid && standingBid(hint.bid, view.words),
    hint.reads.length > 0 && [
      h("h3", "What their moves suggest"),
      hint.reads.map((each) => read(each, view)),
      field("Your opponents", menu({ onchange, "data-key": "opponents" }, kinds, opponents)),
    ],
    hint.assumed.length > 0 && h("small", `Assumed: ${hint.assumed.join("; ")}.`),
    legend(hint.options[0].exact && hint.options[0].lose === null),
  ];
}

function standingBid(odds, words) {
  const row = (label, value) => h("div", h("dt", label), h("dd", value));
  return [
    h("h3", "The bid of ", bid(odds.bid, words)),
    h(
      "dl.figures",
      row("True, by the dice", percent(odds.true, { digits: 1 })),
      row("Exactly right", percent(odds.exact, { digits: 1 })),
      row("True, given their moves", percent(odds.read, { exact: false })),
    ),
  ];
}

function read({ seat, text, expected }, view) {
  const most = Math.max(...expected, 0.01);
  const column = (count, index) =>
    h("span", { "--share": count / most }, h("small", count.toFixed(1)), h("i"), die(index + 1));
  const label = `≈ dice of each face under ${view.players[seat].name}'s cup`;
  return h("div.read", h("p", sentence(text)), view.players.length <= 4 && h("div.columns", { role: "group", "aria-label": label, title: label }, expected.map(column)));
}
