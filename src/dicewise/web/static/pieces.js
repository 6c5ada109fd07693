// The things on the table: dice, cups and bids.

import { h, svg } from "./dom.js";
import { bidName } from "./words.js";

// Pips on a grid of three by three, read like a page.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const LEATHERS = [
  ...["#8a5630", "#2f5f94", "#a2452c", "#6b4a8e", "#a07a1f"],
  ...["#9a3a62", "#2c7a86", "#5f6f2c", "#565d6b", "#b0623f"],
];

const CRESTS = {
  champion: { leather: "#8c2330", path: "M37 60l-3-19 9 8 7-13 7 13 9-8-3 19zM37 62h26v3H37z" },
  reader: {
    leather: "#54408c",
    path: "M32 53q18-20 36 0-18 20-36 0zm18-7a7 7 0 100 14 7 7 0 000-14zm0 4a3 3 0 110 6 3 3 0 010-6z",
  },
  soar: { leather: "#1f4c80", path: "M31 43q14-2 19 11 5-13 19-11-13 4-19 22-6-18-19-22z" },
  coach: { leather: "#2f6b4f", letter: "!" },
  odds: { leather: "#23707c", letter: "%" },
  expectation: { leather: "#96701c", letter: "μ" },
  random: { leather: "#b0562c", letter: "?" },
  optimal: { leather: "#8c2330", letter: "★" },
};

const UNNAMED = { path: "M50 39q4 9 11 14-7 5-11 14-4-9-11-14 7-5 11-14z" };

export function die(face, props = {}) {
  const pip = (place) =>
    svg("circle", {
      cx: 27 + 23 * (place % 3),
      cy: 27 + 23 * Math.floor(place / 3),
      r: face === 1 ? 15 : 9.5,
    });
  const look = { viewBox: "0 0 100 100", role: "img", "aria-label": face, "data-face": face };
  return svg("svg.die", { ...look, ...props }, PIPS[face - 1].map(pip));
}

export const dice = (faces) => h("span.dice", faces.map((face) => die(face)));

export function bid([count, face], words) {
  const label = { role: "img", "aria-label": bidName([count, face], words) };
  return h("span.bid", label, h("b", count), h("i", "×"), die(face));
}

/** A player's colour: an agent's own, unless it sits twice, and otherwise the seat's. */
export function leather(players, seat) {
  const { agent, person } = players[seat];
  const first = players.findIndex((other) => !other.person && other.agent === agent) === seat;
  return (!person && first && CRESTS[agent]?.leather) || LEATHERS[seat];
}

export function cup(players, seat = 0) {
  const { agent, name } = players[seat];
  const crest = CRESTS[agent] ?? (/^Player \d+$/.test(name) ? UNNAMED : { letter: [...name][0].toUpperCase() });
  return svg(
    "svg.cup",
    { viewBox: "0 0 100 100", "aria-hidden": true, "--leather": leather(players, seat) },
    svg("use", { href: "#cup" }),
    crest.path ? svg("path", { d: crest.path }) : svg("text", { x: 50, y: 64 }, crest.letter),
  );
}

/**
 * A player's name, for a place that may be too narrow for it. It comes in parts, split wherever it
 * first differs from another's, and each part is cut short by itself: "Chr…Smith", "Chr…Jones".
 */
export function playerName(players, seat) {
  const letters = ({ name }) => Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  const own = letters(players[seat]);
  const differsAt = (other) => own.findIndex((letter, place) => letter.toLowerCase() !== other[place]?.toLowerCase());
  const splits = [...new Set(players.map(letters).map(differsAt))].filter((place) => place > 1).sort((a, b) => a - b);
  // The last part reads better as a whole word.
  const word = own.lastIndexOf(" ", splits.at(-1)) + 1;
  if (word > (splits.at(-2) ?? 1) && [1, 2].includes(splits.at(-1) - word)) splits.splice(-1, 1, word);
  const parts = [0, ...splits].map((start, part) => own.slice(start, splits[part]));
  return h("bdi.player", { title: players[seat].name }, parts.map((part) => h("span", { class: part.length > 3 && "long" }, part.join(""))));
}

export const agentCup = (agent) => cup([{ agent, name: agent }]);
