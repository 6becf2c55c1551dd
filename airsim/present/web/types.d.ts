// The records that the scripts share. Only `tsc` reads this file. Those that come from Python name their source.

// The board (scenery.py and drafting.py).

/** A hex's column and row, each counted from 1. */
type Place = number[];
/** A position on the map in hexes, or on the screen in pixels. */
type Point = { x: number; y: number };
/** A rectangle on the screen, by its centre. */
type Box = Point & { width: number; height: number };
/** A list of loops, each of them x and y by turns. */
type Outline = number[][];
type Zone = { centre: Place; radius: number };
type Side = [id: string, colour: string, name: string];
/** An option of a menu. */
type Choice = [value: string, words: string];

interface BoardData {
  columns: number;
  rows: number;
  flat: boolean;
  extent: [left: number, top: number, right: number, bottom: number];
  /** They are listed column by column. */
  hexes: [x: number, y: number, number: string, name: string, colour: string | null][];
  outline?: Outline;
  picture?: { url: string; opacity: number };
  /** By airfield, the steps to each hex, or -1 where there is no way. */
  steps?: Record<string, number[]>;
  terrain?: Record<string, number[]>;
  /** The board prints labels of its own, so a name such as H6 does not spell a column and a row. */
  hasLabels?: boolean;
  labels?: { place: Place; choices: Choice[] };
}

type Piece = { id: string; side: string; name: string; shortName: string; hex: Place | null };
type Flight = Piece & { aircraft: string; strength: number; size: number };
type Objective = Piece & { site: string | null; text: string; standing: string; scored: boolean };
type Weather = { number: number; text: string; colour: string; hatch: string; outline: Outline | null };

interface Site extends Piece {
  kind: "airfield" | "flak" | "target";
  known: boolean;
  strength: number;
  size: number;
  /** A column has a course, and has made so many steps along it. */
  course?: Place[];
  steps?: number;
  /** The courses that it takes up when it is put elsewhere, by the index of that event. */
  laterCourses?: Record<number, Place[]>;
  /** It is off the map until an event adds it. */
  comesLater?: boolean;
  removed?: boolean;
  /** The area that flak covers from each hex where it stops. */
  zones?: Record<string, Outline>;
}

// A page's data. Each page has its own part, and the words, sides and board.

interface PageData extends Partial<ReplayData & BriefingData & AppData> {
  words: Record<string, string>;
  sides: Side[];
  board: BoardData;
}

/** From pages.py. `orders`, `given` and `standings` are keyed by the index of an event. */
interface ReplayData {
  firedOn: Place[];
  viewer: string | null;
  keepsTargets: boolean;
  flights: ReplayFlight[];
  sites: Site[];
  objectives: Objective[];
  weather: Weather[];
  modifiers: Choice[];
  score: Record<string, number>;
  events: GameEvent[];
  opening: number;
  attacking: Record<number, string | null>;
  orders: Record<number, Order>;
  given: Record<number, string[]>;
  standings: Record<number, string>;
  lines: { event: number; depth: number; kind: string; text: string }[];
  text: { stage: string; rolls: Record<string, string>; fates: Record<string, string> };
  review: { points: ReviewPoint[] };
}

/** From pages.py of the umpire. The sheet's keys are copied into the page's data. */
interface BriefingData extends Sheet {
  isSeat: boolean;
  sheet: Sheet | null;
}

/** From ordersheet.py. */
interface Sheet {
  head: { side: string; phase: number; turn?: number };
  takenBack: number;
  orderForms: Record<string, OrderForm>;
  forbidden: string[];
  hasNothingToFly: boolean;
  yesterday: Record<string, Value[]>;
  pictureMark: string | null;
  board: BoardData;
  plan: Plan;
  values: Values;
}

/** From live.py of the seats. */
interface SeatState extends Record<"mark" | "round" | "told", string> {
  sheet: Sheet | null;
  sent: Record<string, Value[]> | null;
  sentMark: string | null;
  isEnemyReady: boolean;
  waitsForOrganiser: boolean;
}

