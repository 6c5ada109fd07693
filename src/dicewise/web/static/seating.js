// Filling the seats: invitations before a game, and stand-ins and resigning during it.

import { post } from "./client.js";
import { showOwnLink } from "./devices.js";
import { button, confirmed, dialog, h, menu } from "./dom.js";
import { linkBox, linkTo, localWarning, showCode } from "./links.js";
import { note, notesOn } from "./memory.js";
import { agentsFor } from "./setup.js";
import { agentTitle, plural } from "./words.js";

const seatsWhere = (view, test) => [...view.players.keys()].filter((seat) => test(view.players[seat]));

export function waitingRoom(view, options) {
  const empty = seatsWhere(view, (player) => player.empty);
  const codes = notesOn(view.id).invitations ?? {};
  const inviting = empty.some((seat) => codes[seat]);
  const row = (seat) => h("div.invitation", invitation(view, options, seat, codes[seat]), handOver(view, options, seat));
  return h(
    "div.waiting",
    h("h2", `Waiting for ${plural(empty.length, "friend")}`),
    h("p", inviting && "Send each friend their own link. It works once. ", "The dice are shown when every seat is taken."),
    empty.filter((seat) => view.players[seat].may_hand_over).map(row),
    inviting && localWarning(options),
  );
}

function invitation(view, options, seat, code) {
  if (!code) return h("b", view.players[seat].name);
  const link = linkTo(options, "join", view.id, code);
  const label = `Invitation to seat ${seat + 1}`;
  const show = () => showCode(label, link, h("p", "For one friend to scan."));
  return [linkBox(link, label, seat), button("", { "aria-label": `QR code for seat ${seat + 1}`, "data-key": `qr-${seat}` }, show, "QR code")];
}

function handOver(view, options, seat, label = "Hand the seat to", done = () => {}) {
  const agents = agentsFor(options, view).map((agent) => [agent, agentTitle(agent)]);
  const chosen = () => notesOn(view.id).standIns ?? {};
  const onchange = () => note(view.id, { standIns: { ...chosen(), [seat]: choice.value } });
  const choice = menu({ "aria-label": `Agent for seat ${seat + 1}`, "data-key": `agent-${seat}`, onchange }, agents, chosen()[seat]);
  const hand = () => (done(), post(`games/${view.id}/seats/${seat}/agent`, { agent: choice.value }, "PUT"));
  return h("div.row", button("", { "data-key": `hand-${seat}` }, hand, label), choice);
}

export function seatNotices(view, options) {
  if (view.winner !== null) return null;
  const own = view.players[view.seat];
  const takeBack = button(".primary", { "data-key": "return" }, () => post(`games/${view.id}/return`), "Take it back");
  const away = seatsWhere(view, (player) => player.abandoned && !player.empty).filter((seat) => seat !== view.seat);
  const trouble = ({ name, agent }) => (agent ? `${agentTitle(agent)} cannot be started.` : `${name} seems to have left.`);
  return [
    own.agent && own.may_hand_over && h("div.notice", `${agentTitle(own.agent)} is playing your seat.`, takeBack),
    away.map((seat) => h("div.notice", trouble(view.players[seat]), handOver(view, options, seat))),
  ];
}

/** What a player can do with their own seat. */
export function seatMenu(view, options) {
  const playing = view.players[view.seat].may_hand_over;
  const resign = () => confirmed("Resign?", "You lose this game. Any others play on.", "Resign", () => post(`games/${view.id}/resign`));
  dialog("Your seat", (close) => [
    button("", {}, () => (close(), showOwnLink(view.id)), "Play on another device"),
    playing && [handOver(view, options, view.seat, "Hand my seat to", close), h("small", "You can take it back at any time.")],
    playing && view.started && button(".danger", {}, () => (close(), resign()), "Resign"),
  ]);
}
