// The position after any event, found by applying the events in order. It holds no rules.
import { addTo, between, data, hexAt, indexById } from "./data.js";

/** @type {(turn: number, sightings: number, flight: string) => string} */
const movesKey = (turn, sightings, flight) => `${turn} ${sightings} ${flight}`;

/** @param {GameEvent[]} events */
function timelineOf(events) {
  // The time of each event, in turns. Turn 3 runs from 2 to 3, and only the movement takes any of it.
  const clocks = [];
  // An enemy can come into sight twice in a turn, so moves are grouped by sighting as well as by turn and flight.
  /** @type {Map<string, EventOf<"move">[]>} */
  const moves = new Map();
  const sightings = new Map();
  // By turn, the modifiers that are reported before anything moves. They have held since the turn began.
  const earlyModifiers = new Map();
  for (const event of events) {
    const previous = Math.max(clocks.at(-1) ?? 0, event.turn - 1);
    const part = event.at ?? ("stage" in event ? 1 : 0);
    clocks.push(Math.max(previous, event.turn - 1 + part));
    if (event.type === "modified" && !part && previous === event.turn - 1) addTo(earlyModifiers, event.turn, event);
    if (event.type === "sighted") sightings.set(event.flight, (sightings.get(event.flight) ?? 0) + 1);
    if (event.type === "move")
      addTo(moves, movesKey(event.turn, sightings.get(event.flight) ?? 0, event.flight), event);
  }
  return { clocks, moves, earlyModifiers };
}

/** @type {(flight: FlightState) => Fighter} */
function newFighter(flight) {
  return { flight, target: null, rolls: [], damage: null, fortitude: null, fate: null };
}

// The order that a flight is flying now. One that is completed can go on, as an escort's does.
/** @param {FlightState} flight */
export function currentOrder({ status, homebound, order, outcomes }) {
  if (status !== "air" || homebound || !order) return null;
  return ["failed", "recalled"].includes(outcomes.get(order.key)?.result) ? null : order;
}

// The orders that a flight on the ground has yet to fly, in words. Those given in play replace the scenario's.
/** @param {FlightState} flight */
export function waitingOrders({ given, planned, outcomes }) {
  const isWaiting = ({ key, repeats }) => !outcomes.has(key) || (repeats && outcomes.get(key).result !== "not_flown");
  return given ?? planned.filter(isWaiting).map((order) => order.text);
}

// A column that is put somewhere else goes on from there.
/** @param {Site} site @param {Game} game */
function takeUpCourse(site, game) {
  const course = site.laterCourses?.[game.index];
  if (course) Object.assign(site, { course, steps: 0 });
}

// A burst of flak or bombs stays on the map during these events, which report its effects.
const AFTERMATH = new Set(["roll", "damage", "loss", "fortitude", "turned_back", "site_destroyed", "modified"]);
const isAftermath = (event) => AFTERMATH.has(event.type) || (event.type === "revealed" && "at" in event);

