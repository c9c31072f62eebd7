import { GreenroomError } from "@greenroom/core";

type Explanation = readonly [cause: string, hint: string];

const REFUSED: Explanation = [
  "refused the login",
  "Check the user and password in the URL, and pg_hba.conf.",
];
const AWAY: Explanation = [
  "cannot be reached",
  "Check the URL and that Postgres is up. Work resumes by itself when it is back. A write that was under way may have been stored, so send a message again under the same id.",
];
const NO_TLS: Explanation = [
  "gave no trusted TLS connection",
  "Add ?sslrootcert=PATH to the URL for a private authority, or ?sslmode=disable on a network that you trust.",
];

/** By SQLSTATE, or by its first two characters. */
const EXPLANATIONS: Readonly<Record<string, Explanation>> = {
  "08": AWAY,
  "28": REFUSED,
  "3D": ["has no such database", "Create it with `createdb`, or correct the URL."],
  "42501": [
    "denied a permission",
    "Let this user create schemas in the database, and have a superuser run `CREATE EXTENSION vector` there.",
  ],
  "42P07": ["has other tables in the store's schema", "Pass another `schema`."],
  "53100": ["has a full disk", "Free some space, then try again."],
  "53300": ["has no connection to spare", "Raise max_connections, or pass a smaller pool of your own."],
  "57": AWAY,
};

/** The SQLSTATE, if it was the server that failed the statement. */
export function stateOf(thrown: unknown): string | undefined {
  const { severity, code } = Object(thrown) as { severity?: string; code?: string };
  return severity && code;
}

export const storeTooNew = (format: string | number) =>
  new GreenroomError("store_too_new", {
    message: `The Postgres store has format ${format}, which is newer than this Greenroom.`,
    hint: "Upgrade Greenroom. The store was left untouched.",
  });

/** Never names the URL, which may hold a password. */
export function storageError(thrown: unknown): GreenroomError {
  if (thrown instanceof GreenroomError) return thrown;
  const {
    message,
    code,
    hint: advice,
  } = Object(thrown) as { message?: string; code?: string; hint?: string };
  const state = stateOf(thrown);
  if (state === "GR001") return storeTooNew(message ?? "");
  const [reason, hint] = state
    ? (EXPLANATIONS[state] ??
      EXPLANATIONS[state.slice(0, 2)] ?? ["failed", advice ?? "See the server's log."])
    : /SSL|certificate/.test(message ?? "")
      ? NO_TLS
      : AWAY;
  return new GreenroomError("storage_error", {
    message: `Postgres ${reason}: ${(message || code || String(thrown)).replace(/\.$/, "")}.`,
    hint,
    cause: thrown,
  });
}

/** For the `catch` of an optional peer's import. */
export const notInstalled = (name: string) => (cause: unknown) => {
  throw new GreenroomError("storage_error", {
    message: `postgresStore needs the package "${name}", which could not be loaded.`,
    hint: "Run `npm install pg pg-boss`.",
    cause,
  });
};
