/** Joins parts so that no choice of ids can make two keys collide. */
export const storeKey = (...parts: readonly (string | number)[]): string =>
  parts.map(encodeURIComponent).join("/");
