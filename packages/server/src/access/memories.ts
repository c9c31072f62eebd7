import type { Character } from "@greenroom/agent";
import { audienceKeys, GreenroomError, type Remembered } from "@greenroom/core";
import type { Call } from "../http/route.ts";
import { type Caller, operatorOnly } from "./caller.ts";
import { characterOf, nameFor } from "./seat.ts";

// A client has a person's rights over what is known of them, and no sight of any other memory.

export function refuseOthers({ operator, person }: Caller, character: Character, personId: string): void {
  if (!operator && (personId !== person.id || personId === character.id))
    throw operatorOnly("see what is known of another person");
}

/** What is known of the caller, from places where they were. */
export async function ownMemories(character: Character, caller: Caller): Promise<readonly Remembered[]> {
  refuseOthers(caller, character, caller.person.id);
  return (await character.memory.export({ person: caller.person.id })).memories;
}

/** The memory that the path names. To a client, only a fact about themselves exists. */
export async function memoryOf(call: Call): Promise<Remembered> {
  const { caller } = call;
  const [character, id] = [characterOf(call), call.param("memory")];
  const found = caller.operator
    ? await character.memory.get({ id })
    : (await ownMemories(character, caller)).find((each) => each.id === id && each.about);
  if (found) return found;
  const hint = "Take an id from the list of memories.";
  throw new GreenroomError("not_found", { message: `There is no memory "${id}".`, hint });
}

/** A client is not told the names of rooms that are closed to it, or who spoke there. */
export function viewMemory(memory: Remembered, { id }: Character, caller: Caller): Remembered {
  if (caller.operator) return memory;
  const roomId = memory.roomId && nameFor(caller, memory.roomId);
  const known = [
    audienceKeys.workspace,
    audienceKeys.character(id),
    audienceKeys.person(id, caller.person.id),
    ...[...(caller.rooms ?? []), ...(roomId ? [memory.roomId ?? ""] : [])].map((room) =>
      audienceKeys.room(id, room),
    ),
  ];
  return {
    ...memory,
    roomId,
    from: roomId || memory.from?.id === caller.person.id ? memory.from : undefined,
    audience: memory.audience.filter((key) => known.includes(key)),
    sources: memory.sources.flatMap((source) => {
      const name = nameFor(caller, source.roomId);
      return name ? { ...source, roomId: name } : [];
    }),
  };
}
