"""The `gnb` command."""
