import pytest
from scipy.stats import binomtest

from fakecoin.detect.habits import HABITS, find_tells
from fakecoin.flips import parse_flips
from fakecoin.simulate import IdealCoin


def tell_starting(start, text):
    tells = (habit.tell(parse_flips(text)) for habit in HABITS)
    return next(tell for tell in tells if tell.sentence.startswith(start))


def test_switches_after_a_run_are_counted_and_located():
    tell = tell_starting("After three alike", "HHHTTTHHHHT")
    assert tell.sentence == "After three alike you switched 3 times of 4"
    assert tell.positions.tolist() == [3, 6, 10]
    assert tell.p_value == pytest.approx(binomtest(3, 4).pvalue)


def test_a_pattern_counts_with_its_mirror_image():
    tell = tell_starting("You like to type H after HHT", "HHTHTTHT")
    assert tell.sentence == "You like to type H after HHT, and T after TTH (2 of 2 times)"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("HT" * 50, "You switched sides 99 times of 99"),
        ("T" * 50, "You chose tails 50 times of 50"),
    ],
)
def test_plain_habits_are_named(text, sentence):
    assert sentence in [tell.sentence for tell in find_tells(text)]


@pytest.mark.parametrize(
    ("start", "text", "positions"),
    [
        ("After a zigzag like HTH you kept", "HTHTTHTH", [3, 7]),
        ("You tend to do the opposite of what you did three", "HHTTTHH", [3, 4, 5, 6]),
        ("When one side led the last 10 flips you chose the other", "HHTHTHT", [2, 4, 6]),
    ],
)
def test_each_kind_of_rule_names_the_flips_that_show_it(start, text, positions):
    assert tell_starting(start, text).positions.tolist() == positions


def test_no_rule_sees_the_flip_that_it_names():
    flips = IdealCoin().sample(20_000, rng=1)[0]
    assert min(habit.tell(flips).p_value for habit in HABITS) > 0.001


def test_real_coins_rarely_show_a_tell():
    coins = IdealCoin().sample(100, 600, rng=2)
    assert sum(bool(find_tells(flips)) for flips in coins) <= 0.03 * len(coins)
