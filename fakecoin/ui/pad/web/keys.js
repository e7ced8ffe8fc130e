const USUAL_KEYS = { h: "H", 1: "H", arrowleft: "H", arrowup: "H", t: "T", 0: "T", arrowright: "T", arrowdown: "T" };

// Listens on the document, so that no click is needed, until the pad leaves the page.
function listen(root, type, handle) {
  const listener = (event) => {
    if (!root.isConnected) return document.removeEventListener(type, listener, true);
    const target = event.composedPath()[0];
    const typing = target.isContentEditable || target.matches?.("input, textarea, select");
    if (!typing) handle(event, target);
  };
  document.addEventListener(type, listener, true);
}

// `actionFor(key)` gives the function for a lower-case key name, or nothing.
function listenForKeys(root, actionFor) {
  listen(root, "keydown", (event, target) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !event.key) return;
    const pressesControl = ["Enter", " "].includes(event.key) && target.matches?.("button, a, summary");
    const action = !pressesControl && actionFor(event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) action();
  });
}

// A finger counts when it lands, so fast taps with two thumbs all arrive.
function onPress(button, action) {
  button.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    if (event.button === 0 && !button.disabled) action();
  });
  // A click with no pointer comes from the keyboard or a screen reader.
  button.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && action());
}

function bounce(button) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  button.animate({ transform: ["translateY(3px) scale(0.98)", "none"] }, 130);
}
