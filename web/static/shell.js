// The static shell of index.html, which keeps what it is given until the page's code has arrived.
"use strict";

/** @type {(string | File)[]} */
const givenEarly = [];
const shellIsUp = new AbortController();

/**
 * @param {string} words
 * @returns {void}
 */
function tellInShell(words) {
  const status = document.getElementById("starting");
  if (status) status.textContent = words;
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} data
 * @returns {void}
 */
function keepTransfer(event, data) {
  event.preventDefault();
  const text = data?.getData("text/plain") ?? "";
  // Mail and office programs put a picture of the copied text beside it.
  const files = [...(data?.files ?? [])].filter((file) => !text || file.type !== "image/png");
  keep(files.length > 0 ? files : [text]);
}

/**
 * @param {(string | File)[]} given
 * @returns {void}
 */
function keep(given) {
  givenEarly.push(...given);
  tellInShell("Got it. It will be analysed in a moment, when Pausetrail has loaded.");
}

/**
 * Removes the shell, but for the introduction, which the page shows again from here.
 * @returns {(string | File)[]} All that it was given.
 */
function leaveShell() {
  shellIsUp.abort();
  const shell = /** @type {HTMLElement} */ (document.getElementById("shell"));
  const box = /** @type {HTMLTextAreaElement} */ (shell.querySelector("textarea"));
  const hadFocus = document.activeElement === box;
  const template = document.createElement("template");
  template.id = "introduction";
  template.innerHTML = shell.querySelector("#introduction")?.innerHTML ?? "";
  shell.replaceWith(template);
  if (hadFocus) document.querySelector("textarea")?.focus();
  return [...givenEarly, box.value];
}

/** @returns {void} */
function raiseShell() {
  const options = { signal: shellIsUp.signal };
  addEventListener("paste", (event) => keepTransfer(event, event.clipboardData), options);
  addEventListener("drop", (event) => keepTransfer(event, event.dataTransfer), options);
  addEventListener("dragover", (event) => event.preventDefault(), options);
  addEventListener(
    "change",
    ({ target }) => target instanceof HTMLInputElement && keep([...(target.files ?? [])]),
    options,
  );
  const waiting = location.hash ? "Opening the report." : "";
  addEventListener("DOMContentLoaded", () => givenEarly.length > 0 || tellInShell(waiting), options);
  try {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    document.documentElement.dataset.theme = localStorage.getItem("pausetrail.theme") ?? system;
  } catch {
    // A browser that keeps nothing gets its theme when the page starts.
  }
}

raiseShell();
window.pausetrailShell = { leave: leaveShell, tell: tellInShell };
