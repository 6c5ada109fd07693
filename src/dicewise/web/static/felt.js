// The table of liar's dice: the seats round it, and the bid in the middle.

import { button, h } from "./dom.js";
import { bid, cup, dice, die, playerName } from "./pieces.js";
import { capital, plural } from "./words.js";

/**
 * `showdown` lifts the cups on that finished round. `draft` makes the player's dice pushable.
 * `fresh` lets whatever is new move into place. `cups`, once a game is over, opens the others'.
 */
export function felt(view, { showdown = null, draft = null, fresh = false, cups = null } = {}) {
  const count = view.players.length;
  const others = Array.from({ length: count - 1 }, (_, step) => (view.seat + step + 1) % count);
  const flank = others.length >= 7 ? 2 : others.length >= 3 ? 1 : 0;
  const scene = { view, showdown, draft, cups, moves: (showdown ?? view).moves };
  const group = (place, seats) => h(`div.seats.${place}`, seats.map((seat) => seatAt(scene, seat)));
  const dealt = view.started && !showdown && !view.moves.length && view.winner === null;
  return h(
    "div.felt.table",
    { class: [fresh && "fresh", showdown && "lifted", dealt && "dealt", count > 4 && "crowded", count > 7 && "packed", count === 2 && "duel"], "--most": view.starting_dice },
    h(
      "div.ring",
      group("left", others.slice(0, flank)),
      group("top", others.slice(flank, others.length - flank)),
      group("right", others.slice(others.length - flank)),
    ),
    h("div.middle", showdown ? tally(showdown, view.words) : standing(view)),
    h("div.seats.near", seatAt(scene, view.seat)),
  );
}

function seatAt(scene, seat) {
  const { view, showdown } = scene;
  const player = view.players[seat];
  const mine = seat === view.seat;
  const { dice: { [seat]: count }, lives: { [seat]: lives } } = showdown ?? view;
  const change = showdown ? (showdown.lives_after[seat] ?? showdown.dice_after[seat]) - (lives ?? count) : 0;
  const livesLeft = lives === undefined ? null : lives + change;
  const state = [
    mine && "mine",
    !count && "out",
    player.empty && "empty",
    !showdown && view.turn === seat && "on-turn",
    change < 0 && "loser",
  ];
  const remark =
    (player.empty && "invited") ||
    (player.resigned && "resigned") ||
    (!count && "out") ||
    (player.person && player.agent && "stand-in") ||
    (player.abandoned && !mine && "away");
  const held = [plural(count, "die", "dice"), livesLeft !== null && plural(livesLeft, "life", "lives")];
  const lifeBadge = count > 0 && livesLeft !== null && h("b.lives", { title: held[1] }, h("i", "♥\ufe0e"), livesLeft);
  return h(
    "div.seat",
    { class: state, role: "group", "aria-label": [mine ? "You" : player.name, ...held].filter(Boolean).join(", ") },
    h("div.place", h("div.coaster", cup(view.players, seat), lifeBadge, remark && h("small.remark", remark)), speech(scene, seat)),
    h("div.name", mine ? h("bdi", "You") : playerName(view.players, seat), change < 0 && h("b.loss", `−${-change}`)),
    h("div.hand", hand(scene, seat)),
  );
}

function speech({ moves, view: { words } }, seat) {
  const action = moves.findLast((each) => each.seat === seat);
  if (!action || action.move.forfeit === "resigned") return null; // The label on the cup says so.
  const { move } = action;
  const call = ("challenge" in move && words.shout) || (move.exact && `${capital(words.exact)}!`) || (move.forfeit && "Forfeit");
  const look = [action === moves.at(-1) && "latest", call && "shout", move.bid && "claim"];
  return h("span.bubble", { class: look }, move.bid ? bid(move.bid, words) : call || "Pass");
}

function hand({ view, showdown, draft, cups }, seat) {
  if (showdown) {
    // A pass is tested on its maker's dice alone, so those stay bright even if it was a bluff.
    const tested = showdown.claim?.move.pass && showdown.claim.seat === seat;
    return showdown.shown[seat].map((face, place) =>
      showdown.counting[seat][place]
        ? die(face, { class: "counted", "aria-label": `${face}, counts` })
        : die(face, { class: !tested && "idle" }),
    );
  }
  const pushed = view.pushed[seat];
  const out = pushed.length > 0 && h("span.pushed", { role: "group", "aria-label": "Pushed" }, dice(pushed));
  if (cups) return [out, cups[seat].map((face) => die(face))];
  if (seat !== view.seat || !view.cup.length) {
    return [out, Array.from({ length: view.dice[seat] - pushed.length }, () => h("i.die.hidden"))];
  }
  return [out, view.cup.map((face, place) => (draft?.canPush ? pushable(draft, face, place) : die(face)))];
}

export function pushable(draft, face, place) {
  const props = {
    "aria-label": `Push ${face}`,
    "aria-pressed": draft.pushing.has(place),
    "data-key": `die-${place}`,
    "data-repeats": true,
  };
  return button(".pushable", props, () => draft.togglePush(place), die(face));
}

function standing(view) {
  if (view.winner !== null) return h("p.caption", `Game over, after ${plural(view.round, "round")}`);
  const action = view.moves.findLast(({ move }) => move.bid);
  const inPlay = view.dice.reduce((sum, count) => sum + count);
  const bidder = action && (action.seat === view.seat ? "Your bid" : [playerName(view.players, action.seat), " bids"]);
  const isNew = action && action === view.moves.at(-1);
  return [
    action
      ? [h("p.caption.bidder", bidder), h("p.standing", { class: isNew && "latest" }, bid(action.move.bid, view.words))]
      : h("p.standing.none", view.started ? `Round ${view.round}` : "Take your seats"),
    h("p.caption", `${inPlay} dice in play · `, wilds(view)),
  ];
}

function wilds({ special, wild, rules, words }) {
  const untilBid = rules.wild_ones === "until-bid";
  if (wild) return `${words.ones} are wild${untilBid ? " until bid" : ""}`;
  if (!special) return untilBid ? h("b.special", `${words.ones} are no longer wild`) : "nothing is wild";
  return h("b.special", rules.last_die === "palifico" ? "palifico: one face, nothing wild" : `special round: ${words.ones} are not wild`);
}

function tally({ claim, counting }, words) {
  if (!claim?.move.bid) return h("p.standing.none", claim ? "All alike?" : "No cup is lifted");
  const found = counting.flat().filter(Boolean).length;
  const side = (caption, shown) => h("div", h("p.caption", caption), h("p.standing", bid(shown, words)));
  return h("div.tally", side("Bid", claim.move.bid), side("Found", [found, claim.move.bid[1]]));
}
