"""Rooms and their entries."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "classroom_rooms",
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("secret_hash", sa.String(64), nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("everyone_fakes", sa.Boolean, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("stage", sa.String(16), nullable=False),
        sa.Column("opened_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "classroom_entries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("room", sa.String(16), nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("nickname", sa.Text, nullable=False),
        sa.Column("task", sa.String(16), nullable=False),
        sa.Column("coin", sa.String(16)),
        sa.Column("flips", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["room"], ["classroom_rooms.code"], ondelete="CASCADE"),
        sa.UniqueConstraint("room", "token_hash", name="one_entry_a_student"),
        sqlite_autoincrement=True,
    )
