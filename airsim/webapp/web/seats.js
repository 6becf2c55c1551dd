// Opening a game's seats from the app, and showing their links.
import { tr } from "../../present/web/data.js";
import { html } from "../../present/web/dom.js";
import { editor } from "../../present/web/editor.js";
import { button, keyed, labelledMenu, note, pair, row, subheading } from "../../present/web/widgets.js";
import { ask, confirmThen, once, showingRefusals } from "./shell.js";

let chosenHost = "";

// `send` takes what the umpire is to be asked, here and below.
async function askToOpenToNetwork(send, waits) {
  const { addresses } = await ask("networks");
  const warning = tr(
    "Any device on this computer's networks ({addresses}) can then connect, but only somebody with a side's link sees the game or gives orders. The app itself stays closed to them. The connection is not encrypted, so use a network that you trust. If Windows asks, allow private networks.",
    { addresses: addresses.join(", ") || "—" },
  );
  confirmThen(tr("Open to the network"), warning, () => send({ seats: { to: "network", waits } }));
}

/** @param {OpenSeats | null} seats */
export function seatsPart(seats, send) {
  const toNetwork = button(
    `${tr("Open to phones on this network")}…`,
    once("seats", () => askToOpenToNetwork(send, seats?.waits ?? false)),
    { id: "seats-on-network", class: seats ? null : "primary" },
  );
  const change = (wish) => once("seats", () => send({ seats: wish }));
  if (!seats)
    return keyed("seats", [
      subheading(tr("Play by links, with no files")),
      row(toNetwork, button(tr("Only on this computer"), change({ to: "computer" }), { id: "seats-here" })),
    ]);
  const to = seats.isOnNetwork ? "network" : "computer";
  const hosts = [...new Set(seats.links.map(({ host }) => host))];
  const showHost = (host) => {
    chosenHost = host;
    editor.draw();
  };
  return keyed("seats", [
    subheading(tr("Play by links, with no files")),
    note(
      seats.isOnNetwork
        ? tr("Devices on this network can open the links while airsim runs. Give each player only their own.")
        : tr("The links open only on this computer, while airsim runs."),
    ),
    seats.trouble ? html("p", { class: "mistake" }, seats.trouble) : null,
    html("div", { class: "narrow" }, [
      labelledMenu(
        tr("When both sides are ready"),
        [pair("", tr("play at once")), pair("waits", tr("wait for me"))],
        seats.waits ? "waits" : "",
        showingRefusals((waits) => send({ seats: { to, waits: Boolean(waits) } })),
      ),
      hosts.length > 1
        ? labelledMenu(
            tr("This computer's address"),
            hosts.map((host) => pair(host, host)),
            chosenHost,
            showHost,
          )
        : null,
    ]),
    row(seats.isOnNetwork ? null : toNetwork, button(tr("Close the links"), change({ to: "nobody" }))),
  ]);
}

/** @param {OpenSeats | null} seats */
export function seatLink(seats, side, send) {
  const own = seats?.links.filter((one) => one.side === side) ?? [];
  if (!own.length) return null;
  const { link, code } = own.find(({ host }) => host === chosenHost) ?? own[0];
  const replace = () =>
    confirmThen(tr("Replace the link"), tr("The old link stops working at once."), () =>
      send({ seats: { new_link: side } }),
    );
  return html("div", { class: "seat", "data-key": "seat" }, [
    html("img", { src: code, alt: tr("The link as a QR code") }),
    html("div", {}, [
      html("input", {
        readonly: "",
        value: link,
        "aria-label": tr("The link"),
        onfocus: ({ target }) => target.select(),
      }),
      row(
        html("a", { class: "button", href: link, target: "_blank", rel: "noreferrer" }, tr("Open")),
        button(tr("Copy"), () => navigator.clipboard?.writeText(link)),
      ),
      row(button(`${tr("Replace the link")}…`, replace)),
    ]),
  ]);
}

// Against the computer, the player's own seat takes the app's place in this tab.
export async function goToOwnSeat(game) {
  const { seats } = await ask("game", { game });
  const { links } = seats ?? (await ask("game", { game, seats: { to: "computer" } })).seats;
  location.assign(links[0].link);
}
