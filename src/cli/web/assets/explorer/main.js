// Starts the Explorer on the position in the URL.

import { byId, html, setText } from "../common/dom.js";
import { showBoards } from "../common/masthead.js";
import { get, pause } from "../common/server.js";
import { fromAddress, wantedBoard } from "./address.js";
import { connect } from "./controls.js";
import { Explorer } from "./explorer.js";

// Until the Explorer takes the menu over, it leads to another page.
const starting = new AbortController();
const leave = ({ target }) => (location.search = `?board=${target.value}`);
byId("board-menu").addEventListener("change", leave, { signal: starting.signal });

async function start() {
  const setup = await get("/page/setup");
  showBoards(setup.boards, wantedBoard(setup));
  // After a reload the history still has the whole game.
  const state = history.state ?? (await fromAddress(setup));
  const explorer = new Explorer(setup);
  explorer.restore(state);
  starting.abort();
  connect(explorer, setup);
}

// A board that is not solved yet opens as soon as it is.
for (;;) {
  try {
    await start();
    break;
  } catch (error) {
    if (byId("notice").firstChild?.textContent !== error.message) {
      setText(byId("notice"), error.message);
      if (location.search) byId("notice").append(html("a", { href: "/" }, "Go to the start position."));
    }
    if (error.status === 400) break;
    await pause(1500);
  }
}
