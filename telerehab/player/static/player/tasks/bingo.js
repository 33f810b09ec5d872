import { choice } from "../engines.js";
import { range, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [gettext("A number is called."), gettext("Find it on your card, and tap it.")],
  *trials({ size, seconds, order }) {
    for (;;) {
      const card = some(range(90, 10), size * size).map(String);
      if (order === "ordered") card.sort();
      // Only half are called, or the last few could be guessed.
      const calls = some(card, card.length / 2);
      for (const [turn, call] of calls.entries()) {
        const options = card.map((content) => ({
          content,
          key: content,
          off: calls.slice(0, turn).includes(content),
        }));
        yield choice({
          prompt: gettext("Find this number."),
          display: call,
          options,
          columns: size,
          answer: card.indexOf(call),
          seconds,
        });
      }
    }
  },
};
