// Streamlit's entry point. It is sent with every scene, so it only fetches the cached rest.

function fetchOnce(assets) {
  const address = (name) => new URL(assets + name, location.href).href;
  const addStyles = (onload, onerror) => {
    const attributes = { rel: "stylesheet", href: address("explorer.css"), onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), attributes));
  };
  return (window.labAssets ??= Promise.all([import(address("explorer.js")), import(address("plotly.js")), new Promise(addStyles)]));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const message = JSON.parse(new TextDecoder().decode(data));
  const loaded = fetchOnce(message.assets);
  const send = (state) => setTriggerValue("moved", state);
  // Some browsers remember a failed import until the page is reloaded.
  const apologise = () => (parentElement.textContent = "The plot could not be fetched. Reload the page to try again.");
  loaded.then(([explorer]) => explorer.render(parentElement, message, window.Plotly, send), apologise);
  return () => loaded.then(([explorer]) => explorer.close(parentElement), apologise);
}
