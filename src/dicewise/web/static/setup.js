// Setting up a table: the game, the seats and the rules.

import { USUAL_PACE, agentsFor, get, startGame, startGuidedGame, usualName } from "./client.js";
import { button, field, fill, h, menu, toast } from "./dom.js";
import { recall, remember } from "./memory.js";
import { cup } from "./pieces.js";
import { agentTitle, plural } from "./words.js";

const MOST_SEATS = 10;
const COUNTS = [1, 2, 3, 4, 5, 6];
const PACES = [[2.4, "Leisurely"], [USUAL_PACE, "Steady"], [0.7, "Brisk"]];

export function nameBox(options, props = {}) {
  const value = usualName();
  return h("input", { value, maxlength: options.max_name, autocomplete: "nickname", ...props });
}

/** A menu for each option of house rules. */
export function ruleFields(options, rules, choose) {
  return options.options.map(({ name, question, choices }) => {
    const onchange = (event) => choose(name, choices[event.target.selectedIndex][0]);
    return field(question, menu({ onchange, "data-key": `rule-${name}` }, choices, rules[name]));
  });
}

const firstChoices = () => ({
  table: { game: "michigan", dice: 5, goal: null, seats: null, coach: false },
  // What was picked stays as it is while another game is looked at: `table.seats` is what fits.
  picked: { michigan: ["human", "champion"], pig: ["human", "optimal"] },
  changes: { rules: {}, goal: {} }, // By game.
  start: null, // Each seat's dice, if that is uneven.
  name: usualName(),
});

