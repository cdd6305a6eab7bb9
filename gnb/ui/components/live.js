// Streamlit runs this from a blob URL, where a relative import cannot be resolved.

/** @param {import("../../live/static/mount.js").Component} component */
export default async function loadLiveView(component) {
  // The imports of two calls can finish in either order. Only the later call may be shown.
  Reflect.set(component.parentElement, "latestLiveCall", component);
  const data = JSON.parse(component.data.json);
  const url = new URL(`${data.server.prefix}/gnb/live/static/mount.js`, location.href);
  const { mountView } = await import(url.href);
  return mountView(component, data);
}
