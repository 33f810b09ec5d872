import { canPlay, load } from "./catalogue.js";
import { runApp } from "./home.js";
import { Run } from "./run.js";
import { tell } from "./screens.js";

/** For staff: it reads and stores nothing. @type {(slug: string, setting: Setting) => Promise<unknown>} */
async function tryOut(slug, setting) {
  if (!canPlay(slug, setting)) {
    return tell(gettext("This app cannot play that"), [
      gettext("It lacks the task or the setting, and would skip and report it."),
    ]);
  }
  const task = await load(slug);
  for (let said = gettext("This is a trial run of 20 answers. Nothing is recorded."); ; ) {
    const skips = await tell(
      task.name,
      [said, ...task.instructions],
      gettext("Practise"),
      gettext("Start without practice"),
    );
    const run = new Run(task, setting, 0);
    await run.play(!skips);
    said = interpolate(
      gettext("%(correct)s right, %(incorrect)s wrong and %(omitted)s missed. Nothing was recorded."),
      run.outcome,
      true,
    );
  }
}

async function start() {
  const query = new URLSearchParams(location.search);
  const slug = query.get("try");
  if (slug) return tryOut(slug, JSON.parse(query.get("setting") ?? "{}"));
  if (query.has("elsewhere"))
    await tell(gettext("The app is open in another window"), [], gettext("Use it here"));
  addEventListener("hashchange", () => location.reload());
  navigator.serviceWorker.register("/play/worker.js").catch(() => {}); // it will be tried at the next visit
  // The newest tab takes over, so that two cannot play the same session.
  const held = navigator.locks.request("player", { steal: true }, () => runApp().catch(apologise));
  return held.catch(() => location.replace("?elsewhere"));
}

/** @param {unknown} error */
async function apologise(error) {
  reportError(error);
  await tell(
    gettext("Something went wrong"),
    [gettext("It was not your doing. If it happens again, tell your therapist.")],
    gettext("Start again"),
  );
  location.replace("/play/");
}

start().catch(apologise);
