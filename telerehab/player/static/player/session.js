// One session: its tasks in order, each with its one relaunch, until the minutes are spent.
import { canPlay, load } from "./catalogue.js";
import { Run } from "./run.js";
import { tell } from "./screens.js";
import { report, sync, today } from "./server.js";

/** @typedef {import("./store.js").Account} Account */
/** @typedef {{item: Item, setting: Setting, attempt: number}} Turn */
/** @typedef {{id: string, seconds: number, done: string[], relaunch: Turn | null, session: Session, playedOn?: string, finishedOn?: string}} Progress */

const [LOW, HIGH] = [65, 85];
const SHORTEST_MINUTES = 1; // with less left, no run begins

/** What there is to play today, by the latest plan and what was played since. @param {Account} account */
export function agendaOf(account) {
  /** @type {(Plan & {day: string}) | null} */
  const plan = account.read("plan");
  /** @type {Progress[]} */
  const known = account.list("progress");
  const finished = known.filter((progress) => progress.finishedOn);
  // To the server a session is over once each task has a result, though a relaunch may be owed.
  const owed = known.find((each) => each.relaunch && each.playedOn === today())?.session;
  const here = (plan?.sessions_per_day ?? 1) - finished.filter((each) => each.finishedOn === today()).length;
  const anywhere = plan?.day === today() ? plan.sessions_left_today : here;
  const session = owed ?? plan?.sessions.find(({ id }) => !finished.some((each) => each.id === id));
  return {
    plan,
    session,
    doneForToday: !owed && Boolean(plan?.state) && Math.min(here, anywhere) <= 0,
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
  const progress = account.read(key) ?? { id: session.id, seconds: 0, done: [], relaunch: null, session };
  const playable = (/** @type {Item} */ item) => canPlay(item.task, item.parameters);
  let praise = "";

  for (;;) {
    const items = itemsOf(account, progress);
    if (!items) return;
    const left = items.filter((item) => !item.played && !progress.done.includes(item.id));
    for (const item of left.filter((each) => !playable(each))) {
      report(account, item.id, {
        kind: "unplayable",
        item: item.id,
        detail: JSON.stringify(item.parameters),
      });
    }
    if (items.length && !items.some(playable)) {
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
    const minutes = session.minutes - progress.seconds / 60;
    if (!turn || minutes < SHORTEST_MINUTES) break;

    const task = await load(turn.item.task);
    const lines = [
      praise,
      ...task.instructions,
      interpolate(gettext("Minutes left today: about %(minutes)s."), { minutes: Math.round(minutes) }, true),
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
    if (!itemsOf(account, progress)) return;
    const run = new Run(task, turn.setting, Math.min(turn.item.minutes, minutes));
    praise = await playTurn(account, run, turn, progress);
    if (run.postponed) return;
    sync();
  }
  account.write(key, { id: session.id, finishedOn: progress.playedOn ?? today() });
  account.write(`closing/${session.id}`, session.id);
  sync();
}

/** As the latest plan has them. Null if the session is withdrawn. @type {(account: Account, progress: Progress) => Item[] | null} */
function itemsOf(account, { id, done }) {
  /** @type {Plan | null} */
  const plan = account.read("plan");
  if (!plan || plan.state === "paused" || plan.state === "discharged") return null;
  return plan.sessions.find((each) => each.id === id)?.items ?? (done.length ? [] : null);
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
    progress.playedOn = today();
    account.write("running", { id, item: item.id, parameters: setting, attempt, ...outcome });
    account.write(`progress/${progress.id}`, progress);
  };
  await run.play(attempt === 1, save);
  if (run.postponed) return "";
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
