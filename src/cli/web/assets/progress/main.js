// The Progress view: asks for the status every second and shows it.

import { byId, setText } from "../common/dom.js";
import { preferredBoard, showBoards } from "../common/masthead.js";
import { get, pause } from "../common/server.js";
import { ChunkMap } from "./chunk-map.js";
import { PlyChart } from "./ply-chart.js";
import { showSummary } from "./summary.js";

const map = new ChunkMap();
const chart = new PlyChart();
let board = new URLSearchParams(location.search).get("board");
let shown = null;

async function refresh() {
  const { boards, usual } = await get("/page/setup");
  board ??= preferredBoard(
    boards,
    ({ state }) => state === "running",
    ({ state }) => state === "interrupted",
    (entry) => entry.board === usual,
  );
  showBoards(boards, board ?? usual);
  const status = await get("/api/status", { board, chunks: true });
  const text = JSON.stringify(status);
  if (text !== shown) {
    shown = text;
    showSummary(status);
    map.show(status);
    chart.show(status.decided_per_ply);
  }
}

byId("board-menu").addEventListener("change", ({ target }) => {
  location.search = `?board=${target.value}`;
});

for (;;) {
  try {
    if (!document.hidden || !shown) await refresh();
    byId("progress").hidden = false;
    setText(byId("notice"), "");
  } catch (error) {
    // The last figures are still worth seeing when it is only the server that has gone.
    if (error.status) [byId("progress").hidden, shown] = [true, null];
    setText(byId("notice"), error.message);
  }
  await pause(1000);
}
