// Streamlit's entry point. It is sent with every scene, so it only fetches the cached rest.

function fetchOnce(assets) {
  const add = (tag, attributes) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
    });
  return (window.labAssets ??= Promise.all([
    import(new URL(`${assets}explorer.js`, location.href).href),
    window.Plotly ?? add("script", { src: `${assets}plotly.min.js` }),
    add("link", { rel: "stylesheet", href: `${assets}explorer.css` }),
  ]));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const message = JSON.parse(new TextDecoder().decode(data));
  const loaded = fetchOnce(message.assets);
  const send = (state) => setTriggerValue("moved", state);
  loaded.then(([explorer]) => explorer.render(parentElement, message, window.Plotly, send));
  return () => loaded.then(([explorer]) => explorer.close(parentElement));
}
