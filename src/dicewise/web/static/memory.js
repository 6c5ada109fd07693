// What this browser remembers: its token, its player's choices, and notes on recent games.

const KEPT_GAMES = 100;
const fallback = new Map(); // For a browser that refuses storage: good until the page is closed.

export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(`dicewise.${key}`)) ?? fallback.get(key) ?? otherwise;
  } catch {
    return fallback.get(key) ?? otherwise;
  }
}

export function remember(key, value) {
  fallback.set(key, value);
  try {
    localStorage.setItem(`dicewise.${key}`, JSON.stringify(value));
  } catch {
    // The fallback has it.
  }
}

/** A secret that this browser has made, and puts in no link. The server knows only its digest. */
export function ownToken() {
  if (!recall("ownToken")) {
    const bytes = crypto.getRandomValues(new Uint8Array(32));
    remember("ownToken", Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall("ownToken");
}

/** The secret that holds this browser's seats: its own, once any from 0.2 has been traded in. */
export function token() {
  if (!recall("token")) remember("token", ownToken());
  return recall("token");
}

export const notesOn = (id) => recall("games", []).find((notes) => notes.id === id) ?? { id };

export function note(id, changes) {
  const others = recall("games", []).filter((notes) => notes.id !== id);
  remember("games", [{ ...notesOn(id), ...changes }, ...others].slice(0, KEPT_GAMES));
}
