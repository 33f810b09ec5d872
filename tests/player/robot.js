// Plays through the page as a patient would, on a clock that moves only when it says so.

const timers = new Map();
const { setTimeout: reallyWait } = globalThis;
let [now, lastTimer] = [0, 0];
performance.now = () => now;
globalThis.setTimeout = (action, ms) => {
  if (!(ms >= 500)) return -reallyWait(action, ms); // the accessibility checker's own
  timers.set(++lastTimer, { action, at: now + ms });
  return lastTimer;
};
globalThis.clearTimeout = (timer) => timers.delete(timer);

/** Moves on by so much, or else to the newest timer, which is the trial's. */
function wait(ms) {
  const [timer, { action, at }] = [...timers].at(-1);
  now = ms ? now + ms : at;
  if (ms) return;
  timers.delete(timer);
  action();
}

const moment = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

const labelsIn = (part) =>
  [...part.querySelectorAll("svg, .word")].map((each) => each.ariaLabel ?? each.textContent);

function look(stage) {
  const cells = [...stage.querySelector(".board").children];
  return {
    cells,
    asking: stage.dataset.step === "asking",
    prompt: stage.querySelector(".prompt").firstChild.textContent,
    cue: labelsIn(stage.querySelector(".prompt")),
    display: labelsIn(stage.querySelector(".display")),
    options: cells.map((cell) => labelsIn(cell)[0] ?? null),
    off: cells.map((cell) => cell.ariaDisabled !== "false"),
  };
}

const MANNERS = {
  perfect: (slug, view, seen) => globalThis.SOLVERS[slug](view, seen),
  idle: () => -1,
  "one-answer": (_, view) => view.off.indexOf(false),
};

/** Steps on to the next question, and stops there. */
globalThis.reachQuestion = async () => {
  for (; !document.querySelector("[data-step=asking]"); await moment()) {
    if (document.querySelector(".stage")) wait();
  }
};

/** Plays the practice or the run that is on the screen. Resolves with how often it was told "Yes", and how often not. */
globalThis.play = async (slug, manner, most = Infinity) => {
  const { FOODS, THINGS } = await import("/static/player/words.js");
  globalThis.GROUPS = [...FOODS, ...THINGS];
  while (!document.querySelector(".stage")) await moment();
  const [stage, seen, told] = [document.querySelector(".stage"), [], { yes: 0, no: 0 }];
  for (; stage.isConnected && told.yes + told.no < most; await moment()) {
    const dialog = stage.querySelector("dialog");
    if (dialog.open) {
      const closed = new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
      dialog.querySelector("button").click();
      await closed;
    } else if (stage.dataset.step === "answered") {
      told[stage.querySelector(".feedback").textContent.includes("Yes") ? "yes" : "no"] += 1;
      delete stage.dataset.step; // or the last would be counted again while the next task loads
      wait();
    } else if (stage.dataset.step) {
      const view = look(stage);
      seen.push(view);
      const place = view.asking ? MANNERS[manner](slug, view, seen) : -1;
      wait(place < 0 ? 0 : 800);
      view.cells[place]?.click();
    }
  }
  return told;
};

/** Presses the main button until the session is over. Resolves with each run that counted. */
globalThis.playSession = async (slugs, manner) => {
  const runs = [];
  let [slug, last] = [];
  for (; !document.querySelector("main").textContent.includes("All done"); await moment()) {
    const screen = document.querySelector(".screen");
    const button = screen?.querySelector("button.main");
    if (!button || screen === last) continue;
    last = screen;
    slug = slugs[screen.querySelector("h1").textContent] ?? slug;
    button.click();
    if (button.textContent === "Practise") await globalThis.play(slug, manner);
    if (button.textContent === "Start") runs.push({ task: slug, ...(await globalThis.play(slug, manner)) });
  }
  return runs;
};
