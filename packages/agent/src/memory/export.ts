import { audienceKeys, canRead, type PersonExport, roomAudience, sourceKey } from "@greenroom/core";
import { readAffinity } from "../affinity/affinity.ts";
import { records as promiseRecords } from "../initiative/promise-records.ts";
import { findOwned, roomsOf } from "./forget.ts";
import { describe } from "./recall.ts";
import { isMemory } from "./records.ts";
import { findRoom, type MemorySite, scanLines } from "./site.ts";

const PAGE = 200;

/** The open promises that answer these messages, or hold their words. */
async function promisesFrom({ store, self }: MemorySite, messages: PersonExport["messages"]) {
  const keys = messages.map(({ roomId, id }) => sourceKey(self.id, { roomId, messageId: id }));
  const open = new Map<string, PersonExport["promises"][number]>();
  for (let first = 0; first < keys.length; first += PAGE)
    for await (const { id, value } of promiseRecords.scan(store, { keys: keys.slice(first, first + PAGE) }))
      if (!value.cued) open.set(id, { roomId: value.roomId, what: value.what, at: new Date(value.dueAt) });
  return [...open.values()];
}

/** What another person said of them in private is that person's secret, and is left out. */
export async function exportPerson(site: MemorySite, person: string): Promise<PersonExport> {
  const { id } = site.self;
  const reader = [audienceKeys.workspace, audienceKeys.character(id), audienceKeys.person(id, person)];
  const messages: PersonExport["messages"][number][] = [];
  const affinity: PersonExport["affinity"][number][] = [];
  for (const roomId of await roomsOf(site, person)) {
    const room = await findRoom(site, roomId);
    reader.push(...roomAudience(id, room));
    const score = await readAffinity({ id, store: site.store }, room, person);
    if (score !== undefined) affinity.push({ roomId, score });
    for await (const line of scanLines(site, roomId))
      if (line.from?.id === person)
        messages.push({ roomId, id: line.id, at: new Date(line.at), text: line.text });
  }
  const found = await findOwned(site, ["fact", "episode", "knowledge", "profile"], (record) => {
    const involved = record.people.filter((each) => each !== id);
    const subjects = "about" in record && record.about ? [record.about.id] : involved;
    return subjects.length === 1 && subjects[0] === person && canRead(reader, record.audience);
  });
  const records = found.map(({ value }) => value);
  return {
    person,
    messages,
    memories: records.filter(isMemory).map((record) => describe(site, record, reader)),
    impressions: records.flatMap((record) =>
      record.type === "profile" && record.text ? { roomId: record.roomId ?? "", text: record.text } : [],
    ),
    promises: await promisesFrom(site, messages),
    affinity,
  };
}
