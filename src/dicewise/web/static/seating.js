// Filling the seats: invitations before a game, and stand-ins during it.

import { post } from "./client.js";
import { button, copier, h, menu } from "./dom.js";
import { notesOn } from "./memory.js";
import { agentsFor } from "./setup.js";
import { agentTitle, plural } from "./words.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

const seatsWhere = (view, test) => [...view.players.keys()].filter((seat) => test(view.players[seat]));

function actsAsHost({ seat, host, players }) {
  return seat === host || players[host].abandoned || players[host].agent !== null;
}

export function waitingRoom(view, options) {
  const empty = seatsWhere(view, (player) => player.empty);
  const hosting = view.seat === view.host;
  const local = LOOPBACK.test(location.hostname) && !options.public_url;
  return h(
    "div.waiting",
    h("h2", `Waiting for ${plural(empty.length, "friend")}`),
    h("p", hosting && "Send each friend their own link. It works once. ", "The dice are shown when every seat is taken."),
    actsAsHost(view) && empty.map((seat) => h("div.invitation", invitation(view, options, seat), handOver(view, options, seat))),
    hosting && local &&
      h("small", "These links work only on this computer. For friends on your network, restart with ", h("code", "dicewise serve --host 0.0.0.0"), "."),
  );
}

function invitation(view, options, seat) {
  const code = notesOn(view.id).invitations?.[seat];
  if (!code) return h("b", view.players[seat].name);
  const site = LOOPBACK.test(location.hostname) ? (options.public_url ?? location.origin) : location.origin;
  const link = h("input", {
    readonly: true,
    value: `${site}/#/join/${view.id}/${code}`,
    "aria-label": `Invitation to seat ${seat + 1}`,
    "data-key": `link-${seat}`,
    onfocus: () => link.select(),
  });
  return h("div.row.link-box", link, copier(".primary", { "data-key": `copy-${seat}` }, link, "link"));
}

function handOver(view, options, seat) {
  const agents = agentsFor(options, view).map((agent) => [agent, agentTitle(agent)]);
  const choice = menu({ "aria-label": `Agent for seat ${seat + 1}`, "data-key": `agent-${seat}` }, agents);
  const hand = () => post(`games/${view.id}/seats/${seat}/agent`, { agent: choice.value }, "PUT");
  return h("div.row", button("", { "data-key": `hand-${seat}` }, hand, "Hand the seat to"), choice);
}

export function seatNotices(view, options) {
  if (view.winner !== null) return null;
  const standIn = view.players[view.seat].agent;
  const takeBack = button(".primary", { "data-key": "return" }, () => post(`games/${view.id}/return`), "Take it back");
  const away = seatsWhere(view, (player) => player.abandoned && !player.empty).filter((seat) => seat !== view.seat);
  const trouble = ({ name, agent }) => (agent ? `${agentTitle(agent)} cannot be started.` : `${name} seems to have left.`);
  return [
    standIn && h("div.notice", `${agentTitle(standIn)} is playing your seat.`, takeBack),
    away.map((seat) => h("div.notice", trouble(view.players[seat]), actsAsHost(view) && handOver(view, options, seat))),
  ];
}
