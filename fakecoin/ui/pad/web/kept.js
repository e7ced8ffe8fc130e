// Keeps one value in localStorage and tells Python what is really there.
export default function ({ data, parentElement, setStateValue }) {
  const name = `fakecoin.${data.name}`;
  if (data.value) localStorage.setItem(name, data.value);
  if (data.value === "") localStorage.removeItem(name);
  if (data.default && !localStorage.getItem(name)) localStorage.setItem(name, data.default);
  const held = localStorage.getItem(name) ?? "";
  if (held !== parentElement.reported) {
    parentElement.reported = held;
    setStateValue("held", held);
  }
}
