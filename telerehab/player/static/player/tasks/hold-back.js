import { choice } from "../engines.js";
import { SIDES } from "../figures.js";
import { bag, one } from "../random.js";

/** @type {Partial<Figure>[]} */
const DISTINCT = [{ shape: "cross" }, { shape: "square" }, { shape: "circle" }];
/** @type {Partial<Figure>[]} */
const SIMILAR = [{ fill: "hollow" }, { fill: "striped" }, { count: 2 }];

/** @type {Task} */
export default {
  instructions: [
    gettext("When you see one solid arrow, quickly tap the way that it points."),
    gettext("When you see anything else, do nothing."),
  ],
  practice: 6,
  *trials({ seconds, stop_shapes, stop_look }) {
    const stops = (stop_look === "distinct" ? DISTINCT : SIMILAR).slice(0, stop_shapes);
    const next = bag([0, 0, 1, 1, null]);
    for (;;) {
      const answer = next();
      const arrow = { shape: ["left", "right"][answer ?? one([0, 1])] };
      const display = answer === null ? { ...arrow, ...one(stops) } : arrow;
      yield choice({
        prompt: gettext("Tap only for one solid arrow."),
        display,
        options: SIDES,
        answer,
        seconds,
        restraintCounts: true,
      });
    }
  },
};
