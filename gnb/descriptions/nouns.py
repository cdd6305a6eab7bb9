"""What the rows of a data set are called."""

from gnb.data import Dataset
from gnb.i18n import ngettext


def format_row_noun(dataset: Dataset, count: int = 1) -> str:
    """Return the noun for `count` rows of `dataset`, without the number."""
    nouns = {
        "flower": ngettext("flower", "flowers", count),
        "wine": ngettext("wine", "wines", count),
        "tumour": ngettext("tumour", "tumours", count),
        "image": ngettext("image", "images", count),
        "penguin": ngettext("penguin", "penguins", count),
        "recording": ngettext("recording", "recordings", count),
        "message": ngettext("message", "messages", count),
    }
    return nouns.get(dataset.row_noun) or ngettext("row", "rows", count)
