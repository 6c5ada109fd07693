// The first screen: one click to a game.

import { agentsFor, get, startGame, startGuidedGame } from "./client.js";
import { button, dialog, fill, h } from "./dom.js";
import { gameRow } from "./history.js";
import { agentCup, die } from "./pieces.js";
import { coin } from "./pig.js";
import { agentTitle } from "./words.js";

const against = (agent, game = "michigan") => () => startGame({ game, seats: ["human", agent] });

const LEVELS = [
  { level: "Easy", agent: "expectation" },
  { level: "Fair", agent: "reader" },
  { level: "Hard", agent: "champion" },
];

// Calza and palifico take three players.
const FEATURED = {
  michigan: { face: 5, opponents: 1 },
  perudo: { face: 1, opponents: 2 },
  "liars-dice": { face: 3, opponents: 1 },
  "chui-niu": { face: 4, opponents: 1 },
};

export async function showHome(root, signal) {
  const [options, { games, scores }] = await Promise.all([
    get("options", signal),
    get("history", signal),
  ]);
  const unfinished = games.filter((game) => game.winner === null).sort((a, b) => b.moved - a.moved).slice(0, 3);
  const opponents = h("div.cards");
  fill(
    root,
    hero(options),
    unfinished.length > 0 && shelf("Carry on", h("ul.games", unfinished.map((game) => gameRow(game)))),
    shelf("Pick a game", h("div.cards.wide.featured", options.games.filter(({ name }) => name in FEATURED).map(gameCard))),
    shelf("Pick an opponent", opponents),
    shelf("Or push your luck", h("div.cards.wide", pigCards())),
    h("footer", `dicewise ${options.version} · `, h("a", { href: "docs" }, "API for programs")),
  );
  // The server loads each agent to ask it, so the first answer is slow.
  const able = await agentsFor({ game: "michigan", seats: ["human", "human"] });
  const opponent = (agent) => opponentCard(agent, options.blurbs[agent], scores.find((score) => score.agent === agent));
  fill(opponents, options.agents.filter((agent) => able.includes(agent)).map(opponent));
}

const shelf = (title, content) => h("section.shelf", h("h2", title), content);

function hero(options) {
  const play = ({ level, agent }) => {
    // The other games only call it hard: at a larger table, the coach does better.
    const [rank, who] = agent === "champion" ? ["Strongest", "the champion"] : [level, agentTitle(agent)];
    return button(".brass", { "aria-label": `Play ${who}: ${rank}` }, against(agent), h("b", rank), h("small", who));
  };
  const choice = ({ name, title }) => button("", {}, () => startGuidedGame({ game: name }), title);
  const chooseGame = () => dialog("Learn which game?", () => h("div.choices", options.games.map(choice)));
  return h(
    "section.felt.hero",
    h(
      "div.pitch",
      h("h1", "Five dice, one cup, ", h("em", "a straight face.")),
      h("p", "Liar's dice, as they play it in Michigan, in Peru, in China or down the pub. Bid on dice that you cannot see, and call the bluff before yours is called."),
      h(
        "div.row",
        h("div.opponents", { role: "group", "aria-label": "Play now" }, LEVELS.map(play)),
        h("a.button.chalk.large", { href: "#/new" }, "Set up a table"),
      ),
      h("p.aside", "New to it? ", button(".link", {}, chooseGame, "Learn in a guided game")),
    ),
    h("div.still-life", { "aria-hidden": true }, agentCup("champion"), [5, 1, 5, 3].map((face) => die(face))),
  );
}

function gameCard({ name, title, blurb }) {
  const { face, opponents } = FEATURED[name];
  const play = ({ level, agent }) => {
    const start = () => startGame({ game: name, seats: ["human", ...Array(opponents).fill(agent)] });
    return button("", { "aria-label": `${title}: ${level}`, title: `Against ${agentTitle(agent)}` }, start, level);
  };
  const learn = button(".link", { "aria-label": `Learn ${title}` }, () => startGuidedGame({ game: name }), "Learn it");
  return h("div.card", die(face, { "aria-hidden": true }), h("strong", title), h("span", blurb, " ", learn), h("div.opponents", LEVELS.map(play)));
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
