// Filling the seats: invitations before a game, and stand-ins and resigning during it.

import { keepInvitations, post } from "./client.js";
import { showOwnLink } from "./devices.js";
import { button, confirmed, dialog, h, menu } from "./dom.js";
import { linkBox, linkTo, localWarning, showCode } from "./links.js";
import { note, notesOn } from "./memory.js";
import { agentTitle, plural } from "./words.js";

const seatsWhere = (view, test) => [...view.players.keys()].filter((seat) => test(view.players[seat]));

export function waitingRoom(view, options, redraw) {
  const empty = seatsWhere(view, (player) => player.empty);
  const inviting = empty.some((seat) => view.players[seat].may_invite);
  const row = (seat) => h("div.invitation", h("b", `Seat ${seat + 1}`), invitation(view, options, seat, redraw), handOver(view, options, seat));
  return h(
    "div.waiting",
    h("h2", `Waiting for ${plural(empty.length, "friend")}`),
    h("p", inviting && "Send each friend their own link. It works once. ", "The dice are shown when every seat is taken."),
    empty.filter((seat) => view.players[seat].may_hand_over).map(row),
    inviting && localWarning(options),
  );
}

function invitation(view, options, seat, redraw) {
  const { may_invite: mayInvite, invitation_id: made } = view.players[seat];
  const code = keptInvitation(view, seat);
  if (!code) {
    const make = button(".primary", { "aria-label": `Make a link for seat ${seat + 1}`, "data-key": `copy-${seat}` }, () => invite(view.id, seat).then(redraw), "Make a link");
    return mayInvite && h("div.row", make, made && h("small", "The earlier one will stop working."));
  }
  const link = linkTo(options, "join", view.id, code);
  return [
    linkBox(link, `Invitation to seat ${seat + 1}`, seat),
    button("", { "aria-label": `QR code for seat ${seat + 1}`, "data-key": `qr-${seat}` }, () => showInvitation(seat, link), "QR code"),
  ];
}

const showInvitation = (seat, link, ...more) => showCode(`Invitation to seat ${seat + 1}`, link, h("p", "For one friend to scan."), more);

/** The server keeps no link, so only the browser that made one has it. Another may replace it. */
function keptInvitation({ id, players }, seat) {
  const { invitations = {}, invitationIds = {} } = notesOn(id);
  return invitationIds[seat] === players[seat].invitation_id || !(seat in invitationIds) ? invitations[seat] : null;
}

async function invite(id, seat) {
  const { invitation } = await post(`games/${id}/seats/${seat}/invitation`);
  await keepInvitations(id, { [seat]: invitation });
  return invitation;
}

function handOver(view, options, seat, label = "Hand the seat to", done = () => {}) {
  const agents = options.agents.map((agent) => [agent, agentTitle(agent)]);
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
  const lateFriend = async (seat) => {
    const link = linkTo(options, "join", view.id, keptInvitation(view, seat) ?? (await invite(view.id, seat)));
    await showInvitation(seat, link, linkBox(link, `Link to seat ${seat + 1}`, "late"), localWarning(options));
  };
  dialog("Your seat", (close) => [
    button("", {}, () => (close(), showOwnLink(view.id)), "Play on another device"),
    seatsWhere(view, (player) => player.may_invite && !player.empty).map((seat) => button("", {}, () => (close(), lateFriend(seat)), `Invite a friend to seat ${seat + 1}`)),
    playing && [handOver(view, options, view.seat, "Hand my seat to", close), h("small", "You can take it back at any time.")],
    playing && view.started && button(".danger", {}, () => (close(), resign()), "Resign"),
  ]);
}
