import pytest
from hypothesis import given, strategies as st

from dicewise import InputError
from dicewise._support.files import read_text, replacing, write_text
from dicewise._support.text import printable, spreadsheet_text


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    def fail_halfway():
        with replacing(tmp_path / "table.txt") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    write_text(tmp_path / "table.txt", "whole")
    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "cause"), [(".", "it is a folder"), ("no/x", "no folder")])
def test_a_path_that_cannot_be_written_names_the_cause(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_text(tmp_path / name, "")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_text("x" * 1_000_001)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(tmp_path / "big", megabytes=1)


def test_users_text_stays_text():
    assert printable("Zoë\x1b[2J\n") == "Zoë\\x1b[2J\\n"
    assert spreadsheet_text("=1+1") == "'=1+1"
    assert spreadsheet_text("ann.txt") == "ann.txt"


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
WORDS = ["Müller", "Zoë", "José", "€ 5", "“a”", "1 3 3", "Åsa Øre", "(<s> ^a +)", "0;1;3 – ×", "é"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), st.sampled_from(ENCODINGS))
def test_text_reads_back_in_each_promised_encoding(tmp_path_factory, lines, encoding):
    path, text = tmp_path_factory.getbasetemp() / "text", "name\n" + "\n".join(lines)
    path.write_text(text, encoding)
    assert read_text(path, megabytes=1) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["Müller", "", "1", "x" * 999_999 + "éü"], ids=len)
def test_a_very_short_text_or_a_long_one_is_not_garbled(tmp_path, text, encoding):
    (tmp_path / "text").write_text("ß" * (len(text) > 9) + text, encoding)
    assert read_text(tmp_path / "text", megabytes=2).removeprefix("ß") == text
