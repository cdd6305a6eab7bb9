import numpy as np
import pandas as pd
import pytest

import gnb


@pytest.mark.parametrize("difference", ["case", "other feature"])
def test_texts_that_are_equal_to_the_model_share_a_group(difference):
    rng = np.random.default_rng(0)
    words = [f"word{index}" for index in range(500)]
    texts = [" ".join(rng.choice(words, 12)) for _ in range(100)]
    first = pd.DataFrame({"text": texts, "score": rng.normal(size=100), "label": ["a", "b"] * 50})
    if difference == "case":
        second = first.assign(text=first["text"].str.upper() + "!")
    else:
        second = first.assign(score=rng.normal(size=100))
    content = pd.concat([first, second]).to_csv(index=False).encode()
    groups = gnb.read_table(content).to_dataset().groups
    assert groups[:100].tolist() == groups[100:].tolist()
    assert len(set(groups)) == 100
