// Links to hand to another device: as text to copy, and as a QR code.

import { get, post } from "./client.js";
import { button, copier, dialog, fill, h, svg } from "./dom.js";
import { recall, remember, token } from "./memory.js";
import { plural } from "./words.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const MARGIN = 4; // The quiet zone that a QR code needs.

const site = (options) => (LOOPBACK.test(location.hostname) && options.public_url) || location.origin;
export const linkTo = (options, ...parts) => `${site(options)}/#/${parts.filter(Boolean).join("/")}`;

export function localWarning(options) {
  const warning = ["Links work only on this computer. For other devices on your network, restart with ", h("code", "dicewise serve --host 0.0.0.0"), "."];
  return LOOPBACK.test(location.hostname) && !options.public_url && h("small", warning);
}

export function linkBox(link, label, key) {
  const box = h("input", { readonly: true, value: link, "aria-label": label, "data-key": `link-${key}`, onfocus: () => box.select() });
  return h("div.row.link-box", box, copier(".primary", { "data-key": `copy-${key}` }, box, "link"));
}

export async function showCode(title, link, ...more) {
  const rows = await post("qr", { link });
  const side = rows.length + 2 * MARGIN;
  const dark = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map(({ index: x, 0: run }) => `M${x} ${y}h${run.length}v1H${x}z`));
  const look = { viewBox: `${-MARGIN} ${-MARGIN} ${side} ${side}`, role: "img", "aria-label": "QR code" };
  dialog(title, () => [svg("svg.qr", look, svg("path", { d: dark.join("") })), more]);
}

/** The way to this browser's seats and history from another, opening at a game if one is given. */
export async function showOwnLink(id) {
  const options = await get("options");
  const link = linkTo(options, "me", token(), id);
  const advice = h("p", "Open this on your other device. ", h("b", "Keep it to yourself:"), " whoever has it can see your dice and play your seats.");
  await showCode("Play on another device", link, advice, linkBox(link, "Your private link", "own"), localWarning(options));
}

export async function showDeviceLink(root, signal, own = "", id) {
  const goOn = () => location.replace(id ? `#/game/${id}` : "#/history");
  if (own === token()) return goOn();
  const { games } = await get("history", signal, own);
  const names = games.map(({ players, seat }) => players[seat].name).filter((name) => !/^Player \d+$/.test(name));
  const adopt = async () => {
    await post("merge", { token: own });
    remember("token", own);
    remember("name", recall("name") || names[0]);
    goOn();
  };
  fill(
    root,
    h(
      "div.sheet.narrow",
      h("h1", "Bring your games here?"),
      h("p", `This link holds ${plural(games.length, "game")}`, names[0] && [", played as ", h("bdi", names[0])], ". Any that this browser has will join them."),
      h("p", h("b", "Go on only if you made the link yourself."), " Whoever made it will see this browser's dice from now on."),
      h("div.row", button(".primary.large", {}, adopt, "Yes, it is my link"), h("a.button.large", { href: "#/" }, "No")),
    ),
  );
}
