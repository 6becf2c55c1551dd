// A place in a plan, in the words of its forms.
import { data, tr } from "../../present/web/dom.js";
import { editor, entryName, valueAt } from "../../present/web/editor.js";
import { fieldOf } from "../../present/web/forms.js";
import { orderForm } from "../../present/web/orders.js";
import { capital } from "../../present/web/widgets.js";

const LIST_OF_ORDERS = { kind: "list", item: { kind: "order" } };
const LIST_NAMES = { modifiers: tr("house rule"), weather: tr("Weather") };

// One for each of the keys. Those that would tell a reader nothing are null.
export function wordsOfKeys(keys) {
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
      if (index === 1 && keys[0] in LIST_NAMES)
        words = valueAt([...own, "name"]) ?? `${capital(LIST_NAMES[keys[0]])} ${key + 1}`;
    }
    if (shape?.kind !== "order") return words;
    shape = orderForm(own);
    return shape?.label ?? tr("order");
  });
}

export const whereIs = (keys) => wordsOfKeys(keys).filter(Boolean).join(", ");
