"""Alembic runs this on the connection that ``Database`` has already locked."""

from alembic import context

from fakecoin.classroom.schema import VERSION_TABLE

# The context is empty when anything but Alembic imports this file.
if hasattr(context, "config"):
    context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
    context.run_migrations()
