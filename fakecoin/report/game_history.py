"""A player's history in plain words: records, a trend, and habits with how to mend them."""

from dataclasses import dataclass
from statistics import mean

from fakecoin.detect.habits import HABITS, SharedHabit
from fakecoin.game.history import History, Played, Record, lasting_habits
from fakecoin.game.round import opponent_title
from fakecoin.report.game import ORIGIN_BADGES
from fakecoin.wording import counted

LISTED_GAMES = 10
TREND_GAMES = 20
_COMPARED_GAMES = 5

MENDS = {
    "side": ("Give tails its turn.", "Give heads its turn."),
    "switching": (
        "Stay on the same side more often: a coin does so half the time.",
        "Change sides more often: a coin does so half the time.",
    ),
    "runs": (
        "When a run feels too long, let it go on half the time.",
        "End a run half the time, however short it is.",
    ),
    "zigzags": (
        "Break a zigzag with a double, half the time.",
        "Let a zigzag go on half the time, even if it looks too neat.",
    ),
    "echoes": ("Your fingers have a rhythm. Slow down, and choose each flip afresh.",) * 2,
    "patterns": ("When you notice that opening, finish it the other way half the time.",) * 2,
    "balance": (
        "Stop keeping count: a coin never makes up for a lead.",
        "Give the side that is behind an equal chance.",
    ),
}
"""For each family of habits: for a player who follows its rules, and for one who defies them."""


@dataclass(frozen=True)
class ShownRecord:
    opponent: str
    length: int | None
    title: str
    brief: str
    """To stand beside the count of flips."""
    figures: list[tuple[str, str]]
    bars: list[tuple[int, bool]]
    """The flips lasted in the latest games, and whether each ended in a catch."""
    trend: str


@dataclass(frozen=True)
class ShownHistory:
    records: list[ShownRecord]
    habits: list[tuple[str, str]]
    """What the player does, and how to mend it."""
    games: list[tuple[str, str]]
    """A line and a replay code, newest first."""


def shown_history(history: History) -> ShownHistory:
    decided = [one for one in history if one.lasted is not None]
    levels = dict.fromkeys((one.opponent, one.length) for one in decided if one.origin == "typed")
    return ShownHistory(
        records=[_record(Record.of(history, *level), *level) for level in levels],
        habits=[_habit(habit) for habit in lasting_habits(history)],
        games=[(_summary(one), one.code) for one in reversed(decided[-LISTED_GAMES:])],
    )


def _level(opponent: str, length: int | None) -> str:
    return f"{opponent_title(opponent)}, {f'{length} flips' if length else 'survival'}"


def _record(record: Record, opponent: str, length: int | None) -> ShownRecord:
    best = f"{max(record.scores):,}"
    figures = [(best, "best"), (f"{len(record.games):,}", "played")]
    if length:
        figures += [
            (f"{record.wins:,}", "won"),
            (f"{record.streak:,}", "streak"),
            (f"{record.best_streak:,}", "best streak"),
        ]
    return ShownRecord(
        opponent,
        length,
        title=_level(opponent, length),
        brief=f"Streak {record.streak:,}" if length and record.wins else f"Best {best}",
        figures=figures,
        bars=[(one.lasted or 0, one.caught) for one in record.games[-TREND_GAMES:]],
        trend=_trend(record.scores),
    )


def _trend(scores: list[int]) -> str:
    count = min(len(scores) // 2, _COMPARED_GAMES)
    if count < 2:
        return "Each bar is the flips that you lasted in one game."
    now, then = round(mean(scores[-count:])), round(mean(scores[-2 * count : -count]))
    change = "as" if now == then else f"{'up' if now > then else 'down'} from {then:,}"
    return (
        f"You lasted {counted(now, 'flip')} on average in your last {count} games, "
        f"{change} in the {count} before."
    )


def _habit(habit: SharedHabit) -> tuple[str, str]:
    defies = any(habit.deed == rule.defies for rule in HABITS)
    sentence = f"{habit.deed} {habit.fakers.share:.0%} of the time."
    return sentence, MENDS[habit.family][defies]


def _summary(game: Played) -> str:
    lasted = game.lasted or 0
    if not game.length:
        outcome = f"lasted {counted(lasted, 'flip')}"
    else:
        outcome = f"caught at flip {lasted + 1:,}" if game.caught else "survived"
    badge = ORIGIN_BADGES[game.origin].lower()
    return f"{_level(game.opponent, game.length)}: {outcome}{f' ({badge})' if badge else ''}"
