// What counts as a key or a press, for every pad and every button with a shortcut.

const PUNCTUATION = { Comma: ",", Period: ".", Slash: "/", Semicolon: ";", Minus: "-" };
const input = (globalThis.fakecoinInput ??= { dialogDueUntil: 0, tabbing: false });

// Who has the keyboard: a dialog has it from the click that asks for it.
function dialogIsOpen() {
  return performance.now() < input.dialogDueUntil || document.querySelector("[role=dialog]") !== null;
}

// The key as labelled, then, unless that is a Latin letter or a digit, the key in the same place
// on a US keyboard. So H is found on a Russian keyboard, and is not moved on a Dvorak.
function keyNames({ key = "", code = "" }) {
  const labelled = key.toLowerCase();
  const place = code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1].toLowerCase() ?? PUNCTUATION[code];
  return place && !/^[a-z0-9]$/.test(labelled) ? [labelled, place] : [labelled];
}

// Hears of an event anywhere but in a field, so that no click is needed first.
function listenOutsideFields(root, type, handle) {
  for (const frame of ownFrames()) {
    listen(root, frame, type, (event) => {
      const target = event.composedPath()[0];
      if (!target.isContentEditable && !target.matches?.("input, textarea, select")) handle(event);
    });
  }
}

// `actionFor(name)` gives the function for a lower-case key name, or nothing.
function listenForKeys(root, actionFor) {
  if (window !== top && !document.hasFocus()) window.focus();
  listenOutsideFields(root, "keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    // A button keeps the focus after a click, but only one reached by Tab takes Enter and Space.
    if (["Enter", " "].includes(event.key) && (input.tabbing || dialogIsOpen())) return;
    const action = keyNames(event).map(actionFor).find(Boolean);
    if (!action) return;
    event.stopPropagation();
    if (dialogIsOpen()) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}

// A press counts when the finger lifts, since until then it may become a scroll. Clicks will not
// do: two thumbs that overlap make none. Presses act in the order in which the fingers landed.
function listenForPresses(actions) {
  let fingers = [];
  const settle = (event, counts) => {
    const finger = fingers.find(({ id, lifted }) => id === event.pointerId && !lifted);
    if (finger) Object.assign(finger, { lifted: true, counts });
    while (fingers[0]?.lifted) {
      const { counts, action } = fingers.shift();
      if (counts) action();
    }
  };
  for (const [button, action] of actions) {
    button.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      if (event.button !== 0 || button.disabled || dialogIsOpen()) return;
      // The first finger down proves that no other is, even if its lifting went unheard.
      if (event.isPrimary) fingers = [];
      fingers.push({ id: event.pointerId, action });
      button.setPointerCapture(event.pointerId);
    });
    button.addEventListener("pointerup", (event) => settle(event, isOver(button, event)));
    button.addEventListener("pointercancel", (event) => settle(event, false));
    // A long press is still a press.
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    // A click with no pointer comes from the keyboard or a screen reader.
    button.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && action());
  }
}

function isOver(button, { clientX: x, clientY: y }) {
  const slack = 8;
  const { left, right, top, bottom } = button.getBoundingClientRect();
  return x >= left - slack && x <= right + slack && y >= top - slack && y <= bottom + slack;
}
