/** Draw the report's figures. */

const config = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
};
for (const element of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(element.getAttribute("data-figure") ?? "");
  Reflect.get(window, "Plotly").newPlot(element, data, layout, config);
}
