"""Files that users download."""
