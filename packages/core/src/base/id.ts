/** A random UUID. Node joins one from twenty pieces and keeps them all, ten times its size, until it is read whole. */
export const newId = (): string => crypto.randomUUID().toLowerCase();

/** Sixteen random hex digits, for an id that others are made from or that many records repeat. */
export const newShortId = (): string => crypto.randomUUID().replaceAll("-", "").slice(-16);
