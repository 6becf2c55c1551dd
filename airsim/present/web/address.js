// Keeps the page's address on the moment shown. Browsers drop or refuse updates that come too fast
// (Chromium past 200 in 10 s, Safari past 100), so after a burst they are spaced out.
const UPDATES_IN_A_BURST = 30;
const MILLISECONDS_AN_UPDATE = 150;
let [wantedFragment, addressTimer, paidUntil] = ["", null, -Infinity];

function updateAddress() {
  addressTimer = null;
  if (location.hash === wantedFragment) return;
  const now = performance.now();
  const wait = paidUntil - now - UPDATES_IN_A_BURST * MILLISECONDS_AN_UPDATE;
  if (wait > 0) {
    addressTimer = setTimeout(updateAddress, wait);
    return;
  }
  paidUntil = Math.max(paidUntil, now) + MILLISECONDS_AN_UPDATE;
  try {
    history.replaceState(null, "", wantedFragment);
  } catch {
    // A page shown inside a mail program or a sandboxed frame may have no address to change.
  }
}

export function writeAddress(values) {
  wantedFragment = `#${new URLSearchParams(values)}`;
  if (addressTimer === null) updateAddress();
}

export function readAddress() {
  return new URLSearchParams(location.hash.slice(1));
}
