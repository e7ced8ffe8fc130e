const USUAL_KEYS = new Map([
  ...["h", "1", "arrowleft", "arrowup"].map((key) => [key, "H"]),
  ...["t", "0", "arrowright", "arrowdown"].map((key) => [key, "T"]),
]);

// Text always goes in through textContent, so it stays text.
function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Writing an unchanged value would still cost a layout.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Two steps, since an animation would cost a quarter of the work of each key.
function flash(button) {
  button.classList.add("pressed");
  clearTimeout(button.flashTimer);
  button.flashTimer = setTimeout(() => button.classList.remove("pressed"), 90);
}

// The nodes marked data-part, by name.
function partsOf(root) {
  const nodes = [...root.querySelectorAll("[data-part]")];
  return Object.fromEntries(nodes.map((node) => [node.dataset.part, node]));
}

// Streamlit calls a component on every change of data or theme; the view is built only once.
function viewOf(parentElement, View, settings) {
  const root = parentElement.querySelector("[data-testid=flip-pad]");
  return (root.view ??= new View(root, settings));
}
