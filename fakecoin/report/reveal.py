"""The reveal of a class: its slides, its plot, a student's own verdict, and the class's record."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from statistics import median_high
from typing import Any

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from fakecoin.classroom.results import (
    Guess,
    PairResult,
    Result,
    best_fakers,
    judge_class,
    pair_accuracy,
    pair_up,
    real_coins,
    switch_rate,
)
from fakecoin.classroom.room import SIDES, Coin, Entry, Room, Stage, Task, by_student
from fakecoin.detect.habits import Count, SharedHabit, shared_habits
from fakecoin.detect.live import CAUGHT_ODDS, MIN_FLIPS
from fakecoin.files.export import rows_to_csv
from fakecoin.files.layout import FORMAT_VERSION, Role
from fakecoin.flips import Flips, longest_run
from fakecoin.report import colours
from fakecoin.report.charts import chart, chart_text
from fakecoin.report.classroom import card, flip_tape, heading, number, roster
from fakecoin.report.html import tag
from fakecoin.wording import chance_text, counted

LARGE_CLASS = 40
"""More names than this need the whole screen."""
PAGE_OF_NAMES = 70
"""More than this on one screen cannot be read from the back of a hall."""
MEDALS = ("1st", "2nd", "3rd")
MAX_PLACES = 9
TOP_RUN = 14
"""Longer runs are drawn at this height, so that one held key does not flatten the plot."""

_NUDGE = 0.3
_OUTLINE = {"color": "white", "width": 1.5}


@dataclass(frozen=True)
class _Look:
    name: str
    tone: str
    colour: str
    symbol: str
    meaning: str = ""


_GUESSES = {
    Guess.CAUGHT: _Look("Caught", "fake", colours.FAKE, "diamond", "the evidence was strong"),
    Guess.SUSPECTED: _Look("Suspected", "suspect", colours.HEADS, "square", "likelier faked"),
    Guess.NOT_CAUGHT: _Look("Not caught", "real", colours.REAL, "circle", "could well be a coin"),
}
_TRUTHS = {
    Task.FAKE: _Look("Faked", "fake", colours.FAKE, "diamond", "faked"),
    Task.TOSS: _Look("Tossed a coin", "real", colours.REAL, "circle", "coin"),
    Task.UNKNOWN: _Look("Not known", "unknown", colours.NEUTRAL, "square", "?"),
}
_EVERYONE = _Look("The class", "", colours.ACCENT, "circle")


@dataclass(frozen=True)
class Slide:
    """The guesses or the truth."""

    heading: Markup
    pages: list[Markup]
    """Of names."""
    note: str
    """How far the detector can be trusted."""
    is_large: bool


def class_heading(room: Room, entries: Sequence[Entry]) -> Markup:
    each = "one of your sequences" if room.pairs else "one of you"
    detail = f"Each dot is {each}. The grey cloud is where real coins land."
    if unfinished := sum(room.progress(own) < 1 for own in by_student(entries).values()):
        detail += (
            f" Waiting for flips from {counted(unfinished, 'student')}: any still on a phone come "
            f"in if you reopen the room. Until then, each is judged on what has arrived, "
            f"if that is {MIN_FLIPS} or more."
        )
    is_secret = not (room.everyone_fakes or room.pairs)
    return heading("Who is faking?" if is_secret else "Who looks like a coin?", detail)


def guesses_slide(results: Sequence[Result], *, truth: bool) -> Slide:
    """The class in three groups. With ``truth`` each name turns over where it stands."""
    is_large, guesses = len(results) > LARGE_CLASS, Counter(result.guess for result in results)
    known = [result for result in results if result.is_known]
    if truth:
        fakers = [result for result in results if result.faked]
        escaped = sum(not result.guessed_right for result in fakers)
        detail = f"{escaped} of {counted(len(fakers), 'faker')} slipped past it. "
        detail += "Filled names faked, and a ring marks a wrong guess."
        top = _score(
            sum(result.guessed_right for result in known), len(known), len(results), detail
        )
    else:
        caught, suspected = (guesses[one] or "nobody" for one in (Guess.CAUGHT, Guess.SUSPECTED))
        beside = " Beside a name is the flip at which it caught you, or its chance that you faked."
        top = heading(
            f"The detector has caught {caught} and suspects {suspected}",
            f"It saw nothing but the flips.{'' if is_large else beside}",
        )
    ranked = sorted(results, key=lambda result: -result.log_evidence)
    groups = {
        (look.name, look.meaning): [
            _name(result, truth=truth)
            # In a crowd, a student finds their name by the alphabet.
            for result in (results if is_large else ranked)
            if result.guess is guess
        ]
        for guess, look in _GUESSES.items()
    }
    honest = [result for result in known if truth and not result.faked]
    return Slide(top, _pages(groups, is_large), _by_chance(len(results), honest), is_large)


def pairs_slide(pairs: Sequence[PairResult], *, truth: bool) -> Slide:
    """The class in two groups, by the sequence that the detector takes for the made-up one."""
    is_large, known = len(pairs) > LARGE_CLASS, [pair for pair in pairs if pair.is_known]
    if truth:
        right = sum(pair.guessed_right for pair in known)
        fooled = f"{len(known) - right} fooled it: their names are filled and ringed."
        detail = fooled if right < len(known) else "Nobody fooled it."
        top = _score(right, len(known), len(pairs), detail)
    else:
        beside = "" if is_large else " Beside a name is how sure it is."
        top = heading("Which of your two is made up?", f"The detector saw only the flips.{beside}")
    groups = {
        (f"It says {side}", "is the made-up one"): [
            _pair_name(pair, truth=truth) for pair in pairs if pair.pick.entry.side == side
        ]
        for side in SIDES
    }
    flips, measured = pair_accuracy(median_high(pair.length for pair in pairs))
    note = (
        "On {people} people it had never seen, against real tosses, it picked right "
        "{value:.0%} of the time at {flips} flips (95% interval {low:.0%} to {high:.0%})."
    )
    return Slide(top, _pages(groups, is_large), note.format(flips=flips, **measured), is_large)


def _score(right: int, known: int, everyone: int, detail: str) -> Markup:
    if not known:
        return heading("Nobody has owned up yet", "Go back a step, and mark who faked.")
    unknown = f" Left out, as not known: {everyone - known}." if known < everyone else ""
    return heading(f"It was right about {right} of {known}", detail + unknown)


_Name = tuple[str, str, str]
"""A nickname, its classes, and the small print beside it."""


def _name(result: Result, *, truth: bool) -> _Name:
    if not truth:
        return result.entry.nickname, f"pops {_GUESSES[result.guess].tone}", _standing(result)
    look = _TRUTHS[result.entry.task]
    ring = "wrong" if result.is_known and not result.guessed_right else ""
    return result.entry.nickname, f"turns {look.tone} {ring}", look.meaning


def _pair_name(pair: PairResult, *, truth: bool) -> _Name:
    if not truth:
        return pair.nickname, "pops chosen", chance_text(pair.p_pick)
    if not pair.is_known:
        return pair.nickname, "turns unknown", "?"
    if pair.guessed_right:
        return pair.nickname, "turns real", "right"
    return pair.nickname, "turns fake wrong", "fooled it"


def _pages(groups: dict[tuple[str, str], list[_Name]], is_large: bool) -> list[Markup]:
    """As few as will do, and about equally full."""
    names = [(group, name) for group, members in groups.items() for name in members]
    size = math.ceil(len(names) / math.ceil(len(names) / PAGE_OF_NAMES))
    return [_page(names[at : at + size], is_large) for at in range(0, len(names), size)]


def _page(names: Sequence[tuple[tuple[str, str], _Name]], is_large: bool) -> Markup:
    # When each name appears in the slide's animation, from 0 to 1.
    turns = iter(np.linspace(0, 1, len(names)))
    sections = []
    for (title, meaning), members in groupby(names, key=itemgetter(0)):
        chips = [
            tag("li", style, tag("bdi", "", name), tag("small", "", label), turn=next(turns))
            for _, (name, style, label) in members
        ]
        sections += [tag("h3", "", title, tag("small", "", meaning)), roster(chips)]
    return tag("div", f"class-groups class-fit {'crowd' if is_large else ''}", *sections)


def _standing(result: Result) -> str:
    """The evidence may fall after a catch, so the final chance would seem to deny it."""
    return f"at flip {result.caught_at}" if result.caught_at else chance_text(result.p_faker)


def _by_chance(everyone: int, honest: Sequence[Result]) -> str:
    """Before the truth, the number of honest students is still a secret."""
    rate = f"It catches at most {1 / CAUGHT_ODDS:.0%} of real coins"
    expected = f"up to {(len(honest) or everyone) / CAUGHT_ODDS:.1f}"
    if not honest:
        return f"{rate}. Had all been honest, chance alone would accuse {expected} on average."
    return (
        f"{rate}: on average {expected} of {counted(len(honest), 'honest student')}. "
        f"Here it caught {sum(not result.guessed_right for result in honest)}."
    )


def class_figure(room: Room, results: Sequence[Result]) -> go.Figure:
    """Switches against longest run, over a cloud of real coins. It shows what the stage allows."""
    groups = {_EVERYONE: list(results)}
    if room.stage >= Stage.TRUTH:
        groups = {look: [r for r in results if r.entry.task is t] for t, look in _TRUTHS.items()}
    elif room.stage >= Stage.GUESSES and room.pairs:
        picks = [pair.pick for pair in pair_up(results)]
        groups = {
            _Look("It says made up", "", colours.FAKE, "diamond"): picks,
            _Look("The others", "", colours.REAL, "circle"): [r for r in results if r not in picks],
        }
    elif room.stage >= Stage.GUESSES:
        groups = {look: [r for r in results if r.guess is g] for g, look in _GUESSES.items()}
    size, named = 12 if len(results) > LARGE_CLASS else 20, room.stage >= Stage.GUESSES
    cloud = _cloud(real_coins(median_high(len(result.flips) for result in results)))
    dots = [_dots(look, group, size, named) for look, group in groups.items() if group]
    figure = chart([cloud, *dots], x="Share of switches", y="Longest run")
    runs = list(range(2, TOP_RUN + 1, 2))
    figure.update_layout(height=None, legend={"itemsizing": "constant"})
    figure.update_xaxes(tickformat=".0%")
    figure.update_yaxes(
        range=[0.4, TOP_RUN + 0.7], tickvals=runs, ticktext=[*runs[:-1], f"{TOP_RUN}+"]
    )
    return figure


def _cloud(coins: Flips) -> dict[str, Any]:
    # Both measures come in steps; spreading each coin over its step turns the grid into a cloud.
    across, up = np.random.default_rng(0).uniform(-0.5, 0.5, (2, len(coins)))
    return {
        "x": switch_rate(coins) + across / (coins.shape[1] - 1),
        "y": np.minimum(longest_run(coins), TOP_RUN) + up,
        "name": f"{len(coins):,} simulated real coins",
        "mode": "markers",
        "marker": {"color": colours.faded(colours.NEUTRAL, 0.25), "size": 8},
        "hoverinfo": "skip",
    }


def _dots(look: _Look, results: Sequence[Result], size: int, named: bool) -> dict[str, Any]:
    runs = np.array([longest_run(result.flips) for result in results])
    # Equal students would hide each other; each keeps the same nudge from step to step.
    nudges = np.array(
        [random.Random(result.entry.id).uniform(-_NUDGE, _NUDGE) for result in results]
    )
    return {
        "x": [float(switch_rate(result.flips)) for result in results],
        "y": np.minimum(runs, TOP_RUN) + nudges,
        "name": look.name,
        "mode": "markers",
        "marker": {"color": look.colour, "symbol": look.symbol, "size": size, "line": _OUTLINE},
        "customdata": [
            [chart_text(result.entry.name) if named else "Someone", int(run), len(result.flips)]
            for result, run in zip(results, runs, strict=True)
        ],
        "hovertemplate": "<b>%{customdata[0]}</b><br>%{x:.0%} switches in %{customdata[2]} flips"
        "<br>longest run %{customdata[1]}<extra></extra>",
    }


def best_fakers_slide(results: Sequence[Result]) -> Markup:
    if not (ranking := best_fakers(results)):
        return heading("No fakers to rank", "Nobody is known to have made up enough flips.")
    detail = "First the uncaught, by the lowest chance of a faker. Then whoever was caught latest."
    places = list(enumerate(ranking[:MAX_PLACES]))
    podium = tag("div", "class-podium", *(_on_podium(*one) for one in places[: len(MEDALS)]))
    runners_up = roster(_runner_up(*one) for one in places[len(MEDALS) :])
    return heading("The best fakers", detail) + tag("div", "class-fit", podium, runners_up)


def _on_podium(place: int, result: Result) -> Markup:
    medal = tag("span", "medal", MEDALS[place])
    name = tag("h2", "", tag("bdi", "", result.entry.nickname))
    verdict = tag("p", "", _outcome(result))
    return tag("div", "class-place", medal, name, verdict, flip_tape(result.flips), place=place)


def _runner_up(place: int, result: Result) -> Markup:
    name = tag("bdi", "", result.entry.nickname)
    return tag("li", "", f"{place + 1}. ", name, tag("small", "", _outcome(result)))


def _outcome(result: Result) -> str:
    return f"caught {_standing(result)}" if result.caught_at else f"{_standing(result)} faker"


def habits_slide(results: Sequence[Result]) -> Markup:
    habits = shared_habits(
        [result.flips for result in results if result.faked],
        [result.flips for result in results if result.entry.task is Task.TOSS],
    )
    if not habits:
        return heading("No habits to show", "A coin has none, and nobody is known to have faked.")
    detail = "A coin has no memory; people do. Each bar shows how often, and the line marks a coin."
    rows = tag("div", "class-habits class-fit", *map(_habit_row, habits))
    return heading("Fakers, here is what you have in common", detail) + rows


def _habit_row(habit: SharedHabit) -> Markup:
    def bar(count: Count, tone: str, who: str) -> str:
        if count.share is None:
            return ""
        label = tag("span", "", tag("b", "", f"{count.share:.0%}"), f" {who}")
        return tag("div", f"bar {tone}", label, share=count.share)

    strength = "beyond chance" if habit.beyond_chance else "could be chance"
    sharing = f"shared by {habit.shared_by.times} of {counted(habit.shared_by.out_of, 'faker')}"
    words = tag("div", "", tag("h3", "", habit.deed), tag("small", "", f"{sharing} · {strength}"))
    bars = bar(habit.fakers, "fake", "fakers"), bar(habit.honest, "real", "honest")
    return tag("section", "", words, tag("div", "bars", *bars, coin=habit.coin))


_VERDICTS = {
    (True, Guess.CAUGHT): ("fake", "Caught!", "The detector saw through your flips."),
    (True, Guess.SUSPECTED): ("suspect", "A close call", "You were suspected, but not caught."),
    (True, Guess.NOT_CAUGHT): ("real", "You got away with it", "The detector took you for a coin."),
    (False, Guess.CAUGHT): ("fake", "Wrongly accused!", "Even a real coin can look made up."),
    (False, Guess.SUSPECTED): ("suspect", "A close call", "Not caught, though it had its doubts."),
    (False, Guess.NOT_CAUGHT): ("real", "Not caught", "Nor should you be: your flips were real."),
}
_PAIR_VERDICTS = {
    True: ("fake", "It could tell", "The detector picked out the flips that you made up."),
    False: ("real", "You fooled it!", "The detector took your real tosses for the made-up ones."),
}


def own_verdict(room: Room, result: Result, results: Sequence[Result]) -> Markup:
    """For a student's phone, once the truth is shown."""
    tone, title, detail = _VERDICTS[result.faked, result.guess]
    numbers = [
        number(str(result.caught_at), "flips until it caught you")
        if result.caught_at
        else number(chance_text(result.p_faker), "faker, said the detector")
    ]
    for pair in pair_up(results):
        if result in pair.sides:
            tone, title, detail = _PAIR_VERDICTS[pair.guessed_right]
            numbers = [number(chance_text(pair.p_pick), "sure, said the detector")]
    if room.stage >= Stage.FAKERS and result in (ranking := best_fakers(results)):
        numbers += [number(f"#{ranking.index(result) + 1}", f"of {counted(len(ranking), 'faker')}")]
    return card(title, detail, *numbers, flip_tape(result.flips), style=f"large {tone}")


