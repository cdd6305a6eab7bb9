/** A Plotly chart that stays mounted. */

import { addHeadroom, getStructure, patchFigure, removePatch } from "./chart_patch.js";
import { createChartTools } from "./chart_tools.js";
import { createElement } from "./dom.js";
import { loadPlotly } from "./plotly.js";

// After this pause in a drag, Plotly draws a patched figure, with new axes and hover labels.
const REDRAW_DELAY_MILLISECONDS = 1000;

/**
 * @typedef {{data: object[], layout: Record<string, unknown>}} Figure A `FigureSpec`.
 *
 * @typedef {object} ChartSettings The result of `build_chart_settings`.
 * @property {object} config
 * @property {number} fontSize
 * @property {string} dataName Starts the name of an exported file.
 * @property {Record<string, string>} labels
 * @property {object} template Its colors are written as `var(--name)`.
 */

/** @param {HTMLElement} element @param {ChartSettings} settings */
function resolveTemplate(element, { template }) {
  const style = getComputedStyle(element);
  const resolved = JSON.parse(
    JSON.stringify(template).replace(/var\((--[\w-]+)\)/g, (_, name) =>
      style.getPropertyValue(name).trim(),
    ),
  );
  resolved.layout.font.family = style.fontFamily;
  return resolved;
}

/**
 * Append a chart to `parent`. `drawFigure` keeps the visitor's zoom unless the figure sets another
 * `uirevision`, and resolves once the figure is in the DOM. `element` then gets a "chart-draw" event.
 *
 * @param {HTMLElement} parent @param {import("./mount.js").Live} live @param {string} name
 * @param {(element: HTMLElement, figure: Figure) => void} [render] Draws in place of Plotly,
 *   which then only exports.
 */
export function createChart(parent, live, name, render) {
  const attributes = { class: "live-chart live-output", role: "figure", "aria-label": name };
  const element = createElement("div", attributes);
  const redrawFigure = () => latestFigure && drawFigure(latestFigure, false);
  const tools = createChartTools(element, live, name, redrawFigure, async ({ data, layout }, options) => {
    const template = resolveTemplate(element, live.chartSettings);
    // An image cannot use the page's web font, so its text must be measured in an installed one.
    template.layout.font.family = "Arial, sans-serif";
    const figure = { data, layout: { ...layout, template } };
    return (await loadPlotly()).toImage(figure, options);
  });
  parent.append(tools.frame);
  /** @type {Figure | undefined} */
  let latestFigure;
  /** @type {{settings: ChartSettings, template: object} | undefined} */
  let theme;
  let width = element.clientWidth;

  let [drawnStructure, redrawTimer] = ["", 0];

  /** @param {Figure} figure */
  async function drawFigure(figure, canPatch = true) {
    clearTimeout(redrawTimer);
    latestFigure = figure;
    const adapted = tools.adaptFigure(figure);
    element.style.minHeight = `${adapted.layout.height}px`;
    if (render) return render(element, adapted);
    const plotly = await loadPlotly();
    if (figure !== latestFigure || !width || live.signal.aborted) return;
    // Each run, and each change of the theme, brings a new settings object.
    const settings = live.chartSettings;
    const structure = getStructure(adapted);
    if (canPatch && theme?.settings === settings && structure === drawnStructure) {
      const isPatched = patchFigure(element, adapted.data);
      redrawTimer = setTimeout(redrawFigure, REDRAW_DELAY_MILLISECONDS);
      if (isPatched) return;
      addHeadroom(adapted);
    }
    drawnStructure = structure;
    removePatch(element);
    if (theme?.settings !== settings) {
      theme = { settings, template: resolveTemplate(element, settings) };
    }
    const layout = { uirevision: "live", ...adapted.layout, width, template: theme.template };
    const isNew = !Reflect.has(element, "on");
    await plotly.react(element, { data: adapted.data, layout, config: settings.config });
    if (isNew) Reflect.get(element, "on")?.("plotly_relayout", tools.recordZoom);
    element.dispatchEvent(new Event("chart-draw"));
  }

  const observer = new ResizeObserver(() => {
    if (element.clientWidth === width && !tools.frame.popover) return;
    width = element.clientWidth;
    redrawFigure();
  });
  observer.observe(element);
  live.signal.addEventListener("abort", async () => {
    observer.disconnect();
    if (!render) (await loadPlotly()).purge(element);
  });
  return { element, drawFigure, setZoom: tools.setZoom };
}
