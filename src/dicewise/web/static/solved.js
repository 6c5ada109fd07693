// A solved round, bid by bid: how often each move is made, with which cups, and what that gives away.

import { get } from "./client.js";
import { announce, button, copier, field, fill, h, menu, panel } from "./dom.js";
import { bid, dice, die } from "./pieces.js";
import { linkTo } from "./position.js";
import { capital, facesName, percent } from "./words.js";

const FACES = [1, 2, 3, 4, 5, 6];
const SIDES = ["opener", "responder"];
const ASKED = ["dice", "lives", "exacts", "after", "face"];
const EXACTS = [["1,1", "Both"], ["1,0", "Opener"], ["0,1", "Responder"], ["0,0", "Neither"]];
const MATCHING = ["none", "one", "two", "three or more"];
const MOVES_OF_A_GROUP = 3;

const query = (fields) => String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value))).replaceAll("%2C", ",");
const whole = (share) => `${Math.round(100 * share)}%`;
const address = (position) => `#/solved?${query(position)}`;

export function solvedTabs(here, game = {}) {
  const tab = (page, href, title) => h("a", { href, "aria-current": page === here ? "page" : null }, title);
  return h(
    "nav.tabs",
    { "aria-label": "Solutions" },
    tab("solved", address({ game: game.name }), "Any round"),
    tab("cheat-sheet", game.has_cheat_sheet ? `#/cheat-sheet/${game.name}` : "#/cheat-sheet", "Cheat sheet"),
    tab("explore", "#/explore", "Pig"),
  );
}

export const gameMenu = (games, game, addressOf) =>
  field("Game", menu({ onchange: (event) => (location.hash = addressOf(event.target.value)) }, games.map(({ name, title }) => [name, capital(title)]), game.name));

export async function showSolved(root, signal) {
  const link = new URLSearchParams(location.hash.split("?")[1]);
  const name = link.get("game") ?? "perudo";
  const asked = Object.fromEntries(ASKED.map((key) => [key, link.get(key)]));
  const ask = () => get(`solutions/${encodeURIComponent(name)}?${query(asked)}`, signal);
  const [{ games }, turn] = await Promise.all([get("solutions", signal), ask()]);
  const game = games.find((each) => each.name === name);
  const round = { game: name, dice: String(turn.dice), lives: String(turn.lives), exacts: game.has_exacts && String(turn.exacts) };
  const line = turn.after.map(({ typed }) => typed);
  const after = (moves) => address({ ...round, after: String(moves) });

  const box = h("input", { readonly: true, "aria-label": "Link to this position" });
  const cups = panel("With which cups");
  function showCups(grouped) {
    history.replaceState(null, "", address({ ...round, after: String(line), face: asked.face }));
    box.value = location.href;
    fill(cups, cups.firstChild, groupBy(grouped, game, regroup), grouped.groups.map((each) => group(each, grouped, game)));
  }
  async function regroup(face) {
    asked.face = face;
    const grouped = await ask();
    if (asked.face === face && !signal.aborted) showCups(grouped);
  }

  const title = `The ${SIDES[turn.seat]} ${line.length ? `after ${turn.after.at(-1).name}` : "at the start"}`;
  fill(
    root,
    solvedTabs("solved", game),
    h(
      "div.solved",
      h("section.panel.position-line", { "aria-label": "The position" }, chooser(games, game, turn, round), trail(turn, game, after), h("h1", title), h("small", turn.how_often || "Near-perfect play for two. Tap a bid to go on.")),
      h(
        "div.stack",
        panel("How often each move is made", moves(turn, game, (move) => after([...line, move]))),
        line.length > 0 && panel("What the bids have given away", turn.reads.map(read)),
      ),
      h("div.stack", cups, panel("How near to perfect", proof(turn, game), h("div.row.link-box", box, copier("", {}, box, "link")))),
    ),
  );
  showCups(turn);
  announce(`${title}.`);
}

/** The menus that pick a round. One that leaves no solved round takes the nearest. */
function chooser(games, game, turn, round) {
  const go = (change) => (location.hash = address({ ...round, ...change }));
  const pairs = game.lives ? Array.from({ length: game.lives }, (_, n) => n + 1).flatMap((a, _, all) => all.map((b) => [a, b])) : game.dice;
  const stake = game.lives ? "lives" : "dice";
  const count = (side) => {
    const onchange = ({ target }) => {
      const fitting = pairs.filter((pair) => pair[side] === Number(target.value));
      go({ [stake]: String(fitting.find((pair) => pair[1 - side] === turn[stake][1 - side]) ?? fitting[0]) });
    };
    const counts = [...new Set(pairs.map((pair) => pair[side]))].map((n) => [n, `${n} ${n > 1 ? stake : { lives: "life", dice: "die" }[stake]}`]);
    return field(capital(SIDES[side]), menu({ onchange }, counts, turn[stake][side]));
  };
  const exacts = game.has_exacts && field("Exacts left", menu({ onchange: ({ target }) => go({ exacts: target.value }) }, EXACTS, round.exacts));
  return h("div.round-fields", { class: exacts && "wide" }, gameMenu(games, game, (name) => address({ game: name })), count(0), count(1), exacts);
}

