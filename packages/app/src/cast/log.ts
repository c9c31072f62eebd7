import type { Character } from "greenroom";
import { printable } from "../terminal/printable.ts";

/** Prints what an operator must hear of, even if a fallback answered or the caller was told. */
export function logEvents(character: Character): void {
  character.on("room.waiting", ({ room }) =>
    console.log(printable(`${room.id} waits for ${character.name}. Allow or refuse it under Rooms.`)),
  );
  character.on("action.recorded", ({ event: { status, version, detail } }) => {
    if (version && (status === "provider_error" || status === "timeout"))
      console.error(printable(`${character.name}'s model ${version.model ?? "call"} failed: ${detail}`));
  });
  character.on("turn.failed", ({ room, error: { code, message, hint } }) =>
    console.error(
      printable(`${character.name} could not answer in ${room.id} (${code}): ${message} ${hint}`),
    ),
  );
}
