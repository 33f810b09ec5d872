import { choice, delay, optionsOf, study } from "../engines.js";
import { SHAPES } from "../figures.js";
import { bag, range, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("Remember the shapes. They will go away and come back."),
    gettext("Tap the one that has changed."),
  ],
  *trials({ items, study_seconds, delay_seconds }) {
    const changed = bag(range(items));
    for (;;) {
      const [fresh, ...shapes] = some(SHAPES, items + 1).map((shape) => ({ shape }));
      const answer = changed();
      yield study({ prompt: gettext("Remember these."), options: optionsOf(shapes) }, study_seconds);
      yield delay(delay_seconds);
      const options = optionsOf(shapes.map((shape, place) => (place === answer ? fresh : shape)));
      yield choice({ prompt: gettext("Which one has changed?"), options, answer });
    }
  },
};
