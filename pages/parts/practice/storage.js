// Carries one piece of text between the server and this browser's local storage.

// `seen` is what this tab last wrote or reported; `stamp` names the last change that it wrote.
const tab = (window.labPractice ??= { seen: undefined, stamp: null });

export default function ({ data, setTriggerValue }) {
  function report(asked) {
    let text = null;
    try {
      text = (localStorage.getItem(data.name) ?? "").slice(0, data.longest);
    } catch {
      // The visitor has blocked storage, which null tells the server.
    }
    if (asked || text !== tab.seen) setTriggerValue("found", { text: (tab.seen = text), asked });
  }

  if (data.stamp && data.stamp !== tab.stamp) {
    tab.stamp = data.stamp;
    try {
      localStorage.setItem(data.name, data.text);
      tab.seen = data.text;
    } catch {
      setTriggerValue("found", { text: null });
    }
  } else {
    report(!data.loaded);
  }

  // Fires when another tab saves, so that neither overwrites the other's work.
  window.onstorage = (event) => (event.key ?? data.name) === data.name && report(false);
  return () => (window.onstorage = null);
}