/** How a briefing's orders reach the game. */
interface Post {
  start(showSheet: (sheet: Sheet | null) => void): void;
  isOpen(): boolean;
  check(): void;
  status(): Child;
  buttons(): Child;
  more(): Child;
}

type StoredDraft = { stamp: string; language: string; time: number; orders: Record<string, Value[]> };

/** From server.py. */
interface AppData {
  token: string;
  form: Shape;
  campaignForm: Shape;
  jobs: { kind: string; title: string; about: string; fields: { key: string; label: string; isNumber: boolean }[] }[];
  weatherKinds: Choice[];
  terrainKinds: [kind: string, words: string, colour: string][];
}

// Events (docs/events.md), with the fields that the scripts read.

interface EventFields {
  ammunition: { rounds_left: Record<string, number> };
  attacker: { side: string };
  bombed: { site: string; strength: number };
  damage: { hits: number; protection: number | null; lost: number };
  drawn: { path: string; value: unknown };
  fight_ended: {};
  fight_joined: {};
  fight_left: { fate: string };
  fight_opened: { hex: Place };
  flak: { site: string };
  fortitude: { passed: boolean };
  handicap: { side: string; points: number };
  homebound: {};
  search: { found: boolean };
  initiative: { flights: string[] };
  landed: { hex: Place };
  loss: { strength: number; points: number };
  lost_sight: { hex: Place };
  modified: { values: Record<string, string[]> };
  move: { path: Place[]; times: number[] };
  new_home: { airfield: string };
  order_begun: {};
  order_ended: { points: number };
  orders_given: {};
  pulled_back: { hex: Place };
  revealed: { site: string };
  roll: { owner: string; kind: string; from_table: boolean } & Record<"dice" | "need" | "result" | "total", number>;
  scored: { objective: string; side: string; points: number };
  sighted: { hex: Place; strength: number };
  site_changed: { site: string; how: string; hex: Place | null; strength: number | null; hidden: boolean | null };
  site_destroyed: { site: string; points: number };
  site_moved: { site: string; path: Place[] };
  stage: {};
  strength_changed: { strength: number };
  take_off: { hex: Place; strength: number; last_turn: number; resumed: boolean };
  target: { target: string | null };
  turned_back: {};
  unseen_loss: { points: number };
  weather: { number: number; state: string };
}

type EventType = keyof EventFields;
type EventContext = { turn: number; at?: number; flight?: string | null; fight?: number; stage?: number };
type EventOf<Type extends EventType> = { type: Type } & EventContext & EventFields[Type];
type GameEvent = { [Type in EventType]: EventOf<Type> }[EventType];
type Effects = { [Type in EventType]: (event: EventOf<Type>, flight: FlightState, game: Game, fight: Fight) => void };

// A replay.

type Game = import("./game.js").Game;
type Board = import("./board.js").Board;
type Status = "ground" | "air" | "destroyed" | "absent" | "unseen" | "lastSeen";
type Order = { key: string; text: string; tag?: string; zone?: Outline; result?: string; outcome?: string };
type Blow = { kind: "flak" | "bombs"; site: string; flight: string };
type Counter = Flight & {
  status: Status;
  homebound?: boolean;
  track?: Place[];
  unfoundIn?: number | null;
  isStale?: boolean;
};

interface ReplayFlight extends Flight {
  card: Choice[];
  home: string;
  saved: { broken?: boolean; homebound?: boolean; rounds?: number };
  planned: { key: string; text: string; repeats: boolean }[];
}

interface FlightState extends ReplayFlight, Counter {
  rounds: number | null;
  outcomes: Map<string, Order>;
  modifiers: string[];
  sightings: number;
  order?: Order | null;
  /** The orders that it was given in play and has yet to begin. */
  given?: string[];
  removed?: boolean;
  fight?: Fight | null;
  broken?: boolean;
  tookOff?: number;
  lastTurn?: number;
  pulledBackIn?: number;
}

interface Fighter {
  flight: FlightState;
  target: string | null;
  rolls: EventOf<"roll">[];
  damage: EventOf<"damage"> | null;
  fortitude: boolean | null;
  fate: string | null;
}

