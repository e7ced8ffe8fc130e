"""The real-or-fake experiment with a whole class: rooms, their storage and their results."""

from fakecoin.classroom.database import Database, StorageError
from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import Coin, Entry, Kind, NoSuchRoomError, Room, Stage, Task
from fakecoin.classroom.student import Seat, Student
from fakecoin.classroom.study_room import Brief, Owner, Tosser

__all__ = [
    "Brief",
    "Coin",
    "Database",
    "Entry",
    "Instructor",
    "Kind",
    "NoSuchRoomError",
    "Owner",
    "Room",
    "Seat",
    "Stage",
    "StorageError",
    "Student",
    "Task",
    "Tosser",
]
