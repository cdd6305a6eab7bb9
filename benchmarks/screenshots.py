"""Regenerate the screenshots and the animation in docs/images: python -m benchmarks.screenshots"""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from tests.support.browser import (
    PROJECT_ROOT,
    create_page,
    get_bounding_box,
    launch_chromium,
    open_url,
    start_server,
)

_OUTPUT_DIRECTORY = PROJECT_ROOT / "docs" / "images"
_URL_PATHS = {
    "overview": "/",
    "playground": "/playground?scene=unequal-variances",
    "classify": "/classify?row=6.1,2.8,4.9,1.6",
}
_FRAME_COUNT = 28
_FRAME_MILLISECONDS = 110


def record_drag(page: Page) -> None:
    """Drag the petal width back and forth on the open Classify page, and save the frames."""
    box = get_bounding_box(page.get_by_role("slider", name="petal width (cm)"))
    y, frames = box["y"] + box["height"] / 2, []
    page.mouse.move(box["x"] + 0.6 * box["width"], y)
    page.mouse.down()
    for fraction in 0.55 + 0.25 * np.sin(np.linspace(0, 2 * np.pi, _FRAME_COUNT, endpoint=False)):
        page.mouse.move(box["x"] + fraction * box["width"], y)
        page.wait_for_timeout(200)
        screenshot = page.screenshot(clip={"x": 330, "y": 110, "width": 900, "height": 560})
        frames.append(Image.open(io.BytesIO(screenshot)).convert("RGB"))
    page.mouse.up()
    palette = frames[0].quantize(128)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    path = _OUTPUT_DIRECTORY / "drag.gif"
    first.save(path, save_all=True, append_images=others, duration=_FRAME_MILLISECONDS, loop=0)


def main() -> None:
    with launch_chromium() as browser, start_server() as server:
        page = create_page(browser)
        for name, url_path in _URL_PATHS.items():
            open_url(page, server.url + url_path)
            page.wait_for_timeout(2_000)  # CSS transitions of bars and buttons must finish.
            page.screenshot(path=_OUTPUT_DIRECTORY / f"{name}.png")
        record_drag(page)


if __name__ == "__main__":
    main()
