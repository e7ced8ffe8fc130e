"""A toss study as sentences, tables, charts, JSON and files, all from one ``Analysis``."""
