import { optionsOf, sequence } from "../engines.js";
import { range, some } from "../random.js";

/** @type {Record<string, {values: number[], spell(value: number): string}>} */
const MATERIALS = {
  numbers: { values: range(99, 1), spell: String },
  times: {
    values: range(96, 96),
    spell: (fives) => `${Math.floor(fives / 12)}:${`${5 * (fives % 12)}`.padStart(2, "0")}`,
  },
  money: {
    values: range(300, 900),
    spell: (cents) =>
      (cents / 100).toLocaleString(document.documentElement.lang, { minimumFractionDigits: 2 }),
  },
};

/** @type {Task} */
export default {
  instructions: [
    gettext("Tap the numbers, times or prices in order."),
    gettext("You are told which end to begin with."),
  ],
  practice: 2,
  *trials({ items, material, direction }) {
    const [{ values, spell }, rising] = [MATERIALS[material], direction === "rising"];
    const prompt = rising
      ? gettext("From the lowest to the highest.")
      : gettext("From the highest to the lowest.");
    for (;;) {
      const shown = some(values, items);
      const order = range(items).sort((a, b) => (rising ? 1 : -1) * (shown[a] - shown[b]));
      yield sequence({ prompt, options: optionsOf(shown.map(spell)), order });
    }
  },
};
