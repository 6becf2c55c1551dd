"""Strike: bomb an enemy site or airfield, or the aircraft parked on one."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from airsim.base.language import phrase, tr
from airsim.orders.base import SITE_DESTROYED, Caution, Order, OrdersOf
from airsim.orders.effect import Effect
from airsim.orders.view import FlightView, SiteView, SkyView
from airsim.reading import fields
from airsim.rules.board import Board, Hex
from airsim.rules.cards import Card
from airsim.rules.combat.fight import Combatant

_AIMS = fields.keywords(
    ("site", "aircraft"), {"airfield": "site", "parked": "aircraft", "самолёты": "aircraft"}
)


class Strike(Order):
    keyword = "strike"
    russian = ("удар", "бомбардировка", "штурмовка")
    tag = phrase("STR")
    uses_load = True
    reasons: ClassVar[Mapping[str, str]] = {
        "site_hidden": phrase("site not revealed"),
        "site_not_found": phrase("site not found"),
        **SITE_DESTROYED,
    }

    site: Annotated[str, fields.reference(("site", "airfield"), "enemy")]
    aim: Annotated[str, _AIMS] = "site"

    @classmethod
    def suits(cls, flight: Combatant) -> bool:
        return flight.card.bombs > 0

    def void(self, me: FlightView, sky: SkyView) -> str:
        site = sky.sites[self.site]
        # Aircraft are still worth bombing on an airfield that is wrecked.
        is_worth_it = self.aim == "aircraft" or site.strength or _is_lost_track_of(site)
        return "" if is_worth_it else "site_destroyed"

    def holds(self, me: FlightView, sky: SkyView) -> str:
        site = sky.sites[self.site]
        return "" if site.known or _is_lost_track_of(site) else "site_hidden"

    def destination(self, sky: SkyView) -> Hex:
        site = sky.sites[self.site]
        return site.hex if site.known or site.last_known is None else site.last_known

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        if me.hex != self.destination(sky) or not sky.sites[self.site].known:
            return None
        if self.aim == "aircraft":
            return Effect(True, bombs_parked=self.site)
        return Effect(True, bombs_site=self.site)

    def failure(self, me: FlightView, sky: SkyView) -> str:
        if sky.sites[self.site].known:
            return self.void(me, sky)
        is_there = me.hex == self.destination(sky) and not me.waypoints
        return "site_not_found" if is_there else ""

    def faults(
        self, card: Card, home: SiteView, sites: Mapping[str, SiteView], board: Board
    ) -> Iterator[tuple[str, str]]:
        if not card.bombs:
            yield "type", tr("{name} carries no bombs; set aircraft.{name}.bombs", name=card.name)
        if self.aim == "aircraft" and sites[self.site].kind != "airfield":
            yield (
                "aim",
                tr("only an airfield has parked aircraft, and {site!r} is not one", site=self.site),
            )
        if not board.connected(home.hex, sites[self.site].hex):
            message = tr(
                "{site!r} is on a hex that is blocked or cut off; edit map.blocked", site=self.site
            )
            yield "site", message

    def cautions(self, me: FlightView, sky: SkyView, orders: OrdersOf) -> Iterator[Caution]:
        site = sky.sites[self.site]
        if site.known or _is_lost_track_of(site) or sky.may_show_itself(site.id):
            return
        friends = [id for id in orders if sky.flights[id].side == me.side and sky.flights[id].flies]
        if not any(order.reveals(site.hex, sky.board) for id in friends for order in orders[id]):
            message = tr("{site} is hidden, and no recon order can reveal it", site=self.site)
            yield Caution("hidden_site", "site", message)

    def terms(self) -> dict[str, Any]:
        return {"site": self.site, "aim": self.aim}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        if terms["aim"] == "aircraft":
            return tr("strike the aircraft at {site}", **terms)
        return tr("strike {site}", **terms)


def _is_lost_track_of(site: SiteView) -> bool:
    """The side knew of it, and it has been hidden since."""
    return not site.known and site.last_known is not None
