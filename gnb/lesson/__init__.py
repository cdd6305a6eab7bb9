"""The textbook calculation: an editable table, a model of all its rows, and the written working."""
