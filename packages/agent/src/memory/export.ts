import { audienceKeys, canRead, type PersonExport, roomAudience } from "@greenroom/core";
import { findOwned, roomsOf } from "./forget.ts";
import { describe } from "./recall.ts";
import { isMemory } from "./records.ts";
import { findRoom, type MemorySite, scanLines } from "./site.ts";

/** What another person said of them in private is that person's secret, and is left out. */
export async function exportPerson(site: MemorySite, person: string): Promise<PersonExport> {
  const { id } = site.self;
  const reader = [audienceKeys.workspace, audienceKeys.character(id), audienceKeys.person(id, person)];
  const messages: PersonExport["messages"][number][] = [];
  for (const roomId of await roomsOf(site, person)) {
    reader.push(...roomAudience(id, await findRoom(site, roomId)));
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
  };
}
