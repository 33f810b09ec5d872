// The board on which trials are shown and answered, and their clock. Both can be paused.
import { draw, element } from "./figures.js";
import { listenForKeys } from "./keys.js";

const MOST_UNANSWERED = 6; // then the patient has probably walked away, and zeros would mislead the plan

/** The patient has left the task. */
export class Left extends Error {
  /** To come back to it later. */
  rests = false;
  /** Of the trial that had just been answered. @type {keyof Counts | null} */
  outcome = null;
}

export class Stage {
  #prompt = element("p", { class: "prompt" });
  #display = element("div", { class: "display" });
  #board = element("div", {
    class: "board",
    role: "group",
    tabindex: "-1",
    "aria-label": gettext("Answers"),
  });
  #feedback = element("p", { class: "feedback", role: "status" });
  #progress = element("progress", { max: "1", value: "0", "aria-label": gettext("Progress") });
  #dialog = /** @type {HTMLDialogElement} */ (element("dialog", { "aria-label": gettext("Paused") }));
  #listening = new AbortController();
  /** @type {{seconds: number, takes: boolean, resolve(place: number | null): void, reject(error: Left): void} | null} */
  #step = null;
  #timer = 0;
  #since = 0;
  #focused = -1;
  #unanswered = 0;
  /** Of play, without pauses. */
  seconds = 0;

  /**
   * @param {string} title
   * @param {string[]} instructions
   */
  constructor(title, instructions, practice = false) {
    this.practice = practice;
    const labels = [
      gettext("Pause"),
      gettext("Carry on"),
      gettext("Stop for now"),
      gettext("Leave this task"),
    ];
    const [pause, resume, rest, leave] = labels.map((label) => element("button", {}, label));
    resume.className = "main";
    pause.onclick = () => this.pause();
    resume.onclick = () => this.#dialog.close();
    leave.onclick = () => this.#end()?.reject(new Left());
    rest.onclick = () => this.#end()?.reject(Object.assign(new Left(), { rests: true }));
    this.#dialog.onclose = () => this.#start();
    this.#dialog.append(
      element("h2", {}, gettext("Paused")),
      ...[gettext("Rest as long as you like. The task will wait."), ...instructions].map((line) =>
        element("p", {}, line),
      ),
      resume,
      ...(practice ? [rest] : []),
      leave,
    );

    const header = element("header", {}, element("h1", {}, title), this.#progress, pause);
    this.element = element(
      "div",
      { class: "stage" },
      header,
      this.#prompt,
      this.#display,
      this.#board,
      this.#feedback,
      this.#dialog,
    );
    const { signal } = this.#listening;
    document.addEventListener("visibilitychange", () => document.hidden && this.pause(), { signal });
    listenForKeys(this.#board, () => this.pause(), signal);
  }

  /** @param {number} share */
  set progress(share) {
    this.#progress.setAttribute("value", `${share}`);
  }

  /** Shows a view for so long. @type {(view: View, seconds: number, feedback?: string) => Promise<unknown>} */
  show(view, seconds, feedback = "") {
    this.#draw(view, feedback, false);
    return this.#wait(seconds, false);
  }

  /** The place of the option that is chosen in time. @type {(view: View, seconds: number) => Promise<number | null>} */
  ask(view, seconds) {
    this.#draw(view, "", true);
    return this.#wait(seconds, true);
  }

  /** Tells the stage that a trial went unanswered. */
  missed() {
    this.#unanswered += 1;
  }

  pause() {
    if (this.#dialog.open) return;
    this.#stop();
    this.#unanswered = 0;
    this.#dialog.showModal();
  }

  close() {
    this.#listening.abort();
    this.#end();
  }

  /** @type {(view: View, feedback: string, takes: boolean) => void} */
  #draw({ prompt, cue, display, options = [], columns }, feedback, takes) {
    const held = [...this.#board.children].indexOf(/** @type {Element} */ (document.activeElement));
    this.#focused = held < 0 ? this.#focused : held;
    this.#prompt.replaceChildren(prompt, ...(cue ? [draw(cue)] : []));
    this.#display.replaceChildren(...(display ? [draw(display)] : []));
    this.#feedback.textContent = feedback;
    this.element.dataset.step = takes ? "asking" : feedback ? "answered" : "showing";
    const across = columns ?? Math.min(options.length, options.length === 4 ? 2 : 3);
    this.#board.style.setProperty("--columns", `${across}`);
    this.#board.style.setProperty("--rows", `${Math.ceil(options.length / across)}`);
    const wordy = options.some((option) => typeof option?.content === "string" && option.content.length > 3);
    this.#board.toggleAttribute("data-wide", wordy);
    this.#board.replaceChildren(...options.map((option, place) => this.#button(option, place, takes)));
    const again = this.#board.children[this.#focused];
    (again instanceof HTMLButtonElement ? again : this.#board).focus();
  }

  /** @type {(option: Option, place: number, takes: boolean) => HTMLElement} */
  #button(option, place, takes) {
    if (!option) return element("span");
    const { content, key = "", off, mark = "" } = option;
    const attributes = {
      "data-key": key,
      class: `${mark} ${off ? "off" : ""}`,
      "aria-disabled": `${Boolean(off || !takes)}`,
    };
    const button = element("button", attributes, draw(content));
    if (!content) button.ariaLabel = interpolate(gettext("Box %(number)s"), { number: place + 1 }, true);
    button.onclick = () => {
      if (off || !this.#step?.takes || this.#dialog.open) return;
      this.#unanswered = 0;
      this.#end()?.resolve(place);
    };
    return button;
  }

  /** @type {(seconds: number, takes: boolean) => Promise<number | null>} */
  #wait(seconds, takes) {
    return new Promise((resolve, reject) => {
      this.#step = { seconds, takes, resolve, reject };
      if (this.#unanswered >= MOST_UNANSWERED || document.hidden) this.pause();
      this.#start();
    });
  }

  /** After a pause, the step gets its whole time again. */
  #start() {
    if (!this.#step || this.#dialog.open || this.#timer) return;
    this.#since = performance.now();
    this.#timer = setTimeout(() => this.#end()?.resolve(null), 1000 * this.#step.seconds);
  }

  #stop() {
    if (this.#timer) this.seconds += (performance.now() - this.#since) / 1000;
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  #end() {
    const step = this.#step;
    this.#stop();
    this.#step = null;
    return step;
  }
}
