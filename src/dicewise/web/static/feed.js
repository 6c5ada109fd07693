// A game's views, live, for as long as the screen is open.

import { get, request } from "./client.js";

const SILENCE_MS = 40_000; // The server sends a heartbeat every 15 s.
const HIDDEN_POLL_MS = 4000;

/**
 * Call `onView` with each view, and `onLink` with whether the server is in reach.
 *
 * A browser allows six connections to a host, so only a tab in sight holds a stream. One in the
 * background asks now and then, which also tells the table that its player has not left.
 */
export async function follow(id, signal, onView, onLink) {
  let failures = 0;
  const receive = (view) => {
    failures = 0;
    onLink(true);
    onView(view);
  };
  while (!signal.aborted) {
    const spell = new AbortController(); // Lasts until the tab is hidden or shown, or left.
    const end = () => spell.abort();
    signal.addEventListener("abort", end, { signal: spell.signal });
    document.addEventListener("visibilitychange", end, { signal: spell.signal });
    window.addEventListener("online", end, { signal: spell.signal });
    try {
      if (document.hidden) receive(await get(`games/${id}`, spell.signal));
      else await stream(id, spell, receive);
    } catch (error) {
      if (error.status === 401 || error.status === 404) throw error;
      if (!spell.signal.aborted && ++failures > 1) onLink(false);
    }
    await pause(document.hidden ? HIDDEN_POLL_MS : Math.min(300 * 2 ** failures, 4000), spell);
    end();
  }
}

async function stream(id, spell, receive) {
  const response = await request(`games/${id}/events`, { signal: spell.signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  let showdowns = [];
  // After the first view, each has only the showdowns that are new.
  const whole = (view) => {
    if (!view.showdown) return view;
    showdowns = [...showdowns.slice(0, view.showdown.round - view.showdowns.length), ...view.showdowns];
    return { ...view, showdowns };
  };
  for (;;) {
    const watchdog = setTimeout(() => spell.abort(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      if (event.startsWith("data: ")) receive(whole(JSON.parse(event.slice(6))));
    }
  }
}

function pause(ms, { signal }) {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", resolve);
    setTimeout(resolve, ms);
  });
}
