// A place in a plan, in the words of its forms.
import { data, tr } from "../../present/web/data.js";
import { editor, entryName, valueAt } from "../../present/web/editor.js";
import { fieldOf } from "../../present/web/forms.js";
import { orderForm } from "../../present/web/orders.js";
import { capital } from "../../present/web/widgets.js";

const LIST_OF_ORDERS = { kind: "list", item: { kind: "order" } };
// Gives words for each of the keys, or null for a key that would tell a reader nothing.
/** @param {Keys} keys */
function wordsOfKeys(keys) {
  const listNames = { modifiers: tr("house rule"), weather: tr("Weather") };
  let shape = data.form;
  return keys.map((key, index) => {
    const [holder, own] = [shape, keys.slice(0, index + 1)];
    let words = null;
    if (holder?.kind === "record") {
      shape = key === "orders" && keys[0] === "flights" ? LIST_OF_ORDERS : fieldOf(holder, key);
      if (index) words = (index === 1 && shape ? capital(shape.label) : shape?.label) ?? null;
    } else if (holder?.kind === "named") {
      shape = holder.entry;
      words = keys[0] === "aircraft" ? (editor.cards[key]?.label ?? key) : index === 1 ? entryName(key) : key;
    } else {
      shape = holder?.item;
      if (index === 1 && keys[0] in listNames)
        words = valueAt([...own, "name"]) ?? `${capital(listNames[keys[0]])} ${Number(key) + 1}`;
    }
    if (shape?.kind !== "order") return words;
    shape = orderForm(own);
    return shape?.label ?? tr("order");
  });
}

/** @param {Keys} keys */
export function whereInCampaign(keys) {
  const isInPhase = keys[0] === "phases" && keys.length > 1;
  const [key, ...inner] = keys.slice(isInPhase ? 2 : 0);
  const shape = isInPhase ? fieldOf(data.campaignForm, "phases").item : data.campaignForm;
  const own = key === "set" ? fieldOf(data.form, inner[0])?.label : fieldOf(shape, key)?.label;
  const phase = isInPhase ? tr("Phase {number}", { number: Number(keys[1]) + 1 }) : null;
  const piece = key === "set" ? null : entryName(inner[key === "add" ? 1 : 0]);
  return capital([phase, own, key === "orders" ? null : piece].filter(Boolean).join(", "));
}

/** @param {Keys} keys */
export const whereIs = (keys, skipped = 0) => wordsOfKeys(keys).slice(skipped).filter(Boolean).join(", ");
