import { choice, delay, optionsOf, study } from "../engines.js";
import { SHAPES } from "../figures.js";
import { range, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [gettext("Remember which box each shape is in."), gettext("Then tap the box where it was.")],
  *trials({ pictures, size, delay_seconds }) {
    const boxes = range(size * size);
    for (;;) {
      const [shapes, places] = [some(SHAPES, pictures).map((shape) => ({ shape })), some(boxes, pictures)];
      const filled = optionsOf(boxes.map((box) => shapes[places.indexOf(box)] ?? ""));
      yield study(
        { prompt: gettext("Remember where they are."), options: filled, columns: size },
        2 + 2 * pictures,
      );
      yield delay(delay_seconds);
      for (const [turn, answer] of places.entries()) {
        yield choice({
          prompt: gettext("Where was this?"),
          display: shapes[turn],
          options: optionsOf(boxes.map(() => "")),
          columns: size,
          answer,
        });
      }
    }
  },
};
