// Pairing, and the first page that a patient sees each day.
import { askForCode, tell } from "./screens.js";
import { pair, sync, today } from "./server.js";
import { agendaOf, playSession, shelveRun } from "./session.js";
import { Account, read } from "./store.js";

const SYNC_MS = 60_000;
const SOON_MS = 2000;

export async function runApp() {
  Account.all().forEach(shelveRun);
  let typed = decodeURIComponent(location.hash.slice(1));
  let problem = typed && typed !== read("code") ? await connect(typed) : "";
  // Whoever scanned a code that failed must not play on unawares as this device's last patient.
  while (problem && Account.current()?.read("token")) {
    const lines = [problem, gettext("This device is still connected as it was before.")];
    const givesUp = await tell(
      gettext("The new code was not used"),
      lines,
      gettext("Try again"),
      gettext("Forget the new code"),
    );
    problem = givesUp ? "" : await connect(typed);
  }
  history.replaceState(null, "", location.pathname);
  for (;;) {
    const account = Account.current();
    if (account?.read("token")) {
      [typed, problem] = ["", ""];
      shelveRun(account); // it may have been unpaired when the page opened
      await home(account);
    } else {
      typed = await askForCode(problem, typed);
      problem = await connect(typed);
    }
  }
}

/** @param {string} code */
function connect(code) {
  tell(gettext("Connecting"), [gettext("This can take a moment.")]);
  return pair(code);
}

/** Keeps the page true to the plan until the patient starts, or the device is unpaired. @param {Account} account */
async function home(account) {
  let [shown, pressed] = ["", new Promise(() => {})];
  for (let turns = 0; account.read("token"); turns++) {
    const page = pageFor(account);
    if (shown !== JSON.stringify(page)) pressed = tell(page.title, page.lines, ...page.buttons);
    shown = JSON.stringify(page);
    const soon = turns < 10 && account.read("plan")?.up_to_date === false;
    const next = turns % 2 ? pause(soon ? SOON_MS : SYNC_MS) : sync();
    if ((await Promise.race([pressed, next])) === 0) {
      const { session, doneForToday } = agendaOf(account);
      return session && !doneForToday ? playSession(account, session) : undefined;
    }
  }
}

/** Ends early when the connection or the patient comes back. @param {number} ms */
function pause(ms) {
  const over = new AbortController();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    over.signal.onabort = () => clearTimeout(timer);
    addEventListener("online", resolve, { signal: over.signal });
    document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  }).finally(() => over.abort());
}

/** @type {(account: Account) => {title: string, lines: string[], buttons: string[]}} */
function pageFor(account) {
  const { plan, session, doneForToday, begun } = agendaOf(account);
  const notes = [
    account.list("results").length
      ? gettext("Your results are saved here, and will be sent when there is a connection.")
      : "",
    account.read("refusedOn") === today()
      ? gettext("The clinic could not take a result. It is kept, and your therapist will be told.")
      : "",
  ];
  /** @type {(title: string, line: string, ...buttons: string[]) => ReturnType<typeof pageFor>} */
  const page = (title, line, ...buttons) => ({ title, lines: [line, ...notes], buttons });

  if (!plan) return page(gettext("One moment"), gettext("Your plan is on its way. This needs a connection."));
  if (doneForToday)
    return page(gettext("All done for today"), gettext("Well done. There is nothing more to do today."));
  if (plan.state === "paused")
    return page(gettext("You are on a break"), gettext("Your therapist will tell you when to start again."));
  if (plan.state === "discharged" || (plan.state === "completed" && !session))
    return page(gettext("Your programme is over"), gettext("Thank you for your work."));
  if (!session)
    return page(
      gettext("Nothing to play just now"),
      gettext("Your next sessions will appear here when they are ready and there is a connection."),
    );
  if (begun)
    return page(
      gettext("Welcome back"),
      gettext("You have begun a session."),
      gettext("Carry on with the session"),
    );
  const day = new Date(`${session.scheduled_on}T12:00`).toLocaleDateString(document.documentElement.lang, {
    weekday: "long",
    day: "numeric",
    month: "long",
  });
  const line =
    session.scheduled_on > today()
      ? gettext(
          "Your next session is planned for %(day)s. You may do it today instead. It takes up to about %(minutes)s minutes.",
        )
      : gettext("Today's session takes up to about %(minutes)s minutes. You can pause at any time.");
  return page(
    gettext("Hello"),
    interpolate(line, { day, minutes: session.minutes }, true),
    gettext("Start today's session"),
  );
}
