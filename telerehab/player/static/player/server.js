// All that passes between the app and the public API.
import { Account, forget, read, write } from "./store.js";

const BATCH = 100;
const PATIENCE_MS = 20_000;

/** @type {(path: string, token: string, body?: unknown) => Promise<Response>} */
function call(path, token, body) {
  return fetch(`/api/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body ? JSON.stringify(body) : null,
    credentials: "omit",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

/** Resolves with what went wrong, if anything. @param {string} code */
export async function pair(code) {
  // Sent again with the same id, a code whose answer was lost still works.
  if (!read("attempt")) write("attempt", crypto.randomUUID());
  const reply = await call("pair", "", { code, name: "Web app", attempt: read("attempt") }).catch(() => null);
  if (reply?.status === 400)
    return gettext("That code does not work. Check it, or ask your therapist for a new one.");
  if (reply?.status === 429) return gettext("Too many tries. Wait a minute, then try again.");
  const paired = reply?.ok && (await reply.json().catch(() => null));
  if (!paired) return gettext("There is no connection. Try again in a moment.");
  new Account(paired.patient).write("token", paired.token);
  write("patient", paired.patient);
  write("code", code); // now spent, but the patient may open its link again
  forget("attempt");
  navigator.storage?.persist();
  return "";
}

/** @type {(account: Account, id: string, problem: object) => void} */
export function report(account, id, problem) {
  account.write(`problems/${id}`, { id, ...problem });
}

let syncing = Promise.resolve();

/** Sends what waits, then fetches the plan. Whatever fails stays for the next time. */
export function sync() {
  syncing = syncing.then(async () => {
    for (const account of Account.all()) await syncOne(account).catch(() => {});
  });
  return syncing;
}

/** @param {Account} account */
async function syncOne(account) {
  /** @type {(path: string, body?: unknown, settled?: number[]) => Promise<Response>} */
  async function send(path, body, settled = []) {
    const token = account.read("token");
    const reply = await call(path, token, body);
    if (reply.status === 401 && token === account.read("token")) account.forget("token");
    // A proxy's 410 must not wipe what waits, so the body has to be the server's own too.
    const isOurs = reply.headers.get("Content-Type") === "application/problem+json";
    if (reply.status === 410 && isOurs) account.forget(""); // the clinic has erased this patient
    if (!reply.ok && !settled.includes(reply.status)) throw new Error(`${reply.status}`);
    return reply;
  }

  for (let batch = waiting(account); batch.length; batch = waiting(account)) {
    const { results } = await (await send("me/results", batch)).json();
    for (const [place, result] of batch.entries()) {
      const { status, errors } = results[place];
      if (status !== "stored" && status !== "duplicate") {
        account.write(`refused/${result.id}`, result);
        account.write("refusedOn", today());
        report(account, result.id, {
          kind: "refused",
          item: result.item,
          detail: JSON.stringify({ errors, result }),
        });
      }
      account.forget(`results/${result.id}`);
    }
  }
  for (const problem of account.list("problems")) {
    await send("me/problems", problem, [400]);
    account.forget(`problems/${problem.id}`);
  }
  for (const id of account.list("closing")) {
    await send(`me/sessions/${id}/close`, {}, [404, 409]);
    account.forget(`closing/${id}`);
  }
  if (account.prefix === Account.current()?.prefix) {
    account.write("plan", { ...(await (await send("me/block")).json()), day: today() });
  }
}

/** @param {Account} account */
const waiting = (account) => account.list("results").slice(0, BATCH);

/** By the device's clock, as 2027-03-26. */
export const today = () => new Date().toLocaleDateString("sv");
