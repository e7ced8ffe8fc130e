// After a sheet is keyed in, the next one's name can be typed at once.
if (!window.fakecoinFollowsSheets) {
  window.fakecoinFollowsSheets = true;
  let focused;
  new MutationObserver(() => {
    const field = document.querySelector("[class*=st-key-name-]:not(.st-key-name-0) input");
    if (field && field !== focused) (focused = field).focus();
  }).observe(document.body, { childList: true, subtree: true });
}
