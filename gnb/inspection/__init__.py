"""What a fitted model has learned, and why it gives an answer. Results are plain data."""
