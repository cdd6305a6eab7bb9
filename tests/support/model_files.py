"""Frozen model files, and ways to alter one."""

import hashlib
import json
from pathlib import Path

import pandas as pd

FIXTURES = Path(__file__).parents[1] / "persistence" / "fixtures"
FORMAT_1 = (FIXTURES / "format-1.json").read_bytes()
FORMAT_1_PREDICTIONS = pd.read_csv(FIXTURES / "format-1-predictions.csv")


def compute_documented_checksum(stored):
    canonical = json.dumps(stored, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def rewrite_whole_floats(content):
    """Write 1.0 as 1, as JavaScript and jq 1.6 do."""

    def parse_float(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(content, parse_float=parse_float), indent=2).encode()


def mutate_node(node, rng):
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.85:
        mutate_node(node[key], rng)
    elif rng.random() < 0.2:
        del node[key]
    else:
        node[key] = rng.choice(
            [None, -1, 0, 0.5, 1e308, -1e308, 10**30, "", "x", [], {}, [[]], True, [1, 2]]
        )
