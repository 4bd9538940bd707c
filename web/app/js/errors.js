// Errors that can be said in both languages. The bindings throw them in the same form.

import { t } from "#view/words.js";

/**
 * @param {string} english
 * @param {string} chinese
 */
export function failure(english, chinese) {
  return new Error(english, { cause: [english, chinese] });
}

export function laterRelease() {
  return failure("a later release saved it", "它由更新的版本保存");
}

/** @param {unknown} error Those of the browser have only its own words. */
export function causeOf(error) {
  if (!(error instanceof Error)) return String(error);
  return Array.isArray(error.cause) ? t(error.cause[0], error.cause[1]) : error.message;
}
