"""Seeded exercises: their tables, the steps of a solution, marking, and printable sheets."""
