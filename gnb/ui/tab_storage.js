// The browser's half of the token exchange that tab_storage.py describes.

const STORAGE_KEY = "gnb-tab-token";
const SCRIPT_STATE_ATTRIBUTE = "data-test-script-state";
const CONNECTION_STATE_ATTRIBUTE = "data-test-connection-state";

/** @type {MutationObserver | undefined} */
let connectionObserver;

/**
 * @typedef {object} TabData
 * @property {string} token The token of the current session.
 * @property {boolean} isRestorePending Whether the server still accepts a stored token.
 * @property {boolean} isReplyRequested Whether to reply even if there is nothing to restore.
 */

/**
 * @typedef {object} Component
 * @property {TabData} data
 * @property {(name: string, value: unknown) => void} setStateValue Also reruns the script.
 */

/** @param {Component} component */
export default function mountComponent(component) {
  exchangeToken(component);
  // The instance that requests a reply is temporary. The other one stays mounted.
  if (!component.data.isReplyRequested) rerunOnReconnection(component);
}

/**
 * Streamlit does not rerun an idle page when it reconnects to a new session. That session has no
 * token in the browser, and no widget callbacks, so it would drop the user's next edit.
 *
 * @param {Component} component
 */
function rerunOnReconnection({ setStateValue }) {
  const app = document.querySelector(`[${CONNECTION_STATE_ATTRIBUTE}]`);
  if (!app) return;
  connectionObserver?.disconnect();
  connectionObserver = new MutationObserver(() => {
    if (app.getAttribute(CONNECTION_STATE_ATTRIBUTE) === "CONNECTED") {
      runAfterScript(() => setStateValue("reconnection", Date.now()));
    }
  });
  connectionObserver.observe(app, { attributeFilter: [CONNECTION_STATE_ATTRIBUTE] });
}

/** @param {Component} component */
function exchangeToken({ data, setStateValue }) {
  const { token, isRestorePending, isReplyRequested } = data;
  let storedToken = token;
  try {
    storedToken = sessionStorage.getItem(STORAGE_KEY) ?? token;
    if (!isRestorePending || storedToken === token) {
      sessionStorage.setItem(STORAGE_KEY, token);
    }
  } catch (error) {
    // Browsers deny storage when site data is blocked. Every page load is then a new tab.
    if (!(error instanceof DOMException)) throw error;
  }
  if (isRestorePending && (isReplyRequested || storedToken !== token)) {
    runAfterScript(() => setStateValue("reply", { token, storedToken }));
  }
}

/**
 * Call `callback` once no script is running. A reply reruns the script, and a rerun before the
 * first run has sent its navigation replaces a deep link with the default page.
 *
 * @param {() => void} callback
 */
function runAfterScript(callback) {
  const app = document.querySelector(`[${SCRIPT_STATE_ATTRIBUTE}]`);
  if (!app || app.getAttribute(SCRIPT_STATE_ATTRIBUTE) === "notRunning") {
    callback();
    return;
  }
  const observer = new MutationObserver(() => {
    observer.disconnect();
    runAfterScript(callback);
  });
  observer.observe(app, { attributeFilter: [SCRIPT_STATE_ATTRIBUTE] });
}
