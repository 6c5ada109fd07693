// Links to hand to another device: as text to copy, and as a QR code.

import { post } from "./client.js";
import { copier, dialog, h, svg } from "./dom.js";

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
