// The first screen: one click to a game.

import { get, startGame, startGuidedGame } from "./client.js";
import { button, dialog, fill, h } from "./dom.js";
import { gameRow } from "./history.js";
import { agentCup, die } from "./pieces.js";
import { coin } from "./pig.js";
import { agentTitle } from "./words.js";

const against = (agent, game = "michigan") => () => startGame({ game, seats: ["human", agent] });

// Calza and palifico take three players.
const FEATURED = {
  michigan: { face: 5, agents: ["champion"] },
  perudo: { face: 1, agents: ["reader", "champion"] },
  "liars-dice": { face: 3, agents: ["reader"] },
};

export async function showHome(root, signal) {
  const [options, { games, scores }] = await Promise.all([
    get("options", signal),
    get("history", signal),
  ]);
  const unfinished = games.filter((game) => game.winner === null).sort((a, b) => b.moved - a.moved).slice(0, 3);
  const opponent = (agent) => opponentCard(agent, options.blurbs[agent], scores.find((score) => score.agent === agent));
  fill(
    root,
    hero(options),
    unfinished.length > 0 && shelf("Carry on", h("ul.games", unfinished.map((game) => gameRow(game)))),
    shelf("Pick a game", h("div.cards.wide", options.games.filter(({ name }) => name in FEATURED).map(gameCard))),
    shelf("Pick an opponent", h("div.cards", options.agents.map(opponent))),
    shelf("Or push your luck", h("div.cards.wide", pigCards())),
    h("footer", `dicewise ${options.version} · `, h("a", { href: "docs" }, "API for programs")),
  );
}

const shelf = (title, content) => h("section.shelf", h("h2", title), content);

function hero(options) {
  const choice = ({ name, title }) => button("", {}, () => startGuidedGame({ game: name }), title);
  const chooseGame = () => dialog("Learn which game?", () => h("div.choices", options.games.map(choice)));
  return h(
    "section.felt.hero",
    h(
      "div.pitch",
      h("h1", "Five dice, one cup, ", h("em", "a straight face.")),
      h("p", "Liar's dice, as they play it in Michigan, in Peru or down the pub. Bid on dice that you cannot see, and call the bluff before yours is called."),
      h(
        "div.row",
        button(".brass.large", {}, against("champion"), "Play the champion"),
        h("a.button.chalk.large", { href: "#/new" }, "Set up a table"),
      ),
      h("p.aside", "New to it? ", button(".link", {}, chooseGame, "Learn in a guided game")),
    ),
    h("div.still-life", { "aria-hidden": true }, agentCup("champion"), [5, 1, 5, 3].map((face) => die(face))),
  );
}

function gameCard({ name, title, blurb }) {
  const { face, agents } = FEATURED[name];
  const start = () => startGame({ game: name, seats: ["human", ...agents] });
  return button(".card", {}, start, die(face, { "aria-hidden": true }), h("strong", title), h("span", blurb));
}

function opponentCard(agent, blurb, score) {
  return button(
    ".card",
    {},
    against(agent),
    agentCup(agent),
    h("strong", agentTitle(agent)),
    h("span", blurb ?? "This server's own."),
    score?.games > 0 && h("small", `You have won ${score.wins} of ${score.games}`),
  );
}

function pigCards() {
  const card = (picture, title, text) => [picture, h("strong", title), h("span", text)];
  return [
    button(".card", {}, against("optimal", "piglet"),
      card(coin("heads"), "Piglet", "Flip for points, and stop before tails. First to 10.")),
    button(".card", {}, against("optimal", "pig"),
      card(die(6), "Pig", "Roll for points, and stop before a one. First to 100.")),
    h("a.card", { href: "#/explore" },
      card(h("i.swatch"), "The explorer", "See when perfect play holds, at every score.")),
  ];
}
