// The kinds of trial from which every task is built.

const PATIENT_SECONDS = 30; // for a trial that is not about speed

/** @type {(contents: Content[]) => Option[]} */
export const optionsOf = (contents) => contents.map((content) => ({ content }));

/** Something to look at or to wait through. @type {(view: View, seconds: number) => Trial} */
export const study = (view, seconds) => async (stage) => {
  await stage.show(view, seconds);
  return null;
};

/** @param {number} seconds */
export const delay = (seconds) => study({ prompt: gettext("Keep it in mind.") }, seconds);

/**
 * One answer. Where `answer` is null, the right thing is to do nothing. That earns a point only if
 * `restraintCounts`, since doing nothing at all must not score well.
 * @type {(view: View & {answer: number | null, seconds?: number, restraintCounts?: boolean}) => Trial}
 */
export const choice =
  ({ answer, seconds = PATIENT_SECONDS, restraintCounts = false, ...view }) =>
  async (stage) => {
    const given = await stage.ask(view, seconds);
    if (answer === null && given === null && !restraintCounts) {
      await stage.show({ ...view, display: view.display && [] }, 0.5);
      return null;
    }
    const options = view.options?.map((option, place) =>
      option && place === answer ? marked(option, "right") : option,
    );
    const advice =
      answer === null ? gettext("That was one to let pass.") : gettext("It was the one with the tick.");
    return conclude(stage, { ...view, options }, given === answer ? "correct" : missedOrWrong(given), advice);
  };

/** Several answers in order, which count as one. @type {(view: View & {options: Option[], order: number[]}) => Trial} */
export const sequence =
  ({ order, ...view }) =>
  async (stage) => {
    const options = [...view.options];
    for (const place of order) {
      const given = await stage.ask({ ...view, options }, PATIENT_SECONDS);
      const option = /** @type {NonNullable<Option>} */ (options[place]);
      options[place] = given === place ? { ...marked(option, "lit"), off: true } : marked(option, "right");
      if (given !== place) {
        return conclude(
          stage,
          { ...view, options },
          missedOrWrong(given),
          gettext("The one with the tick came next."),
        );
      }
    }
    return conclude(stage, { ...view, options }, "correct", "");
  };

/**
 * A problem to solve within so many moves. A tap that is not a move, such as lifting a disc, is free.
 * @template State
 * @param {object} rules
 * @param {State} rules.start
 * @param {number} rules.moves
 * @param {(state: State) => Omit<View, "prompt">} rules.view
 * @param {(state: State, place: number) => {state: State, moved: boolean}} rules.tap
 * @param {(state: State) => boolean} rules.solved
 * @returns {Trial}
 */
export const puzzle =
  ({ start, moves, view, tap, solved }) =>
  async (stage) => {
    let [state, left, taps] = [start, moves, 0];
    const shown = () => ({
      prompt: interpolate(gettext("Moves left: %(left)s"), { left }, true),
      ...view(state),
    });
    while (left && !solved(state) && taps++ < 6 * moves) {
      const given = await stage.ask(shown(), 2 * PATIENT_SECONDS);
      if (given === null) return conclude(stage, shown(), "omitted", gettext("Here comes another."));
      const next = tap(state, given);
      [state, left] = [next.state, left - Number(next.moved)];
    }
    return conclude(stage, shown(), solved(state) ? "correct" : "incorrect", gettext("Here comes another."));
  };

/**
 * Every state that can be reached, by the fewest moves that it takes.
 * @type {<State>(start: State, onward: (state: State) => State[]) => State[][]}
 */
export const layersFrom = (start, onward) => {
  const [layers, seen] = [[[start]], new Set([JSON.stringify(start)])];
  for (const layer of layers) {
    const fresh = layer.flatMap(onward).filter((state) => seen.size < seen.add(JSON.stringify(state)).size);
    if (fresh.length) layers.push(fresh);
  }
  return layers;
};

/** @type {(option: NonNullable<Option>, mark: "lit" | "right") => NonNullable<Option>} */
const marked = (option, mark) => ({ ...option, mark });

/** @type {(given: number | null) => keyof Counts} */
const missedOrWrong = (given) => (given === null ? "omitted" : "incorrect");

/** @type {(stage: Stage, view: View, outcome: keyof Counts, advice: string) => Promise<keyof Counts>} */
async function conclude(stage, view, outcome, advice) {
  const right = outcome === "correct";
  await stage
    .show(view, stage.practice && !right ? 3 : right ? 0.7 : 1.3, right ? gettext("✓ Yes") : advice)
    .catch((left) => {
      throw Object.assign(left, { outcome });
    });
  if (outcome === "omitted") stage.missed();
  return outcome;
}
