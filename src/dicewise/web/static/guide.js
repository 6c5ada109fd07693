// The guided first game: a real game, with a lesson whenever there is something new to try.

import { startGame } from "./client.js";
import { announce, button, h, toast } from "./dom.js";
import { note, notesOn } from "./memory.js";
import { bid, dice } from "./pieces.js";
import { ladder } from "./rules.js";
import { plural } from "./words.js";

export const startGuidedGame = () =>
  startGame({ game: "michigan", seats: ["human", "expectation"] }, { lessons: [] });

// A lesson is taught once, at the first moment that suits it. `now` ones need no move between.
const LESSONS = [
  {
    title: "Your cup",
    now: true,
    text: (view) => [
      h("p", "These dice are yours, and only you can see them. Your opponent has some too, under that cup. Each round someone is caught out and loses a die. The last player with dice wins."),
      h("p.example", dice(view.cup)),
    ],
  },
  {
    title: "Bids",
    now: true,
    text: () => [
      h("p", "You take turns to make claims about everyone's dice together. This bid says “there are at least three fours on the table”. It needn't be true."),
      h("p.example", bid([3, 4])),
    ],
  },
  {
    title: "Ones are wild",
    now: true,
    text: () => [h("p", "A one counts as any other face. So how many fours are here?"), h("p.example", dice([4, 1, 6, 4, 2]))],
    quiz: { answers: [2, 3, 4], right: 3, why: "Two fours and one wild one make three." },
  },
  {
    title: "Make a bid",
    when: ({ legal }) => legal?.bids.length,
    text: () => [
      h("p", "Pick a face, then how many. A bid must beat the last one: a higher count, or the same count of a higher face. About a third of the dice that you can't see will match."),
      ladder([3, 4], [3, 6], [4, 2]),
    ],
  },
  {
    title: "Challenge",
    when: ({ legal }) => legal?.challenge.length,
    text: () => h("p", "Don't believe it? Challenge, and both cups are lifted. If the claim was false, its maker loses a die. If it was true, you do. Not sure? Ask the coach."),
  },
  {
    title: "The showdown",
    atShowdown: true,
    text: () => h("p", "The cups are up, and the dice that count are ringed in gold, wild ones too. Whoever lost the die opens the next round."),
  },
  {
    title: "Bidding on ones",
    when: ({ legal }) => legal?.bids.length,
    text: () => [
      h("p", "You can bid on ones too, but then only ones count. So switching to ones halves the count, rounded up. Switching back doubles it and adds one."),
      ladder([5, 4], [3, 1], [7, 2]),
    ],
  },
  {
    title: "Push",
    when: ({ legal }) => legal?.push,
    text: () => h("p", "Need better dice? Before you bid, tap the ones that help you. They are pushed out for all to see, and the rest are rolled again."),
  },
  {
    title: "Pass",
    when: ({ legal }) => legal?.pass,
    text: () => h("p", "Once a round you may pass instead of bidding. It claims that all your dice show the same face, with no wild ones. It may be a bluff, and it can be challenged."),
  },
  {
    title: "Exact",
    when: ({ legal }) => legal?.exact,
    text: () => h("p", "Once a game, you may call the bid exactly right. If it is, you win back a lost die. If not, you lose one."),
  },
];

export class Guide {
  #current = null;
  #moment = null;

  constructor(id, redraw) {
    Object.assign(this, { id, redraw, learnt: notesOn(id).lessons });
  }

  card(view, atShowdown) {
    if (!this.learnt) return null;
    const moment = `${view.version} ${atShowdown}`;
    if (moment !== this.#moment) {
      this.#moment = moment;
      if (this.#current && !this.#current.now) this.#learn();
      this.#choose(view, atShowdown);
    }
    const lesson = this.#current;
    if (!lesson) return null;
    const next = () => {
      this.#learn();
      if (lesson.now || view.winner !== null) this.#choose(view, atShowdown);
      this.redraw();
    };
    const stop = () => {
      note(this.id, { lessons: (this.learnt = null) });
      this.redraw();
    };
    const answer = (count, place) => {
      const check = () => {
        toast(`${count === lesson.quiz.right ? "Yes." : "Not quite."} ${lesson.quiz.why}`);
        if (count === lesson.quiz.right) next();
      };
      return button(".primary", { "data-key": place ? `answer-${place}` : "lesson" }, check, plural(count, "four"));
    };
    const onward = button(".primary", { "data-key": "lesson" }, next, lesson.now ? "Next" : "Got it");
    return h(
      "section.panel.guide",
      { "aria-label": "The guide" },
      h("h2", lesson.title, h("small", `${this.learnt.length + 1} of ${LESSONS.length}`)),
      lesson.text(view),
      h("div.row", lesson.quiz?.answers.map(answer) ?? onward, button(".link", {}, stop, "End the guide")),
    );
  }

  #learn() {
    this.learnt.push(this.#current.title);
    this.#current = null;
    note(this.id, { lessons: this.learnt });
  }

  #choose(view, atShowdown) {
    // Whatever the game never gave a chance to teach is told at its end.
    const suits = (lesson) =>
      lesson.now || (atShowdown ? lesson.atShowdown : view.winner !== null || lesson.when?.(view));
    const before = this.#current;
    this.#current = LESSONS.find((lesson) => !this.learnt.includes(lesson.title) && suits(lesson));
    if (this.#current && this.#current !== before) announce("Guide:", h("div", this.#current.text(view)).textContent);
  }
}
