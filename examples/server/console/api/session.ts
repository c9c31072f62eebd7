import { effect, signal } from "@preact/signals";
import type { ErrorInfo, Person } from "greenroom/core";
import type { Setup } from "../../console-routes.ts";
import { infoOf, read, token } from "./request.ts";

export interface Session {
  readonly me: Person;
  readonly character: Person;
  readonly setup: Setup;
}

export const session = signal<Session | undefined>(undefined);
export const signInError = signal<ErrorInfo | undefined>(undefined);

export async function loadSession(): Promise<void> {
  try {
    const [{ person: me }, { characters }, setup] = await Promise.all([
      read<{ person: Person }>("me"),
      read<{ characters: Person[] }>("characters"),
      read<Setup>("setup"),
    ]);
    const [character] = characters;
    session.value = character && { me, character, setup };
    signInError.value = undefined;
  } catch (thrown) {
    signInError.value = infoOf(thrown);
  }
}

/** The login link holds the token in its fragment, which no server or log sees. It leaves the address bar at once. */
function takeTokenFromLink(): void {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!linked) return;
  history.replaceState(null, "", location.pathname);
  token.value = linked;
}

export function startSession(): void {
  takeTokenFromLink();
  addEventListener("hashchange", takeTokenFromLink);
  effect(() => {
    session.value = undefined;
    if (token.value) void loadSession();
  });
}
