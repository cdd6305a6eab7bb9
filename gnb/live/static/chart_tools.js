/** The buttons below every chart: zoom, full screen and export. They never cover the figure. */

import { createElement, createSvgElement, loadStyleSheet } from "./dom.js";

await loadStyleSheet(new URL("chart_tools.css", import.meta.url));

// A 16:9 slide at 96 pixels per inch. The PNG has 1920 x 1080 pixels.
const SLIDE = { width: 1280, height: 720 };
const PIXEL_RATIOS = { svg: 1, png: 1.5 };
// Figures lay out their margins and heights for this font size.
const BASE_FONT_SIZE = 13;
const MAX_FONT_SIZE = 22;
const LEGEND_HEIGHT = 56;
const AXIS_KEY = /^[xy]axis/;
const ICONS = {
  zoom: "M10 10l4.5 4.5M11.5 6.5a5 5 0 1 1-10 0a5 5 0 0 1 10 0M4 6.5h5M6.5 4v5",
  fullScreen: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};

/**
 * @typedef {import("./chart.js").Figure} Figure
 * @typedef {Record<string, number[]>} Zoom Ranges by axis name, such as "xaxis2".
 */

/** Copy the layout, which Plotly mutates, with its fonts and margins grown to `fontSize`.
 * @param {Figure} figure @param {number} fontSize @returns {Figure} */
function scaleFigure({ data, layout }, fontSize) {
  const scale = fontSize / BASE_FONT_SIZE;
  /** @param {string} key @param {unknown} value */
  function scaleProperty(key, value) {
    if (!/^margin$|font$/.test(key)) return value;
    const entries = Object.entries(Object(value)).map(([name, size]) => [
      name,
      typeof size === "number" && name !== "weight" ? Math.round(size * scale) : size,
    ]);
    return Object.fromEntries(entries);
  }
  const copyScaledSpec = (/** @type {object} */ spec) => JSON.parse(JSON.stringify(spec, scaleProperty));
  const scaled = copyScaledSpec(layout);
  // Plotly would make the axis titles a fifth larger, and they would collide in a narrow grid.
  for (const part of [scaled, ...Object.values(scaled).map((axis) => axis?.title)]) {
    if (part) part.font = { size: fontSize, ...part.font };
  }
  return { data: scale === 1 ? data : copyScaledSpec(data), layout: scaled };
}

/** @param {string} text */
function toFileName(text) {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
}

/** @param {string} label @param {string} content A key of `ICONS`, or text.
 * @param {() => unknown} onClick */
function createTool(label, content, onClick) {
  const path = Reflect.get(ICONS, content);
  const icon = path && createSvgElement("svg", { viewBox: "0 0 16 16" });
  icon?.append(createSvgElement("path", { d: path }));
  const attributes = { type: "button", title: label, "aria-label": label };
  const button = createElement("button", attributes, icon ?? content);
  button.addEventListener("click", onClick);
  return button;
}

/** Show `frame` in the top layer, which also works on a phone without the Fullscreen API.
 * @param {HTMLElement} frame @param {(isOpen: boolean) => void} onToggle
 * @param {AbortSignal} signal */
function createFullScreenToggle(frame, onToggle, signal) {
  function exitFullScreen() {
    if (frame.popover && document.fullscreenElement) document.exitFullscreen();
    frame.popover = null;
  }
  frame.addEventListener("toggle", (event) => {
    if (event.newState === "closed") exitFullScreen();
    onToggle(event.newState === "open");
  });
  const closePopover = () => frame.matches(":popover-open") && frame.hidePopover();
  const onChange = () => document.fullscreenElement || closePopover();
  document.addEventListener("fullscreenchange", onChange, { signal });
  signal.addEventListener("abort", exitFullScreen);
  return async () => {
    if (frame.popover) return closePopover();
    await document.documentElement.requestFullscreen?.().catch(() => undefined);
    frame.popover = "auto";
    frame.showPopover();
  };
}

/**
 * Wrap a chart's `element` in a frame with the toolbar.
 *
 * @param {HTMLElement} element @param {import("./mount.js").Live} live @param {string} name
 * @param {() => void} redrawFigure
 * @param {(figure: Figure, options: object) => Promise<string>} renderImage Returns a data URL.
 */
