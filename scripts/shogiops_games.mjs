// Prints random games that shogiops played and wrote, one JSON object a line, for real_writers.py.
// Usage: node shogiops_games.mjs CHECKOUT COUNT SEED

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [checkout, count, seed] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(resolve(checkout, "dist", `${name}.js`)));
const { initialSfen, makeSfen, parseSfen } = await load("sfen");
const { makeUsi, parsePieceName } = await load("util");
const { pieceCanPromote } = await load("position/util");
const { makeKifHeader, makeKifMoveOrDrop } = await load("notation/game/kif");
const lists = {
  Japanese: (await load("notation/move/japanese")).makeJapaneseMoveOrDrop,
  "Kitao-Kawasaki": (await load("notation/move/kitao-kawasaki")).makeKitaoKawasakiMoveOrDrop,
  Western: (await load("notation/move/western")).makeWesternMoveOrDrop,
  "Western engine": (await load("notation/move/western-engine")).makeWesternEngineMoveOrDrop,
  Yorozuya: (await load("notation/move/yorozuya")).makeYorozuyaMoveOrDrop,
};

// JavaScript's own generator takes no seed, so this is Park and Miller's.
let state = Number(seed) + 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;

function legalMoves(position) {
  const steps = [...position.allMoveDests()].flatMap(([from, targets]) =>
    [...targets].map((to) => {
      const promotion = pieceCanPromote("dobutsu")(position.board.get(from), from, to);
      return { from, to, promotion };
    }),
  );
  const drops = [...position.allDropDests()].flatMap(([name, targets]) =>
    [...targets].map((to) => ({ role: parsePieceName(name).role, to })),
  );
  return [...steps, ...drops];
}

function after(position, move) {
  const next = position.clone();
  next.play(move);
  return next;
}

/** Mostly moves that keep the game going, or few games would have hens and far lions. */
function play(start) {
  const [plies, seen, length] = [[], new Map(), 1 + below(150)];
  for (let position = start; ; ) {
    const key = makeSfen(position).split(" ").slice(0, 3).join(" ");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const outcome = position.outcome();
    if (outcome) return { plies, position, result: outcome.winner ?? "draw" };
    // shogiops leaves repetition to lishogi's server.
    if (seen.get(key) === 3) return { plies, position, result: "draw" };
    if (plies.length === length) return { plies, position, result: "none" };
    const legal = legalMoves(position);
    const quiet = legal.filter((move) => !after(position, move).isEnd());
    const pool = quiet.length > 0 && below(10) > 0 ? quiet : legal;
    const move = pool[below(pool.length)];
    plies.push([position, move]);
    position = after(position, move);
  }
}

for (let number = 0; number < Number(count); number++) {
  let sfen = initialSfen("dobutsu");
  const read = () => parseSfen("dobutsu", sfen).unwrap();
  // Every other game starts in the middle of another, which gives the KIF a diagram.
  if (number % 2 === 1) {
    const { plies } = play(read());
    sfen = makeSfen(plies[below(plies.length)][0]);
  }
  const { plies, position, result } = play(read());
  const spell = (make) => plies.map(([before, move]) => make(before, move));
  const records = {
    USI: `position sfen ${sfen} moves ${spell((_, move) => makeUsi(move)).join(" ")}`,
    KIF: [makeKifHeader(read()), ...spell(makeKifMoveOrDrop).map((text, i) => `${i + 1} ${text}`)].join("\n"),
  };
  for (const [name, make] of Object.entries(lists)) {
    records[name] = `${number % 2 === 1 ? sfen : ""}\n${spell(make).join(" ")}`;
  }
  console.log(JSON.stringify({ sfen: makeSfen(position), result, records }));
}
