// A friend's way in. Opening the link uses nothing up, so a chat app's preview cannot spoil it.

import { get, post, rematch } from "./client.js";
import { field, fill, h, toast } from "./dom.js";
import { remember } from "./memory.js";
import { cup } from "./pieces.js";
import { nameBox } from "./setup.js";
import { agentTitle } from "./words.js";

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
    h("li", cup(table.players, seat), h("b", seat === table.seat ? "Your seat" : player.name));
  fill(
    root,
    h(
      "form.sheet.narrow",
      { onsubmit },
      h("h1", `${table.players[table.host].name} has saved you a seat`),
      h("p", `${table.title}, with the coach ${table.coach ? "on for everyone" : "off"}. This link works once, and then the seat is yours alone.`),
      h("p.notice", { hidden: !isOver && !table.players[table.seat].agent }, missed(table)),
      h("div.felt", h("ol.places", table.players.map(place))),
      field("Your name", name),
      h("button.primary.large", isOver ? "Join the rematch" : "Take the seat"),
    ),
  );
  name.focus();
}

function missed({ players, seat, winner }) {
  const standIn = agentTitle(players[seat].agent ?? "nobody");
  if (winner === null) return `The game has begun, and ${standIn} is playing your seat until you take it.`;
  return `That game is over. ${standIn} played your seat, and ${winner === seat ? "" : `${players[winner].name} `}won.`;
}
