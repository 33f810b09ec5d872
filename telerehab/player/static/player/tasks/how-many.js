import { choice, optionsOf } from "../engines.js";
import { bag, one, range, sometimes, without } from "../random.js";

/** @type {Task} */
export default {
  instructions: [gettext("Count the digits, whatever they say."), gettext("For 3 3, the answer is 2.")],
  *trials({ choices, conflict_percent, seconds }) {
    const numbers = range(choices, 1);
    const [next, conflicts] = [bag(numbers), sometimes(conflict_percent)];
    const options = optionsOf(numbers.map(String));
    for (;;) {
      const count = next();
      const digit = conflicts() ? one(without(numbers, count)) : count;
      const display = range(count)
        .map(() => digit)
        .join("\u2002") /* a wide space, so that they do not read as one number */;
      yield choice({
        prompt: gettext("How many digits are there?"),
        display,
        options,
        columns: choices,
        answer: count - 1,
        seconds,
      });
    }
  },
};
