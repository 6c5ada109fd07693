// Setting up a table: the game, the seats and the rules.

import { USUAL_PACE, get, startGame } from "./client.js";
import { button, field, fill, h, menu, toast } from "./dom.js";
import { recall, remember } from "./memory.js";
import { cup } from "./pieces.js";
import { agentTitle, plural } from "./words.js";

const MOST_SEATS = 10;
const COUNTS = [1, 2, 3, 4, 5, 6];
const PACES = [[2.4, "Leisurely"], [USUAL_PACE, "Steady"], [0.7, "Brisk"]];

/** The agents that can play a game, strongest first. */
export function agentsFor(options, { game, family, goal }) {
  if (family !== "pig") return ["champion", ...options.agents.filter((a) => a !== "champion").reverse()];
  if (game === "piglet") return ["optimal", "hold-at-2", "hold-at-1"];
  const paced = game === "pig" && goal === 100 ? ["keep-pace"] : [];
  return ["optimal", ...paced, "hold-at-25", "hold-at-20", "hold-at-10"];
}

export function nameBox(options, props = {}) {
  const value = recall("name", "");
  return h("input", { value, maxlength: options.max_name, autocomplete: "nickname", ...props });
}

export async function showSetup(root, signal) {
  const options = await get("options", signal);
  const table = { game: "michigan", dice: 5, goal: null, seats: ["human", "champion"], coach: false };
  let chosen; // The game, as the server describes it.
  let start = null; // Each seat's dice, if that is uneven.
  const name = nameBox(options, { oninput: () => drawSeats() });
  const pace = menu({}, PACES, recall("pace", USUAL_PACE));
  pace.onchange = () => remember("pace", Number(pace.value));
  const [about, house, size, seats, coach] = [h("span"), h("details.house"), h("div"), h("ol.places"), h("div")];
  const hasFriends = () => table.seats.lastIndexOf("human") > 0;

  function chooseGame(game) {
    chosen = options.games.find(({ name }) => name === game);
    const isPig = chosen.family === "pig";
    Object.assign(table, { game, goal: options.goals[game] ?? null, rules: isPig ? null : {} });
    if (isPig) [table.seats.length, start] = [2, null];
    fill(about, chosen.blurb);
    fill(size, isPig ? goalField() : diceField());
    house.hidden = isPig;
    fill(house, h("summary", "House rules"), !isPig && h("div.fields", options.options.map(ruleField)));
    drawSeats();
  }

  function ruleField({ name, question, choices }) {
    const onchange = (event) => (table.rules[name] = choices[event.target.selectedIndex][0]);
    return field(question, menu({ onchange }, choices, chosen.rules[name]));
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
    const onchange = (event) => (start[seat] = Number(event.target.value));
    const counts = COUNTS.map((n) => [n, plural(n, "die", "dice")]);
    return menu({ "aria-label": `Dice of seat ${seat + 1}`, onchange }, counts, start[seat]);
  }

  function goalField() {
    const oninput = (event) => {
      table.goal = event.target.valueAsNumber;
      drawSeats();
    };
    const range = { type: "number", min: 1, max: options.max_goal, required: true };
    return field("Goal", h("input", { ...range, value: table.goal, oninput }));
  }

  function drawSeats() {
    const agents = agentsFor(options, { ...table, family: chosen.family });
    table.seats = table.seats.map((kind) => (kind === "human" || agents.includes(kind) ? kind : agents[0]));
    const players = table.seats.map((kind, seat) =>
      kind === "human"
        ? { person: true, name: (!seat && name.value.trim()) || `Player ${seat + 1}` }
        : { agent: kind, name: kind },
    );
    const kinds = [["human", "A friend"], ...agents.map((agent) => [agent, agentTitle(agent)])];
    const canAdd = chosen.family !== "pig" && table.seats.length < MOST_SEATS;
    const adder = (key, kind, label) =>
      button(".add", { "data-key": key, "data-repeats": true }, () => change(() => table.seats.push(kind)), label);
    const unseated = agents.find((agent) => agent !== "random" && !table.seats.includes(agent)) ?? agents[0];
    fill(
      seats,
      players.map((_, seat) => h("li", cup(players, seat), seat ? seatControls(seat, kinds) : h("b", "You"), start && seatDice(seat))),
      canAdd && h("li.adding", adder("friend", "human", "Add a friend"), adder("agent", unseated, "Add an agent")),
    );
    const box = { type: "checkbox", checked: table.coach, onchange: (e) => (table.coach = e.target.checked) };
    fill(coach, hasFriends() && h("label.check", h("input", box), "Let everyone ask the coach for hints"));
  }

  function seatControls(seat, kinds) {
    const onchange = (event) => change(() => (table.seats[seat] = event.target.value));
    const remove = () => change(() => [table.seats, start].forEach((list) => list?.splice(seat, 1)));
    return [
      menu({ "aria-label": `Seat ${seat + 1}`, "data-key": `seat-${seat}`, onchange }, kinds, table.seats[seat]),
      table.seats.length > 2 && button(".remove", { "aria-label": `Remove seat ${seat + 1}` }, remove, "×"),
    ];
  }

  function change(edit) {
    edit();
    drawSeats();
  }

  function onsubmit(event) {
    event.preventDefault();
    remember("name", name.value.trim());
    event.submitter.disabled = true;
    startGame({ ...table, dice: start ? null : table.dice, start, coach: table.coach || !hasFriends() }).catch((error) => {
      event.submitter.disabled = false;
      toast(error.message);
    });
  }

  const games = menu({ onchange: (event) => chooseGame(event.target.value) }, options.games.map(({ name, title }) => [name, title]));
  chooseGame(table.game);
  fill(
    root,
    h(
      "form.sheet.setup",
      { onsubmit },
      h("h1", "Set up a table"),
      h("div.fields", field("Game", games, about), size, field("Agents' pace", pace), field("Your name", name)),
      house,
      h("fieldset.felt", h("legend.unseen", "Seats"), seats),
      coach,
      h("div.row", h("button.primary.large", "Open the table"), h("small", "Each friend gets a link to their own seat.")),
    ),
  );
}
