// The link is always shown too: browsers allow the clipboard only on HTTPS and localhost.
function shareLink(parts, query) {
  // Community Cloud shows the app in a frame, whose address ends in ~/+/.
  const link = location.origin + location.pathname.replace(/~\/\+\/$/, "") + query;
  parts.linkRow.hidden = false;
  parts.link.value = link;
  parts.link.onfocus = () => parts.link.select();
  setText(parts.linkNote, "Copy this link to replay the game:");
  navigator.clipboard?.writeText(link).then(
    () => setText(parts.linkNote, "Copied. This link replays the game:"),
    () => {},
  );
}

// One sequence a line, as `fakecoin score` and the compare page read it.
function downloadFlips(flips) {
  saveFile("fakecoin-game.txt", `${flips}\n`, "text/plain");
}
