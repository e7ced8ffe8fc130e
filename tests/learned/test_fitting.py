import json
from dataclasses import replace

import numpy as np
import pytest

from fakecoin.detect.learned import LearnedFilter, fit, fitting
from fakecoin.detect.learned.fitting import WINDOW, Windows
from fakecoin.errors import InputError
from fakecoin.flips import NamedSequence, parse_flips, to_text
from fakecoin.simulate import IdealCoin


def echoers(count, seed, length=100):
    """Simulated people who copy the flip 5 back 80% of the time: a habit that real ones lack."""
    rng = np.random.default_rng(seed)
    batch = IdealCoin().sample(length, count, rng=rng)
    for position in range(5, length):
        batch[:, position] = batch[:, position - 5] ^ (rng.random(count) < 0.2)
    return batch


def named(batch, **details):
    return [NamedSequence(str(index), row, **details) for index, row in enumerate(batch)]


def test_the_gradient_matches_finite_differences(learned):
    rng = np.random.default_rng(0)
    people = named(learned.sample(120, 3, rng=0)) + named(learned.sample(25, 9, rng=1), source="b")
    batch = Windows(people, {}).draw(6, rng)
    batch = batch._replace(features=batch.features.astype(float), steps=batch.steps.astype(float))

    def likelihood(model):
        forward = fitting.run(model, batch)
        joint = forward.weights * (1 + forward.leans * batch.steps[:, :, None])
        paths = np.log(joint.sum(axis=2)).cumsum(axis=0).T
        lengths = np.count_nonzero(batch.signs, axis=0)
        return sum(
            path[min(fitting.FIRST_JUDGED, length) - 1 : length].mean()
            for path, length in zip(paths, lengths, strict=True)
        )

    for name, slope in fitting.gradient(learned.model, batch).items():
        array = getattr(learned.model, name)
        nudge = 1e-7 * array * rng.normal(size=array.shape)
        above, below = (replace(learned.model, **{name: array + s * nudge}) for s in (1, -1))
        assert (slope * nudge).sum() == pytest.approx(
            (likelihood(above) - likelihood(below)) / 2, rel=1e-3
        )


def test_fitting_finds_a_habit_that_holds_for_other_people():
    shares = []
    fitted = fit(named(echoers(150, seed=0)), progress=shares.append)
    others = echoers(100, seed=1)
    guessed = (fitted.trace(others).p_heads > 0.5) == others
    assert guessed[:, 5:].mean() > 0.77  # The best possible is 0.8.
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_adapting_learns_a_class_and_keeps_what_it_knew(learned):
    adapted = fit(named(echoers(20, seed=0)), start=learned)
    classmates, strangers = echoers(100, seed=1), learned.sample(100, 200, rng=0)
    assert adapted.scores(classmates).mean() > learned.scores(classmates).mean() + 2
    before, after = (one.without_tricks().scores(strangers) for one in (learned, adapted))
    assert (after > before - np.log(2) - 0.01).all()


def test_the_seed_decides_the_model_and_real_coins_play_no_part():
    people = named(echoers(3, seed=0))
    coins = named(IdealCoin().sample(100, 3, rng=0), is_fake=False, source="coins")
    first = fit(people, seed=1).model.to_json()
    assert fit(people + coins, seed=1).model.to_json() == first
    assert fit(people, seed=2).model.to_json() != first


def test_windows_are_drawn_by_person_and_by_the_weight_of_the_source():
    keen = named(np.ones((20, 1000), np.int8), source="lab", participant="keen")
    other = named(np.zeros((1, 1000), np.int8), source="class")
    for weights, share in (({}, 0.5), ({"cl*": 3}, 0.25), ({"class": 0}, 1)):
        batch = Windows(keen + other, weights).draw(400, np.random.default_rng(0))
        assert (batch.signs[-WINDOW] == 1).mean() == pytest.approx(share, abs=0.07)


def test_too_few_flips_are_refused():
    with pytest.raises(InputError, match=r"at least 200 made-up flips.*there are 20"):
        fit(named([parse_flips("HT" * 10), parse_flips("HHT")]))


@pytest.fixture
def class_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "class.txt"
    path.write_text("\n".join(map(to_text, echoers(4, seed=0))))
    return path


def test_the_command_writes_a_model_that_score_uses(run_cli, class_file):
    status, out, _ = run_cli("fit", class_file, "--json")
    summary = json.loads(out)
    assert (status, summary["people"], summary["flips"], summary["adapted"]) == (0, 4, 400, True)
    flips = to_text(echoers(1, seed=5)[0])
    _, out, _ = run_cli("score", flips, "--model", summary["model"], "--json")
    assert json.loads(out)[0]["score"] == LearnedFilter.load(summary["model"]).judge(flips).score
    assert json.loads(out)[0]["score"] > LearnedFilter().judge(flips).score


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output", "class.txt"], "one of the inputs"),
        (["--output", "missing/model.json"], "folder that exists"),
        (["--weight", "class"], "SOURCE=WEIGHT"),
        (["--weight", "clas=2"], "No source is named 'clas'"),
        (["--weight", "*=nan"], "must be between"),
        (["--weight", "*=0"], "there are 0"),
    ],
)
def test_the_command_refuses_in_one_line_and_writes_nothing(
    run_cli, class_file, arguments, message
):
    before = class_file.read_text()
    status, out, err = run_cli("fit", class_file, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert [path.read_text() for path in class_file.parent.iterdir()] == [before]
