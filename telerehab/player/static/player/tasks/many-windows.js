import { choice, optionsOf } from "../engines.js";
import { SHAPES } from "../figures.js";
import { bag, one, range, some, without } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("Watch all the windows."),
    gettext("When one shows a shape from the top, tap it. If none does, wait."),
  ],
  *trials({ windows, targets, seconds }) {
    const wanted = some(SHAPES, targets);
    const where = bag([...range(windows), null]);
    for (;;) {
      const answer = where();
      const shapes = some(without(SHAPES, ...wanted), windows).map((shape, place) =>
        place === answer ? one(wanted) : shape,
      );
      const [cue, shown] = [wanted, shapes].map((each) => each.map((shape) => ({ shape })));
      yield choice({ prompt: gettext("Watch for:"), cue, options: optionsOf(shown), answer, seconds });
    }
  },
};
