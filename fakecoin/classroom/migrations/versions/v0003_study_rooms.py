"""Study rooms: their briefs, their tossers with their tokens, and their sittings."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "classroom_briefs",
        sa.Column("room", sa.String(16), primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
        sa.Column("tossers", sa.Integer, nullable=False),
        sa.Column("target", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["room"], ["classroom_rooms.code"], ondelete="CASCADE"),
    )
    op.create_table(
        "classroom_tossers",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("room", sa.String(16), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["room"], ["classroom_rooms.code"], ondelete="CASCADE"),
    )
    op.create_table(
        "classroom_tokens",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        sa.Column("tosser", sa.String(16), nullable=False, index=True),
        sa.ForeignKeyConstraint(["tosser"], ["classroom_tossers.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "classroom_sittings",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("tosser", sa.String(16), nullable=False),
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("coin", sa.Text, nullable=False),
        sa.Column("start", sa.String(1), nullable=False),
        sa.Column("began", sa.String(19), nullable=False),
        sa.Column("entry", sa.Text, nullable=False),
        sa.Column("edits", sa.Integer, nullable=False),
        sa.Column("tosses", sa.Integer, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Column("saved_at", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["tosser"], ["classroom_tossers.id"], ondelete="CASCADE"),
        sa.UniqueConstraint("tosser", "id", name="one_row_a_sitting"),
    )