// What each type of event does to the position. Other types change nothing.
/** @type {Effects} */
const EFFECTS = {
  drawn(event, flight) {
    if (event.path.endsWith(".present") && !event.value) flight.status = "absent";
  },
  weather(event, flight, game) {
    game.weather.set(event.number, event.state);
  },
  handicap(event, flight, game) {
    game.addScore(event.side, event.points);
  },
  search(event, flight) {
    flight.unfoundIn = event.found ? null : event.turn;
  },
  modified(event, flight) {
    flight.modifiers = [...new Set(Object.values(event.values).flat())];
  },
  take_off(event, flight) {
    Object.assign(flight, {
      status: "air",
      hex: event.hex,
      strength: event.strength,
      lastTurn: event.last_turn,
      track: [event.hex],
      homebound: false,
      broken: false,
      rounds: null,
      order: null,
      tookOff: event.turn - 1 + (event.at ?? 0),
      ...(event.resumed && flight.saved),
    });
  },
  sighted(event, flight) {
    Object.assign(flight, {
      status: "air",
      hex: event.hex,
      strength: event.strength,
      track: [event.hex],
      homebound: false,
      broken: false,
      tookOff: event.turn - 1 + event.at,
      sightings: flight.sightings + 1,
    });
  },
  lost_sight(event, flight) {
    Object.assign(flight, { status: "lastSeen", hex: event.hex, homebound: false });
  },
  unseen_loss(event, flight, game) {
    game.addScore(data.viewer, event.points);
  },
  orders_given(event, flight, game) {
    flight.given = data.given[game.index];
  },
  strength_changed(event, flight, game) {
    Object.assign(flight, { strength: event.strength, removed: !event.strength });
    if (flight.status === "absent") return;
    if (!event.strength) Object.assign(flight, { status: "destroyed", homebound: false, broken: false, rounds: null });
    else if (flight.status === "destroyed")
      Object.assign(flight, { status: "ground", hex: game.sites.get(flight.home).hex, homebound: false });
  },
  site_changed(event, flight, game) {
    if (!game.sites.has(event.site)) game.sites.set(event.site, { ...data.sites.find(({ id }) => id === event.site) });
    const site = game.sites.get(event.site);
    if (event.hidden !== null) site.known = !event.hidden;
    if (!event.hex) return;
    const removed = event.how === "removed" || (site.removed && !event.strength);
    Object.assign(site, { hex: event.hex, strength: event.strength, removed });
    takeUpCourse(site, game);
    for (const one of game.flights.values()) if (one.home === site.id && one.status === "ground") one.hex = site.hex;
  },
  new_home(event, flight) {
    flight.home = event.airfield;
  },
  order_begun(event, flight, game) {
    // Only new orders turn a flight back from its way home.
    if (flight.given) Object.assign(flight, { given: data.given[game.index], homebound: false });
    flight.order = data.orders[game.index];
    flight.outcomes.delete(flight.order.key);
    if (flight.order.result) flight.outcomes.set(flight.order.key, flight.order);
  },
  move(event, flight) {
    flight.track.push(...event.path.slice(1));
    flight.hex = event.path.at(-1);
  },
  pulled_back(event, flight) {
    while (String(flight.track.at(-1)) !== String(event.hex)) flight.track.pop();
    Object.assign(flight, { hex: event.hex, pulledBackIn: event.turn });
  },
  fight_opened(event, flight, game) {
    const attacking = event.flight === null ? data.attacking[event.fight] : null;
    const fight = {
      number: event.fight,
      hex: event.hex,
      fighters: new Map(),
      over: false,
      attacking,
      attacksNext: attacking,
    };
    game.fights.set(event.fight, fight);
  },
  fight_joined(event, flight, game, fight) {
    fight.fighters.set(flight.id, newFighter(flight));
    Object.assign(flight, { fight, unfoundIn: null });
  },
  stage(event, flight, game, fight) {
    Object.assign(fight, { stage: `${event.turn}.${event.stage}`, attacking: fight.attacksNext });
    for (const [id, fighter] of fight.fighters) {
      const { target } = fighter;
      if (fighter.fate) fight.fighters.delete(id);
      else Object.assign(fighter, newFighter(fighter.flight), data.keepsTargets && { target });
    }
  },
  roll(event, flight, game, fight) {
    fight?.fighters.get(event.owner).rolls.push(event);
  },
  initiative(event, flight, game, fight) {
    fight.fighters = new Map(event.flights.map((id) => [id, fight.fighters.get(id)]));
  },
  attacker(event, flight, game, fight) {
    fight.attacksNext = event.side;
    fight.attacking ??= event.side;
  },
  target(event, flight, game, fight) {
    fight.fighters.get(flight.id).target = event.target;
  },
  damage(event, flight, game, fight) {
    if (fight) fight.fighters.get(flight.id).damage = event;
  },
  fortitude(event, flight, game, fight) {
    flight.broken = !event.passed;
    if (fight) fight.fighters.get(flight.id).fortitude = event.passed;
  },
  ammunition(event, flight, game) {
    for (const [id, left] of Object.entries(event.rounds_left)) game.flights.get(id).rounds = left;
  },
  loss(event, flight, game) {
    flight.strength = event.strength;
    if (!event.strength) flight.status = "destroyed";
    game.scoreAgainst(flight.side, event.points);
  },
  fight_left(event, flight, game, fight) {
    Object.assign(fight.fighters.get(flight.id), { fate: event.fate, target: null });
    for (const other of fight.fighters.values()) if (other.target === flight.id) other.target = null;
    flight.fight = null;
    flight.homebound ||= event.fate === "withdrew" || event.fate === "recalled";
  },
  fight_ended(event, flight, game, fight) {
    fight.over = true;
  },
  turned_back(event, flight) {
    flight.homebound = true;
  },
  homebound(event, flight) {
    flight.homebound = true;
  },
  revealed(event, flight, game) {
    game.sites.get(event.site).known = true;
  },
  flak(event, flight, game) {
    game.blow = { kind: "flak", site: event.site, flight: flight.id };
  },
  bombed(event, flight, game) {
    game.blow = { kind: "bombs", site: event.site, flight: event.flight };
    game.sites.get(event.site).strength = event.strength;
  },
  site_destroyed(event, flight, game) {
    game.scoreAgainst(game.sites.get(event.site).side, event.points);
  },
  order_ended(event, flight, game) {
    const order = data.orders[game.index];
    flight.outcomes.set(order.key, order);
    if (flight.given) flight.given = data.given[game.index] ?? flight.given;
    game.addScore(flight.side, event.points);
  },
  site_moved(event, flight, game) {
    const site = game.sites.get(event.site);
    takeUpCourse(site, game);
    Object.assign(site, { hex: event.path.at(-1), steps: site.steps + event.path.length - 1 });
  },
  scored(event, flight, game) {
    Object.assign(game.objectives.get(event.objective), { scored: true, standing: data.standings[game.index] });
    game.addScore(event.side, event.points);
  },
  landed(event, flight) {
    Object.assign(flight, { status: "ground", hex: event.hex, homebound: false, broken: false, rounds: null });
  },
};

