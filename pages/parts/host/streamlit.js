// All that the page's scripts know of Streamlit's own.

// Left to guess, Streamlit tries the lesson's own path as its server.
window.__streamlit = { BACKEND_BASE_URL: new URL(".", location.href).href };

const app = () => document.querySelector("#root .stApp");

export const isConnected = () => app()?.dataset.testConnectionState === "CONNECTED";

function followTheme() {
  const theme = Number(getComputedStyle(app()).color.match(/[\d.]+/)[0]) > 128 ? "dark" : "light";
  if (theme === document.documentElement.dataset.theme) return;
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event("themechange"));
}

/** Follow its theme, and call `onConnection` when it connects or is cut off. */
export function watchStreamlit(onConnection) {
  const watch = (name, then) =>
    new MutationObserver(then).observe(app(), { attributeFilter: [name] });
  watch("data-test-connection-state", onConnection);
  watch("class", followTheme);
  followTheme();
}
