// Drills: a run of fresh positions of one kind, or of the player's own mistakes, with a score.

import { get, post } from "./client.js";
import { coachTabs, failure, thinking } from "./coach.js";
import { button, field, fill, h, menu, onKey } from "./dom.js";
import { recall, remember } from "./memory.js";
import { MOST_PLAYERS, countsIn, gameIn, linkTo, numbers } from "./position.js";
import { Retry, isMarkedDown } from "./retry.js";
import { pastMove } from "./review.js";

const POSITIONS = 10;
const MISTAKES = "mistakes";

/** The same drill always has the same link. */
export const drillLink = ({ only, game, rules, words, goal, players, dice }) => linkTo({ only, game, rules, words, goal, players, dice }, "practice");

export async function showPractice(root, signal) {
  const [options, drills] = await Promise.all([get("options", signal), get("drills", signal)]);
  const retry = new Retry();
  const [choices, score, notice, table] = [h("div.row.choose"), h("div.row.tally-row"), h("div.sheet.narrow"), h("div.panel")];
  // The browser keeps the run that is under way, so that going back, or a reload, finds it as it was.
  let run = recall("drill");
  let shown = 0;

  function begin(asked) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    run = { asked, seed, mistakes: null, work: [], place: 0 };
    return go(0);
  }

  async function go(place) {
    const mine = (shown += 1);
    run.place = place;
    history.replaceState(null, "", drillLink(run.asked));
    drawChoices();
    drawScore();
    tell(thinking("Finding a position"));
    try {
      const own = run;
      if (own.asked.only === MISTAKES) own.mistakes ??= (await get("leaks", signal)).mistakes;
      if (mine !== shown) return;
      const turn = place < length() && (await (own.mistakes ? ownMistake(own.mistakes[place]) : fresh(own.asked, own.seed + place)));
      if (mine !== shown || signal.aborted) return;
      drawScore();
      if (!turn) return tell(ending());
      notice.hidden = true;
      const work = (run.work[place] ??= { tries: [], revealed: false });
      retry.open(turn.view, { ...turn, title: `Position ${place + 1} of ${length()}`, work, worked, onward });
    } catch (error) {
      if (mine !== shown) return;
      tell(failure(error, () => go(place)), run.mistakes && button("", {}, () => begin(run.asked), "Start again"));
    }
  }

  const length = () => run.mistakes?.length ?? POSITIONS;
  const results = () => run.work.map(({ found }) => found).filter((found) => found !== undefined);

  function tell(...content) {
    retry.draft = null;
    [retry.element.hidden, notice.hidden] = [true, false];
    fill(notice, content);
  }

  /** Only the first try scores, and none does once the coach's move has been shown. */
  function worked() {
    const work = run.work[run.place];
    work.found ??= !work.revealed && !isMarkedDown(work.tries[0]);
    drawScore();
  }

  const onward = () => button(".primary.large", { "data-key": "next" }, () => go(run.place + 1), run.place + 1 < length() ? "Next" : "See your score");

  function ending() {
    if (!length()) return [h("h2", "No mistakes to drill"), h("p", "None of your finished games has a move that is marked down."), h("a.button.primary", { href: "#/" }, "Play a game")];
    const again = button(".primary", {}, () => begin(run.asked), run.mistakes ? "Go through them again" : `${POSITIONS} more`);
    return [h("h2", `You found a good move in ${results().filter(Boolean).length} of ${length()}`), h("div.row", again, h("a.button", { href: "#/leaks" }, "Your leaks"))];
  }

  function drawScore() {
    remember("drill", run);
    const mark = (_, place) => h("i", { class: [{ true: "won", false: "lost" }[run.work[place]?.found], place === run.place && "here"] });
    const marks = h("span.marks", { "aria-hidden": true }, Array.from({ length: length() }, mark));
    fill(score, h("b", `Score: ${results().filter(Boolean).length} of ${results().length}`), marks);
  }

  function drawChoices() {
    const { asked } = run;
    const isOwn = asked.only === MISTAKES;
    const drill = drills.find(({ name }) => name === asked.only);
    const option = ({ name, title }) => h("option", { value: name, selected: name === asked.only }, title);
    const pickDrill = ({ target: { value: only } }) => {
      const next = drills.find(({ name }) => name === only);
      const { game, rules, words, goal } = asked;
      begin(!next ? { only } : next.games.includes(game) ? { only, game, rules, words, goal } : { only, game: next.usual_game });
    };
    const kinds = h(
      "select",
      { "aria-label": "Drill", "data-key": "drill", onchange: pickDrill },
      [...drills.filter((each) => !each.is_habit), { name: MISTAKES, title: "Your own mistakes" }].map(option),
      h("optgroup", { label: "A habit to break" }, drills.filter((each) => each.is_habit).map(option)),
    );
    const games = options.games.filter(({ name }) => drill?.games.includes(name)).map(({ name, title }) => [name, title]);
    const onchange = (event) => begin({ only: asked.only, game: event.target.value });
    const listed = !asked.rules && games.some(([name]) => name === asked.game);
    const gameMenu = menu({ "aria-label": "Game", "data-key": "game", onchange }, listed ? games : [...games, ["", "Your table's rules"]], listed ? asked.game : "");
    if (!listed) gameMenu.lastChild.disabled = true;
    fill(choices, kinds, !isOwn && gameMenu);
    table.hidden = isOwn || options.games.find(({ name }) => name === asked.game)?.family === "pig";
    fill(table, h("div.fields", tableFields(asked)));
  }

  function tableFields(asked) {
    const sizes = [["", "Fewest"], ...Array.from({ length: MOST_PLAYERS - 1 }, (_, more) => [more + 2, more + 2])];
    const setPlayers = (event) => begin({ ...asked, players: Number(event.target.value) || undefined, dice: undefined });
    const setDice = ({ target: { value } }) => begin({ ...asked, players: undefined, dice: numbers(value).length ? numbers(value) : undefined });
    return [
      field("Players", menu({ onchange: setPlayers, "data-key": "players" }, sizes, asked.dice?.length ?? asked.players ?? "")),
      field("Dice, yours first", h("input", { value: asked.dice?.join(" "), placeholder: "Such as 1 3", maxlength: 40, onchange: setDice, "data-key": "dice" })),
    ];
  }

  onKey(signal, (key) => retry.press(key));
  fill(root, h("h1.unseen", "Practice"), coachTabs("practice"), h("div.drill", h("div.row.drill-bar", choices, score), notice, retry.element, table));
  const query = location.hash.split("?")[1];
  const asked = askedIn(new URLSearchParams(query), drills);
  const isUnderWay = run && run.place < length() && (query === undefined || drillLink(asked) === drillLink(run.asked));
  await (isUnderWay ? go(run.place) : begin(asked));
}

function askedIn(link, drills) {
  const only = link.get("only") ?? "any";
  if (only === MISTAKES) return { only };
  const { game = drills.find(({ name }) => name === only)?.usual_game, ...house } = gameIn(link);
  return { only, game, ...house, goal: countsIn(link, "goal")?.[0], players: countsIn(link, "players")?.[0], dice: countsIn(link, "dice") };
}

async function fresh(asked, seed) {
  const { view, best, position } = await post("practice", { ...asked, seed });
  const judge = async (move) => (await post("practice", { ...asked, seed, move })).judged;
  return { view, best, judge, more: position && h("a", { href: linkTo(position) }, "Analyse this one") };
}

const ownMistake = async (move) => pastMove(await get(`games/${move.game}`), move);
