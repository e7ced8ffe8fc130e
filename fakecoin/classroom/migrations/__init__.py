"""Alembic's scripts. They run by themselves when a database is first used."""
