// A friend's way in. Opening the link uses nothing up, so a chat app's preview cannot spoil it.

import { get, post, rematch } from "./client.js";
import { field, fill, h, toast } from "./dom.js";
import { remember } from "./memory.js";
import { cup, playerName } from "./pieces.js";
import { houseRules, sections } from "./rules.js";
import { nameBox } from "./setup.js";
import { agentTitle, listing, plural } from "./words.js";

export async function showInvitation(root, signal, id, invitation = "") {
  const [options, table] = await Promise.all([
    get("options", signal),
    post(`games/${id}/invitation`, { invitation }),
  ]);
  const sitDown = () => location.replace(`#/game/${id}`);
  if (table.seated) return sitDown();

  const isOver = table.winner !== null;
  const name = nameBox(options, { required: true });
  function onsubmit(event) {
    event.preventDefault();
    takeSeat().catch((error) => toast(error.message));
  }
  async function takeSeat() {
    await post(`games/${id}/join`, { invitation, name: name.value });
    remember("name", name.value.trim());
    if (isOver) await rematch(id);
    else sitDown();
  }
  const place = (player, seat) =>
    h("li", cup(table.players, seat), h("b", seat === table.seat ? "Your seat" : playerName(table.players, seat)));
  fill(
    root,
    h(
      "form.sheet.narrow",
      { onsubmit },
      h("h1", `${table.players[table.host].name} has saved you a seat`),
      h("p", `${table.title}, ${size(table)}. The coach is ${table.coach ? "on for everyone" : "off"}. This link works once, and then the seat is yours alone.`),
      houseRules(table.rules_page),
      h("p.notice", { hidden: !isOver && !table.players[table.seat].agent }, missed(table)),
      h("div.felt", h("ol.places", table.players.map(place))),
      field("Your name", name),
      h("button.primary.large", isOver ? "Join the rematch" : "Take the seat"),
      h("details.table-rules", h("summary", "The rules of this table"), h("div.rules", sections(table.rules_page))),
    ),
  );
  name.focus({ preventScroll: true });
}

function size({ goal, dice }) {
  if (goal) return `first to ${goal}`;
  return new Set(dice).size > 1 ? `from ${listing(dice.map(String))} dice` : `with ${plural(dice[0], "die", "dice")} each`;
}

function missed({ players, seat, winner }) {
  const standIn = agentTitle(players[seat].agent ?? "nobody");
  if (winner === null) return `The game has begun, and ${standIn} is playing your seat until you take it.`;
  return `That game is over. ${standIn} played your seat, and ${winner === seat ? "" : `${players[winner].name} `}won.`;
}
