"""How well a model predicts rows that it was not trained on. Results are plain data."""
