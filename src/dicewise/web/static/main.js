// Which screen the address asks for.

import { showAnalysis } from "./analysis.js";
import { showCheatSheet } from "./cheat-sheet.js";
import { failure } from "./coach.js";
import { showDeviceLink, showDevices, tradeInOldToken } from "./devices.js";
import { fill, h } from "./dom.js";
import { showExplorer } from "./explorer.js";
import { showGame } from "./game.js";
import { showHistory } from "./history.js";
import { showHome } from "./home.js";
import { showInvitation } from "./join.js";
import { showLeaks } from "./leaks.js";
import { showPractice } from "./practice.js";
import { showReview } from "./review.js";
import { showRules } from "./rules.js";
import { showSetup } from "./setup.js";
import { showSolved } from "./solved.js";

const SCREENS = new Map([
  ["new", [showSetup, "Set up a table"]],
  ["game", [showGame, "At the table"]],
  ["join", [showInvitation, "An invitation"]],
  ["link", [showDeviceLink, "Your games"]],
  ["me", [showDeviceLink, "Your games"]],
  ["devices", [showDevices, "Your devices"]],
  ["review", [showReview, "Review"]],
  ["analyse", [showAnalysis, "Any position"]],
  ["leaks", [showLeaks, "Your leaks"]],
  ["practice", [showPractice, "Practice"]],
  ["history", [showHistory, "History"]],
  ["rules", [showRules, "Rules"]],
  ["explore", [showExplorer, "Explorer"]],
  ["solved", [showSolved, "Solved games"]],
  ["cheat-sheet", [showCheatSheet, "Cheat sheet"]],
]);

const main = document.querySelector("main");
let visit;

async function route(event) {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [name, ...parts] = location.hash.slice(2).split("?")[0].split("/");
  const [show, title] = SCREENS.get(name) ?? [showHome, "Liar's dice"];
  // Each visit has a root of its own, so a late answer cannot draw over the next screen.
  const root = h("div.screen");
  fill(main, root);
  document.title = `${title} · dicewise`;
  scrollTo(0, 0);
  if (event) main.focus({ preventScroll: true });
  try {
    await tradeInOldToken();
    await show(root, signal, ...parts.map((part) => part.replace(/[^\w-]/g, "")));
  } catch (error) {
    const back = h("a.button", { href: "#/" }, "Back to the start");
    fill(root, h("div.sheet.narrow", h("h1", "No dice"), failure(error, route), back));
  }
}

window.addEventListener("hashchange", route);
route();
