// Takes the explorer away: its flat panels as SVG or PNG, or all of it as one offline HTML file.

import { assign, html, svg } from "./dom.js";

export function download(content, name) {
  const address = URL.createObjectURL(content);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

/** Each line of words or swatch in a caption, as SVG at the place it has on the page. */
function captionParts(panel, view, place) {
  const words = (node, weight) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const lettering = {
      "font-family": view.font,
      "font-size": view.fontSize,
      "font-weight": weight,
    };
    const style = {
      ...lettering,
      fill: view.colour("data"),
      "dominant-baseline": "text-before-edge",
    };
    // The file is shown without the page's font, and a wider one would run into the next entry.
    const { x, y, width } = place(range);
    return svg(
      "text",
      { x, y, textLength: width, lengthAdjust: "spacingAndGlyphs", ...style },
      node.textContent,
    );
  };
  const entries = panel.entries.map(({ node }) => node).filter((node) => !node.hidden);
  const sample = (node) => assign(node.cloneNode(true), place(node));
  return [
    words(panel.title, 600),
    ...entries.flatMap((node) => [sample(node.firstChild), words(node.lastChild, 400)]),
  ];
}

function picture(view) {
  // On a phone, words stand between the panels.
  view.element.classList.add("lab-saving");
  try {
    return panelsAsSvg(view);
  } finally {
    view.element.classList.remove("lab-saving");
  }
}

function panelsAsSvg(view) {
  const origin = view.board.getBoundingClientRect();
  const place = (node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    return { x: left - origin.left, y: top - origin.top, width, height };
  };
  const layers = view.panels.filter((panel) => panel.ready).flatMap((panel) => {
    const drawn = [...panel.plot.querySelectorAll("svg.main-svg"), panel.overlay.element];
    const copies = drawn.map((node) =>
      assign(node.cloneNode(true), { ...place(node), style: "", overflow: "visible" })
    );
    return [...captionParts(panel, view, place), ...copies];
  });
  // The last label on an axis may overhang its panel.
  const [width, height] = [origin.width + view.fontSize, origin.height];
  const sheet = svg(
    "svg",
    { width, height },
    svg("rect", { width, height, fill: view.background }),
    ...layers,
  );
  sheet.querySelectorAll("[hidden]").forEach((node) => node.remove());
  return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
}

async function bitmap(view) {
  const image = html("img", { src: URL.createObjectURL(picture(view)) });
  await image.decode();
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/** The explorer under its page's heading and question, as a light page that holds its scripts. */
async function offlinePage(view) {
  const { assets, digest, rest } = view.message;
  const read = async (name) => (await fetch(assets + name)).text();
  const words = (tag, selector) =>
    `<${tag}>${document.querySelector(selector)?.innerHTML ?? ""}</${tag}>`;
  // With every "<" escaped, no text in the scene can end the script.
  const data = JSON.stringify({ scene: view.scene, digest, rest, moved: view.state() })
    .replaceAll("<", "\\u003c");
  const page = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${html("title", {}, document.title).outerHTML}<style>${await read("light.css")}</style>
<body class="lab-light lab-alone"><main>${words("h1", "h1")}${words("p", ".lab-opening")}
<div data-light="explorer"><script type="application/json">${data}</script></div></main>
<script id="lab-plotly">${await read("plotly.js")}</script>
<script>${await read("light.js")}</script></body></html>`;
  return new Blob([page], { type: "text/html" });
}

export function saveMenu(view) {
  const option = (words, make, ending) => {
    const onclick = async () => {
      menu.open = false;
      download(await make(view), `likelihood-lab.${ending}`);
    };
    return html("button", { type: "button", onclick }, words);
  };
  const options = [
    option("Offline explorer (HTML)", offlinePage, "html"),
    option("Flat plots as SVG", picture, "svg"),
    option("Flat plots as PNG", bitmap, "png"),
  ];
  const menu = html(
    "details",
    { class: "lab-save" },
    html("summary", {}, "Save"),
    html("div", {}, ...options),
  );
  return menu;
}
