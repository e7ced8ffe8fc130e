// The link is always shown too: browsers allow the clipboard only on HTTPS and localhost.
function shareLink(parts, link) {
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
  const href = URL.createObjectURL(new Blob([`${flips}\n`], { type: "text/plain" }));
  Object.assign(element("a"), { href, download: "fakecoin-game.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
