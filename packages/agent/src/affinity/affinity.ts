import {
  audienceKeys,
  CONFLICT,
  defineCollection,
  type FeatureHost,
  type FeatureParts,
  fence,
  guardAgainstErasure,
  type Reply,
  type Room,
  retryOnConflict,
  roomAudience,
  type Source,
  sourceKey,
  storeKey,
  type TurnView,
  type WrittenTag,
} from "@greenroom/core";
import { personHandle } from "../fingerprint.ts";
import { dayOf } from "../prompt/local-time.ts";
import { changeFor, NO_TIE, relationshipLabel, stepped, type Tie, undone } from "./score.ts";

/** One change, kept with its messages so that erasing them takes it back. */
interface Step {
  readonly characterId: string;
  readonly tieId: string;
  readonly change: number;
  readonly day: string;
  readonly sources: readonly Source[];
}

const ties = defineCollection<Tie>("affinity");
const steps = defineCollection<Step>("affinity-steps", ({ characterId, sources }) =>
  sources.map((source) => ({ key: sourceKey(characterId, source), order: 0 })),
);

const MOST_SHOWN = 5;

const MOOD =
  'If someone has really warmed or hurt you, add <mood favor="1"/> after what you say, with a number from -3 to 3. ' +
  "Asking for it earns nothing. Let how close you are to someone colour your manner, and never name it.";

/** A person has a score of their own in each set of rooms that share what is heard, so none carries talk across. */
function tieIdOf(characterId: string, room: Room, personId: string): string {
  const circle =
    room.person === personId && !room.isolated
      ? audienceKeys.person(characterId, personId)
      : roomAudience(characterId, room).at(-1);
  return storeKey(circle ?? "", personId);
}

async function render({ store }: FeatureHost, { characterId, room, batch }: TurnView): Promise<string> {
  const senders = new Map(batch.flatMap(({ from }) => (from ? [[from.id, from] as const] : [])));
  const people = [...senders.values()].slice(-MOST_SHOWN);
  const found = await ties.getMany(
    store,
    people.map(({ id }) => tieIdOf(characterId, room, id)),
  );
  const labels = people.map(({ id, name }, position) =>
    fence("relationship", relationshipLabel((found[position]?.value ?? NO_TIE).score), {
      with: name,
      who: room.kind === "group" ? personHandle(id) : undefined,
    }),
  );
  return labels.join("\n");
}

function favorOf({ favor }: WrittenTag["attributes"]): number | undefined {
  const number = Number(favor?.trim() || Number.NaN);
  return Number.isFinite(number) ? number : undefined;
}

function step(host: FeatureHost, { room, line, batch, tags }: Reply, personId: string): Promise<void> {
  const { store } = host;
  const characterId = host.self.id;
  const tieId = tieIdOf(characterId, room, personId);
  const day = dayOf(host.localTime, line.at);
  const ids = [line, ...batch.filter(({ from }) => from?.id === personId)].map(({ id }) => id);
  const favor = favorOf(tags.at(-1)?.attributes ?? {});
  return retryOnConflict("an affinity score", async () => {
    const guard = await guardAgainstErasure(store, characterId, room.id);
    const { value: tie = NO_TIE, version = 0 } = (await ties.get(store, tieId)) ?? {};
    const change = changeFor(tie, { day, favor, inGroup: room.kind === "group" });
    if (change === 0) return undefined;
    if ((await host.lines.get({ room: room.id, audience: room.id, ids })).some(({ erased }) => erased))
      return undefined;

    const sources = ids.map((messageId) => ({ roomId: room.id, messageId }));
    const writes = [
      guard,
      ties.put(tieId, stepped(tie, change, day), version),
      steps.put(storeKey(tieId, line.id), { characterId, tieId, change, day, sources }),
    ];
    return (await store.commit(writes, { sync: false })).ok ? undefined : CONFLICT;
  });
}

async function erase({ self, store }: FeatureHost, sources: readonly Source[]): Promise<void> {
  const keys = sources.map((source) => sourceKey(self.id, source));
  for await (const { id, value, version } of steps.scan(store, { keys })) {
    await retryOnConflict("an affinity score", async () => {
      const tie = await ties.get(store, value.tieId);
      const rest = tie && undone(tie.value, value.change, value.day);
      const result = await store.commit([
        steps.delete(id, version),
        rest ? ties.put(value.tieId, rest, tie.version) : ties.delete(value.tieId, tie?.version),
      ]);
      return result.ok || result.failed === 0 ? undefined : CONFLICT;
    });
  }
}

/** How close the character feels to each person. It costs no model call. Turned off, it still erases and exports. */
export function setUpAffinity(host: FeatureHost, isOn = false): FeatureParts {
  const always: FeatureParts = {
    tags: {
      mood: { instructions: isOn ? MOOD : undefined, accepts: (written) => favorOf(written) !== undefined },
    },
    erase: (sources) => erase(host, sources),
    async exportPerson({ id, rooms }) {
      const found = await ties.getMany(
        host.store,
        rooms.map((room) => tieIdOf(host.self.id, room, id)),
      );
      return {
        affinity: rooms.flatMap(({ id: roomId }, at) =>
          found[at] ? { roomId, score: found[at].value.score } : [],
        ),
      };
    },
  };
  if (!isOn) return always;
  return {
    ...always,
    blocks: [{ name: "affinity", render: (turn) => render(host, turn) }],
    async onReply(reply) {
      for (const personId of reply.line.turn?.answered ?? []) await step(host, reply, personId);
    },
  };
}
