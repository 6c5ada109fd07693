// Fresh positions in which one move is clearly best.

import { get, post } from "./client.js";
import { coachTabs } from "./coach.js";
import { button, field, fill, h, menu, onKey, toast } from "./dom.js";
import { linkTo } from "./position.js";
import { Retry } from "./retry.js";

export async function showPractice(root, signal) {
  const options = await get("options", signal);
  const onchange = () => next().catch((error) => toast(error.message));
  const games = menu({ onchange }, options.games.filter(({ rules }) => rules).map(({ name, title }) => [name, title]));
  const players = menu({ onchange }, [2, 3, 4, 6].map((count) => [count, count]));
  const retry = new Retry();
  let asked = 0;

  async function next() {
    const mine = (asked += 1);
    retry.element.classList.add("stale");
    const position = await get(`practice?game=${games.value}&players=${players.value}`, signal);
    const { view, hint } = await post("analysis", position);
    if (mine !== asked) return;
    retry.element.classList.remove("stale");
    retry.open(view, {
      title: "Your move",
      judge: async (move) => (await post("analysis", { ...position, move })).judged,
      best: hint.options[0],
      more: [button(".primary", { "data-key": "another" }, next, "Another position"), h("a", { href: linkTo(position) }, "Analyse this one")],
    });
  }

  onKey(signal, (key) => retry.draft?.press(key));
  const own = h("p", "Or go back to ", h("a", { href: "#/leaks" }, "your own mistakes"), ".");
  fill(root, h("h1.unseen", "Practice"), coachTabs("practice"), retry.element, h("div.panel", h("div.fields", field("Game", games), field("Players", players)), own));
  await next();
}
