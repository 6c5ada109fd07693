"""Driving the page, as the browser tests do."""

import json
import re

from playwright.sync_api import Error

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}

_MISFITS = """([width, height]) => {
  const all = (css) => [...document.querySelectorAll(css)].filter((e) => e.getClientRects().length);
  const box = (e) => e.getBoundingClientRect();
  const name = (e) => `${e.getAttribute("class") ?? e.tagName} ${e.textContent.slice(0, 12)}`;
  const faults = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
  const felt = box(document.querySelector(".felt"));
  const parts = all(".name, .hand .die, .bubble, .ring .remark, .mine .coaster, .middle p");
  parts.forEach((one, place) => {
    const a = box(one);
    if (a.left < felt.left || a.right > felt.right || a.top < felt.top || a.bottom > felt.bottom) {
      faults.push(`${name(one)} is off the felt`);
    }
    const spills = one.matches(".name") && one.scrollWidth > one.clientWidth + 1;
    if (spills) faults.push(`${name(one)} spills`);
    for (const other of parts.slice(place + 1)) {
      const b = box(other);
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1) faults.push(`${name(one)} overlaps ${name(other)}`);
    }
  });
  for (const control of all(".tray button, .guide")) {
    const below = Math.round(box(control).bottom + scrollY - height);
    if (below > 0) faults.push(`${name(control)} is ${below} px below the fold`);
  }
  return faults;
}"""


def misfits(page):
    """What is out of place on the screen of a game."""
    return page.evaluate(_MISFITS, list(page.viewport_size.values()))


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name}"))


def act(control):
    """Click a control, and wait until the table has moved on from it."""
    element = control.element_handle()
    try:
        element.click()
    except Error as error:
        if "not attached" not in error.message:
            raise
        act(control)  # News from the server redrew it before the click.
    element.wait_for_element_state("hidden")


def bid(page, face, count):
    button(page, face).click()
    act(button(page, f"Bid {count} "))


def faces(page, where):
    return page.locator(f"{where} .die[data-face]").evaluate_all("d => d.map(e => +e.dataset.face)")


def sit_with_programs(
    visitor, site, others=1, *, name=lambda letter: letter * 9, table=None, **options
):
    """A page in seat 0, and a program in each other seat."""
    game = site.create("human", *["human"] * others, invite=True, name="Ann", **(table or {}))
    programs = []
    for code, letter in zip(game["invitations"].values(), "BCDEFGHIJ", strict=False):
        joined = site.post(
            f"/api/games/{game['id']}/join", json={"invitation": code, "name": name(letter)}
        )
        programs.append(site.player(game["id"], joined.json()["token"]))
    page = visitor(f"{site.url}/static/icon.svg", **options)
    page.evaluate("t => localStorage.setItem('dicewise.token', t)", json.dumps(game["tokens"]["0"]))
    page.goto(f"{site.url}/#/game/{game['id']}")
    return page, *programs


def play_to_the_end(page, choices):
    """Take the first of `choices` on offer, again and again."""
    choices = ["[data-key=rematch]", *choices]
    while True:
        page.locator(", ".join(choices)).first.wait_for()
        offered = next((c for c in choices if page.locator(c).count()), None)
        if offered == choices[0]:
            return
        if offered:
            act(page.locator(offered).first)


def fits_a_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 360
