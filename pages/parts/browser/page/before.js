// Runs before every other script, and in browsers too old to read them.

(function () {
  document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches
    ? "dark"
    : "light";

  function supply(owner, name, value) {
    if (!owner[name]) {
      Object.defineProperty(owner, name, { value: value, writable: true, configurable: true });
    }
  }

  // Streamlit calls these. Safari has the first from 18.4, and the second from 17.4.
  supply(Object.getPrototypeOf(Object.getPrototypeOf([].keys())), "toArray", function () {
    return Array.from(this);
  });
  supply(Promise, "withResolvers", function () {
    const parts = {};
    parts.promise = new Promise(function (resolve, reject) {
      parts.resolve = resolve;
      parts.reject = reject;
    });
    return parts;
  });

  // Plain HTTP, as in a classroom, has no clipboard object.
  supply(navigator, "clipboard", {
    writeText: function (text) {
      function fill(event) {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      }
      document.addEventListener("copy", fill);
      const copied = document.execCommand("copy");
      document.removeEventListener("copy", fill);
      return copied ? Promise.resolve() : Promise.reject(new Error("The browser refused to copy."));
    },
  });

  // A script that fails before the page has started has met something that this browser lacks.
  addEventListener("error", function () {
    if (!window.lab.started) document.getElementById("lab-too-old").hidden = false;
  });
})();
