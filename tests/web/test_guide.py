"""The guided game, under every set of rules."""

import pytest
from hypothesis import given
from playwright.sync_api import expect

from dicewise import games, michigan
from dicewise.web._guide import script
from dicewise.web._progress import Progress
from dicewise.web._seats import Setup
from tests.mixtures import mixtures
from tests.web.pages import LAPTOP, PHONE, act, button, misfits
from tests.web.seats import history


def follow(setup):
    """Make each lesson's move as a learner would send it. Returns the end, and the log."""
    guide = script(setup)
    players = 1 + len(guide.tutors)
    log = [Progress.opening(setup, players)]
    progress = Progress.restore(setup, players, log)
    tasks = {lesson.version: lesson.move for lesson in guide.lessons if lesson.move}
    while (move := progress.scripted_move) is not None:
        assert (progress.turn == 0) == (progress.version in tasks)
        if progress.turn == 0:
            move = progress.play.read(tasks[progress.version])
        progress, entries = progress.after(move)
        log += entries
    assert progress.on_script
    assert (progress.winner is None) == (guide.lessons[-1].title == "Play on")
    assert progress.version == guide.lessons[-1].version
    restored = Progress.restore(setup, players, log)
    names = ["A", "B", "C"][:players]
    assert restored.view(0, names, started=True) == progress.view(0, names, started=True)
    return progress


def guided(game, **more):
    return Setup(game=game, dice=5, goal=None, coach=True, pace=0, guided=True, **more)


@given(mixtures())
def test_every_move_of_the_rules_is_taught_when_it_can_be_made_and_no_other(rules):
    setup = guided("house", rules=rules.options)
    showdowns = follow(setup).play.game.state.showdowns
    taught = {kind for lesson in script(setup).lessons for kind in lesson.move or ()}
    has = {"push": rules.push, "pass": rules.passing != "never", "exact": rules.exact != "never"}
    moves = {"bid", "challenge"} | {kind for kind in has if has[kind]}
    # With a life or two, there are too few rounds to make every move. The rest are only told.
    assert taught == moves if rules.lives in (0, *range(4, 10)) else taught <= moves
    titles = {lesson.title for lesson in script(setup).lessons}
    assert titles >= {
        rules.exact_word.capitalize() if m == "exact" else m.capitalize()
        for m in moves - {"challenge"}
    }
    # As the lessons say: the learner is right every time but for the bluff, which costs one die.
    lost = [s.remaining[0] - s.remaining_after[0] for s in showdowns if s.loser == 0]
    assert lost == [1] * (rules.lives != 1)
    # Five fives are bid against a cup with a one in it, which may count as a five.
    (lesson,) = (each for each in script(setup).lessons if "challenge" in (each.move or ()))
    assert showdowns[0].shown(0) == (1, 4, 4, 4, 6)
    assert ("counts towards it" in lesson.text) == showdowns[0].wild
    assert ("no five" in lesson.text) == (not rules.wild_ones)


def test_palifico_is_taught_with_examples():
    lessons = [each for each in script(guided("perudo")).lessons if "Palifico" in each.title]
    assert [(each.bids, each.dice) for each in lessons[1:]] == [
        ([[1, 4], [2, 4], [3, 4]], []),
        ([], [1, 4, 4]),
    ]


@pytest.mark.parametrize("game", games.GAMES)
def test_every_named_game_has_a_guide(game):
    assert follow(guided(game)).version > 5


def test_the_round_after_the_last_lesson_is_dealt_fairly():
    assert len({follow(guided("michigan")).play.game.state.cups for _ in range(4)}) > 1


def test_after_another_move_the_dice_are_no_longer_scripted_and_no_score_counts(site):
    game = site.post("/api/guided-games", json={"game": "michigan"}).json()
    learner = site.player(game["id"], game["tokens"]["0"])
    assert learner.view()["guided"]
    assert not learner.move({"bid": [1, 2]}).json()["guided"]
    site.play_out([learner])
    assert history(learner)["scores"] == []
    assert history(learner)["games"][0]["guided"]
    rematch = site.player(learner.ask("POST", "/rematch").json()["id"], learner.token)
    assert (rematch.view()["guided"], rematch.ask("GET", "/lessons").json()) == (False, [])


@pytest.mark.parametrize(
    ("game", "screen"),
    [("michigan-full", PHONE), ("perudo", PHONE), ("chui-niu", PHONE), ("piglet", LAPTOP)],
    ids=["michigan-full", "perudo", "chui-niu", "piglet"],
)
def test_each_lesson_is_in_sight_with_its_controls_and_can_be_reopened(visitor, game, screen):
    page = visitor(**screen)
    button(page, "Learn in a guided game").click()
    rules = games.GAMES[game]
    page.get_by_role("dialog").get_by_role("button", name=rules.title, exact=True).click()
    lessons, next_round = script(guided(game)).lessons, page.locator("[data-key=next]")
    for place, lesson in enumerate(lessons, 1):
        shown = page.locator(".guide", has_text=f"{place} of {len(lessons)}")
        shown.or_(next_round).first.wait_for()
        if not shown.count():
            act(next_round)
        if place == 3:
            page.reload()
        expect(shown).to_contain_text(lesson.text)
        assert misfits(page) == []
        for face in (lesson.move or {}).get("push", ()):
            page.locator(f"[aria-label='Push {face}'][aria-pressed=false]").first.click()
        if "bid" in (lesson.move or {}):
            page.locator(".face:enabled").click()
        act(page.locator(".tray button:enabled:not(.link, .face)"))
    expect(button(page, "Ask the coach")).to_be_visible()
    if isinstance(rules, michigan.Rules):
        book = page.get_by_role("region", name="Lessons")
        book.get_by_text(rules.words.challenge.capitalize(), exact=True).click()
        expect(book.get_by_text("Five fives is a lot")).to_be_visible()
    page.get_by_role("link", name="History").click()
    expect(page.locator(".games .tag")).to_have_text(["open", "guided"])


def test_a_lesson_waits_for_its_own_move_until_the_guide_is_ended(visitor, site):
    page = visitor(f"{site.url}/#/rules/liars-dice")
    button(page, "Learn in a guided game").click()
    act(button(page, "Next"))
    expect(page.locator(".face:enabled")).to_have_count(1)
    button(page, "End the guide").click()
    expect(page.locator(".face:enabled")).to_have_count(6)