export function createChartTools(element, live, name, redrawFigure, renderImage) {
  const { labels } = live.chartSettings;
  /** @type {Figure} */
  let source = { data: [], layout: {} };
  /** @type {Zoom} */
  let zoom = {};
  let isZooming = false;
  const frame = createElement("div", { class: "chart-frame" }, element);
  const zoomButton = createTool(labels.zoom, "zoom", () => {
    isZooming = !isZooming;
    redrawFigure();
  });
  const resetButton = createTool(labels.resetZoom, labels.resetZoom, () => setZoom({}));
  const toggleFullScreen = createFullScreenToggle(frame, redrawFigure, live.signal);
  const fullScreenButton = createTool(labels.fullScreen, "fullScreen", toggleFullScreen);
  const toolbar = createElement("div", { class: "chart-toolbar live-output" });
  toolbar.append(
    resetButton,
    zoomButton,
    fullScreenButton,
    createTool(labels.svg, "SVG", () => downloadImage("svg")),
    createTool(labels.png, "PNG", () => downloadImage("png")),
  );
  resetButton.hidden = true;
  frame.append(toolbar);

  /** @param {Zoom} ranges */
  function setZoom(ranges) {
    [zoom, isZooming] = [ranges, false];
    redrawFigure();
  }

  /** The figure with the visitor's zoom, in a box of the given size or else in the page.
   * @param {{width: number, height: number}} [size] */
  function fitFigure(size) {
    const { fontSize } = live.chartSettings;
    const height = Number(source.layout.height);
    const fitting = size ? BASE_FONT_SIZE * Math.min(size.height / height, size.width / 640) : 0;
    const fittedFontSize = Math.round(Math.min(fitting, MAX_FONT_SIZE));
    const figure = scaleFigure(source, Math.max(fontSize, fittedFontSize));
    // Only the room for labels grows with the type, which is about half of a figure's height.
    const pageHeight = (height * (1 + fontSize / BASE_FONT_SIZE)) / 2;
    Object.assign(figure.layout, size ?? { height: pageHeight });
    for (const [axis, range] of Object.entries(zoom)) {
      figure.layout[axis] = { ...Object(figure.layout[axis]), range: [...range], autorange: false };
    }
    return figure;
  }

  /** @param {keyof typeof PIXEL_RATIOS} format */
  async function downloadImage(format) {
    const figure = fitFigure(SLIDE);
    // The drawn traces also know which classes the legend has hidden.
    const drawn = Reflect.get(element, "data") ?? [];
    figure.data = figure.data.map((trace, index) => ({ ...trace, visible: drawn[index]?.visible }));
    // On the page, buttons or another chart may stand in for the legend.
    if (figure.layout.showlegend === false && figure.data.some((trace) => Object(trace).showlegend)) {
      const margin = { ...Object(figure.layout.margin), t: LEGEND_HEIGHT };
      Object.assign(figure.layout, { showlegend: true, margin });
    }
    const href = await renderImage(figure, { ...SLIDE, format, scale: PIXEL_RATIOS[format] });
    const download = `${toFileName(`${live.chartSettings.dataName} ${name}`)}.${format}`;
    createElement("a", { href, download }).click();
  }

  return {
    frame,
    setZoom,
    /** @param {Figure} figure */
    adaptFigure(figure) {
      if (figure.layout.uirevision !== source.layout.uirevision) zoom = {};
      source = figure;
      const getSize = () => ({ width: element.clientWidth, height: element.clientHeight });
      const adapted = fitFigure(frame.popover ? getSize() : undefined);
      if (isZooming) adapted.layout.dragmode = "zoom";
      // Plotly's own record of a zoom would outlast the reset button.
      const revision = JSON.stringify(zoom);
      for (const [key, axis] of Object.entries(adapted.layout)) {
        if (AXIS_KEY.test(key)) Object(axis).uirevision = `${figure.layout.uirevision}${revision}`;
      }
      const axes = Object.entries(figure.layout).filter(([key]) => AXIS_KEY.test(key));
      zoomButton.hidden = axes.every(([, axis]) => Object(axis).fixedrange);
      resetButton.hidden = !Object.keys(zoom).length;
      zoomButton.ariaPressed = `${isZooming}`;
      fullScreenButton.ariaPressed = `${Boolean(frame.popover)}`;
      element.toggleAttribute("data-zooming", isZooming);
      return adapted;
    },
    /** Keep the box that the visitor has drawn, and leave the zoom mode.
     * @param {Record<string, number>} changes The data of a `plotly_relayout` event. */
    recordZoom(changes) {
      const ranges = Object.keys(changes)
        .flatMap((key) => key.match(/^\w+(?=\.range\[0\]$)/) ?? [])
        .map((axis) => [axis, [changes[`${axis}.range[0]`], changes[`${axis}.range[1]`]]]);
      if (ranges.length) setZoom({ ...zoom, ...Object.fromEntries(ranges) });
    },
  };
}
