// This browser's games, and its score against each agent.

import { downloadRecord, get, post } from "./client.js";
import { showOwnLink } from "./devices.js";
import { button, confirmed, fill, h, meter } from "./dom.js";
import { agentCup } from "./pieces.js";
import { agentTitle, listing, when } from "./words.js";

const PAGE = 50;

export async function showHistory(root, signal) {
  let { games, scores, next } = await get(`history?limit=${PAGE}`, signal);
  const redraw = () => showHistory(root, signal).then(() => root.closest("main")?.focus());
  const row = (game) => gameRow(game, deleter(game, redraw));
  const list = h("ul.games", games.map(row));
  const older = button("", {}, async () => {
    const before = next;
    const page = await get(`history?limit=${PAGE}&before=${before}`, signal);
    if (before !== next) return; // A second click asked for the same page.
    list.append(...page.games.map(row));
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
      h("div.row", next && older, games.length > 0 && h("a.button", { href: "#/leaks" }, "Find your leaks"), button("", {}, () => showOwnLink(), "Play on another device"), h("a.button", { href: "#/devices" }, "Your devices")),
    ),
  );
}

function deleter({ id, winner }, redraw) {
  const warning = `${winner === null ? "You resign it, and it" : "It"} leaves your history and your score for good. Other players keep theirs.`;
  const remove = () => post(`games/${id}`, undefined, "DELETE").then(redraw);
  return button(".link", {}, () => confirmed("Delete this game?", warning, "Delete", remove), "Delete");
}

function scoreCard({ agent, games, wins, stand_in_games: more }) {
  const standIns = more > 0 && h("small", `and ${more} with a stand-in`);
  return h("li", agentCup(agent), h("div", h("strong", agentTitle(agent)), h("span", `Won ${wins} of ${games}`), meter(wins / games || 0), standIns));
}

export function gameRow({ id, title, moved, seat, winner, players, guided }, extra) {
  const standIn = players[seat].stood_in;
  const others = players.filter((_, other) => other !== seat).map((player) => player.name);
  const company = others.length > 3 ? [...others.slice(0, 2), `${others.length - 2} more`] : others;
  const result = winner === null ? "open" : standIn ? "stand-in" : winner === seat ? "won" : "lost";
  const aside = standIn && winner !== null && ` · ${agentTitle(standIn)} ${winner === seat ? "won" : "lost"} it for you`;
  const afterwards = [
    h("a.button", { href: `#/review/${id}` }, "Review"),
    button("", {}, () => downloadRecord(id), "Record"),
  ];
  return h(
    "li",
    h("span.tag", { class: result }, result),
    h("div.what", h("strong", `Against ${listing(company)}`), h("small", guided && [h("span.tag", "guided"), " "], `${title} · ${when(moved)}`, aside)),
    h("div.row", winner === null ? h("a.button", { href: `#/game/${id}` }, "Sit down") : afterwards, extra),
  );
}
