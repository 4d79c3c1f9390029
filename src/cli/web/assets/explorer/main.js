// Starts the Explorer on the position in the URL, or where this tab left it.

import { byId, html } from "../common/dom.js";
import { showBoards } from "../common/masthead.js";
import { say } from "../common/messages.js";
import * as server from "../common/server.js";
import { fromAddress, stored, wantedBoard } from "./address.js";
import { connect } from "./controls.js";
import { Explorer } from "./explorer.js";
import { boardOf } from "./position.js";

const fields = new URLSearchParams(location.search);

// Until the Explorer takes the menu over, it leads to another page.
const starting = new AbortController();
const leave = ({ target }) => (location.search = `?board=${target.value}`);
byId("board-menu").addEventListener("change", leave, { signal: starting.signal });

async function start() {
  const setup = await server.setup();
  showBoards(setup.boards, wantedBoard(fields, setup));
  // A game's moves and values hold only under the rules that it was played by.
  const fits = (state) => state?.rules === setup.rules.name;
  const saved = stored();
  const { state: left, earlier = [] } = fits(saved?.state) ? saved : {};
  const board = left && boardOf(left.game.start);
  const isServed = setup.boards.some((held) => held.board === board);
  const isReturn = isServed && !fields.has("position") && board === (fields.get("board") ?? board);
  // After a reload the history still has the whole game.
  const state = fits(history.state) ? history.state : isReturn ? left : await fromAddress(fields, setup);
  const explorer = new Explorer(setup, earlier);
  explorer.begin(state, left);
  starting.abort();
  connect(explorer, setup);
}

// A board that is not solved yet opens as soon as it is.
for (let shown; ; ) {
  try {
    await start();
    break;
  } catch (error) {
    const isDeadEnd = location.search && !(error instanceof server.Outage);
    const ways = isDeadEnd ? [html("a", { href: "/?position=" }, "Go to the start position.")] : [];
    if (error.message !== shown) say(byId("notice"), (shown = error.message), ...ways);
    if (error instanceof server.BadInput) break;
    await server.pause(server.RETRY_DELAY);
  }
}
