// The board menu, the name of the rules and the links between the two views.

import { byId, html, setText } from "./dom.js";

/** Offers the server's boards, and always the one on show. */
export function showBoards(boards, current) {
  const held = boards.map(({ board }) => board);
  const names = [...new Set([...held, current])].sort();
  const menu = byId("board-menu");
  // Rebuilding a menu closes it under the user's hand.
  if (names.join() !== [...menu.options].map((option) => option.value).join()) {
    menu.replaceChildren(...names.map((name) => html("option", {}, name)));
  }
  menu.value = current;
  // A link must not tie the other view to a board that may never be solved.
  const search = held.includes(current) ? `?board=${current}` : "";
  for (const link of document.querySelectorAll(".masthead a")) link.search = search;
}

/** The normal rules go without saying. */
export function showRules({ name, is_normal: isNormal }) {
  setText(byId("rules"), isNormal ? "" : `Rules: ${name.replaceAll(",", ", ")}`);
}

/** The first board that passes the earliest test possible. */
export function preferredBoard(boards, ...tests) {
  const found = tests.map((test) => boards.find(test)).find(Boolean);
  return (found ?? boards[0])?.board;
}

// Following the link to the view on show would only reset it.
document.querySelector(".masthead [aria-current]").addEventListener("click", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.shiftKey) event.preventDefault();
});