function trail(turn, game, after) {
  const line = turn.after.map(({ typed }) => typed);
  const step = (content, made) => h("li", h("a", { href: after(line.slice(0, made)), "aria-current": made === line.length ? "step" : null }, content));
  return line.length > 0 && h("ol.trail", { "aria-label": "The bids so far" }, step("Start", 0), turn.after.map((move, place) => step(shown(move, game), place + 1)));
}

function shown({ move, name }, game) {
  return move.bid ? h("span.move", bid(move.bid, game.words), move.push && [" push ", dice(move.push)]) : h("span.move", capital(name));
}

function moves(turn, game, after) {
  const longest = Math.max(...turn.moves.map(({ share }) => share));
  function row(move) {
    const parts = MATCHING.map((_, n) => move.matching.slice(n, n < MATCHING.length - 1 ? n + 1 : undefined).reduce((a, b) => a + b, 0));
    const label = parts.flatMap((part, n) => (part > move.share / 200 ? `${percent(part / move.share)} with ${MATCHING[n]}` : [])).join(", ");
    const bar = h("span.split", { role: "img", "aria-label": label, title: label }, parts.map((part, n) => h(`i.with-${n}`, { "--share": part / longest })));
    const inside = [shown(move, game), bar, h("b", whole(move.share))];
    return h("li", move.typed ? h("a", { href: after(move.typed) }, inside) : h("div", inside));
  }
  const others = turn.moves.filter(({ is_rare, typed }) => is_rare && typed);
  return [
    h("ol.shares", turn.moves.filter(({ is_rare }) => !is_rare).map(row)),
    h("small.split-key", "Dice in the cup that count towards the bid: ", MATCHING.map((name, n) => h("span", h(`i.with-${n}`), name))),
    others.length > 0 &&
      h("details", h("summary", "Rarer moves"), h("div.trail", others.map((move) => h("a", { href: after(move.typed) }, shown(move, game))))),
  ];
}

function groupBy(turn, game, regroup) {
  const choice = (face) => {
    const look = { "aria-label": capital(facesName(face, game.words)), "aria-pressed": face === turn.face, "data-key": `face-${face}` };
    return button("", look, () => regroup(face), die(face));
  };
  return [h("small", "Grouped by how many of one face they hold. Tap a group for its cups."), h("div.group-by", { role: "group", "aria-label": "Group by" }, FACES.map(choice))];
}

/** Its cups are drawn only when it is opened. */
function group({ faces, count, held, moves, cups }, turn, game) {
  const mix = (made) => h("span.mix", made.map(([place, share]) => h("span", shown(turn.moves[place], game), ` ${whole(share)}`)));
  const cup = (each) =>
    h("li", h("a", { href: analysis(each.dice, turn, game), title: "Ask the coach about this cup" }, dice(each.dice)), h("small", percent(each.held, { digits: 1 })), mix(each.moves));
  const list = h("ul.cups");
  const ontoggle = () => list.firstChild || fill(list, cups.map(cup));
  return h("details.group", { ontoggle }, h("summary", h("span", `${capital(faces)}: ${count || "none"}`), h("small", `${percent(held)} of cups`), mix(moves.slice(0, MOVES_OF_A_GROUP))), list);
}

/** The coach's page has the player on turn first. */
function analysis(cup, turn, game) {
  const mineFirst = (pair) => (turn.seat ? pair.toReversed() : pair);
  return linkTo({
    game: game.name,
    rules: game.rules ?? undefined,
    cup: cup.join(""),
    dice: mineFirst(turn.dice),
    lives: mineFirst(turn.lives),
    moves: turn.after.map(({ typed }) => typed).join(", "),
    exacts_spent: game.has_exacts && mineFirst(turn.exacts).flatMap((left, seat) => (left ? [] : seat + 1)),
    opponents: "perfect",
  });
}

function read({ expected, fresh, text }, side) {
  const most = Math.max(2 * fresh, ...expected);
  const column = (count, index) => h("li", h("small", count.toFixed(1)), h("i", { "--share": count / most, "--fresh": fresh / most }), die(index + 1));
  const label = `The ${SIDES[side]}'s dice of each face, on average. The line marks a fresh cup's.`;
  const isFresh = expected.every((count) => Math.abs(count - fresh) < 0.001);
  return h("div.given-away", h("p", text), !isFresh && [h("ol", { "aria-label": label }, expected.map(column)), h("small", label)]);
}

function proof(turn, game) {
  const share = (chance) => percent(chance, { digits: 1 });
  const bounds = turn.best_responses;
  return h(
    "p",
    `If both play like this, the opener wins ${share(turn.value)} of games from the start of this round. The strategy is near perfect, and not exact: `,
    bounds
      ? `it is proven that nobody beats it more than ${share(bounds[0])} of the time as the opener, or ${share(bounds[1])} as the responder.`
      : `it is proven that nobody gains more than ${share(turn.exploitability)} on it in this round, averaged over the two seats. Some later rounds are too large to solve, so their worth is estimated.`,
    game.lives > 0 && " It plays alike at every score.",
  );
}
