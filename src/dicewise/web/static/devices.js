// Playing on several devices: making a link, opening one, and removing a device.

import { get, post, request } from "./client.js";
import { button, confirmed, fill, h } from "./dom.js";
import { linkBox, linkTo, localWarning, showCode } from "./links.js";
import { ownToken, recall, remember, token } from "./memory.js";
import { plural, when } from "./words.js";

// The first that fits, since each browser also claims to be those after it.
const BROWSERS = { Edg: "Edge", "Firefox|FxiOS": "Firefox", "Chrom|CriOS": "Chrome", Safari: "Safari" };
const SYSTEMS = { iPhone: "iPhone", iPad: "iPad", Android: "Android", Windows: "Windows", Mac: "Mac", CrOS: "ChromeOS", Linux: "Linux" };
const KINDS = { own: "A browser or a program", bot: "A bot", link: "A reusable link" };

function deviceName() {
  const find = (names) => Object.entries(names).find(([mark]) => navigator.userAgent.match(mark))?.[1];
  return [find(BROWSERS) ?? "A browser", find(SYSTEMS)].filter(Boolean).join(" on ");
}

/** A secret from 0.2 may be in links and in other browsers. It becomes one that can be removed. */
export async function tradeInOldToken() {
  if (token() === ownToken()) return;
  try {
    await request("devices", { method: "POST", body: { link: token(), name: deviceName() }, as: ownToken() });
  } catch (error) {
    if (error.status !== 404) return; // With 404 it holds no game. Otherwise it serves until next time.
  }
  remember("token", ownToken());
}

/** A way to this browser's seats and history from one other, opening at a game if one is given. */
export async function showOwnLink(id) {
  const [options, made] = await Promise.all([get("options"), post("device-links", { name: deviceName() })]);
  const link = linkTo(options, "link", made.link, id);
  const advice = h("p", `Open this on your other device. It works once, within ${plural(Math.round(made.seconds / 60), "minute")}. `, h("b", "Keep it to yourself:"), " whoever opens it can see your dice and play your seats.");
  const undo = h("small", "To withdraw it, or remove a device, go to ", h("a", { href: "#/devices" }, "Your devices"), ".");
  await showCode("Play on another device", link, advice, linkBox(link, "Your private link", "own"), undo, localWarning(options));
}

export async function showDeviceLink(root, signal, link = "", game) {
  const goOn = () => location.replace(game ? `#/game/${game}` : "#/history");
  const { games, names, linked } = await post("device-links/read", { link, game: game || null });
  if (linked) return goOn();
  const name = names.find((name) => !/^Player \d+$/.test(name));
  const adopt = async () => {
    await post("devices", { link, name: deviceName() });
    remember("name", recall("name") || name);
    goOn();
  };
  fill(
    root,
    h(
      "div.sheet.narrow",
      h("h1", "Bring your games here?"),
      h("p", `This link holds ${plural(games, "game")}`, name && [", played as ", h("bdi", name)], ". Any that this browser has will join them."),
      h("p", h("b", "Go on only if you made the link yourself."), " Whoever made it will see this browser's dice from now on."),
      h("div.row", button(".primary.large", {}, adopt, "Yes, it is my link"), h("a.button.large", { href: "#/" }, "No")),
    ),
  );
}

export async function showDevices(root, signal) {
  const { devices, open_link: hasLink } = await get("devices", signal);
  const redraw = () => showDevices(root, signal);
  const drop = (path) => post(path, undefined, "DELETE").then(redraw).then(() => root.closest("main")?.focus());
  const add = async () => {
    await showOwnLink();
    root.querySelector("dialog").addEventListener("close", redraw);
  };
  const unused = h("div.what", h("strong", "A link that has not been used"), h("small", "Made in this browser"));
  fill(
    root,
    h(
      "div.sheet",
      h("h1", "Your devices"),
      h("p", "Each of these can see your dice and play your seats."),
      h(
        "ul.games",
        devices.map((device) => deviceRow(device, devices.length > 1 && (() => drop(`devices/${device.id}`)))),
        hasLink && h("li", unused, h("div.row", button("", {}, () => drop("device-links"), "Withdraw"))),
      ),
      h("div.row", button("", {}, add, "Play on another device"), h("a.button", { href: "#/history" }, "Your games")),
    ),
  );
}

function deviceRow({ name, kind, added, you, why_not_remove: reason }, remove) {
  const title = name ?? (you ? deviceName() : KINDS[kind]);
  const notes = [
    you && "This browser",
    kind === "bot" && "A bot",
    kind === "link" && "A bot's, or from an earlier dicewise: whoever has it can come in",
    added && `Since ${when(added)}`,
    reason,
  ];
  const warning = `${you ? "This browser" : "It"} loses your seats and your history at once. The others keep them.`;
  const ask = () => confirmed(`Remove ${title}?`, warning, "Remove", remove);
  return h(
    "li",
    h("div.what", h("strong", h("bdi", title)), h("small", notes.filter(Boolean).join(" · "))),
    remove && !reason && h("div.row", button("", { "aria-label": `Remove ${title}` }, ask, "Remove")),
  );
}
