// Errors, waits and offers. They float in one place, so they are in view however the page is scrolled.

import { byId, html } from "./dom.js";
import { Outage, RETRY_DELAY, watch } from "./server.js";

/** The text that each element shows. */
const shown = new Map();
const outage = new Outage().message;

/** Text with its `commands` set as code. */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/** Shows text and then any controls, or with no text nothing. Equal text is left alone. */
export function say(element, text = "", ...controls) {
  if (shown.get(element) === text && controls.length === 0) return;
  shown.set(element, text);
  element.replaceChildren(...(text ? [html("span", {}, prose(text)), ...controls] : []));
}

export const action = (label, onclick) => html("button", { onclick }, label);

export const showError = (error) => say(byId("notice"), error?.message);

watch((health) => {
  say(byId("slow"), health === "slow" ? "Waiting for the server…" : "");
  if (health === "down") return say(byId("notice"), outage);
  for (const [element, text] of shown) if (text === outage) say(element);
});

// A browser never asks again for a picture that failed, as one does during an outage.
addEventListener(
  "error",
  ({ target }) => {
    if (!target.matches?.("img, image")) return;
    setTimeout(() => target.replaceWith(target.cloneNode()), RETRY_DELAY);
  },
  true,
);
