"""Lessons 2 to 5. Each screen asks one question, and then shows the answer and its moral."""

import streamlit as st

from fakecoin.flips import MAX_FLIPS, longest_run, parse_flips
from fakecoin.lessons.coins import (
    PUBLISHED_TOSSES,
    flip_coins,
    mean_gap,
)
from fakecoin.lessons.switching import FIRST_FLIPS, peoples_switching
from fakecoin.report import lessons as figures
from fakecoin.report.html import Bar, bar_chart, tag, tape
from fakecoin.simulate import PRESETS, IdealCoin
from fakecoin.simulate.runs import (
    chance_of_no_run,
    chance_of_run,
    longest_run_distribution,
    usual_longest_run,
)
from fakecoin.ui.lessons.screen import (
    Place,
    Question,
    ask,
    headline,
    label,
    moral,
    pick_size,
    show_large,
)
from fakecoin.ui.text import plain
from fakecoin.wording import counted

_VARGA_FLIPS = 200
_VARGA_RUN = 6

_LONGEST = Question(
    "You flip a fair coin 200 times.",
    "How long is the longest run of one side, most likely?",
    ("3 in a row", "5 in a row", "7 in a row", "12 in a row"),
    answer=2,
)
_VARGA = Question(
    "Half a class flips a coin 200 times; half makes it up. "
    "Their teacher, Varga, calls any list without six in a row a fake.",
    "How often is an honest student accused?",
    ("1 in 30", "1 in 5", "1 in 2", "9 in 10"),
    answer=0,
)


