// Small pieces of English, and the names of the games and the agents.

const FACES = ["one", "two", "three", "four", "five", "six"];

export const GAMES = {
  michigan: "Michigan dice",
  "michigan-full": "Michigan dice, full rules",
  piglet: "Piglet",
  pig: "Pig",
  "two-dice-pig": "Two-dice Pig",
  "big-pig": "Big Pig",
};

export const BLURBS = {
  random: "Does anything at all. A gentle start.",
  expectation: "Counts on the average, and no more.",
  odds: "Knows the exact odds. Never bluffs a pass.",
  reader: "Listens to your bids and guesses your cup.",
  champion: "Taught itself by playing. Bluffs when it pays.",
  soar: "Thinks in rules, in the Soar architecture.",
};

export const isMichigan = (game) => game.startsWith("michigan");
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const agentTitle = (agent) => capital(agent.replaceAll("-", " "));
export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const listing = (items) => new Intl.ListFormat("en-GB").format(items);
export const faceName = (face) => FACES[face - 1];
export const facesName = (face) => (face === 6 ? "sixes" : `${faceName(face)}s`);
export const bidName = ([count, face]) => plural(count, faceName(face), facesName(face));

/** A chance as a percentage that never rounds to a certainty. An estimate is marked "≈". */
export function percent(chance, { exact = true, digits = 0 } = {}) {
  const step = 10 ** -digits;
  let text = (100 * chance).toFixed(digits);
  if (exact && chance > 0 && Number(text) === 0) text = `<${step}`;
  if (exact && chance < 1 && Number(text) === 100) text = `>${100 - step}`;
  return `${exact ? "" : "≈ "}${text}%`;
}
