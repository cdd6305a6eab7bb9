"""Points in a plane that a visitor edits, and the classifiers that are fitted to them."""
