// A solved game on one page, to print.

import { get, startGame } from "./client.js";
import { button, fill, h } from "./dom.js";
import { bid } from "./pieces.js";
import { gameMenu, solvedTabs } from "./solved.js";
import { capital } from "./words.js";

export async function showCheatSheet(root, signal, name) {
  name ||= "perudo";
  const [{ games }, sheet] = await Promise.all([get("solutions", signal), get(`solutions/${name}/cheat-sheet`, signal)]);
  const game = games.find((each) => each.name === name);
  const play = () => startGame({ game: name, rules: game.rules ?? undefined, seats: ["human", "cheat-sheet"] });

  function step({ title, text, cells }) {
    const cell = (value) => (Array.isArray(value) ? bid(value, game.words) : value);
    if (cells.length === 1) return h("li", h("h2", title), h("p.only", cell(cells[0][0])), h("p", text));
    const head = h("tr", h("td", h("small", "They have")), sheet.dice.map((count) => h("th", { scope: "col" }, count)));
    const row = (values, place) => h("tr", h("th", { scope: "row" }, h("small", "You "), sheet.dice[place]), values.map((value) => h("td", cell(value))));
    return h("li", h("h2", title), h("p", text), h("table", { "aria-label": `${title}, by your dice and theirs` }, h("thead", head), h("tbody", cells.map(row))));
  }

  fill(
    root,
    solvedTabs("cheat-sheet", game),
    h(
      "article.sheet.cheat-sheet",
      h("div.row.actions", gameMenu(games.filter((each) => each.has_cheat_sheet), game, (other) => `#/cheat-sheet/${other}`), button(".primary", {}, () => print(), "Print"), button("", {}, play, "Play against it")),
      h("h1", `${capital(game.title)} for two, on one page`),
      h("p", sheet.preamble),
      h("ol.steps", sheet.steps.map(step)),
      h("p.record", sheet.record),
    ),
  );
}
