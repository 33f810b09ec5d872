// One session: its tasks in order, each with its one relaunch, until the minutes are spent.
import { canPlay, load } from "./catalogue.js";
import { Run } from "./run.js";
import { tell } from "./screens.js";
import { report, sync, today } from "./server.js";

/** @typedef {import("./store.js").Account} Account */
/** @typedef {{item: Item, setting: Setting, attempt: number}} Turn */
/** @typedef {{id: string, seconds: number, done: string[], relaunch: Turn | null, finishedOn?: string}} Progress */

const [LOW, HIGH] = [65, 85];

/** What there is to play today, by the latest plan and what was played since. @param {Account} account */
export function agendaOf(account) {
  /** @type {(Plan & {day: string}) | null} */
  const plan = account.read("plan");
  /** @type {Progress[]} */
  const finished = account.list("progress").filter((progress) => progress.finishedOn);
  const here = (plan?.sessions_per_day ?? 1) - finished.filter((each) => each.finishedOn === today()).length;
  const anywhere = plan?.day === today() ? plan.sessions_left_today : here;
  const session = plan?.sessions.find(({ id }) => !finished.some((each) => each.id === id));
  return {
    plan,
    session,
    doneForToday: Boolean(plan?.state) && Math.min(here, anywhere) <= 0,
    begun: Boolean(session && account.read(`progress/${session.id}`)),
  };
}

/** A run that a closed tab cut short is sent as it last stood. @param {Account} account */
export function shelveRun(account) {
  const result = account.read("running");
  if (result) account.write(`results/${result.id}`, result);
  account.forget("running");
}

/** @type {(account: Account, session: Session) => Promise<void>} */
export async function playSession(account, session) {
  const key = `progress/${session.id}`;
  /** @type {Progress} */
  const progress = account.read(key) ?? { id: session.id, seconds: 0, done: [], relaunch: null };
  const playable = (/** @type {Item} */ item) => canPlay(item.task, item.parameters);
  let { items } = session;
  let praise = "";

  for (;;) {
    // A therapist may have changed the session meanwhile.
    items =
      /** @type {Plan} */ (account.read("plan"))?.sessions.find(({ id }) => id === session.id)?.items ??
      items;
    const left = items.filter((item) => !item.played && !progress.done.includes(item.id));
    for (const item of left.filter((each) => !playable(each))) {
      report(account, item.id, {
        kind: "unplayable",
        item: item.id,
        detail: JSON.stringify(item.parameters),
      });
    }
    if (!items.some(playable)) {
      sync();
      await tell(
        gettext("Nothing to play"),
        [gettext("This app does not have today's tasks. Your therapist will be told.")],
        gettext("OK"),
      );
      return;
    }
    const item = left.find(playable);
    const turn = progress.relaunch ?? (item && { item, setting: item.parameters, attempt: 1 });
    if (!turn || progress.seconds >= 60 * session.minutes) break;

    const task = await load(turn.item.task);
    const minutes = Math.max(1, Math.round(session.minutes - progress.seconds / 60));
    const lines = [
      praise,
      ...task.instructions,
      interpolate(gettext("Minutes left today: at most about %(minutes)s."), { minutes }, true),
    ];
    if (
      await tell(
        task.name,
        lines,
        turn.attempt > 1 ? gettext("Start") : gettext("Practise"),
        gettext("Stop for now"),
      )
    )
      return;
    praise = await playTurn(account, new Run(task, turn.setting, turn.item.minutes), turn, progress);
    sync();
  }
  account.write(key, { id: session.id, finishedOn: today() });
  account.write(`closing/${session.id}`, session.id);
  sync();
}

/** Resolves with what to say of it. @type {(account: Account, run: Run, turn: Turn, progress: Progress) => Promise<string>} */
async function playTurn(account, run, { item, setting, attempt }, progress) {
  const [id, before] = [crypto.randomUUID(), progress.seconds];
  const save = () => {
    const { outcome } = run;
    const again = attempt === 1 && !outcome.abandoned && relaunchOf(item, outcome);
    progress.relaunch = again && canPlay(item.task, again) ? { item, setting: again, attempt: 2 } : null;
    progress.done = [...new Set([...progress.done, item.id])];
    progress.seconds = before + run.seconds;
    account.write("running", { id, item: item.id, parameters: setting, attempt, ...outcome });
    account.write(`progress/${progress.id}`, progress);
  };
  await run.play(attempt === 1, save);
  save();
  shelveRun(account);
  if (run.outcome.abandoned) return gettext("That is fine. Here is the next task.");
  if (!progress.relaunch) return gettext("Well done. Here is the next task.");
  return progress.relaunch.setting === item.easier
    ? gettext("That was a hard one. Let's try it once more, a little easier.")
    : gettext("Very good! Let's try it once more, a little harder.");
}

/** @type {(item: Item, counts: Counts) => Setting | null} */
function relaunchOf(item, { correct, incorrect, omitted }) {
  const total = correct + incorrect + omitted;
  if (100 * correct < LOW * total) return item.easier;
  return 100 * correct > HIGH * total ? item.harder : null;
}
