import { choice, optionsOf } from "../engines.js";
import { FILLS, SHAPES } from "../figures.js";
import { below, inserted, one, range, shuffled } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("One shape is shown at the top."),
    gettext("Find the one that is exactly the same, and tap it."),
  ],
  *trials({ items, differs_by, seconds }) {
    for (;;) {
      const [[shape, otherShape], [fill, otherFill]] = [shuffled(SHAPES), shuffled(FILLS)];
      const decoys = [
        ...(differs_by === "fill" ? [] : [{ shape: otherShape, fill }]),
        ...(differs_by === "shape" ? [] : [{ shape, fill: otherFill }]),
      ];
      const answer = below(items);
      const options = optionsOf(
        inserted(
          range(items - 1).map(() => one(decoys)),
          answer,
          { shape, fill },
        ),
      );
      yield choice({
        prompt: gettext("Find this shape."),
        display: { shape, fill },
        options,
        columns: Math.ceil(Math.sqrt(items)),
        answer,
        seconds,
      });
    }
  },
};
