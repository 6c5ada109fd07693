// The graph of a player's chance of winning through a game.

import { h, svg } from "./dom.js";
import { percent } from "./words.js";

const MOST_LABELS = 12;

/** Each graded move is a button at its place on the curve, and calls `choose`. `label(round)` marks a round. */
export function chart({ curve, moves: marks, exact }, choose, label) {
  const x = (index) => (100 * index) / Math.max(1, curve.length - 1);
  const y = (win) => 100 * (1 - win);
  // A curve of one point is drawn level.
  const line = [...curve.map(({ win }, index) => `${x(index)},${y(win)}`), `100,${y(curve.at(-1).win)}`].join(" ");
  const inRounds = curve.at(-1).round > 1;
  const starts = [...curve.keys()].filter((index) => inRounds && curve[index].round !== curve[index - 1]?.round);
  const every = Math.ceil(starts.length / MOST_LABELS);

  const mark = (move) => {
    const index = curve.findIndex((point) => point.round === move.round && point.move === move.move - 1);
    if (move.grade === "forced") return null;
    const title = `${move.played.text} (${move.grade})`;
    const place = { "--x": `${x(index)}%`, "--y": `${y(curve[index].win)}%` };
    // The list of moves is the way in by keyboard.
    return h("button.mark", { class: move.grade, title, tabindex: -1, onclick: () => choose(move), ...place });
  };
  const [first, last] = [curve[0], curve.at(-1)].map(({ win }) => percent(win));
  return h(
    "figure.chart",
    h("div.levels", { "aria-hidden": true }, ["100%", "50%", "0%"].map((level) => h("span", level))),
    h(
      "div.curve",
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `Your chance of winning, from ${first} to ${last}` },
        svg("polygon", { points: `0,100 ${line} 100,100` }),
        starts.map((index) => svg("line", { x1: x(index), x2: x(index), y1: 0, y2: 100 })),
        svg("line.even", { x1: 0, x2: 100, y1: 50, y2: 50 }),
        svg("polyline", { points: line }),
      ),
      marks.map(mark),
      starts.filter((_, count) => count % every === 0).map((index) => h("span.round", { "--x": `${x(index)}%` }, label(curve[index].round))),
    ),
    h("figcaption", `Your ${exact ? "exact" : "estimated"} chance of winning, ${inRounds ? "round by round" : "move by move"}`),
  );
}
