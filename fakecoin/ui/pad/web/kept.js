// Keeps one value in localStorage and tells Python what is really there.
export default function ({ data, parentElement, setStateValue }) {
  const name = `fakecoin.${data.name}`;
  if (data.value) localStorage.setItem(name, data.value);
  if (data.value === "") localStorage.removeItem(name);
  if (data.default && !localStorage.getItem(name)) localStorage.setItem(name, data.default);
  const report = () => {
    const held = localStorage.getItem(name) ?? "";
    if (held === parentElement.reported || !parentElement.isConnected) return;
    parentElement.reported = held;
    setStateValue("held", held);
  };
  report();
  // Follows other tabs, so that a stale one does not write an old value back.
  if (!parentElement.following) addEventListener("storage", report);
  parentElement.following = true;
}
