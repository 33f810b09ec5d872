// The tasks that this app has, as the server's starter.toml declares them.

/** @type {Record<string, {name: string, parameters: {name: string, values: unknown[]}[]}>} */
const DECLARED = JSON.parse(document.getElementById("catalogue")?.textContent ?? "{}");

/** A clinic may have added tasks, parameters or values that only another app knows. @type {(slug: string, setting: Setting) => boolean} */
export function canPlay(slug, setting) {
  const parameters = Object.hasOwn(DECLARED, slug) ? DECLARED[slug].parameters : null;
  if (parameters?.length !== Object.keys(setting).length) return false;
  return parameters.every(({ name, values }) => {
    const value = setting[name];
    return (
      values.includes(value) ||
      (name.endsWith("seconds") && typeof value === "number" && value >= 0.5 && value <= 120)
    );
  });
}

/** @type {(slug: string) => Promise<Task & {name: string}>} */
export async function load(slug) {
  return { name: gettext(DECLARED[slug].name), ...(await import(`./tasks/${slug}.js`)).default };
}
