"""A simulated class, for an instructor who is alone."""

import secrets

import numpy as np

from fakecoin.classroom.database import Database
from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import Coin, Task
from fakecoin.classroom.student import Student
from fakecoin.detect import learned_filter
from fakecoin.flips import HEADS, to_text
from fakecoin.simulate import TossedCoin

SIMULATED_STUDENTS = 24


def open_simulated_room(
    database: Database,
    length: int,
    *,
    everyone_fakes: bool = False,
    pairs: bool = False,
    rng: int | None = None,
) -> Instructor:
    """A room whose students have finished. Its fakers come from the learned model of people."""
    instructor = Instructor.open_room(
        database, length, everyone_fakes=everyone_fakes, pairs=pairs, simulated=True
    )
    generator = np.random.default_rng(rng)
    fakes = learned_filter().sample(length, SIMULATED_STUDENTS, rng=generator)
    # The first toss only says which side is up at the start.
    tosses = TossedCoin().sample(1 + length, SIMULATED_STUDENTS, rng=generator)
    for index in generator.permutation(SIMULATED_STUDENTS):
        student = Student(database, instructor.code, secrets.token_urlsafe())
        if student.join(f"Student {index + 1}").task is Task.FAKE:
            student.save(to_text(fakes[index]))
            if not pairs:
                continue
            student = student.begin_second()
        student.choose_coin(Coin.HEADS_UP if tosses[index, 0] == HEADS else Coin.TAILS_UP)
        student.save(to_text(tosses[index, 1:]))
    return instructor
