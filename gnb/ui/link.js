/** Keeps the browser history and the navigation links in step with the address bar. */

const NAVIGATION_LINKS = "a[data-testid$='NavLink'], a[data-testid='stTopNavDropdownLink']";

/** Gives each page's link the current settings, so that a new tab opens with them. */
function updateNavigationLinks() {
  for (const link of document.querySelectorAll(NAVIGATION_LINKS)) {
    if (link instanceof HTMLAnchorElement) link.search = location.search;
  }
}

/**
 * The default page has the empty path, under any base path.
 * @param {{pathname: string}} url @param {Map<string, string>} queries
 */
function getPagePath(url, queries) {
  const segment = url.pathname.split("/").at(-1) ?? "";
  return queries.has(segment) ? segment : "";
}

/** @param {Map<string, string>} queries */
function restoreQuery(queries) {
  const url = new URL(location.href);
  url.search = queries.get(getPagePath(url, queries)) ?? url.search;
  history.replaceState(history.state, "", url);
}

/**
 * Streamlit adds a history entry for every change of the query. Back should go to the previous
 * page instead, with the settings and the tab that it had.
 * @param {Map<string, string>} queries Each page's latest query, by its path.
 */
function replacePushState(queries) {
  const pushState = history.pushState.bind(history);
  history.pushState = (state, unused, url) => {
    const target = new URL(url ?? "", location.href);
    if (target.pathname === location.pathname) {
      history.replaceState(state, unused, target);
    } else {
      // The new page's query can arrive before or after its path.
      const [latestPath, latestQuery] = [...queries].at(-1) ?? [];
      const isRecorded = latestPath === getPagePath(target, queries);
      target.search = isRecorded ? (latestQuery ?? "") : target.search || location.search;
      restoreQuery(queries);
      pushState(state, unused, target);
    }
    updateNavigationLinks();
  };
}

/** @param {{data: {path: string, query: string}}} component */
export default function recordLink({ data }) {
  // On the history object, because Streamlit may evaluate this module more than once.
  const shared = /** @type {History & {queries?: Map<string, string>}} */ (history);
  if (!shared.queries) {
    shared.queries = new Map();
    replacePushState(shared.queries);
    for (const type of ["pointerover", "focusin"]) {
      document.addEventListener(type, updateNavigationLinks);
    }
  }
  shared.queries.delete(data.path); // The last entry is the latest page.
  shared.queries.set(data.path, data.query);
  if (getPagePath(location, shared.queries) === data.path) restoreQuery(shared.queries);
  updateNavigationLinks();
}
