// Any position: what the coach makes of it, and of any move there.

import { get, post } from "./client.js";
import { advice, coachTabs, failure, figures, sentence, thinking, verdict } from "./coach.js";
import { announce, button, copier, fill, h } from "./dom.js";
import { Draft } from "./draft.js";
import { PositionEditor } from "./editor.js";
import { pushable } from "./felt.js";
import { recall } from "./memory.js";
import { dice } from "./pieces.js";
import { fromLink, linkTo } from "./position.js";
import { capital, plural } from "./words.js";

const SETTLE = 250; // Milliseconds without a tap before the coach is asked.

/** With an `id`, it starts from a move of that game, and the coach knows its earlier rounds. */
export async function showAnalysis(root, signal, id, round, move) {
  fill(root, coachTabs("analyse"), h("div.sheet.narrow", thinking()));
  const past = id && `games/${id}/analysis/${round}/${move}`;
  const [options, first] = await Promise.all([get("options", signal), past && post(past, {})]);
  const position = first ? first.position : fromLink(location.hash.split("?")[1]);
  position.game ??= location.hash.includes("?") ? "michigan" : recall("analysedGame", "michigan");
  // On a phone this stays in sight while the position is entered, and the rest of the advice follows it.
  const gist = h("section.panel.gist", { "aria-label": "The coach, in short" });
  const answer = h("section.panel.coach", { "aria-label": "The coach", hidden: true });
  const trial = h("section.panel.trial", { "aria-label": "Judge a move", hidden: true });
  const link = h("input", { readonly: true, "aria-label": "Link to this position" });
  let asked = 0;
  let timer;

  function show({ hint, view, told }, ask, note) {
    const [best, owner] = [hint.options[0], position.names?.[0]];
    const name = (kind) => {
      position.opponents = kind || undefined;
      if (note) askOfPast();
      else changed();
    };
    const why = button(".link", {}, () => gist.nextElementSibling.scrollIntoView(), "Why?");
    fill(gist, h("div.option", h("b", `${owner ? `Best for ${owner}` : "Best"}: ${best.text}`), figures(best), why));
    fill(
      answer,
      h("h2", owner ? `Advice for ${owner}` : "The coach"),
      owner && h("small", `The coach is speaking to ${owner}: “you” below means ${owner}.`),
      h("p.soft", told.join(" ")),
      advice(hint, view, { opponents: position.opponents, name }),
      note && h("small", note),
    );
    answer.classList.remove("stale");
    answer.hidden = false;
    announce(`The coach would ${best.text}.`);
    trial.hidden = !view.legal;
    if (view.legal) offerTrial(view, ask);
  }

  function offerTrial(view, ask) {
    const tries = [];
    const draft = new Draft(view, draw, async (move) => {
      const { judged } = await ask({ move });
      tries.unshift(judged);
      announce(sentence(`${capital(judged.played.text)}: ${judged.grade}.`));
      if (trial.draft === draft) draw();
    });
    function draw() {
      const cup = draft.canPush ? view.cup.map((face, place) => pushable(draft, face, place)) : dice(view.cup);
      const owner = position.names?.[0];
      const prompt = owner && !draft.pushing.size && h("div.prompt", h("p", h("b", `${owner}'s turn.`)));
      fill(trial, h("h2", "Judge a move"), h("div.held", cup), draft.controls(null, prompt), h("ol.tried.tries", tries.map(verdict)));
    }
    trial.draft = draft;
    draw();
  }

  function withhold(reason) {
    trial.hidden = answer.hidden = true;
    fill(gist, reason);
  }

  /** Only the latest question's answer is shown. */
  async function consult(send, again, note) {
    const mine = (asked += 1);
    fill(gist, thinking());
    try {
      const found = await send();
      if (mine === asked) show(found, send, note?.(found.view));
    } catch (error) {
      if (mine === asked) withhold(failure(error, () => (editor.refresh(), again())));
    }
  }

  function ask() {
    const told = structuredClone(position);
    const missing = (!told.cup && "Enter the cup, and the coach will advise. No other cup is needed.") || (told.dice.length < 2 && "Tap how many dice each other player has, in order of play.");
    if (missing) return withhold(h("p", { role: "status" }, missing));
    return consult((more) => post("analysis", { ...told, ...more }), ask);
  }

  function askOfPast(found) {
    const { opponents } = position;
    link.value = new URL(linkTo(position), location.href);
    const note = ({ showdowns }) => [
      showdowns.length > 0 && `The coach knows this game's ${plural(showdowns.length, "earlier round")}. An edit, or the link, leaves them out. `,
      h("a", { href: `#/review/${id}?at=${round}.${move}` }, "Back to the review"),
    ];
    return consult(async (more) => (!more && found) || post(past, { opponents, ...more }), askOfPast, note);
  }

  function changed() {
    asked += 1;
    history.replaceState(null, "", linkTo(position));
    link.value = location.href;
    for (const part of [answer, gist.firstChild]) part.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(ask, SETTLE);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  link.value = new URL(linkTo(position), location.href);
  const editor = new PositionEditor(options, position, changed);
  const sharing = h("div.row.link-box", link, copier("", {}, link, "link"));
  fill(root, h("h1.unseen", "Any position"), coachTabs("analyse"), h("div.analysis", editor.element, gist, answer, h("div.beneath", trial, sharing)));
  await (first ? askOfPast(first) : ask());
}
