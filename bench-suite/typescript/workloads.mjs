// `log` and `game`, drawn as `../src/workloads` draws them, and as each contestant holds them.

/** SplitMix64, as `../src/random.rs`. */
function seeded(seed) {
  let state = BigInt(seed);
  const bits = () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    const once = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    const twice = BigInt.asUintN(64, (once ^ (once >> 27n)) * 0x94d049bb133111ebn);
    return twice ^ (twice >> 31n);
  };
  const within = (start, end) => start + Number((bits() * BigInt(end - start)) >> 64n);
  const f64 = () => Number(bits() >> 11n) / 2 ** 53;
  return {
    within,
    f64,
    f32: () => Number(bits() >> 40n) / 2 ** 24,
    unsigned: (width) => Number(BigInt.asUintN(width, bits())),
    signed: (width) => Number(BigInt.asIntN(width, bits())),
    chance: (probability) => f64() < probability,
    pick: (choices) => choices[within(0, choices.length)],
  };
}

const many = (length, element) => Array.from({ length }, element);
const range = (first, last) => many(last - first + 1, (_, index) => first + index);

const USERS = "- bo ida noor emil priya tomas marisa yusuf".split(" ");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const METHODS = "GET POST PUT PATCH DELETE".split(" ");
const PATHS = [
  "/about.htm",
  "/robots.txt",
  "/api/orders",
  "/img/hero.png",
  "/css/layout.css",
  "/account/settings",
  "/downloads/manual-v2.pdf",
];
const PROTOCOLS = "HTTP/1.0 HTTP/1.1 HTTP/2 HTTP/3".split(" ");
const STATUSES = [
  [range(100, 103), range(200, 208), 226, range(300, 308), range(400, 418), range(421, 426)],
  [428, 429, 431, 451, range(500, 508), 510, 511],
].flat(2);

function log() {
  const { within, pick, unsigned } = seeded(5);
  const date = () => {
    const day = [within(1, 29), pick(MONTHS), within(1970, 2026)].join("/");
    const time = [day, within(0, 24), within(0, 60), within(0, 60)].join(":");
    const zone = within(0, 25) - 12;
    return [time, `${zone < 0 ? "-" : "+"}${String(Math.abs(zone)).padStart(2, "0")}00`].join(" ");
  };
  const line = () => {
    const word = unsigned(32);
    return {
      address: {
        a: word & 255,
        b: (word >> 8) & 255,
        c: (word >> 16) & 255,
        d: (word >> 24) & 255,
      },
      identity: "-",
      user: pick(USERS),
      date: date(),
      request: [pick(METHODS), pick(PATHS), pick(PROTOCOLS)].join(" "),
      code: pick(STATUSES),
      size: BigInt(within(0, 100_000_000)),
    };
  };
  const lines = many(10_000, line);
  const plain = { lines: lines.map((it) => ({ ...it, size: Number(it.size) })) };
  return { name: "log", message: "Log", packline: { lines }, protobuf: plain, json: plain };
}

/** Each kind, with its number of weapons and of turrets. */
const KINDS = [
  ["Barge", 2, 0],
  ["Battleship", 28, 4],
  ["Carrier", 12, 0],
  ["Corvette", 6, 1],
  ["Cruiser", 16, 3],
  ["Destroyer", 13, 3],
  ["Dredger", 2, 0],
  ["Frigate", 9, 2],
  ["Hovercraft", 4, 2],
  ["Submarine", 8, 0],
];

function game() {
  const { within, pick, chance, unsigned, signed, f32, f64 } = seeded(9);
  const speed = () => within(0, 1125) - 225;
  const contact = () => {
    const [kind, weapons, turrets] = chance(0.7) ? pick(KINDS) : [null, 0, 0];
    return {
      damage: chance(0.6) ? 0 : within(0, 200),
      id: within(0, 6000),
      kind,
      guidance: { heading: unsigned(16), submerge: chance(0.1), speed: speed() },
      player: kind && within(0, 300),
      reloads: many(weapons, () => chance(0.5)),
      transform: {
        altitude: chance(0.8) ? 0 : signed(8),
        heading: unsigned(16),
        position: [Math.fround(1000 * f32()), Math.fround(1000 * f32())],
        speed: speed(),
      },
      turret_angles: many(turrets, () => unsigned(16)),
    };
  };
  const patch = () => {
    const lengths = chance(0.1) ? [100, 360] : [1, 9];
    return {
      chunk: [signed(8), signed(8)],
      data: Uint8Array.from(many(within(...lengths), () => unsigned(8))),
    };
  };
  const updates = many(1000, () => ({
    contacts: many(within(20, 40), contact),
    score: Math.floor(f64() * f64() * f64() * 5000),
    world_radius: Math.fround(1000 + Math.fround(500 * f32())),
    terrain: many(within(3, 10), patch),
  }));

  const withParts = (toContact, toPatch) => ({
    updates: updates.map(({ contacts, score, world_radius, terrain }) => ({
      contacts: contacts.map(toContact),
      score,
      world_radius,
      terrain: terrain.map(toPatch),
    })),
  });
  const protobufContact = (it) => {
    const { altitude, heading, position, speed } = it.transform;
    const kind = it.kind && KINDS.findIndex(([name]) => name === it.kind);
    return { ...it, kind, transform: { altitude, heading, x: position[0], y: position[1], speed } };
  };
  return {
    name: "game",
    message: "Game",
    packline: { updates },
    protobuf: withParts(protobufContact, ({ chunk: [x, y], data }) => ({ x, y, data })),
    json: withParts(
      (it) => it,
      ({ chunk, data }) => ({ chunk, data: [...data] }),
    ),
  };
}

export const workloads = [log(), game()];
