// Small dealings with the browser, shared by the page's script and the pads'.

// Listens ahead of Streamlit, until `root` leaves the page.
function listen(root, target, type, handle) {
  const listener = (event) => (root.isConnected ? handle(event) : target.removeEventListener(type, listener, true));
  target.addEventListener(type, listener, true);
}

// This window and, as on Community Cloud, the page of the same site that shows it in a frame.
function ownFrames() {
  try {
    return top.document === document ? [window] : [window, top];
  } catch {
    return [window];
  }
}

// Streamlit makes one rerun of all that is sent within a tick. If a pad's request is among it, only
// the pad's fragment runs, and a click or the store would go unheard.
const rerun = (globalThis.fakecoinRerun ??= { due: false });

function inOwnRerun(send) {
  if (rerun.due) return void setTimeout(() => inOwnRerun(send));
  rerun.due = true;
  send();
  setTimeout(() => setTimeout(() => (rerun.due = false)));
}

// Moves within the app as Back and Forward do. Streamlit's own switch_page first rewrites the
// address of the page that it leaves, so that Back finds other settings there.
function goTo(address, { replace = false } = {}) {
  const url = new URL(address, location);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name.startsWith("embed")) url.searchParams.append(name, value);
  }
  history[replace ? "replaceState" : "pushState"]({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

function saveFile(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
