// Choices that outlast a visit.

const VERSION = 1;

/**
 * The stored values under `name`, and the way to change them. A browser may refuse storage, which costs only them.
 * @template {Record<string, string | number | boolean>} T
 * @param {string} name
 * @param {T} defaults
 * @returns {[Readonly<T>, (changes: Partial<T>) => void]}
 */
export function remembered(name, defaults) {
  const stored = () => {
    try {
      const entries = Object.entries(JSON.parse(localStorage.getItem(name) ?? "{}"));
      return Object.fromEntries(entries.filter(([key, value]) => typeof value === typeof defaults[key]));
    } catch {
      return {};
    }
  };
  const values = { ...defaults, ...stored() };
  const change = (/** @type {Partial<T>} */ changes) => {
    Object.assign(values, changes);
    try {
      // Only what changed, as another tab may have changed the rest.
      localStorage.setItem(name, JSON.stringify({ version: VERSION, ...stored(), ...changes }));
    } catch {
      // They last until the page is closed.
    }
  };
  return [values, change];
}

export const [preferences, prefer] = remembered("guzhi-view", {
  language: /** @type {string} */ (navigator.language.startsWith("zh") ? "zh" : "en"),
  theme: "system",
  /** The board is flipped upside down first, and then turned clockwise. */
  isFlipped: /** @type {boolean} */ (false),
  quarterTurns: 0,
  isNumbered: /** @type {boolean} */ (true),
});

export const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  return preferences.theme === "system" ? darkSystem.matches : preferences.theme === "dark";
}