export async function showSetup(root, signal) {
  const options = await get("options", signal);
  // The choices are kept with this step of the browser's history, so going back finds them.
  const kept = history.state?.setup ?? firstChoices();
  const { table, picked, changes } = kept;
  let { start } = kept;
  let chosen; // The game, as the server describes it.
  // Until the server has said which agents can play, those already picked are on offer.
  const pickedAgents = (family, usual) => [...new Set([usual, ...picked[family]])].filter((kind) => kind !== "human");
  const offered = { michigan: pickedAgents("michigan", "champion"), pig: pickedAgents("pig", "optimal") };
  let asked; // The table that it was last asked about.
  const name = nameBox(options, { value: kept.name, oninput: () => drawSeats() });
  const pace = menu({}, PACES, recall("pace", USUAL_PACE));
  pace.onchange = () => remember("pace", Number(pace.value));
  const [about, size, calza, rules, seats, coach] = [h("span"), h("div"), h("div"), h("div.fields"), h("ol.places"), h("div")];
  const changed = h("span.soft");
  const house = h("details.house", h("summary", "House rules", changed), rules);
  const isUneven = () => start && chosen.family !== "pig";
  const hasFriends = () => table.seats.lastIndexOf("human") > 0;
  const keep = () => signal.aborted || history.replaceState({ ...history.state, setup: { table, picked, changes, start, name: name.value } }, "");
  const asChosen = () => ({ ...table, ...(isUneven() && { dice: null, start }) });

  function chooseGame(game) {
    chosen = options.games.find(({ name }) => name === game);
    const isPig = chosen.family === "pig";
    const goal = changes.goal[game] ?? options.goals[game] ?? null;
    Object.assign(table, { game, goal, rules: isPig ? null : (changes.rules[game] ??= {}) });
    fill(about, chosen.blurb);
    fill(size, isPig ? goalField() : diceField());
    house.hidden = isPig;
    drawRules();
    drawSeats();
  }

  function drawRules() {
    const own = { ...chosen.rules, ...table.rules };
    const choose = (option, value) => {
      table.rules[option] = value;
      drawRules();
      drawSeats();
    };
    const count = Object.keys(own).filter((option) => own[option] !== chosen.rules[option]).length;
    const box = { type: "checkbox", checked: own.out_of_turn, "data-key": "calza", onchange: (event) => choose("out_of_turn", event.target.checked) };
    calza.hidden = own.exact !== "calza";
    fill(calza, h("label.check", h("input", box), "Anyone may call calza, even out of turn"), h("small", "Many tables play it so. Calza takes three players or more."));
    fill(changed, count > 0 && ` · ${count} changed`);
    fill(rules, table.rules && ruleFields(options, own, choose));
  }

  /** Only agents that can play at this table are offered. Opening it says what else is wrong. */
  async function askForAgents() {
    const { family } = chosen;
    const question = JSON.stringify({ ...asChosen(), seats: table.seats.map(() => "human") });
    if (question === asked) return;
    asked = question;
    const agents = await agentsFor(JSON.parse(question)).catch(() => offered[family]);
    if (question !== asked || String(agents) === String(offered[family])) return;
    offered[family] = agents;
    drawSeats();
  }

  function diceField() {
    const onchange = ({ target: { value } }) => {
      start = value === "uneven" ? [] : null;
      if (!start) table.dice = Number(value);
      drawSeats();
    };
    const counts = [...COUNTS.map((n) => [n, n]), ["uneven", "Uneven"]];
    return field("Dice each", menu({ onchange }, counts, start ? "uneven" : table.dice));
  }

  function seatDice(seat) {
    start[seat] ??= table.dice;
    const onchange = (event) => change(() => (start[seat] = Number(event.target.value)));
    const counts = COUNTS.map((n) => [n, plural(n, "die", "dice")]);
    return menu({ "aria-label": `Dice of seat ${seat + 1}`, "data-key": `dice-${seat}`, onchange }, counts, start[seat]);
  }

  function goalField() {
    const oninput = (event) => {
      table.goal = event.target.valueAsNumber;
      if (event.target.validity.valid) changes.goal[table.game] = table.goal;
      drawSeats();
    };
    const range = { type: "number", min: 1, max: options.max_goal, required: true };
    return field("Goal", h("input", { ...range, value: table.goal, oninput }));
  }

  function drawSeats() {
    const agents = offered[chosen.family];
    table.seats = picked[chosen.family].map((kind) => (kind === "human" || agents.includes(kind) ? kind : agents[0]));
    const players = table.seats.map((kind, seat) =>
      kind === "human"
        ? { person: true, name: (!seat && name.value.trim()) || `Player ${seat + 1}` }
        : { agent: kind, name: kind },
    );
    const kinds = [["human", "A friend"], ...agents.map((agent) => [agent, agentTitle(agent)])];
    const canAdd = chosen.family !== "pig" && table.seats.length < MOST_SEATS;
    const adder = (key, kind, label) =>
      button(".add", { "data-key": key, "data-repeats": true }, () => change(() => picked.michigan.push(kind)), label);
    const unseated = agents.find((agent) => agent !== "random" && !table.seats.includes(agent)) ?? agents[0];
    fill(
      seats,
      players.map((_, seat) => h("li", cup(players, seat), seat ? seatControls(seat, kinds) : h("b", "You"), isUneven() && seatDice(seat))),
      canAdd && h("li.adding", adder("friend", "human", "Add a friend"), adder("agent", unseated, "Add an agent")),
    );
    const box = { type: "checkbox", checked: table.coach, "data-key": "coach", onchange: (event) => change(() => (table.coach = event.target.checked)) };
    const trust = h("small", "With it off, the players' browsers get no advice from this site. That is no proof against cheating: another browser could ask.");
    fill(coach, hasFriends() && [h("label.check", h("input", box), "Let everyone ask the coach for hints"), trust]);
    keep();
    askForAgents();
  }

  function seatControls(seat, kinds) {
    const onchange = (event) => change(() => pick(seat, event.target.value));
    const remove = () => change(() => [picked.michigan, start].forEach((list) => list?.splice(seat, 1)));
    return [
      menu({ "aria-label": `Seat ${seat + 1}`, "data-key": `seat-${seat}`, onchange }, kinds, table.seats[seat]),
      table.seats.length > 2 && button(".remove", { "aria-label": `Remove seat ${seat + 1}` }, remove, "×"),
    ];
  }

  /** A friend in the second seat is a friend in any game. */
  function pick(seat, kind) {
    picked[chosen.family][seat] = kind;
    for (const [family, agent] of seat === 1 ? [["michigan", "champion"], ["pig", "optimal"]] : []) {
      if (kind === "human") picked[family][1] = kind;
      else if (picked[family][1] === "human") picked[family][1] = agent;
    }
  }

  function change(edit) {
    edit();
    drawSeats();
  }

  function onsubmit(event) {
    event.preventDefault();
    event.submitter.disabled = true;
    startGame({ ...asChosen(), name: name.value.trim(), coach: table.coach || !hasFriends() }).catch((error) => {
      event.submitter.disabled = false;
      toast(error.message);
    });
  }

  const learn = () => startGuidedGame({ game: table.game, rules: table.rules, name: name.value.trim() });
  const games = menu({ onchange: (event) => chooseGame(event.target.value) }, options.games.map(({ name, title }) => [name, title]), table.game);
  chooseGame(table.game);
  fill(
    root,
    h(
      "form.sheet.setup",
      { onsubmit },
      h("h1", "Set up a table"),
      h("div.fields", field("Game", games, about), size, field("Agents' pace", pace), field("Your name", name)),
      calza,
      house,
      h("fieldset.felt", h("legend.unseen", "Seats"), seats),
      coach,
      h("div.row", h("button.primary.large", "Open the table"), button(".large", {}, learn, "Learn it in a guided game"), h("small", "Each friend gets a link to their own seat.")),
    ),
  );
}
