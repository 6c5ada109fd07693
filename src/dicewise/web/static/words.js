// Small pieces of English. A view brings its game's own `words`.

const FACES = ["one", "two", "three", "four", "five", "six"];

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const agentTitle = (agent) => capital(agent.replaceAll("-", " "));
export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const listing = (items) => new Intl.ListFormat("en-GB").format(items);
export const faceName = (face, words) => (face === 1 && words?.one) || FACES[face - 1];
export const facesName = (face, words) => (face === 1 && words?.ones) || (face === 6 ? "sixes" : `${faceName(face)}s`);
export const bidName = ([count, face], words) => plural(count, faceName(face, words), facesName(face, words));

/** A chance as a percentage that never rounds to a certainty. An estimate is marked "≈". */
export function percent(chance, { exact = true, digits = 0 } = {}) {
  const step = 10 ** -digits;
  let text = (100 * chance).toFixed(digits);
  if (exact && chance > 0 && Number(text) === 0) text = `<${step}`;
  if (exact && chance < 1 && Number(text) === 100) text = `>${100 - step}`;
  return `${exact ? "" : "≈ "}${text}%`;
}

/** A time from the server, which counts in seconds. */
export const when = (time) => new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
