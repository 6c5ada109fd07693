// A friend's way in. Opening the link uses nothing up, so a chat app's preview cannot spoil it.

import { get, post } from "./client.js";
import { field, fill, h, toast } from "./dom.js";
import { remember } from "./memory.js";
import { cup } from "./pieces.js";
import { nameBox } from "./setup.js";

export async function showInvitation(root, signal, id, invitation = "") {
  const [options, table] = await Promise.all([
    get("options", signal),
    post(`games/${id}/invitation`, { invitation }),
  ]);
  const sitDown = () => location.replace(`#/game/${id}`);
  if (table.seated) return sitDown();

  const name = nameBox(options, { required: true });
  function onsubmit(event) {
    event.preventDefault();
    remember("name", name.value.trim());
    post(`games/${id}/join`, { invitation, name: name.value }).then(sitDown, (error) => toast(error.message));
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
      h("div.felt", h("ol.places", table.players.map(place))),
      field("Your name", name),
      h("button.primary.large", "Take the seat"),
    ),
  );
  name.focus();
}
