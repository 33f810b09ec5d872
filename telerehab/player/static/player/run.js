// One run of one task: instructions, practice, and the trials that count.
import { present, tell } from "./screens.js";
import { Left, Stage } from "./stage.js";

const FEWEST_TRIALS = 20;
const PRACTICE_TRIALS = 4;

/** @typedef {Counts & {abandoned: boolean, started_at: string, finished_at: string}} Outcome */

export class Run {
  /** @type {Counts} */
  #counts = { correct: 0, incorrect: 0, omitted: 0 };
  #startedAt = new Date();
  #finished = false;
  /** Of play, with the practice. */
  seconds = 0;
  /** It was put off during the practice, so there is nothing to record. */
  postponed = false;

  /**
   * @param {Task & {name: string}} task
   * @param {Setting} setting
   * @param {number} minutes
   */
  constructor(task, setting, minutes) {
    this.task = task;
    this.setting = setting;
    this.minutes = minutes;
  }

  /** It is abandoned until it is finished. @returns {Outcome} */
  get outcome() {
    const times = { started_at: this.#startedAt.toISOString(), finished_at: new Date().toISOString() };
    return { ...this.#counts, abandoned: !this.#finished, ...times };
  }

  /** Resolves when the task is finished or left. `save` is called whenever the outcome changes. */
  async play(practise = true, save = () => {}) {
    try {
      if (practise) await this.#practise();
      this.#startedAt = new Date();
      save();
      const stage = new Stage(this.task.name, this.task.instructions);
      let trials = 0;
      await this.#take(stage, (outcome) => {
        this.#counts[outcome] += 1;
        const share = Math.min(
          ++trials / FEWEST_TRIALS,
          this.minutes ? this.seconds / (60 * this.minutes) : 1,
        );
        this.#finished = share >= 1;
        stage.progress = share;
        save();
        return this.#finished;
      });
    } catch (error) {
      if (!(error instanceof Left)) throw error;
      this.postponed = error.rests;
    }
  }

  async #practise() {
    const { name, instructions, practice = PRACTICE_TRIALS } = this.task;
    do {
      const stage = new Stage(interpolate(gettext("%(name)s: practice"), { name }, true), instructions, true);
      let trials = 0;
      await this.#take(stage, () => {
        stage.progress = ++trials / practice;
        return trials >= practice;
      });
    } while (await tell(gettext("Now for real"), instructions, gettext("Start"), gettext("Practise again")));
  }

  /** @type {(stage: Stage, isLast: (outcome: keyof Counts) => boolean) => Promise<void>} */
  async #take(stage, isLast) {
    const before = this.seconds;
    present(stage.element);
    try {
      await stage.show({ prompt: gettext("Get ready.") }, 2);
      for (const trial of this.task.trials(this.setting)) {
        const outcome = await trial(stage);
        this.seconds = before + stage.seconds;
        if (outcome && isLast(outcome)) return;
      }
    } catch (error) {
      this.seconds = before + stage.seconds;
      if (error instanceof Left && error.outcome) isLast(error.outcome);
      throw error;
    } finally {
      stage.close();
    }
  }
}
