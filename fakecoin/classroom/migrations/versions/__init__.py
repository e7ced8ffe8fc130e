"""One file for each change to the tables. A released file is never edited."""
