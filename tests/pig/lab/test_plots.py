import pytest

from dicewise.pig import plots
from dicewise.pig.grading import grade
from dicewise.pig.learning import learn

FIGURES = {
    "table": [],
    "convergence": [],
    "boundary": [],
    "section": ["--opponent=0"],
    "reach": [],
    "contours": [],
    "learning": ["--steps=1000"],
    "mistakes": ["--policy=hold-at-2"],
}


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize(("game", "goal"), [("piglet", 1), ("two-dice-pig", 12)])
def test_every_figure_is_drawn_for_any_game(cli, tmp_path, figure, game, goal):
    out = tmp_path / "figure.svg"
    result = cli("plot", game, figure, "--goal", goal, "--out", out, *FIGURES[figure])
    assert result.returncode == 0, result.stderr
    assert f"{game} to {goal}" in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_ending_chooses_the_format(cli, tmp_path, name, start):
    cli("plot", "piglet", "table", "--out", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_every_axis_is_labelled():
    kinds = plots.table, plots.convergence, plots.boundary, plots.section, plots.reach
    figures = [draw("piglet", 4) for draw in (*kinds, plots.contours)]
    figures.append(plots.mistakes(grade("piglet", "hold-at-1")))
    figures.append(plots.learning(learn("piglet", 3, steps=100, seed=1)))
    for axes in (axes for figure in figures for axes in figure.axes):
        assert axes.get_ylabel()
        assert axes.get_xlabel() or axes.get_label() == "<colorbar>"


def test_the_maps_show_the_published_table_and_the_differences_from_it():
    def cells(figure):
        return figure.axes[0].images[0].get_array().tolist()

    assert cells(plots.table("piglet", 3)) == [[1, 3, 3], [2, 2, 2], [1, 1, 1]]
    timid = plots.mistakes(grade("piglet", "hold-at-1", goal=3))
    assert cells(timid) == [[0, -2, -2], [-1, -1, -1], [0, 0, 0]]


def test_the_section_shows_play_that_holds_and_then_rolls_again():
    regions = plots.section("pig", opponent=49).axes[0].images[0].get_array()
    assert regions[21:28, 41].tolist() == [0, 1, 1, 1, 1, 1, 0]


def test_value_iteration_is_drawn_from_zero_to_the_true_chance():
    start = plots.convergence("piglet", 2).axes[0].lines[0].get_ydata()
    assert (start[0], start[-1]) == pytest.approx((0, 4 / 7), abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tabel", "--out=a.png"], "Did you mean 'table'"),
        (["table", "--out=a.jpg"], "must end in .png, .svg or .pdf"),
        (["mistakes", "--out=a.png"], "--policy"),
        (["table", "--out=a.png", "--opponent=3"], "is for section"),
    ],
)
def test_a_bad_request_draws_nothing(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = cli("plot", "piglet", *arguments)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr
