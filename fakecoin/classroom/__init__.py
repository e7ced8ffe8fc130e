"""The real-or-fake experiment with a whole class: rooms, their storage and their results."""

from fakecoin.classroom.database import Database, StorageError
from fakecoin.classroom.instructor import Instructor
from fakecoin.classroom.room import Coin, Entry, NoSuchRoomError, Room, RoomKind, Stage, Task
from fakecoin.classroom.student import Seat, Student
from fakecoin.classroom.study_room import Brief, Owner, Tosser

__all__ = [
    "Brief",
    "Coin",
    "Database",
    "Entry",
    "Instructor",
    "NoSuchRoomError",
    "Owner",
    "Room",
    "RoomKind",
    "Seat",
    "Stage",
    "StorageError",
    "Student",
    "Task",
    "Tosser",
]
