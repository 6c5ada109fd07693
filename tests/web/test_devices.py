"""One player on several devices: links that work once, and devices that can be removed."""

import secrets

import pytest

from tests.web.conftest import Player


class Device:
    def __init__(self, site, token=None):
        self.site, self.token = site, token or secrets.token_hex(32)

    def ask(self, method, path, **body):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.site.request(method, f"/api/{path}", headers=headers, json=body)

    def sit(self):
        return self.ask("POST", "games", seats=["human", "odds"], invite=True).json()["id"]

    def at(self, game):
        return Player(self.site, game, self.token)

    def games(self):
        """Those that it lists, and has a seat in."""
        listed = {game["id"] for game in self.ask("GET", "history").json()["games"]}
        assert all(self.at(game).view()["seat"] == 0 for game in listed)
        return listed

    def link(self):
        return self.ask("POST", "device-links").json()["link"]

    def open(self, link, **more):
        return self.ask("POST", "devices", link=link, **more).status_code

    def add(self, **more):
        other = Device(self.site)
        assert other.open(self.link(), **more) == 204
        return other

    def remove(self, other):
        (own,) = (d["id"] for d in other.ask("GET", "devices").json()["devices"] if d["you"])
        return self.ask("DELETE", f"devices/{own}").status_code


@pytest.mark.parametrize("opener", [0, 1])
def test_linking_a_third_device_locks_out_neither_of_the_others(start_site, opener):
    site = start_site()
    a, c = Device(site), Device(site)
    b = a.add()
    games = {a.sit(), b.sit(), c.sit()}
    a.site = b.site = c.site = start_site()  # Some tables are in memory, and some are not.
    games |= {b.sit()}
    assert (a, b)[opener].open(c.link()) == 204
    assert a.games() == b.games() == c.games() == games
    assert len(b.ask("GET", "devices").json()["devices"]) == 3


def test_a_link_works_once(site):
    owner, phone, thief = Device(site), Device(site), Device(site)
    game, link = owner.sit(), owner.link()
    assert thief.ask("POST", "device-links/read", link=link).json()["games"] == 1
    assert (phone.open(link), phone.open(link), thief.open(link)) == (204, 204, 410)
    assert (phone.games(), thief.games(), Device(site, link).games()) == ({game}, set(), set())


def test_a_link_that_is_cut_short_replaced_withdrawn_or_old_is_refused(start_site):
    owner, other = Device(site := start_site()), Device(site)
    owner.sit()
    replaced, link = owner.link(), owner.link()
    assert [other.open(bad) for bad in (link[:-1], owner.token[:-1], replaced)] == [404] * 3
    assert owner.ask("GET", "devices").json()["open_link"]
    owner.ask("DELETE", "device-links")
    assert other.open(link) == 404
    owner.site = other.site = start_site(link_seconds=0)
    assert (other.open(owner.link()), other.games()) == (404, set())


@pytest.mark.parametrize("removed", [0, 1], ids=["the first", "the second"])
def test_a_removed_device_loses_its_seats_its_link_and_its_open_stream(start_site, removed):
    first = Device(site := start_site(new_device_hours=0))
    game = first.sit()
    devices = [first, first.add()]
    gone, stays = devices[removed], devices[1 - removed]
    link = gone.link()
    stays.at(game).turn()
    with gone.at(game).events() as ended, stays.at(game).events() as goes_on:
        version = next(ended)["version"]
        assert stays.remove(gone) == 204
        stays.at(game).ask("POST", "/resign")
        assert list(ended) == []
        assert [next(goes_on)["version"] for _ in "ab"] == [version, version + 1]
    assert Device(site).open(link) == 404
    gone.site = stays.site = start_site()
    assert (gone.at(game).ask("GET").status_code, gone.games()) == (401, set())
    assert stays.games() == {game}


def test_whoever_takes_a_link_cannot_lock_its_owner_out(site):
    owner, accomplice = Device(site), Device(site)
    game, thief = owner.sit(), owner.add()
    assert thief.remove(owner) == 403
    assert thief.ask("POST", "merge", token=accomplice.token).status_code == 204
    assert (accomplice.remove(owner), owner.games()) == (403, {game})
    assert (owner.remove(thief), owner.remove(accomplice)) == (204, 204)
    assert thief.games() == accomplice.games() == set()
    assert thief.remove(owner) == 404


def test_a_bot_can_play_and_do_no_more(start_site):
    owner = Device(site := start_site(new_device_hours=0))
    game, bot, other = owner.sit(), owner.add(bot=True), Device(site)
    assert bot.games() == {game}
    assert bot.ask("POST", "device-links").status_code == 403
    assert bot.ask("POST", "merge", token=other.token).status_code == 403
    assert other.ask("POST", "merge", token=bot.token).status_code == 403
    assert (bot.open(other.link()), other.open(bot.token), bot.remove(owner)) == (403, 403, 403)


def test_a_secret_that_browsers_shared_is_traded_in_by_each_and_can_then_be_removed(site):
    shared, laptop, phone, late = (Device(site) for _ in range(4))
    game = shared.sit()
    assert (laptop.open(shared.token), phone.open(shared.token)) == (204, 204)
    assert (shared.games(), shared.remove(phone), phone.remove(shared)) == ({game}, 403, 204)
    assert (late.open(shared.token), laptop.games(), phone.games()) == (404, {game}, {game})


def test_two_who_share_a_table_cannot_be_linked(site):
    ann, bea = (Device(site, player.token) for player in site.duel())
    assert ann.ask("POST", "merge", token=bea.token).status_code == 409
    assert (ann.open(link := bea.link()), Device(site).open(link)) == (409, 204)


def test_devices_are_limited(start_site):
    owner = Device(start_site(devices=2))
    owner.add()
    assert Device(owner.site).open(owner.link()) == 409
