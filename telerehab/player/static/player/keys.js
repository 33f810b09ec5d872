// Playing by keyboard: an option's own key, a digit for its place, or the arrows and Enter.

const TYPING_MS = 1500;

/** @type {(board: HTMLElement, pause: () => void, signal: AbortSignal) => void} */
export function listenForKeys(board, pause, signal) {
  let [typed, typedAt] = ["", 0];

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.repeat && !event.key.startsWith("Arrow")) return event.preventDefault();
    if (event.key === " " && !board.contains(document.activeElement)) return; // it presses Pause
    const key = event.key.toLowerCase();
    const buttons = [...board.querySelectorAll("button")];
    const keys = buttons.map((button) => button.dataset.key?.toLowerCase() ?? "");
    const begun = (/** @type {string} */ start) => keys.filter((each) => each.startsWith(start)).length;
    typed = event.timeStamp - typedAt < TYPING_MS && begun(typed + key) ? typed + key : key;
    typedAt = event.timeStamp;
    const byPlace = !keys.some((each) => /\d/.test(each)) && /^\d$/.test(key);
    const place = byPlace ? Number(key) - 1 : keys.indexOf(typed);

    if (buttons[place] && begun(typed) > 1)
      buttons[place].focus(); // F may yet become Fri
    else if (buttons[place]) {
      typed = "";
      if (!event.repeat) buttons[place].click();
    } else if (key === "escape") pause();
    else if (key.startsWith("arrow")) (neighbour(buttons, key) ?? buttons[0])?.focus();
    else return;
    event.preventDefault();
  }

  document.addEventListener("keydown", onKey, { signal });
}

/** The nearest button that way from the one in focus. @type {(buttons: HTMLElement[], key: string) => HTMLElement | undefined} */
function neighbour(buttons, key) {
  const from = buttons.find((button) => button === document.activeElement);
  if (!from) return undefined;
  const [right, down] = [
    Number(key === "arrowright") - Number(key === "arrowleft"),
    Number(key === "arrowdown") - Number(key === "arrowup"),
  ];
  const ahead = buttons.map((button) => {
    const [x, y] = [button.offsetLeft - from.offsetLeft, button.offsetTop - from.offsetTop];
    return { button, along: x * right + y * down, aside: Math.abs(x * down + y * right) };
  });
  const nearest = ahead
    .filter(({ along }) => along > 0)
    .sort((a, b) => a.along + 2 * a.aside - b.along - 2 * b.aside);
  return nearest[0]?.button ?? from;
}
