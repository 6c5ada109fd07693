import copy
import json

import pytest
from hypothesis import given, strategies as st

from dicewise import InputError
from dicewise.michigan import Bid, Game, read_records, record_from_json, write_records

EXAMPLE = {
    "format": 1,
    "game": "michigan",
    "dice": 5,
    "players": ["Zoë", "B"],
    "first": 0,
    "rounds": [
        {
            "cups": [[4, 4, 1, 6, 6], [4, 1, 2, 3, 5]],
            "moves": [{"bid": [3, 6]}, {"bid": [4, 4]}, {"bid": [5, 4]}, {"challenge": 0}],
        },
        {
            "cups": [[2, 3, 3, 5, 6], [2, 1, 4, 6]],
            "moves": [
                {"bid": [3, 2]},
                {"bid": [3, 3]},
                {"bid": [4, 2], "push": [2, 1], "reroll": [1, 5]},
                {"challenge": 1},
            ],
        },
    ],
}
LINE = json.dumps(EXAMPLE, ensure_ascii=False)


def read(tmp_path, content):
    path = tmp_path / "games.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(path))


def test_a_record_may_stop_between_rounds_and_resumes_with_a_new_deal():
    record = record_from_json(EXAMPLE)
    assert (record.replay().dice, record.replay().turn) == ((4, 4), None)
    assert Game.resume(record).turn == 0


def test_until_stops_just_before_a_move():
    state = record_from_json(EXAMPLE).until(2, 3).replay()
    assert (state.turn, state.bid) == (1, Bid(3, 3))
    with pytest.raises(InputError, match="no round 3"):
        record_from_json(EXAMPLE).until(3, 1)


def test_records_survive_a_file_and_always_name_the_winner(tmp_path):
    records = [record_from_json(EXAMPLE)] * 2
    write_records(tmp_path / "out.jsonl", records)
    assert list(read_records(tmp_path / "out.jsonl")) == records
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["winner"] for line in lines] == [None, None]


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\r\n\r\n{LINE}\r\n",
        f"{LINE}\r{LINE}",
        f"\ufeff{LINE}\n\ufeff{LINE}\n",
        f"{LINE}\n{LINE}".encode("utf-16"),
        f"{LINE}\n{LINE}".encode("utf-16-le"),
        f"{LINE}\n{LINE}".encode("cp1252"),
        f"Friday's games\n\n{LINE}\n# the rematch\n{LINE}",
        LINE + LINE,
        json.dumps([EXAMPLE, EXAMPLE]),
        json.dumps([EXAMPLE, EXAMPLE], indent=2),
        (json.dumps(EXAMPLE, indent=1) + "\n") * 2,
        (LINE.replace("michigan", "Michigan").replace('"bid"', '"Bid"') + "\n") * 2,
        (json.dumps(EXAMPLE | {"note": '}{"', "dice": 5.0}) + "\n") * 2,
    ],
    ids=range(13),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, content) == [record_from_json(EXAMPLE)] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[3, 3]}", "[2, 3]}", "line 2, round 2, move 2: After three twos, bid at least"),
        ('"reroll": [1, 5]', '"reroll": [1]', "round 2, move 3: The re-roll should have 2 dice"),
        ('"push": [2, 1], ', "", "round 2, move 3: Dice are re-rolled only with a push"),
        ("[2, 1, 4, 6]", "[2, 1, 4, 6, 6]", "round 2: The cup of seat 1 should have 4 dice"),
        ("[2, 1, 4, 6]", "[2, 1, 4, 7]", "faces 1 to 6"),
        (', {"challenge": 0}', "", "round 2: A round is dealt only after"),
        ('{"challenge": 0}', '{"challenge": 0}, {"pass": true}', "move 5: The round has ended"),
        ('{"challenge": 0}', '{"challenge": true}', "should be a whole number"),
        ('{"challenge": 0}', '{"challenge": 0, "exact": true}', "exactly one of"),
        ('"format": 1', '"format": 2', "Upgrade dicewise"),
        ('"first": 0', '"first": 2', "a seat from 0 to 1"),
        ('"first": 0', '"first": 0, "winner": 1', "the game is not over"),
        ('"dice": 5, ', "", '"dice" is missing'),
        ("]}]}", "]}", "line 2: the game is cut short"),
        ('"dice": 5', '"dice": five', "line 2, column 43: this is not JSON"),
        ('"dice": 5', '"x": ' + "[" * 100_000, "nested too deeply"),
        ('"dice": 5', '"x": "' + "x" * 5_000_000 + '"', "limited to 5 MB"),
    ],
    ids=range(17),
)
def test_a_bad_record_is_refused_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, LINE + "\n" + LINE.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "holds no game"), (b"\x89PNG\r\n\0\0{", "not a text file")]
)
def test_a_file_that_is_no_record_says_so(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("bid"), inner),
    max_leaves=5,
)


@given(st.data(), JSON)
def test_any_damage_gives_a_playable_record_or_a_message(data, junk):
    game = node = copy.deepcopy(EXAMPLE)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 5)) == 5:
            break
        node = node[key]
    node[key] = junk
    try:
        record = record_from_json(game)
    except InputError:
        return
    assert record_from_json(record.to_json()) == record
