// Keeps the page's address on the moment shown. Browsers drop or refuse updates that come too fast
// (Chromium past 200 in 10 s, Safari past 100), so after a burst they are spaced out.
const UPDATES_IN_A_BURST = 30;
const MILLISECONDS_AN_UPDATE = 150;
let wantedFragment = "";
let addressTimer = null;
// Each update moves this time on. The further it is in the future, the more of the burst has been used.
let busyUntil = -Infinity;

function updateAddress() {
  addressTimer = null;
  if (location.hash === wantedFragment) return;
  const now = performance.now();
  const wait = busyUntil - now - UPDATES_IN_A_BURST * MILLISECONDS_AN_UPDATE;
  if (wait > 0) {
    addressTimer = setTimeout(updateAddress, wait);
    return;
  }
  busyUntil = Math.max(busyUntil, now) + MILLISECONDS_AN_UPDATE;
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

// Unlike `writeAddress`, this adds to the browser's history and raises `hashchange`.
export function go(values) {
  location.hash = String(new URLSearchParams(values));
}

export function readAddress(otherwise = "") {
  return new URLSearchParams(location.hash.slice(1) || otherwise);
}
