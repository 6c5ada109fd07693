"""The teacher's own export is filled in. Its columns follow Canvas's and Moodle's own code."""

import pytest

from tests.pig.lab.student import right, text

RIGHT, TIMID = text(right(3)), "1 1 1\n" * 3
FILE = "_assignsubmission_file/t.txt"
CANVAS = """Student,ID,SIS Login ID,Section,Essay (11),Piglet (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,9.00,(read only)
"Lee, Ann",101,al,A,4.00,{},80
"Orr, Bo",102,bo,A,3.00,{},60
"Ray, Cy",103,cr,A,EX,7.00,60
"""
MOODLE = """ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Geändert (Bewertung);Feedback
Teilnehmer/in7;Ann Lée;Abgegeben;Team Blau;{};9,00;-;{}
Teilnehmer/in8;Bo Orr;Abgegeben;Team Rot;{};9,00;-;{}
"""


def test_canvas_gets_its_gradebook_back_with_only_the_marks_changed(cli, download, tmp_path):
    files = {"ann_101_1_t.txt": RIGHT, "bo_102_2_t.txt": TIMID, "di_104_4_t.txt": RIGHT}
    source = download(files | {"cy_103_3_t.txt": f"{RIGHT}\n{TIMID}"})
    (sheet := tmp_path / "export.csv").write_text(CANVAS.format("", ""))
    assert (
        "'Essay (11)' or 'Piglet (12)'" in cli("grade", "piglet", source, "--upload", sheet).stderr
    )
    done = cli("grade", "piglet", source, "--upload", sheet, "--assignment=piglet")
    assert sheet.read_text() == CANVAS.format("9.00", "4.00")
    assert "no row for di" in done.stderr


@pytest.mark.parametrize(
    ("folders", "filled"),
    [
        (["Ann Lée_7", "Bo Orr_8"], ("9,00", "4,00")),
        (["Team Rot_7", "Team Blau_8"], ("4,00", "9,00")),
        (["Ann Lée_7", "Foxes_8"], ("9,00", "")),
    ],
)
def test_moodles_worksheet_in_another_language(cli, download, tmp_path, folders, filled):
    source = download({folders[0] + FILE: RIGHT, folders[1] + FILE: TIMID})
    (sheet := tmp_path / "export.csv").write_text(blank := MOODLE.format(*[""] * 4), "utf-8-sig")
    cli("grade", "piglet", source, "--sheet", sheet, "--upload", up := tmp_path / "up.csv")
    header, ann, bo = (line.split(";") for line in up.read_text("utf-8-sig").splitlines())
    assert (";".join(header), (ann[4], bo[4])) == (blank.split("\n")[0], filled)
    assert "Every cell is right." in (ann[-1], bo[-1])
    assert sheet.read_text("utf-8-sig") == blank


def test_a_table_that_is_no_export_is_left_alone(cli, download, tmp_path):
    (sheet := tmp_path / "mine.csv").write_text(mine := "name,seat,note\nann,3,late\n")
    done = cli("grade", "piglet", download({"ann_1_1_t.txt": RIGHT}), "--upload", sheet)
    assert (done.returncode, "neither" in done.stderr, sheet.read_text()) == (2, True, mine)
