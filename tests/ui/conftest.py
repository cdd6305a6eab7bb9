import hashlib
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import streamlit as st

from gnb.data.builtin import REMOTE_FILES
from tests.support.samples import make_mixed_dataset


@pytest.fixture(scope="module", autouse=True)
def stub_downloads(temporary_cache_directory):
    """Replace the two data sets that would come from the network with synthetic ones."""
    X, y = make_mixed_dataset(96)
    recordings = X.select_dtypes("number").fillna(0).assign(status=(y == "yes") * 1)
    recordings.insert(0, "name", [f"phon_S{index % 16}_{index}" for index in range(96)])
    labels, texts = np.where(y == "yes", "spam", "ham"), X["note"].fillna("ok")
    messages = "".join(f"{label}\t{text}\n" for label, text in zip(labels, texts, strict=True))
    contents = {"Parkinson's voice": recordings.to_csv(index=False), "SMS spam": messages}
    with pytest.MonkeyPatch.context() as patch:
        for name, content in contents.items():
            digest = hashlib.sha256(content.encode()).hexdigest()
            remote = replace(REMOTE_FILES[name], url="http://127.0.0.1:0/unused.zip", sha256=digest)
            (Path(os.environ["GNB_DATA_DIR"]) / remote.member).write_bytes(content.encode())
            patch.setitem(REMOTE_FILES, name, remote)
        yield
    st.cache_resource.clear()
