// This browser's games, and its score against each agent.

import { downloadRecord, get } from "./client.js";
import { button, fill, h, meter } from "./dom.js";
import { agentCup } from "./pieces.js";
import { agentTitle, listing } from "./words.js";

const PAGE = 50;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function showHistory(root, signal) {
  let { games, scores, next } = await get(`history?limit=${PAGE}`, signal);
  const list = h("ul.games", games.map(gameRow));
  const older = button("", {}, async () => {
    const before = next;
    const page = await get(`history?limit=${PAGE}&before=${before}`, signal);
    if (before !== next) return; // A second click asked for the same page.
    list.append(...page.games.map(gameRow));
    if (!(next = page.next)) older.remove();
  }, "Older games");
  const nothing = [h("p", "No games yet in this browser."), h("a.button.primary", { href: "#/" }, "Play one")];
  fill(
    root,
    h(
      "div.sheet",
      h("h1", "Your games"),
      scores.length > 0 && h("ul.scores", { "aria-label": "Your score against each agent" }, scores.map(scoreCard)),
      games.length ? list : nothing,
      next && older,
    ),
  );
}

function scoreCard({ agent, games, wins }) {
  return h("li", agentCup(agent), h("div", h("strong", agentTitle(agent)), h("span", `Won ${wins} of ${games}`), meter(wins / games)));
}

export function gameRow({ id, title, moved, seat, winner, players }) {
  const others = players.filter((_, other) => other !== seat).map((player) => player.name);
  const company = others.length > 3 ? [...others.slice(0, 2), `${others.length - 2} more`] : others;
  const result = winner === null ? "open" : winner === seat ? "won" : "lost";
  const afterwards = [
    h("a.button", { href: `#/review/${id}` }, "Review"),
    button("", {}, () => downloadRecord(id), "Record"),
  ];
  return h(
    "li",
    h("span.tag", { class: result }, result),
    h("div.what", h("strong", `Against ${listing(company)}`), h("small", `${title} · ${WHEN.format(1000 * moved)}`)),
    h("div.row", winner === null ? h("a.button", { href: `#/game/${id}` }, "Sit down") : afterwards),
  );
}
