"""The real-or-fake experiment with a whole class: rooms, their storage and their results."""

from fakecoin.classroom.database import Database, StorageError
from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import Coin, Entry, Kind, NoSuchRoomError, Room, Stage, Task
from fakecoin.classroom.student import Seat, Student

__all__ = [
    "Coin",
    "Database",
    "Entry",
    "Instructor",
    "Kind",
    "NoSuchRoomError",
    "Room",
    "Seat",
    "Stage",
    "StorageError",
    "Student",
    "Task",
]
