// Setting up a table: the game, the seats and the rules.

import { USUAL_PACE, get, startGame } from "./client.js";
import { button, field, fill, h, menu, toast } from "./dom.js";
import { recall, remember } from "./memory.js";
import { cup } from "./pieces.js";
import { GAMES, agentTitle, isMichigan } from "./words.js";

const MOST_SEATS = 10;
const PACES = [[2.4, "Leisurely"], [USUAL_PACE, "Steady"], [0.7, "Brisk"]];
const ABOUT = {
  michigan: "Liar's dice with wild ones, push, pass and exact.",
  "michigan-full": "Adds special rounds, and a push gives you back your pass.",
  piglet: "A coin: heads scores 1, tails busts.",
  pig: "One die: a one busts.",
  "two-dice-pig": "Two dice: a one busts, and two ones wipe out your score.",
  "big-pig": "Two dice: doubles score twice, and two ones score 25.",
};

/** The agents that can play a game, strongest first. */
export function agentsFor(options, game, goal) {
  if (isMichigan(game)) return ["champion", ...options.agents.filter((a) => a !== "champion").reverse()];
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
  const name = nameBox(options, { oninput: () => drawSeats() });
  const pace = menu({}, PACES, recall("pace", USUAL_PACE));
  pace.onchange = () => remember("pace", Number(pace.value));
  const [about, size, seats, coach] = [h("span"), h("div"), h("ol.places"), h("div")];
  const hasFriends = () => table.seats.lastIndexOf("human") > 0;

  function chooseGame(game) {
    Object.assign(table, { game, goal: options.goals[game] ?? null });
    if (!isMichigan(game)) table.seats.length = 2;
    fill(about, ABOUT[game]);
    fill(size, isMichigan(game) ? diceField() : goalField());
    drawSeats();
  }

  function diceField() {
    const onchange = (event) => (table.dice = Number(event.target.value));
    return field("Dice each", menu({ onchange }, [1, 2, 3, 4, 5, 6].map((n) => [n, n]), table.dice));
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
    const agents = agentsFor(options, table.game, table.goal);
    table.seats = table.seats.map((kind) => (kind === "human" || agents.includes(kind) ? kind : agents[0]));
    const players = table.seats.map((kind, seat) =>
      kind === "human"
        ? { person: true, name: (!seat && name.value.trim()) || `Player ${seat + 1}` }
        : { agent: kind, name: kind },
    );
    const kinds = [["human", "A friend"], ...agents.map((agent) => [agent, agentTitle(agent)])];
    const canAdd = isMichigan(table.game) && table.seats.length < MOST_SEATS;
    const adder = (key, kind, label) =>
      button(".add", { "data-key": key, "data-repeats": true }, () => change(() => table.seats.push(kind)), label);
    const unseated = agents.find((agent) => agent !== "random" && !table.seats.includes(agent)) ?? agents[0];
    fill(
      seats,
      players.map((_, seat) => h("li", cup(players, seat), seat ? seatControls(seat, kinds) : h("b", "You"))),
      canAdd && h("li.adding", adder("friend", "human", "Add a friend"), adder("agent", unseated, "Add an agent")),
    );
    const box = { type: "checkbox", checked: table.coach, onchange: (e) => (table.coach = e.target.checked) };
    fill(coach, hasFriends() && h("label.check", h("input", box), "Let everyone ask the coach for hints"));
  }

  function seatControls(seat, kinds) {
    const onchange = (event) => change(() => (table.seats[seat] = event.target.value));
    const remove = () => change(() => table.seats.splice(seat, 1));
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
    startGame({ ...table, coach: table.coach || !hasFriends() }).catch((error) => {
      event.submitter.disabled = false;
      toast(error.message);
    });
  }

  const games = menu({ onchange: (event) => chooseGame(event.target.value) }, Object.entries(GAMES));
  chooseGame(table.game);
  fill(
    root,
    h(
      "form.sheet.setup",
      { onsubmit },
      h("h1", "Set up a table"),
      h("div.fields", field("Game", games, about), size, field("Agents' pace", pace), field("Your name", name)),
      h("fieldset.felt", h("legend.unseen", "Seats"), seats),
      coach,
      h("div.row", h("button.primary.large", "Open the table"), h("small", "Each friend gets a link to their own seat.")),
    ),
  );
}
