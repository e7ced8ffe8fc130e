const NAME = "fakecoin.rooms";

// Keeps each room's secret in localStorage. Changes are merged, so two tabs lose none.
export default function ({ data: changes, parentElement, setStateValue }) {
  const report = () => {
    const secrets = JSON.parse(localStorage.getItem(NAME)) ?? {};
    for (const [code, secret] of changes) {
      if (secret) secrets[code] = secret;
      else delete secrets[code];
    }
    localStorage.setItem(NAME, JSON.stringify(secrets));

    // A secret link leaves the address bar at once. Python decides whether its secret is kept.
    if (location.hash.startsWith("#key=")) {
      parentElement.offered = location.hash;
      history.replaceState(history.state, "", location.pathname + location.search);
    }
    const held = { secrets, offered: parentElement.offered ?? "" };
    if (JSON.stringify(held) !== parentElement.reported) setStateValue("held", held);
    parentElement.reported = JSON.stringify(held);
  };
  report();
  window.onhashchange = () => parentElement.isConnected && report();
}
