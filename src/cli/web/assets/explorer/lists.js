// A list of buttons that is one tab stop, and keeps the focus when it is filled again.

import { html } from "../common/dom.js";
import { setTabStop } from "../common/grid-keys.js";

const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1 };

export class ButtonList {
  #list;
  #buttons = [];

  constructor(list) {
    this.#list = list;
    list.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.#buttons[this.#buttons.indexOf(event.target) + KEY_STEPS[event.key]]?.focus();
    });
    list.addEventListener("focusin", ({ target }) => setTabStop(this.#buttons, target));
  }

  /** Scrolls the list, but never the page, to the button numbered `current`. */
  fill(buttons, current = 0) {
    const list = this.#list;
    const [hadFocus, scrolled] = [list.contains(document.activeElement), list.scrollTop];
    this.#buttons = buttons;
    list.replaceChildren(...buttons.map((button) => html("li", {}, button)));
    const stop = buttons[current];
    if (!stop) return;
    setTabStop(buttons, stop);
    const margin = stop.offsetHeight;
    const [least, most] = [stop.offsetTop + 2 * margin - list.clientHeight, stop.offsetTop - margin];
    list.scrollTop = Math.min(Math.max(scrolled, least), most);
    if (hadFocus) stop.focus({ preventScroll: true });
  }
}
