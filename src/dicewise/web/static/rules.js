// The rules, for reading. The server alone decides what is legal.

import { get, startGuidedGame } from "./client.js";
import { button, field, fill, h, menu, toast } from "./dom.js";
import { bid } from "./pieces.js";

export const ladder = (...bids) =>
  h("p.example", bids.map((each, step) => [step > 0 && h("span.then", "then"), bid(each)]));

const rule = (title, ...body) =>
  h("section", h("h2", title), body.map((part) => (typeof part === "string" ? h("p", part) : part)));

export const sections = (page) => page.sections.map(({ title, text, bids }) => rule(title, text, bids.length > 0 && ladder(...bids)));

export async function showRules(root, signal, game) {
  game ||= "michigan";
  const [options, page] = await Promise.all([get("options", signal), get(`rules/${game}`, signal)]);
  const games = options.games.map(({ name, title }) => [name, title]);
  const { rules } = options.games.find(({ name }) => name === game) ?? {};
  const onchange = (event) => (location.hash = `#/rules/${event.target.value}`);
  fill(
    root,
    h(
      "div.sheet",
      h("h1", "How to play"),
      rules && h("p.lede", `Everyone rolls their dice under a cup, and looks only at their own. You take turns to make ever bolder claims about all the dice on the table, until someone calls. Whoever was wrong pays in ${rules.lives ? "lives" : "dice"}. The last player with any wins.`),
      h("div.fields", field("Game", menu({ onchange }, games, game))),
      button(".primary", {}, () => startGuidedGame({ game }), "Learn in a guided game"),
      h(
        "div.rules",
        sections(page),
        rule("By keyboard", "Tab reaches everything. 1 to 6 pick a face, the arrows pick a count, and Enter bids. C goes to the challenge, and P and E to any pass and exact call; A asks the coach. In Pig, R rolls and H holds."),
      ),
    ),
  );
}

/** What a table's house rules change, if it has any. */
export const houseRules = ({ house_rules: house }) =>
  house &&
  h(
    "section.house-rules",
    { "aria-label": "House rules" },
    h("p", h("b", "House rules."), ` As in ${house.base}${house.changes.length ? ", but:" : "."}`),
    h("ul", house.changes.map((change) => h("li", change))),
  );

/** The rules of one table, house rules and all. They are fetched when first opened. */
export function tableRules({ id, title }) {
  const body = h("div.rules");
  const ontoggle = async () => {
    if (body.firstChild) return;
    const page = await get(`games/${id}/rules`).catch((error) => toast(error.message));
    if (page) fill(body, h("p.lede", title), sections(page));
  };
  return h("details.panel.table-rules", { ontoggle }, h("summary", "The rules of this table"), body);
}
