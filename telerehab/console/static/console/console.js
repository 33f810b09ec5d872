// Conveniences only: every page works without them.

const MOST_POLLS = 300;
const DOUBLE_CLICK_MS = 2000;
const IDLE_CHECK_MS = 10_000;

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && "print" in target.dataset) print();
  if (target instanceof HTMLInputElement && target.dataset.tickAll) {
    for (const box of document.getElementsByName(target.dataset.tickAll)) {
      if (box instanceof HTMLInputElement) box.checked = target.checked;
    }
  }
});

// The second press of a double click would save twice.
let sentAt = Number.NEGATIVE_INFINITY;
document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLElement && event.target.dataset.confirm;
  const asked = event.submitter?.dataset.confirm ?? question;
  if (event.timeStamp - sentAt < DOUBLE_CLICK_MS || (asked && !confirm(asked))) event.preventDefault();
  else sentAt = event.timeStamp;
});

/** Redraws a page that waits for a worker, unless that would undo what the user is doing. */
async function follow() {
  for (let polls = 0; polls < MOST_POLLS && document.querySelector("[data-waiting]"); polls++) {
    await new Promise((resolve) => setTimeout(resolve, polls < 5 ? 300 : 2000));
    if (document.querySelector("main :is(details[open], select:focus, input:focus)")) continue;
    const reply = await fetch(location.href).catch(() => null);
    if (!reply?.ok || reply.redirected) continue;
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
    const progress = fresh?.querySelector("[data-waiting]");
    if (progress) document.querySelector("[data-waiting]")?.replaceChildren(...progress.childNodes);
    else if (fresh)
      document
        .querySelector("main")
        ?.replaceChildren(...document.querySelectorAll(".messages"), ...fresh.childNodes);
  }
}

/** The server ends an idle sign-in, but cannot take a patient's page off the screen. */
function hideWhenIdle() {
  const notice = document.querySelector("[data-idle]");
  if (!(notice instanceof HTMLElement)) return;
  let activeAt = Date.now();
  for (const event of ["keydown", "pointerdown"])
    addEventListener(event, () => {
      activeAt = Date.now();
    });
  setInterval(() => {
    if (Date.now() - activeAt < 1000 * Number(notice.dataset.idle)) return;
    document.querySelector(".frame")?.remove();
    notice.hidden = false;
  }, IDLE_CHECK_MS);
}

hideWhenIdle();
follow();
