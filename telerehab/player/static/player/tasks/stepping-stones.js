import { optionsOf, sequence, study } from "../engines.js";
import { range, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("Watch the star step from stone to stone."),
    gettext("Then tap the same stones. You are told whether to go forwards or backwards."),
  ],
  practice: 2,
  *trials({ length, direction, stones }) {
    const [all, columns, forward] = [range(stones), Math.sqrt(stones), direction === "forward"];
    const prompt = forward
      ? gettext("Tap them in the same order.")
      : gettext("Tap them backwards, the last one first.");
    for (;;) {
      const path = some(all, length);
      for (const step of path) {
        const options = optionsOf(all.map((stone) => (stone === step ? { shape: "star" } : "")));
        yield study({ prompt: gettext("Watch."), options, columns }, 1.2);
      }
      yield sequence({
        prompt,
        options: optionsOf(all.map(() => "")),
        columns,
        order: forward ? path : path.reverse(),
      });
    }
  },
};
