// The board menu and the links between the two views.

import { byId, html } from "./dom.js";

/** Offers the server's boards, and always the one on show. */
export function showBoards(boards, current) {
  const names = [...new Set([...boards.map(({ board }) => board), current])].sort();
  const menu = byId("board-menu");
  // Rebuilding a menu closes it under the user's hand.
  if (names.join() !== [...menu.options].map((option) => option.value).join()) {
    menu.replaceChildren(...names.map((name) => html("option", {}, name)));
  }
  menu.value = current;
  for (const link of document.querySelectorAll(".masthead a")) link.search = `?board=${current}`;
}

/** The first board that passes the earliest test possible. */
export function preferredBoard(boards, ...tests) {
  const found = tests.map((test) => boards.find(test)).find(Boolean);
  return (found ?? boards[0])?.board;
}
