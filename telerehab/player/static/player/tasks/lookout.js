import { choice } from "../engines.js";
import { SHAPES } from "../figures.js";
import { below, one } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("Shapes appear one at a time."),
    gettext("Tap the button only when you see the solid star."),
  ],
  practice: 2,
  *trials({ seconds, gap, lookalikes }) {
    const target = { shape: "star" };
    const alike = ["hollow", "striped"].slice(0, lookalikes).map((fill) => ({ ...target, fill }));
    const view = {
      prompt: gettext("Wait for:"),
      cue: target,
      options: [{ content: gettext("There it is"), key: " " }],
      seconds,
    };
    for (;;) {
      for (let others = gap - 1 + below(3); others > 0; others--) {
        yield choice({
          ...view,
          display: one([...alike, { shape: one(SHAPES) }, { shape: one(SHAPES) }]),
          answer: null,
        });
      }
      yield choice({ ...view, display: target, answer: 0 });
    }
  },
};
