// Joins a view's Link (link.js) to Streamlit. Either of the two may be mounted first.
export default function ({ data: [key, reply], parentElement, setStateValue }) {
  const wire = ((globalThis.fakecoinWires ??= {})[key] ??= {});
  wire.node = parentElement;
  wire.send = (request) => setStateValue("request", request);
  wire.receive?.(reply);
}