interface Fight {
  number: number;
  hex: Place;
  fighters: Map<string, Fighter>;
  over: boolean;
  attacking: string | null;
  attacksNext: string | null;
  stage?: string;
}

/** What the map draws: a replay's `Game`, or a plan in the same form. */
interface Position {
  flights: Map<string, Counter>;
  sites: Map<string, Site>;
  objectives: Map<string, Objective>;
  firedOn: Place[];
  fights: Map<number, Pick<Fight, "hex" | "fighters"> & { over?: boolean; scale?: number }>;
  event: { flight?: string | null; turn?: number };
  blow?: Blow | null;
  leastScale?: number;
  /** A plan on a small map draws only the counters that matter, and those on one line. */
  isCramped?: boolean;
  /** The flights that are drawn even so. */
  wanted?: Set<string>;
  pointOf(flight: Counter, clock: number): Point;
  orderOf(flight: Counter): Pick<Order, "tag" | "zone"> | null;
}

/** From commentary.py. `first` and `last` are the indices of events. */
interface ReviewPoint extends Record<"first" | "last" | "value" | "chance", number> {
  valueText: string;
  chanceText: string;
  swingText?: string;
  text?: string;
  gain?: number;
  isChoice?: boolean;
}

// The editors (drafting.py and forms.py).

/** Part of a file as somebody wrote it, which may hold anything. */
type Value = any;
type Values = Record<string, Value>;
type Key = string | number;
/** The way to a value in the file, such as ["flights", "a", "orders", 0]. */
type Keys = Key[];
type Problem = { keys: Keys; message: string; isMistake: boolean; line?: number; otherFile?: string | null };
/** A change gives a `value`, what was `typed`, or a new `name`. With none of them, it removes. */
type Change = { keys: Keys; value?: unknown; typed?: string; name?: string; new?: boolean; from_sheet?: boolean };
type Card = { label: string; builtIn: boolean; values: Values };

interface Editor {
  values: Values;
  /** What airsim has made of the values. */
  plan: Plan | null;
  problems: Problem[];
  cards: Record<string, Card>;
  selected: Keys;
  tool: Tool | null;
  store(changes: Change[]): void;
  draw(): void;
  /** Draws everything but the map. */
  drawPanels(): void;
}

interface Plan {
  title: string;
  firedOn: Place[];
  flights: PlanFlight[];
  sites: Site[];
  objectives: Objective[];
  weather: Weather[];
  spellings: [name: unknown, place: Place][];
  reaches: Reach[];
  /** Only a side's own position in a game has them. */
  checks?: Checks;
  /** In a game, each flight is drawn where it is. */
  isInPlay?: boolean;
  routes?: Route[];
  contacts?: { flight: string; prey: string; hex: Place; turn: number }[];
}

interface PlanFlight extends Flight {
  entry: string;
  entryName: string;
  /** The words for each leg of each sortie. */
  orders: string[][];
  grounded: boolean;
  lastSeen?: boolean;
  inSight?: boolean;
  /** It was last seen in an earlier phase. */
  isStale?: boolean;
  /** Where it is, if it is in the air. Its `endurance` is then what it has left. */
  aloft?: string;
  /** Before this round's orders, and with them. */
  wasHomebound?: boolean;
  homebound?: boolean;
  airfield?: string;
  cruise?: number;
  endurance?: number;
  /** The index of its table in the plan's `reaches`. */
  reach?: number;
  isSlowed?: boolean;
  /** It cannot take off at once. With no `until`, it cannot in this phase. */
  delay?: { until: number | null; isWeather: boolean };
  cannotFly?: string | null;
  limits?: Limits | null;
}

/** From reach_json.py: the turn of arrival, by the steps from its airfield or by the index of the hex. */
type Reach = { bySteps?: number[]; byHex?: number[] };

