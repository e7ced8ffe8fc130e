// Joins a view's Link (link.js) to Streamlit. Either of the two may be mounted first.
export default function ({ data: [key, reply], parentElement, setStateValue }) {
  const socket = ((globalThis.fakecoinSockets ??= {})[key] ??= {});
  socket.wire = parentElement;
  socket.send = (request) => setStateValue("request", request);
  socket.receive?.(reply);
}
