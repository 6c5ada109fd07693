// The rules, for reading. The server alone decides what is legal.

import { button, fill, h } from "./dom.js";
import { startGuidedGame } from "./guide.js";
import { bid, dice } from "./pieces.js";

export const ladder = (...bids) =>
  h("p.example", bids.map((each, step) => [step > 0 && h("span.then", "then"), bid(each)]));

const rule = (title, ...body) =>
  h("section", h("h2", title), body.map((part) => (typeof part === "string" ? h("p", part) : part)));

export function showRules(root) {
  fill(
    root,
    h(
      "div.sheet",
      h("h1", "How to play"),
      h("p.lede", "Everyone rolls their dice under a cup, and looks only at their own. You take turns to make ever bolder claims about all the dice on the table, until someone calls. Whoever was wrong loses a die. The last player with dice wins."),
      button(".primary", {}, startGuidedGame, "Learn in a guided game"),
      h(
        "div.rules",
        rule("Bid", "A bid claims at least so many of one face, counting everyone's dice. Each bid must beat the last: a higher count, or the same count of a higher face.", ladder([3, 4], [3, 6], [4, 2])),
        rule("Ones are wild", "A one counts towards a bid on any other face. These dice hold four fives.", h("p.example", dice([5, 5, 1, 1, 3]))),
        rule("Bidding on ones", "Only ones count, so they are half as common. To switch to ones, halve the count and round up. To switch back, double it and add one.", ladder([5, 4], [3, 1], [7, 2])),
        rule("Challenge", "Call the last move a lie, and every cup is lifted. If it was true you lose a die; if not, its maker does. The loser opens the next round.", "After a pass you may challenge the pass or the move before it, but never a move of your own."),
        rule("Push", "As you bid, you may push some of your dice into view and re-roll the rest. Keep at least one hidden. Pushed dice stay out, and still count, until the round ends."),
        rule("Pass", "Once a round, with two dice or more, you may pass instead of bidding. It claims that all your dice show one face, with ones not wild. It may be a bluff."),
        rule("Exact", "Once a game, call someone else's standing bid exactly right. If it is, you win back a die, up to the number that you started with. If not, you lose one."),
        rule("The full rules", "A push gives you back your pass. And when a player first starts a round with one die, with more than two players in, the round is special: ones are not wild, and after the first bid only a player with one die may change the face."),
        rule("Piglet and Pig", "Race to the goal. On your turn, roll as often as you dare, adding up the points, then hold to bank them. A one (in Piglet, tails) ends the turn with nothing."),
        rule("By keyboard", "Tab reaches everything. 1 to 6 pick a face, the arrows pick a count, and Enter bids. C, P and E go to challenge, pass and exact; A asks the coach. In Pig, R rolls and H holds."),
      ),
    ),
  );
}
