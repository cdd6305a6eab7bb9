"""What each page shows. Views word and lay out results; they compute none."""
