// The end of a game: who won, and what to do next.

import { downloadRecord, rematch } from "./client.js";
import { button, h } from "./dom.js";
import { cup, die } from "./pieces.js";
import { agentTitle, listing } from "./words.js";

/** A win that a stand-in had a hand in is not called the player's own. */
export function result({ seat, winner, players }) {
  const { name, stood_in: standIn } = players[winner];
  if (standIn) return `${agentTitle(standIn)} wins for ${winner === seat ? "you" : name}`;
  return winner === seat ? "You win!" : `${name} wins`;
}

export function ending(view, fresh) {
  const { id, seat, winner, players, rematch: waiting } = view;
  const standIn = players[seat].stood_in;
  const resigned = players.flatMap((player, other) => (player.resigned ? [other === seat ? "You" : player.name] : []));
  const triumph = winner === seat && !standIn;
  const shower = [5, 1, 3, 6, 2, 4].map((face, place) => die(face, { "--place": place + (place < 3 ? -3.8 : -1.2) }));
  return h(
    "div.verdict.ending",
    { class: [triumph && "triumph", fresh && "fresh"] },
    h("div.podium", { "aria-hidden": true }, triumph && shower, cup(players, winner)),
    h("h2", result(view)),
    resigned.length > 0 && h("p", `${listing(resigned)} resigned.`),
    standIn && h("p", `${agentTitle(standIn)} made moves in your seat, so this game is not in your score.`),
    h(
      "div.row",
      button(".primary", { "data-first": true, "data-key": "rematch" }, () => rematch(id), waiting ? "Join the rematch" : "Rematch"),
      h("a.button", { href: `#/review/${id}` }, "Review the game"),
    ),
    button(".link", {}, () => downloadRecord(id), "Download the record"),
  );
}
