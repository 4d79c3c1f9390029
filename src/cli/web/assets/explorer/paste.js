// The ways in for a position or a record: the dialog, the clipboard and a dropped file.

import { byId, html, setText } from "../common/dom.js";
import { post } from "../common/server.js";

const dialog = byId("paste-dialog");
const textBox = byId("paste-text");

export function openPasteDialog() {
  setText(byId("paste-error"), "");
  if (!dialog.open) dialog.showModal();
  textBox.select();
}

export function setUpPasting({ notations, largest }, onReview) {
  const notation = byId("paste-notation");
  notation.append(...notations.map((name) => html("option", {}, name)));

  /** The file last given, to try again once a notation is chosen. */
  let file = null;

  // A file goes as its bytes, because the server knows Shift_JIS when it sees it.
  async function send() {
    dialog.setAttribute("aria-busy", true);
    // One byte too many gets the server's refusal. The rest would only get the connection cut.
    const record = new Blob([file ?? textBox.value]).slice(0, largest + 1);
    try {
      const review = await post("/page/review", { notation: notation.value }, record);
      dialog.close();
      notation.value = "";
      onReview(review);
    } catch (error) {
      openPasteDialog();
      setText(byId("paste-error"), file ? `File ${file.name}: ${error.message}` : error.message);
    }
    dialog.removeAttribute("aria-busy");
  }

  function give(newFile, text = "") {
    [file, textBox.value] = [newFile, text];
    send();
  }

  textBox.addEventListener("input", () => (file = null));
  textBox.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
  });
  byId("paste-open").addEventListener("click", send);
  byId("paste-cancel").addEventListener("click", () => dialog.close());
  byId("paste-browse").addEventListener("click", () => byId("paste-file").click());
  byId("paste-file").addEventListener("change", ({ target }) => {
    if (target.files.length > 0) give(target.files[0]);
    target.value = "";
  });

  addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData.getData("text/plain");
    if (!dialog.open && text.trim()) give(null, text);
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    give(event.dataTransfer.files[0]);
  });
}
