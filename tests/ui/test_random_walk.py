"""Seeded sessions that operate random widgets. Run longer with --rounds."""

import random

import pytest

from tests.support.app import (
    VIEWS,
    commit_live_value,
    get_headline,
    get_live_view,
    get_live_views,
    get_text,
    open_page,
    run_app,
    start_app,
    upload_file,
)
from tests.support.samples import make_mixed_dataset

X, Y = make_mixed_dataset(60)
MARKUP_ROWS = b"".join(
    b"%d,%d,%d.5,<b>%d,%s\n" % (n * 7 % 5, n % 4, n * n, n % 2, b">50K" if n % 3 else b"[x](y)")
    for n in range(30)
)
FILES = [
    ("mixed.csv", X.assign(outcome=Y).to_csv(index=False).encode()),
    ("tiny.csv", b"h,w,class\n1,7,a\n2,7,a\n5,7,b\n6,7,b\n"),
    ("singleton.csv", b"x,y,class\n1,,a\n2,,a\n3,,a\n1e9,4,b\n5,1e-9,c\n6,3,c\n7,2,c\n"),
    ("categories.csv", b"c,d,class\n" + b"red,x,1\nblue,,2\nred,y,10\nblue,y,1\n" * 5),
    ("markup.csv", b"Row,Class,open,*a*,label\n" + MARKUP_ROWS),
    ("empty.csv", b""),
]
NUMBERS = [None, 0.0, -1.0, 0.004, 3.0, 51.0, 1e9, -1e15]
WIDGET_TYPES = (
    "button",
    "toggle",
    "slider",
    "number_input",
    "text_area",
    "multiselect",
    "selectbox",
    "select_slider",
    "radio",
    "button_group",
)


def set_random_value(widget, rng):
    match widget.type:
        case "button":
            widget.click()
        case "toggle":
            widget.set_value(not widget.value)
        case "slider":
            widget.set_value(rng.choice([5, 10, 30, 50, 90, 95]))
        case "number_input" if widget.label == "Seed":
            widget.set_value(rng.randrange(1_000))
        case "number_input":
            widget.set_value(rng.choice([0.001, 1.0, 50.0] if widget.proto.has_min else NUMBERS))
        case "text_area":
            widget.set_value(rng.choice(["", "win win free", "zzz 好", "**x**"]))
        case "multiselect":
            widget.set_value(
                rng.sample(widget.options, rng.randint(0, min(4, len(widget.options))))
            )
        case "select_slider":
            option = rng.choice(widget.options)
            widget.set_value(
                round(float(option[:-1]) / 100, 12) if "%" in option else float(option)
            )
        case _ if widget.options and widget.label not in ("Against", "Setting"):
            widget.set_value(rng.choice(widget.options))


def has_live_error(app):
    return any("error" in (view["result"] or {}) for view in get_live_views(app.main).values())


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_raise_no_exception(seed, rounds):
    rng, app, screens = random.Random(seed), start_app(), set()
    for _ in range(60 * rounds):
        action_draw = rng.random()
        if action_draw < 0.35:
            page = rng.choice(list(VIEWS))
            name = rng.choice(list(VIEWS[page]))
            open_page(app, page, **{name: rng.choice(VIEWS[page][name])})
        elif action_draw < 0.41:
            upload_file(app, rng.choice(FILES))
        elif action_draw < 0.7 and any(key.startswith("row-form") for key in get_live_views(app)):
            field = rng.choice(get_live_view(app, "row-form")["props"]["fields"])
            entries = [*NUMBERS, "4,9", "win win free", "zzz 好", "**x**", *field["categories"]]
            commit_live_value(app, "row-form", {field["name"]: rng.choice(entries)})
        else:
            block = rng.choice([app.main, app.sidebar])
            widgets = [
                widget
                for widget_type in WIDGET_TYPES
                for widget in block.get(widget_type)
                if not widget.disabled and "comparison" not in widget.label
            ]
            if widgets:
                set_random_value(rng.choice(widgets), rng)
                run_app(app)
        assert app.main.warning or app.main.error or has_live_error(app) or get_headline(app)
        screens.add(get_text(app))
    assert len(screens) > 20
