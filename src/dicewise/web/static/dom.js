// Building the page. Text only ever becomes a text node, so a player's name is never markup.

const SVG = "http://www.w3.org/2000/svg";

function build(element, classes, props, children) {
  for (const [key, value] of Object.entries(props)) {
    if (value === undefined || value === null) continue;
    if (key === "class") classes.push(...[value].flat().filter(Boolean));
    else if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.startsWith("aria-")) element.setAttribute(key, value);
    else if (value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.classList.add(...classes);
  return fill(element, children);
}

const maker = (create) => (selector, ...rest) => {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return build(create(tag), classes, props, rest);
};

/** An element: `h("p.note", {title: "…"}, "text", child)`. Null and false children are skipped. */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS(SVG, tag));

/** Replace an element's children. Focus stays on the control with the same `data-key`. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focused) focus(element, focused);
  return element;
}

export function focus(within, key) {
  within.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

/**
 * A button whose failures are shown to the player. It ignores the second click of a double click,
 * which would otherwise land on whatever has just taken the first one's place.
 */
export function button(selector, props, action, ...children) {
  const onclick = async (event) => {
    if (event.detail > 1 && !props["data-repeats"]) return;
    try {
      await action();
    } catch (error) {
      toast(error.message);
    }
  };
  return h(`button${selector}`, { type: "button", ...props, onclick }, ...children);
}

export function field(label, control, note) {
  return h("label.field", h("span", label), control, note && h("small", note));
}

/** A menu of `[value, label]` pairs. */
export function menu(props, choices, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", props, choices.map(option));
}

export function panel(title, ...children) {
  return h("section.panel", { "aria-label": title }, h("h2", title), ...children);
}

export const closer = (what, close) => button(".close", { "aria-label": `Close ${what}`, "data-key": "close" }, close, "×");

/** A modal dialog, which goes when it is closed or the screen is left. `content(close)` fills it. */
export function dialog(title, content) {
  const box = h("dialog.sheet", { "aria-label": title, onclose: () => box.remove() });
  const close = () => box.close();
  document.querySelector(".screen").append(fill(box, h("h2", title), content(close), closer("this", close)));
  box.showModal();
}

/** Ask before something that cannot be undone. */
export function confirmed(title, warning, verb, action) {
  dialog(title, (close) => [
    h("p", warning),
    h(
      "div.row",
      button(".danger", {}, () => (close(), action()), verb),
      button("", { autofocus: true }, close, "Cancel"),
    ),
  ]);
}

/** A button that copies what a text box holds. */
export function copier(selector, props, box, what) {
  const copy = async () => {
    box.select();
    // A page on a home network is not a secure context, and has only the older way.
    await (navigator.clipboard?.writeText(box.value) ?? document.execCommand("copy"));
    toast(`Copied the ${what}.`);
  };
  return button(selector, props, copy, `Copy ${what}`);
}

export function meter(share, tone) {
  return h("span.meter", { class: tone, "--share": share, "aria-hidden": true });
}

let toastTimer;
export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), 6000);
}

/** Say something to a screen reader. */
export function announce(...sentences) {
  const log = document.getElementById("announcer");
  const text = sentences.filter(Boolean).join(" ");
  if (text) log.append(h("p", text));
  while (log.children.length > 20) log.firstChild.remove();
}

/** Call `action(key)` for a key pressed outside any text box or menu. */
export function onKey(signal, action) {
  const listen = (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!modified && !event.repeat && !event.target.matches("input, select, dialog *")) {
      action(event.key.toLowerCase());
    }
  };
  document.addEventListener("keydown", listen, { signal });
}
