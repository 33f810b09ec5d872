// The pages between tasks. Each has one obvious thing to do.
import { element } from "./figures.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

// A key that is held would press the next screen's button too.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

/** @param {HTMLElement} screen */
export function present(screen) {
  main.replaceChildren(screen);
}

/**
 * Resolves with the place of the button that is pressed. The first is the main one.
 * @type {(title: string, lines: (string | Node)[], ...labels: string[]) => Promise<number>}
 */
export function tell(title, lines, ...labels) {
  const buttons = labels.map((label, place) => element("button", { class: place ? "" : "main" }, label));
  const paragraphs = lines.filter(Boolean).map((line) => element("p", {}, line));
  const screen = element(
    "div",
    { class: "screen", tabindex: "-1" },
    element("h1", {}, title),
    ...paragraphs,
    ...buttons,
  );
  present(screen);
  (buttons[0] ?? screen).focus();
  return new Promise((resolve) => {
    for (const [place, button] of buttons.entries()) button.onclick = () => resolve(place);
  });
}

/** @type {(problem: string, typed: string) => Promise<string>} */
export function askForCode(problem, typed) {
  const attributes = {
    id: "code",
    required: "",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  };
  const input = /** @type {HTMLInputElement} */ (
    element("input", { ...attributes, value: typed, maxlength: "30" })
  );
  const form = element(
    "form",
    { class: "screen" },
    element("h1", {}, gettext("Welcome")),
    element(
      "label",
      { for: "code" },
      gettext("Type the code that your therapist gave you. You only do this once."),
    ),
    input,
    element("p", { role: "alert" }, problem),
    element("button", { class: "main" }, gettext("Connect")),
  );
  present(form);
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value);
    };
  });
}