def longest(place: Place) -> bool:
    if not ask(_LONGEST, place):
        return False
    title = st.container()
    left, right = st.columns([2, 1], gap="large")
    with right:
        moral(
            "A long run looks too orderly to be luck, so people leave it out.",
            "But there are many places for one to start: each doubling of the flips adds about "
            "one to the longest run.",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            flips = st.number_input("Flips", 1, MAX_FLIPS, 200, key="run_flips")
            st.button("Halve", shortcut="H", on_click=_scale, args=(0.5,))
            st.button("Double", shortcut="D", on_click=_scale, args=(2,))

    chances = longest_run_distribution(flips)
    likeliest, (low, high) = int(chances.argmax()), usual_longest_run(flips)
    with title:
        headline(f"{likeliest} in a row, in {counted(flips, 'flip')}")
    shown = [
        Bar(
            str(length),
            chance,
            f"{chance:.0%}" if chance >= 0.005 else "",
            not low <= length <= high,
        )
        for length, chance in enumerate(chances.tolist())
        if max(1, likeliest - 5) <= length <= likeliest + 6
    ]
    with left:
        st.html(bar_chart(shown, axis="The longest run"))
        st.caption(
            f"Exact chances. The longest run is {low} to {high} in "
            f"{chances[low : high + 1].sum():.0%} of sequences."
        )
    return True


def vargas_trick(place: Place) -> bool:
    if not ask(_VARGA, place):
        return False
    accused = chance_of_no_run(_VARGA_FLIPS, _VARGA_RUN)
    headline(f"Only {accused:.1%} of the time")
    examples = (
        ("real", "A fair coin", IdealCoin()),
        ("fake", "A faker who switches too often", PRESETS["switches-too-often"].source),
    )
    for column, (kind, name, source) in zip(st.columns(2, gap="large"), examples, strict=True):
        batch = source.sample(_VARGA_FLIPS, 101, rng=0)
        typical = batch[longest_run(batch).argsort(kind="stable")[len(batch) // 2]]
        column.html(
            tape(typical, columns=25, mark_longest=True)
            + label(kind, name, f"longest run {longest_run(typical)}")
        )
    moral(
        "Many fakers break every run before it reaches six, for fear that it would give them away.",
        f"A coin has such a run {chance_of_run(_VARGA_FLIPS, _VARGA_RUN):.1%} of the time, so "
        "lacking one is the giveaway; having one proves nothing.",
    )
    st.caption("Both lists are simulated, each with the median longest run of its kind.")
    return True


def _scale(factor: float) -> None:
    flips = round(st.session_state["run_flips"] * factor)
    st.session_state["run_flips"] = min(max(flips, 1), MAX_FLIPS)


_NEXT_FLIP = Question(
    "A fair coin has just come up heads three times in a row.",
    "What is the chance that the next flip is tails?",
    ("40%", "50%", "75%", "94%"),
    answer=1,
)


def gamblers_fallacy(place: Place) -> bool:
    picture = tag("div", "picture", tape(parse_flips("THHH"), columns=4, phone_columns=4))
    if not ask(_NEXT_FLIP, place, picture):
        return False
    people = peoples_switching()
    headline("50%: a coin has no memory")
    left, right = st.columns([2, 1], gap="large")
    with left:
        show_large(figures.switching(people), "switches")
    with right:
        moral(
            "The gambler's fallacy is the feeling that a switch falls due, and people act on it: "
            "they cut short runs off too often.",
            "A coin is never due, and never hot either, unlike the streaky people who make most "
            "of the long runs.",
        )
    st.caption(
        f"The first {FIRST_FLIPS} flips of {people.people} people, pooled, with 95% intervals. "
        f"Data: {plain(people.credit)}."
    )
    return True


_COINS = 15
_GAP = Question(
    "After 100 flips of a fair coin, the counts of heads and tails are 8 apart on average.",
    "How far apart are they after 10,000 flips?",
    ("Level", "About 1", "About 8", "About 80"),
    answer=3,
)


def evening_out(place: Place) -> bool:
    if not ask(_GAP, place):
        return False
    title, stage = st.container(), st.container()
    left, right = st.columns([2, 1], gap="large")
    with left:
        moral(
            "The “law of averages” says that a surplus of heads will be paid back in tails.",
            "It is only diluted: the gap grows like the square root of the flips, so its share "
            "shrinks.",
        )
    with right:
        flips = pick_size(f"Flips of {_COINS} simulated coins", (100, 1000, 10_000, 10**6), 10_000)

    with title:
        headline(f"About {mean_gap(flips):,.0f} apart, after {flips:,} flips")
    records = flip_coins(flips, _COINS, rng=flips)
    gap, share = stage.columns(2, gap="large")
    with gap:
        show_large(figures.growing_gap(records).update_xaxes(nticks=6), "gap")
    with share:
        show_large(figures.settling_share(records).update_xaxes(nticks=6), "share")
    return True


_BIAS = Question(
    "You toss an ordinary coin and catch it.",
    "Starting heads up, how often does it land heads?",
    ("Exactly 50%", "51%", "55%", "60%"),
    answer=1,
)


def same_side_bias(place: Place) -> bool:
    if not ask(_BIAS, place):
        return False
    headline("About 51%: it tends to land as it started")
    left, right = st.columns([2, 1], gap="large")
    with left:
        show_large(figures.published_rates(), "same-side")
    with right:
        moral(
            "We take a fair coin to mean a fair toss, but a tossed coin wobbles and spends a "
            "little longer with its starting side up.",
            "Neither heads nor tails is favoured, so the toss is fair if the caller cannot see "
            "how it starts.",
        )
    st.caption(
        f"{PUBLISHED_TOSSES:,} real tosses, pooled, with 95% intervals; some tossers have more "
        "bias and some none. Data: Bartoš et al., arXiv:2310.04153."
    )
    return True


def tosses_to_see_it(place: Place) -> bool:
    from fakecoin.study.planning import Plan  # SciPy is slow to import.

    plan = Plan()
    assert plan.size
    sizes = 100, 500, 4000, plan.size.tosses
    question = Question(
        "You want to check that 51% for yourself.",
        "How many tosses give you a good chance of seeing it?",
        [f"{size:,}" for size in sizes],
        answer=3,
    )
    if not ask(question, place):
        return False
    title = st.container()
    left, right = st.columns([2, 1], gap="large")
    with right:
        moral(
            "When a few hundred tosses show no bias, we conclude that there is none.",
            "Luck hides a small effect: strong evidence for this one, four times in five, takes "
            f"{plan.size.tosses:,} tosses.",
        )
        tosses = pick_size("Tosses", (*sizes, 100_000), plan.size.tosses)
    with title:
        headline(f"{tosses:,} tosses show it {_chance(plan.chance_with(tosses))} of the time")

    with left:
        least = plan.least_rate(tosses)
        show_large(figures.bells(tosses, least), "power")
        st.caption(
            f"Shaded: the studies that see the bias. They find over {least:.1%}, which makes "
            "the odds on a bias 10 to 1."
        )
    return True


def _chance(chance: float) -> str:
    if chance < 0.01:
        return "under 1%"
    return f"{chance:.0%}" if chance < 0.99 else "over 99%"
