// The coach's advice on a move.

import { button, h, meter } from "./dom.js";
import { bid, die } from "./pieces.js";
import { capital, percent } from "./words.js";

export const legend = (exact) =>
  h("small.legend", exact ? "Exact figures, against perfect play." : "≈ marks an estimate. The other figures are exact.");

export const chance = ({ win, exact }, digits = exact ? 2 : 0) => percent(win, { exact, digits });

export function advice(hint, view, play) {
  const choice = (option, place) =>
    h(
      "li",
      button(
        ".option",
        { title: "Play this move", "data-key": `option-${place}` },
        () => play(option.move),
        h("span", capital(option.text)),
        h("b", chance(option)),
        meter(option.win),
      ),
    );
  return [
    h("h3", "Best moves, and your chance of winning"),
    h("ol.options", hint.options.map(choice)),
    hint.bid && standingBid(hint.bid, view.words),
    hint.reads.length > 0 && [h("h3", "What their moves suggest"), hint.reads.map((each) => read(each, view))],
    legend(hint.options[0].exact),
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
  return h("div.read", h("p", text.replaceAll("~", "≈ ")), view.players.length <= 4 && h("div.columns", { role: "group", "aria-label": label, title: label }, expected.map(column)));
}
