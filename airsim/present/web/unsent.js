// Orders that have not been sent. They are kept in the browser a flight at a time, so two tabs add up.
import { data } from "./data.js";
import { editor, listAt } from "./editor.js";

// `sent` has the orders that are in. A draft with another `stamp` may be of another game, so it is only offered.
/** @type {{stamp: string, sent: Record<string, Value[]>, isKept: boolean}} */
export const unsent = { stamp: "", sent: {}, isKept: true };
const inMemory = new Map();

const draftKey = () => `airsim draft ${JSON.stringify([data.head, data.takenBack])}`;
const pageLanguage = () => document.documentElement.lang;

/** @returns {StoredDraft | null} */
function storedDraft() {
  try {
    if (unsent.isKept) return JSON.parse(localStorage.getItem(draftKey()));
  } catch {
    unsent.isKept = false; // Some browsers give a file no storage.
  }
  return inMemory.get(draftKey()) ?? null;
}

function storeDraft(orders) {
  const draft = Object.keys(orders).length
    ? { stamp: unsent.stamp, language: pageLanguage(), time: Date.now(), orders }
    : null;
  inMemory.set(draftKey(), draft);
  try {
    if (draft) localStorage.setItem(draftKey(), JSON.stringify(draft));
    else localStorage.removeItem(draftKey());
  } catch {
    unsent.isKept = false;
  }
}

// A briefing that is written again in the other language is a new file of the same game.
/** @param {StoredDraft} draft */
const isOurs = (draft) => draft.stamp === unsent.stamp || (!data.isSeat && draft.language !== pageLanguage());
export const offeredDraft = () => [storedDraft()].find((draft) => draft && !isOurs(draft)) ?? null;
export const unsentByFlight = () => (offeredDraft() ? {} : (storedDraft()?.orders ?? {}));
export const takeOffer = () => storeDraft(storedDraft()?.orders ?? {});
export const dropOffer = () => storeDraft({});

const ordersWithoutDraft = (id) => unsent.sent[id] ?? data.values.flights[id]?.orders ?? [];
const withKeysInOrder = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const isSame = (one, other) => JSON.stringify(one, withKeysInOrder) === JSON.stringify(other, withKeysInOrder);

export function valuesWithUnsent() {
  const draft = unsentByFlight();
  const entries = Object.keys(data.values.flights).map((id) => {
    const orders = Object.hasOwn(draft, id) ? draft[id] : ordersWithoutDraft(id);
    return [id, orders.length ? { orders } : {}];
  });
  return { flights: Object.fromEntries(entries) };
}

/** @param {string[]} ids */
export function keepUnsent(ids) {
  const given = ids.map((id) => [id, listAt(["flights", id, "orders"])]);
  const orders = Object.entries({ ...unsentByFlight(), ...Object.fromEntries(given) });
  storeDraft(Object.fromEntries(orders.filter(([id, own]) => !isSame(own, ordersWithoutDraft(id)))));
  editor.values = valuesWithUnsent();
}

// These have been stored. What was changed while they were on their way stays in the draft.
// Returns whether any were in it.
export function forgetUnsent(stored) {
  const all = Object.entries(unsentByFlight());
  const left = all.filter(([id, own]) => !isSame(own, stored[id]));
  if (left.length < all.length) storeDraft(Object.fromEntries(left));
  return left.length < all.length;
}
