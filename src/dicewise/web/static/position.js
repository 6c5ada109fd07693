// A position, or a drill, in the page's address.

export const MOST_PLAYERS = 10;

export const numbers = (text) => (text ?? "").split(/[^0-9]+/).filter(Boolean).map(Number);

/** The fields of a link that name its game: `game=perudo&rules=lives:3,push:true`. */
export function gameIn(link) {
  const option = (pair) => {
    const [name, value] = pair.split(":");
    return [name, /^(true|false|\d)$/.test(value) ? JSON.parse(value) : value];
  };
  return {
    game: link.get("game") ?? undefined,
    rules: link.has("rules") ? Object.fromEntries(link.get("rules").split(",").map(option)) : undefined,
    words: link.get("words") ?? undefined,
  };
}

export const countsIn = (link, name) => (link.has(name) ? numbers(link.get(name)).slice(0, MOST_PLAYERS + 1) : undefined);

/** A position as the server takes it. What a link leaves out is left to the server to assume. */
export function fromLink(query) {
  const link = new URLSearchParams(query);
  return {
    ...gameIn(link),
    cup: link.get("cup") ?? "",
    dice: countsIn(link, "dice") ?? (link.has("cup") ? [5, 5] : [5]),
    moves: link.get("moves") ?? "",
    lives: countsIn(link, "lives"),
    turn: countsIn(link, "turn")?.[0],
    exacts_spent: countsIn(link, "exacts_spent"),
    special: link.get("special") === "true" || undefined,
    starting_dice: countsIn(link, "starting_dice")?.[0],
    opponents: link.get("opponents") ?? undefined,
    names: link.getAll("name").map((name) => name || null),
  };
}

/** A link to a page, with those of its fields that say something. */
export function linkTo({ rules, names = [], turn, ...fields }, page = "analyse") {
  const house = rules && Object.entries(rules).map((pair) => pair.join(":"));
  const given = Object.entries({ ...fields, turn: turn > 1 && turn, rules: house }).filter(([, value]) => value && String(value));
  const query = new URLSearchParams([...given, ...names.map((name) => ["name", name ?? ""])]);
  return `#/${page}?${String(query).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}
