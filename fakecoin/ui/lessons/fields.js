// A number field keeps the keyboard once it is used, and would swallow the lesson's keys.
if (!window.fakecoinFreesKeys) {
  window.fakecoinFreesKeys = true;
  const field = () => document.querySelector(".st-key-screen input:focus");
  addEventListener("click", (event) => event.target.closest("button") && field()?.blur());
  addEventListener("keydown", (event) => {
    const isLetter = /^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (!field() || !(isLetter || event.key === "Enter")) return;
    field().blur();
    if (isLetter) document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  });
}