_HEADINGS = ["id", "source", "label", "task", "guess", "p_faker", "flips", Role.FORMAT_VERSION]
_HEADINGS += ["participant", "entered", "finished_at"]
_LABELS = {Task.FAKE: "fake", Task.TOSS: "real", Task.UNKNOWN: None}
_TASKS = {Task.FAKE: "make up", Task.TOSS: "toss", Task.UNKNOWN: "not known"}
_TOSSES = {
    Coin.HEADS_UP: "toss by hand, heads up first",
    Coin.TAILS_UP: "toss by hand, tails up first",
    Coin.ON_SCREEN: "toss on screen",
}


def class_table(room: Room, entries: Sequence[Entry]) -> list[dict[str, object]]:
    """A row for every entry, even an empty one, so that it is a record of who took part."""
    results = {result.entry.id: result for result in judge_class(entries)}
    guesses = {key: result.guess.value for key, result in results.items()}
    for pair in pair_up(results.values()):
        guesses |= {r.entry.id: "made up" if r is pair.pick else "real" for r in pair.sides}
    return [
        {
            "id": entry.name,
            "source": room.label,
            "label": _LABELS[entry.task],
            "task": _TOSSES[entry.coin] if entry.coin else _TASKS[entry.task],
            "guess": guesses.get(entry.id, "too short"),
            "p_faker": round(result.p_faker, 4) if (result := results.get(entry.id)) else None,
            "flips": entry.flips,
            Role.FORMAT_VERSION: FORMAT_VERSION,
            "participant": entry.nickname,
            "entered": "by the instructor" if entry.on_paper else "by phone",
            "finished_at": entry.finished_at
            and datetime.fromtimestamp(entry.finished_at, UTC).isoformat(),
        }
        for entry in entries
    ]


def class_csv(room: Room, entries: Sequence[Entry]) -> bytes:
    rows = class_table(room, entries)
    return rows_to_csv(_HEADINGS, ([row[heading] for heading in _HEADINGS] for row in rows))