export class Game {
  orderOf = currentOrder;
  firedOn = data.firedOn;

  constructor() {
    this.timeline = timelineOf(data.events);
    this.reset();
  }

  reset() {
    /** @type {(flight: ReplayFlight) => FlightState} */
    const start = (flight) => ({
      ...flight,
      status: !flight.hex ? "unseen" : flight.strength ? "ground" : "destroyed",
      track: [],
      rounds: null,
      outcomes: new Map(),
      modifiers: [],
      sightings: 0,
    });
    const earlier = new Map(Object.entries(data.score));
    this.index = -1;
    this.flights = indexById(data.flights.map(start));
    this.sites = indexById(data.sites.filter((site) => !site.comesLater).map((site) => ({ ...site })));
    this.objectives = indexById(data.objectives.map((objective) => ({ ...objective })));
    this.weather = new Map();
    /** @type {Map<number, Fight>} */
    this.fights = new Map();
    /** @type {Blow | null} */
    this.blow = null;
    this.score = new Map(data.sides.map(([side]) => [side, earlier.get(side) ?? 0]));
  }

  goTo(index) {
    if (index < this.index) this.reset();
    while (this.index < index) {
      const { turn } = this.event ?? {};
      const event = data.events[++this.index];
      if (event.turn !== turn)
        for (const early of this.timeline.earlyModifiers.get(event.turn) ?? []) this.apply(early);
      if (!isAftermath(event)) this.blow = null;
      this.apply(event);
    }
    // A change of modifiers is no step of its own, so it shows with the event that it follows.
    for (
      let next = index + 1;
      data.events[next]?.type === "modified" && data.events[next].turn === this.event.turn;
      next++
    ) {
      this.apply(data.events[next]);
    }
  }

  apply(event) {
    EFFECTS[event.type]?.(event, this.flights.get(event.flight), this, this.fights.get(event.fight));
  }

  get clock() {
    return this.timeline.clocks[this.index];
  }

  get event() {
    return data.events[this.index];
  }

  addScore(side, points) {
    this.score.set(side, this.score.get(side) + points);
  }

  scoreAgainst(side, points) {
    for (const other of this.score.keys()) if (other !== side) this.addScore(other, points);
  }

  // Where a flight is at a moment of this turn. A move's event comes only once the move is over.
  /** @type {(flight: FlightState, clock: number) => Point} */
  pointOf(flight, clock) {
    const { turn } = this.event;
    const moves = this.timeline.moves.get(movesKey(turn, flight.sightings, flight.id));
    if (!moves || flight.status !== "air" || flight.pulledBackIn === turn) return hexAt(flight.hex);
    const now = clock - (turn - 1);
    let [from, since] = [hexAt(moves[0].path[0]), Math.max(0, flight.tookOff - (turn - 1))];
    for (const move of moves) {
      for (const [step, time] of move.times.entries()) {
        const to = hexAt(move.path[step + 1]);
        if (now < time - 1e-5) {
          // A counter at rest stands on a hex, and glides only while the clock is running.
          const share = clock === this.clock ? 0 : Math.max(0, (now - since) / (time - since));
          return between(from, to, share);
        }
        [from, since] = [to, time];
      }
    }
    return from;
  }
}
