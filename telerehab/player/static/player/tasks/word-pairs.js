import { choice, optionsOf, study } from "../engines.js";
import { bag, inserted, range, shuffled, some } from "../random.js";
import { FOODS, THINGS } from "../words.js";

/** @type {Task} */
export default {
  instructions: [gettext("Remember which words go together."), gettext("Then tap each word's partner.")],
  *trials({ pairs, link, choices }) {
    const place = bag(range(choices));
    for (;;) {
      const groups = shuffled([...FOODS, ...THINGS]).map(({ words }) => shuffled(words));
      const learned = range(pairs).map((turn) => ({
        first: groups[link === "related" ? turn : turn + 1][0],
        group: groups[turn],
      }));
      for (const { first, group } of learned)
        yield study({ prompt: gettext("Remember this pair."), display: [first, group[1]] }, 4);
      for (const { first, group } of shuffled(learned)) {
        // One decoy is of the partner's own kind, so that the kind alone does not give it away.
        const others = some(
          groups.filter((each) => each !== group),
          choices - 2,
        ).map((each) => each[1]);
        const answer = place();
        const options = optionsOf(inserted(shuffled([group[2], ...others]), answer, group[1]));
        yield choice({
          prompt: gettext("Which word went with this?"),
          display: first,
          options,
          columns: 2,
          answer,
        });
      }
    }
  },
};
