const TAPE_PAGE = 100;
const MAX_SLOTS = 200;

// Draws flips into a fixed grid of slots, joining each run into one bar. A longer sequence shows
// its latest part, so a key costs the same at any length.
function drawTape(tape, flips, length, { caughtAt = null, marked = null } = {}) {
  const slots = Math.min(length ?? MAX_SLOTS, MAX_SLOTS);
  if (tape.children.length !== slots) {
    tape.replaceChildren(...Array.from({ length: slots }, () => element("span")));
    tape.classList.toggle("dense", slots > TAPE_PAGE);
    tape.classList.toggle("sparse", slots <= TAPE_PAGE / 2);
  }
  const first = Math.max(0, Math.ceil((flips.length - slots) / TAPE_PAGE) * TAPE_PAGE);
  for (let slot = 0; slot < slots; slot++) {
    const at = first + slot;
    const flip = flips[at] ?? "";
    const classes = [flip];
    if (at === flips.length) classes.push("next");
    if (flip && flips[at - 1] === flip) classes.push("joins-last");
    if (flip && flips[at + 1] === flip) classes.push("joins-next");
    if (at + 1 === caughtAt) classes.push("caught");
    if (marked) classes.push(marked.has(at) ? "marked" : "unmarked");
    const cell = tape.children[slot];
    const className = classes.join(" ");
    if (cell.className !== className) {
      cell.className = className;
      cell.textContent = flip;
    }
  }
}
