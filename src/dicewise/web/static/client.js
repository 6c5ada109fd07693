// Talking to the server.

import { h } from "./dom.js";
import { note, notesOn, recall, remember, token } from "./memory.js";

export const USUAL_PACE = 1.4;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(path, { method = "GET", body, signal, as = token() } = {}) {
  const headers = { Authorization: `Bearer ${as}`, "Content-Type": "application/json" };
  let response;
  try {
    response = await fetch(`api/${path}`, { method, headers, signal, body: JSON.stringify(body) });
  } catch {
    throw new Refusal(0, "The server cannot be reached. Is dicewise still running?");
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.detail ?? `The server failed (${response.status}).`);
}

export const get = async (path, signal) => (await request(path, { signal })).json();

export async function post(path, body, method = "POST") {
  const response = await request(path, { method, body });
  return response.status === 204 ? null : response.json();
}

/** The name last played under. An earlier release may have taken "You", which this one refuses. */
export const usualName = () => recall("name", "").replace(/^you$/i, "");

/** Note the codes of invitations, by seat, and the ids by which a view shows that they still work. */
export async function keepInvitations(id, codes) {
  note(id, { invitations: { ...notesOn(id).invitations, ...codes } });
  const { players } = await get(`games/${id}`);
  const ids = Object.keys(codes).map((seat) => [seat, players[seat].invitation_id]);
  note(id, { invitationIds: { ...notesOn(id).invitationIds, ...Object.fromEntries(ids) } });
}

/** The agents that can play at a table, as `startGame` takes it. */
export const agentsFor = (setup) => post("agents", setup);

/** Open a table, and go to it. A name is remembered only once the server has taken it. */
async function open(path, setup) {
  const asked = { name: usualName(), pace: recall("pace", USUAL_PACE), ...setup };
  const { id, invitations } = await post(path, asked);
  remember("name", asked.name);
  if (Object.keys(invitations).length) await keepInvitations(id, invitations);
  location.hash = `#/game/${id}`;
}

export const startGame = (setup) => open("games", { invite: true, ...setup });
export const startGuidedGame = (setup) => open("guided-games", setup);

export async function rematch(id) {
  location.hash = `#/game/${(await post(`games/${id}/rematch`)).id}`;
}

export async function downloadRecord(id) {
  const href = URL.createObjectURL(await (await request(`games/${id}/record`)).blob());
  h("a", { href, download: `dicewise-${id}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
