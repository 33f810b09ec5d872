// What outlives a reload or a closed tab. Web storage is synchronous, so nothing is ever half saved.

/** @param {string} key */
export const read = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

/** @type {(key: string, value: unknown) => void} */
export const write = (key, value) => localStorage.setItem(key, JSON.stringify(value));

/** @param {string} key */
export const forget = (key) => localStorage.removeItem(key);

/** @param {string} prefix */
export const keysUnder = (prefix) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .sort();

/** One patient's part of it. A tablet that passes to another patient still sends what the first one played. */
export class Account {
  /** @param {string} patient */
  constructor(patient) {
    this.prefix = `${patient}/`;
  }

  static current() {
    const patient = read("patient");
    return patient ? new Account(patient) : null;
  }

  static all() {
    return keysUnder("")
      .filter((key) => key.endsWith("/token"))
      .map((key) => new Account(key.split("/")[0]));
  }

  /** @param {string} key */
  read(key) {
    return read(this.prefix + key);
  }

  /** @type {(key: string, value: unknown) => void} */
  write(key, value) {
    write(this.prefix + key, value);
  }

  /** Forgets every key that begins so. @param {string} start */
  forget(start) {
    keysUnder(this.prefix + start).forEach(forget);
  }

  /** @param {string} folder */
  list(folder) {
    return keysUnder(`${this.prefix}${folder}/`).map(read);
  }
}
