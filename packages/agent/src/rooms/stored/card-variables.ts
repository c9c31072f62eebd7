import type { Line, Store, Take, TurnView } from "@greenroom/core";
import { lastWithState } from "../../persona/macro-values.ts";
import type { RoomLog } from "./room-log.ts";
import { loadRoomState, roomKeys } from "./room-state.ts";
import { takesOf } from "./takes.ts";

const PAGE = 100;
/** A shorter value is a score or a switch, and gives no words away. */
const TELLING_LENGTH = 4;

type WithState = Pick<Take, "cardState">;

const variablesOf = (take: WithState | undefined) => take?.cardState?.variables ?? {};

/** The reply that holds a room's variables, now or for one turn, however much has been said since. */
export async function findVariables(
  store: Store,
  characterId: string,
  roomId: string,
  { watermark, replacing }: Partial<Pick<TurnView, "watermark" | "replacing">> = {},
): Promise<Line | undefined> {
  const state = await loadRoomState(store, characterId, roomId);
  if (!state?.hasVariables) return undefined;
  const { head, freshFrom = 1 } = state;
  for (let before = (watermark ?? head) + 1; before > freshFrom; before -= PAGE) {
    const page = await store.logs.range(roomKeys.lines(characterId, roomId), {
      before,
      limit: PAGE,
      newest: true,
    });
    const reply = lastWithState(
      page.map(({ value }) => value as Line).filter(({ id }) => id !== replacing),
      characterId,
    );
    if (reply) return reply.seq >= freshFrom ? reply : undefined;
  }
  return undefined;
}

/** Puts back, in the replies that carry them on, the earlier values of the variables that this one set. */
async function undoVariables(log: RoomLog, reply: Line): Promise<void> {
  const held = takesOf(reply).flatMap((take) => Object.entries(variablesOf(take)));
  if (held.length === 0) return;
  const [previous] = await log.last(1, reply.seq, ({ cardState }) => cardState !== undefined);
  const earlier = variablesOf(previous);
  const values = held.flatMap(([name, value]) =>
    value.length >= TELLING_LENGTH && value !== earlier[name] ? value : [],
  );
  const tells = (value: string) => values.some((each) => value.includes(each));
  const carries = (take: WithState) => Object.values(variablesOf(take)).some(tells);
  function undone<Holder extends WithState>(take: Holder): Holder {
    if (!carries(take)) return take;
    const kept = Object.entries(variablesOf(take)).flatMap(([name, value]) => {
      const now = tells(value) ? earlier[name] : value;
      return now === undefined ? [] : [[name, now] as const];
    });
    return { ...take, cardState: { ...take.cardState, variables: Object.fromEntries(kept) } };
  }

  let isCarried = values.length > 0;
  for (let after = reply.seq; isCarried; after += PAGE)
    await log.update(async (draft) => {
      const page = await log.range({ after, limit: PAGE });
      const carriers = page.filter((line) => takesOf(line).some(carries));
      for (const line of carriers)
        draft.replace({ ...undone(line), otherTakes: line.otherTakes?.map(undone) });
      // The next reply takes them over, however late it comes.
      const awaitsReply = page.length === PAGE && !lastWithState(page, draft.state.characterId);
      isCarried = carriers.length > 0 || awaitsReply;
    });
}

/** A card's script may have copied a reply's words into a variable. Call this before the lines are erased. */
export async function dropVariables(log: RoomLog, places: readonly number[]): Promise<void> {
  for (const line of await log.bySeq(places)) await undoVariables(log, line);
}
