// Copies text without ever putting it on the page.
export default function ({ data: [label, text], parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = label;
  button.onclick = () => {
    // A laptop that serves its class over plain HTTP has no navigator.clipboard.
    // Community Cloud shows the app in a frame, whose path has /~/+ in it.
    const value = text ?? location.href.replace("/~/+/", "/");
    const box = Object.assign(document.createElement("textarea"), { value });
    box.style = "position: fixed; opacity: 0";
    button.after(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    button.textContent = copied ? "Copied ✓" : "This browser would not copy it";
  };
}
