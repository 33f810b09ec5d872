import { choice } from "../engines.js";
import { SIDES } from "../figures.js";
import { bag, inserted, range, sometimes } from "../random.js";

/** @type {Task} */
export default {
  instructions: [gettext("Look only at the arrow in the middle."), gettext("Tap the way that it points.")],
  *trials({ flankers, conflict_percent, seconds }) {
    const [side, conflicts] = [bag([0, 1]), sometimes(conflict_percent)];
    const arrow = (/** @type {number} */ way) => ({ shape: way ? "right" : "left" });
    for (;;) {
      const answer = side();
      const flanker = arrow(conflicts() ? 1 - answer : answer);
      const display = inserted(
        range(flankers).map(() => flanker),
        flankers / 2,
        arrow(answer),
      );
      yield choice({
        prompt: gettext("Which way does the middle one point?"),
        display,
        options: SIDES,
        answer,
        seconds,
      });
    }
  },
};