/** From checks_json.py. */
interface Checks {
  lastTurn: number;
  mostSorties: number;
  ofOrders: Check[];
  /** By type of order, the keys that name the flights for which it waits. */
  waits: Record<string, { keys: Keys; untilAloft: boolean }[]>;
  /** By flight, the types of order that it could never fly. */
  unsuited: Record<string, string[]>;
  unflown: string[];
  /** By flight, the scenario's sorties that it no longer has. */
  givenUp: Record<string, Values[]>;
}

interface Check {
  message: string;
  when: [keys: Keys, test: string, against: Value][];
  types?: string[];
  flights?: string[] | null;
  atTakeOff?: boolean;
}

interface Route extends Partial<Record<"takes_off" | "arrives" | "lands", number>> {
  flight: string;
  out: Place[];
  back: Place[];
  turns: { turns: number[]; hex: Place }[];
}

interface Limits {
  types: string[];
  radius: Record<string, number>;
  watch: number | null;
  loads: number | null;
  posts: Place[];
  isStandard: boolean;
}

/** What a value of the file may be. Its `kind` decides which of the rest it has. */
interface Shape {
  kind?: string;
  label?: string;
  fields?: Field[];
  item?: Shape;
  entry?: Shape;
  renames?: boolean;
  options?: Choice[];
  least?: number;
  most?: number;
  isWhole?: boolean;
  many?: boolean;
  names?: string[];
  side?: string;
  groups?: boolean;
}

interface Field extends Shape {
  key?: string;
  required?: boolean;
  default?: string | number | boolean | null;
  hint?: string | null;
  only?: string[] | null;
  common?: boolean;
  /** It begins folded even if the file gives it. */
  isFolded?: boolean;
  placeholder?: string | number;
  more?(name: string): Child;
}

type OrderForm = Shape & { tag: string; aims: string[]; sortieKeys: string[]; usesLoad: boolean; hasQuarry: boolean };

/** What a click on the map does for now. */
interface Tool {
  prompt: string;
  id?: string;
  goesOn?: boolean;
  zones?: Zone[] | null;
  pieces?: Choice[];
  hex?(place: Place): void;
  piece?(id: string): void;
  paint?(places: Place[]): void;
}

/** Something that can be dragged on the map. */
interface Handle extends Point {
  kind: string;
  text?: string;
  place?: Place;
  drop(place: Place): void;
  tap?(): void;
  stretched?(place: Place): Zone;
}

// The app, and its server's answers.

type Estimate = { mean: number; low: number; high: number; sure?: boolean };
type Gain = { side: string; margin: Estimate; win: Estimate };
type Amendment = { keys: string[]; entry: string | null; removes: boolean };
type Photo = { file: string; address: string; marks: (Point & { name: string })[]; zoom: number; width: number | null };
type Example = { name: string; title: string; description: string };
type Standing = { file: string | null; revision?: number; conflict?: string | null } & Partial<
  Record<"unsaved" | "canUndo" | "canRedo" | "pinned" | "asPinned", boolean>
>;

interface Draft extends Standing {
  text?: string | null;
  /** How many requests have yet to be answered. */
  waiting: number;
  /** The page shows an edit that the server has yet to answer. */
  isAhead?: boolean;
  boardMark?: string;
  links: Record<string, string>;
  amendments: Amendment[];
  flightsLeftOut?: string[];
  chances: Chances | null;
  chancesAreOld: boolean;
  /** The rest is a campaign's (campaigns.py). */
  isCampaign?: boolean;
  openPhase: number | null;
  /** Each phase's plan, if that is in the app's folder. */
  plans?: (string | null)[];
  /** They end before the first phase whose plan has a mistake. */
  phases?: { plan: Plan; cards: Record<string, Card>; ownWeather: Choice[]; board: string }[];
  boards?: Record<string, BoardData>;
}

interface DraftAnswer extends Partial<Draft & Pick<Editor, "values" | "plan" | "problems" | "cards">> {
  sides?: Side[];
  board?: BoardData;
}

interface Chances {
  failure?: string;
  revision?: number | null;
  runs?: number;
  isLast?: boolean;
  wins?: [side: string, chance: Estimate][];
  draw?: Estimate;
  orders?: { flight: string; order: number; leg: number; completed: Estimate }[];
  gains?: Gain[] | null;
}

