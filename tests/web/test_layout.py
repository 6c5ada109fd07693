"""Every table fits a small screen: nothing overlaps, and no control is below the fold."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import LAPTOP, PHONE, act, button, misfits, sit_with_programs


def longest(letter):
    return letter + "W" * 23


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize("seats", [2, 4, 7, 10])  # The most of each way of laying them out.
def test_every_seat_fits_with_the_longest_names(visitor, site, loaded_dice, seats, screen):
    page, *others = sit_with_programs(
        visitor, site, seats - 1, name=longest, table={"dice": 6}, **screen
    )
    button(page, "Fives").click()
    assert misfits(page) == []

    # Everyone pushes but the last, who passes: the fullest felt, over the fullest tray.
    page.locator(".pushable").first.click()
    act(button(page, f"Bid {2 * seats} fives"))
    for other in others[:-1]:
        view = other.turn()
        other.move({"bid": view["legal"]["bids"][0], "push": view["cup"][:3]})
    others[-1].turn()
    others[-1].move({"pass": True})
    expect(page.locator("button.challenge")).to_have_count(min(2, seats - 1))
    assert misfits(page) == []

    act(page.locator("button.challenge", has_text="pass"))
    page.locator(".loser").wait_for()
    assert misfits(page) == []

    # Then each of the others loses a die, from the last seat back.
    me = page.evaluate("JSON.parse(localStorage['dicewise.token'])")
    players = [site.player(others[0].id, me), *others]
    for loser in reversed(others[:-1]):
        act(button(page, "Next round"))
        while (mover := players[loser.view()["turn"]]) is not loser:
            mover.move({"bid": mover.view()["legal"]["bids"][0]})
        view = loser.view()
        loser.move({"bid": [sum(view["dice"]), 6]})
        players[view["seat"] + 1].move({"challenge": view["seat"]})
        expect(page.locator(".loser")).to_contain_text(view["players"][view["seat"]]["name"])
        assert misfits(page) == []


_READABLE = """(all) => all.map((name) => [...name.querySelectorAll("bdi > *")].map((part) => {
  const edge = Math.min(part.getBoundingClientRect().right, name.getBoundingClientRect().right);
  const room = part.scrollWidth > part.clientWidth ? 13 : -1;  // For the ellipsis.
  const range = document.createRange();
  range.selectNodeContents(part.firstChild);
  let length = part.textContent.length;
  for (; length > 1; length--) {
    range.setEnd(part.firstChild, length);
    if (range.getBoundingClientRect().right <= edge - room) break;
  }
  return part.textContent.slice(0, length);
}).join(""))"""


def test_names_that_begin_alike_read_differently_on_a_phone_whatever_their_labels(
    visitor, site, loaded_dice
):
    names = {
        "B": "Christopher Alexander",
        "C": "Christopher Alexandrov",
        "D": "Christopher Wolfe",
        "E": "Mademoiselle Marguerite",
        "F": "Mademoiselle Marguerite",
    }
    page, *others = sit_with_programs(visitor, site, 5, name=names.get, **PHONE)
    for seat, other in enumerate(others[:2], 1):
        other.ask("POST", "/resign")
        expect(page.locator(".remark")).to_have_count(seat)
    read = page.locator(".ring .name").evaluate_all(_READABLE)
    assert len(set(read)) == 5
    assert min(map(len, read)) >= 7


def test_the_api_page_keeps_field_names_whole_on_a_phone(visitor, site):
    page = visitor(f"{site.url}/docs", **PHONE)
    page.locator("details").first.wait_for()
    page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
    lines = page.locator("dt code").evaluate_all("all => all.map((e) => e.getClientRects().length)")
    assert len(lines) > 100
    assert set(lines) == {1}
    assert page.evaluate("document.documentElement.scrollWidth") == 360
