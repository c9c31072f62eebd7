import { defineFeature, defineJob } from "greenroom";
import * as z from "zod";

export const reminders = defineFeature({
  name: "reminders",
  setup(host) {
    const open = host.records<{ who: string; what: string; dueAt: number }>("open");

    const remind = defineJob({
      name: "reminders.remind",
      input: z.object({ room: z.string(), messageId: z.string() }),
      async run({ room, messageId }) {
        const found = await open.in({ room }).get(messageId);
        if (!found) return; // Erased since, with its message or its person.
        if ((await host.rooms.get(room))?.settings.paused) return { againAt: host.clock.now() + 60_000 };
        const text = `It is time to remind ${found.value.who}: ${found.value.what}`;
        await host.notify({ room, text, messageId, id: `reminders:${messageId}`, respond: "always" });
        await open.in({ room }).delete(messageId);
      },
    });

    return {
      jobs: [remind],
      commands: {
        remind: {
          description: "Sets a reminder, as in /remind 10 take the bread out",
          access: "anyone",
          async run(call) {
            const [, minutes, what] = /^(\d{1,4})\s+(.+)$/s.exec(call.text) ?? [];
            if (!what) return "Try /remind 10 take the bread out";
            const { room, from, messageId } = call;
            const dueAt = host.clock.now() + Number(minutes) * 60_000;
            await open.in(call).put(messageId, { who: from.name, what, dueAt });
            await host.jobs.start(remind, { room: room.id, messageId }, { dueAt, origin: call });
            return `Noted, for ${host.localTime(dueAt)}.`;
          },
        },
      },
      lookups: {
        reminders: {
          description: "List the reminders that are set in this room. Any query will do.",
          async run(_query, turn) {
            const records = await open.in(turn).list();
            return records.map(({ value }) => ({
              text: `${value.who}: ${value.what}`,
              label: host.localTime(value.dueAt),
            }));
          },
        },
      },
    };
  },
});