interface Job extends Record<"title" | "file" | "state", string> {
  id: number;
  done: number;
  total: number;
  taken: number | null;
  dismissed: boolean;
  page: string | null;
  errors: string[];
  shares: number[];
}

interface LibraryEntry extends Partial<Record<"title" | "plan" | "score", string>> {
  file: string;
  changed: number;
  unsaved?: boolean;
  sides?: Side[];
  done?: number;
  total?: number;
}

interface Library extends Record<"scenario" | "campaign" | "game" | "result" | "unfinished", LibraryEntry[]> {
  folder: string;
  examples: Example[];
  exampleCampaigns: Example[];
}

type GameChoices = Record<"choice" | "name" | "days" | "every", string> & { busy: boolean };

/** From seating.py. */
interface OpenSeats {
  isOnNetwork: boolean;
  waits: boolean;
  trouble: string | null;
  links: Record<"side" | "host" | "link" | "code", string>[];
}

interface CampaignState {
  /** `mark` changes with every change to the game, and `round` once a round is played or taken back. */
  mark: string;
  round: string;
  seats: OpenSeats | null;
  computer: string[];
  ordersIn: Record<string, { lines: string[]; warnings: string[] }>;
  title: string;
  phase: number | null;
  phases: { name: string; replay: string | null }[];
  sides: Side[];
  score: Record<string, number>;
  waiting: string[];
  turn: number | null;
  /** The phase's last turn, if orders are given between turns. */
  lastTurn: number | null;
  playsUntil: number | null;
  canUndo: boolean;
  undoesGround: boolean;
  winner: string | null;
  conceded: string | null;
  /** Both scores, who has won and why, once the game is over. */
  ending: string | null;
  /** The sides that people command, each with a mark that changes with the round and with the orders that are in. */
  commanded: Record<string, string>;
  kept: Record<string, string>;
  replay: string | null;
  fates: { text: string; isTaken: boolean }[];
  warnings: string[];
  languages: Record<string, string>;
  handouts: Record<string, { folder: string; pages: string[] }>;
}

/** From games.py: one side's view of a game, or with no `side` the whole of it. */
interface GameMap extends Pick<PageData, "board" | "sides" | "plan" | "values" | "orderForms" | "forbidden"> {
  side: string | null;
  received: Values;
  happened: { kind: string; text: string }[];
  replay: string | null;
  ownWeather: Choice[];
}

/** By the name of the action. */
interface Answers extends Record<"speak" | "rename" | "bring_back" | "discard" | "relink", unknown> {
  begin: { game: string };
  chances: Chances;
  copy: { file: string };
  create: { file: string };
  create_campaign: { file: string };
  game: CampaignState;
  game_map: GameMap;
  game_mark: { mark: string };
  networks: { addresses: string[] };
  sides: { sides: Side[] };
  check_orders: { problems: Problem[] };
  home: Library;
  jobs: { jobs: Job[] };
  keep_typing: Standing;
  missing: { missing: { link: unknown; name: string }[] };
  readers: { readers: { file: string }[] };
  remove: { removed: string };
  standing: Standing;
  start: Job;
  values_to_try: { values: string[] };
}

// Elements.

type Child = Node | string | null | Child[];
type Handler = (event: MouseEvent & { target: HTMLInputElement }) => unknown;
type Attributes = Record<string, string | number | boolean | null | Handler>;
type ElementBuilder<Tags> = <Tag extends keyof Tags>(
  tag: Tag,
  attributes?: Attributes,
  ...children: Child[]
) => Tags[Tag];
type KeyedNode = Node & { dataset?: DOMStringMap };
type ElementWithId<Id> = Id extends keyof SpecialElements ? SpecialElements[Id] : HTMLElement;

interface SpecialElements extends Record<"flights" | "letter" | "new-game" | "solo-game", HTMLDetailsElement> {
  replay: HTMLDialogElement;
  dialog: HTMLDialogElement;
  scrubber: HTMLInputElement;
  speed: HTMLSelectElement;
  view: HTMLSelectElement;
}
