// Keeps one value in localStorage and tells Python what is really there.
export default function ({ data: [key, value, initial], parentElement, setStateValue }) {
  const name = `fakecoin.${key}`;
  if (value) localStorage.setItem(name, value);
  if (value === "") localStorage.removeItem(name);
  if (initial && !localStorage.getItem(name)) localStorage.setItem(name, initial);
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
