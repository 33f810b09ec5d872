import { choice, optionsOf } from "../engines.js";
import { bag, one, range, some } from "../random.js";
import { FOODS, THINGS } from "../words.js";

/** @type {Task} */
export default {
  instructions: [gettext("Read the word."), gettext("Tap the group that it belongs to.")],
  *trials({ groups: count, likeness, seconds }) {
    const next = bag(range(count));
    for (;;) {
      const groups = some(likeness === "close" ? FOODS : THINGS, count);
      const options = optionsOf(groups.map(({ name }) => name));
      for (const _ of range(12)) {
        const answer = next();
        yield choice({
          prompt: gettext("Which group?"),
          display: one(groups[answer].words),
          options,
          columns: 2,
          answer,
          seconds,
        });
      }
    }
  },
};
