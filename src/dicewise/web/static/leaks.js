// What this browser's games say about its player: accuracy, costly habits, and mistakes to retry.

import { get } from "./client.js";
import { coachTabs, gradeTag, thinking } from "./coach.js";
import { fill, h } from "./dom.js";
import { drillLink } from "./practice.js";
import { capital, percent } from "./words.js";

export async function showLeaks(root, signal) {
  fill(root, coachTabs("leaks"), h("div.sheet.narrow", thinking("The coach is going over your games")));
  const { summary, games, leaks, mistakes } = await get("leaks", signal);
  const drill = (asked, label) => h("a.button.primary", { href: drillLink(asked) }, label);
  const leak = ({ name, text, positions, practice }) =>
    h("section.sheet.leak", h("h2", capital(name)), h("p", text), drill(practice, "Drill it, on fresh positions"), retries(positions));
  fill(
    root,
    coachTabs("leaks"),
    h("div.sheet", h("h1", "Your leaks"), h("p.lede", summary), games.length ? trend(games) : h("a.button.primary", { href: "#/" }, "Play a game")),
    leaks.map(leak),
    mistakes.length > 0 && h("section.sheet", h("h2", "Your costliest moves"), drill({ only: "mistakes" }, "Drill them all"), retries(mistakes)),
  );
}

function trend(games) {
  const bar = ({ game, accuracy }, place) => {
    const title = `Game ${place + 1}: ${percent(accuracy)}`;
    return h("a", { href: `#/review/${game}`, title, "aria-label": title, "--share": accuracy });
  };
  return h(
    "figure.chart",
    h("div.levels", { "aria-hidden": true }, ["100%", "50%", "0%"].map((level) => h("span", level))),
    h("div.bars", games.map(bar)),
    h("figcaption", "Accuracy in each game, oldest first: the share of your choices that were not marked down"),
  );
}

function retries(moves) {
  const row = ({ game, round, move, situation, played, loss, grade }) =>
    h(
      "li.marked-down",
      h("span.what", capital(played.text), h("small.where", situation)),
      h("span.cost", `gave up ${percent(loss, { exact: played.exact, digits: 1 })}`),
      gradeTag(grade),
      h("a.button", { href: `#/review/${game}/${round}/${move}` }, "Try again"),
    );
  return h("ol.graded.unplaced", moves.map(row));
}
