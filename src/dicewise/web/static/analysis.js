// Any position: what the coach makes of it, and of any move there.

import { get, post } from "./client.js";
import { advice, coachTabs, sentence, verdict } from "./coach.js";
import { announce, copier, fill, h } from "./dom.js";
import { Draft } from "./draft.js";
import { pushable } from "./felt.js";
import { dice } from "./pieces.js";
import { PositionEditor, fromLink, linkTo } from "./position.js";
import { lastMoves } from "./retry.js";
import { capital, plural } from "./words.js";

const SETTLE = 250; // Milliseconds without a tap before the coach is asked.

/** With an `id`, it starts from a turn of that game, and the coach knows its earlier rounds. */
export async function showAnalysis(root, signal, id, round, move) {
  const options = await get("options", signal);
  const past = id && `games/${id}/analysis/${round}/${move}`;
  const first = past && (await post(past, {}));
  const position = first ? first.position : fromLink(location.hash.split("?")[1]);
  const answer = h("section.panel.coach", { "aria-label": "The coach" });
  const trial = h("section.panel.trial", { "aria-label": "Judge a move", hidden: true });
  const link = h("input", { readonly: true, "aria-label": "Link to this position" });
  let asked = 0;
  let timer;

  function show({ hint, view }, ask, note) {
    answer.classList.remove("stale");
    const name = (kind) => {
      position.opponents = kind || undefined;
      if (note) askOfPast().catch((error) => refuse(error.message));
      else changed();
    };
    fill(answer, h("h2", "The coach"), h("p.soft", lastMoves(view)), advice(hint, view, { opponents: position.opponents, name }), note && h("small", note));
    announce(`The coach would ${hint.options[0].text}.`);
    const tries = [];
    const draft = new Draft(view, draw, async (move) => {
      const { judged } = await ask({ move });
      tries.unshift(judged);
      announce(sentence(`${capital(judged.played.text)}: ${judged.grade}.`));
      if (trial.draft === draft) draw();
    });
    function draw() {
      const cup = draft.canPush ? view.cup.map((face, place) => pushable(draft, face, place)) : dice(view.cup);
      fill(trial, h("h2", "Judge a move"), h("div.held", cup), draft.controls(), h("ol.tried.tries", tries.map(verdict)));
    }
    Object.assign(trial, { hidden: false, draft });
    draw();
  }

  function refuse(message) {
    answer.classList.remove("stale");
    trial.hidden = true;
    fill(answer, h("h2", "The coach"), h("p", { role: "status" }, message));
  }

  async function ask() {
    const [mine, told] = [asked, structuredClone(position)];
    if (!told.cup) return refuse("Enter your cup, and the coach will advise. No other cup is needed.");
    const send = (more) => post("analysis", { ...told, ...more });
    try {
      const found = await send();
      if (mine === asked) show(found, send);
    } catch (error) {
      if (mine === asked) refuse(error.message);
    }
  }

  async function askOfPast(found) {
    const [mine, { opponents }] = [(asked += 1), position];
    const send = (more) => post(past, { opponents, ...more });
    link.value = new URL(linkTo(position), location.href);
    found ??= await send();
    const { view } = found;
    const known = `The coach knows this game's ${plural(view.showdowns.length, "earlier round")}. An edit, or the link, leaves them out.`;
    const back = h("a", { href: `#/review/${id}` }, "Back to the review");
    if (mine === asked) show(found, send, [`As ${view.players[view.seat].name} saw it. `, view.showdowns.length > 0 && known, " ", back]);
  }

  function changed() {
    asked += 1;
    history.replaceState(null, "", linkTo(position));
    link.value = location.href;
    answer.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(ask, SETTLE);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  link.value = new URL(linkTo(position), location.href);
  const editor = new PositionEditor(options, position, changed);
  const sharing = h("div.row.link-box", link, copier("", {}, link, "link"));
  fill(root, h("h1.unseen", "Any position"), coachTabs("analyse"), h("div.analysis", editor.element, answer, h("div.beneath", trial, sharing)));
  await (first ? askOfPast(first) : ask());
}
