import { choice, delay, optionsOf, study } from "../engines.js";
import { bag, inserted, range, shuffled, some, without } from "../random.js";
import { FOODS } from "../words.js";

const CHOICES = 4;

/** @type {Task} */
export default {
  instructions: [
    gettext("Read the shopping list, and remember it."),
    gettext("Then tap the things that were on it."),
  ],
  *trials({ words, decoys, delay_seconds }) {
    const place = bag(range(CHOICES));
    for (;;) {
      const list = some(
        FOODS.flatMap((group) => group.words),
        words,
      );
      yield study({ prompt: gettext("Remember this list."), display: list }, 2 + 2 * words);
      yield delay(delay_seconds);
      for (const word of shuffled(list)) {
        const groups = FOODS.filter((group) => group.words.includes(word) === (decoys === "related"));
        const answer = place();
        const others = some(
          without(
            groups.flatMap((group) => group.words),
            ...list,
          ),
          CHOICES - 1,
        );
        yield choice({
          prompt: gettext("Which was on the list?"),
          options: optionsOf(inserted(others, answer, word)),
          answer,
        });
      }
    }
  },
};
