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

/** The secret that holds all of this browser's seats. The server knows only its digest. */
export function token() {
  if (!recall("token")) {
    const bytes = crypto.getRandomValues(new Uint8Array(32));
    remember("token", Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall("token");
}

export const notesOn = (id) => recall("games", []).find((notes) => notes.id === id) ?? { id };

export function note(id, changes) {
  const others = recall("games", []).filter((notes) => notes.id !== id);
  remember("games", [{ ...notesOn(id), ...changes }, ...others].slice(0, KEPT_GAMES));
}
