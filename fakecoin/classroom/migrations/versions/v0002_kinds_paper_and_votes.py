"""Kinds of room, sequences from paper, pairs, the time of finishing, and votes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, column in (
        ("rooms", sa.Column("kind", sa.String(16), nullable=False, server_default="CLASS")),
        ("rooms", sa.Column("pairs", sa.Boolean, nullable=False, server_default=sa.false())),
        ("entries", sa.Column("side", sa.String(1), nullable=False, server_default="")),
        ("entries", sa.Column("on_paper", sa.Boolean, nullable=False, server_default=sa.false())),
        ("entries", sa.Column("owns_up", sa.Boolean, nullable=False, server_default=sa.false())),
        ("entries", sa.Column("finished_at", sa.BigInteger)),
    ):
        op.add_column(f"classroom_{table}", column)
    op.create_table(
        "classroom_polls",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("room", sa.String(16), nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("step", sa.String(16), nullable=False),
        sa.Column("showing", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["room"], ["classroom_rooms.code"], ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_classroom_polls_room", "classroom_polls", ["room"])
    op.create_table(
        "classroom_votes",
        sa.Column("poll", sa.Integer, primary_key=True),
        sa.Column("token_hash", sa.String(64), primary_key=True),
        sa.Column("choice", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["poll"], ["classroom_polls.id"], ondelete="CASCADE"),
    )
