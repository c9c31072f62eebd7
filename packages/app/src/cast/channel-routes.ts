import { setTimeout as delay } from "node:timers/promises";
import { type ErrorInfo, GreenroomError } from "greenroom";
import { check } from "greenroom/core";
import { type Call, characterOf, defineRoute, type Route } from "greenroom/server";
import { z } from "zod";
import type { Cast } from "./cast.ts";
import { channelSchema, createChannel, withKeptSecrets, withoutSecrets } from "./channel-types.ts";
import type { OpenChannel } from "./channels.ts";
import { changeMember, type StoredChannel } from "./members.ts";

const PATH = "/api/characters/{character}/channels";
const TEST_MS = 15_000;
const TEST_POLL_MS = 50;

const nameSchema = z.string().regex(/^\w[\w.-]{0,39}$/, "must be 1 to 40 letters, digits, dots or dashes");
const problem = z.object({ code: z.string(), message: z.string(), hint: z.string() }) as z.ZodType<ErrorInfo>;
const viewSchema = z.object({
  name: z.string(),
  settings: channelSchema.optional().describe("Without its secrets. Absent if they cannot be decrypted."),
  inConfig: z.literal(true).optional().describe("It comes from greenroom.config.ts, and is changed there."),
  status: z.enum(["stopped", "connecting", "connected", "down", "elsewhere"]),
  account: z.object({ id: z.string(), name: z.string() }).optional(),
  error: problem.optional(),
  lastFailure: z.object({ at: z.number(), error: problem }).optional(),
});

export type ChannelView = z.output<typeof viewSchema>;

const view = ({ channels }: Cast, open: OpenChannel): ChannelView => ({
  name: open.name,
  inConfig: open.sealed === undefined || undefined,
  settings: open.settings && withoutSecrets(open.settings),
  ...channels.stateOf(open),
  lastFailure: open.lastFailure,
});

function channelOf({ channels }: Cast, call: Call): OpenChannel {
  const found = channels.of(characterOf(call).id).find(({ name }) => name === call.param("channel"));
  if (found) return found;
  const message = `There is no channel "${call.param("channel")}".`;
  throw new GreenroomError("not_found", { message, hint: "Take a name from GET …/channels." });
}

/** Stores a channel in its place in the character's list, or with none takes it out. */
function put(cast: Cast, call: Call, stored?: StoredChannel) {
  if (
    cast.channels
      .of(characterOf(call).id)
      .some(({ name, sealed }) => sealed === undefined && name === call.param("channel"))
  ) {
    const message = `The channel "${call.param("channel")}" comes from greenroom.config.ts.`;
    throw new GreenroomError("conflict", { message, hint: "Change it there, and start the server again." });
  }
  return changeMember(cast.members, characterOf(call).id, ({ channels = [] }) => {
    const byName = new Map<string, StoredChannel | undefined>(channels.map((each) => [each.name, each]));
    return {
      channels: [...byName.set(call.param("channel"), stored).values()].flatMap((each) => each ?? []),
    };
  });
}

export const channelRoutes = (cast: Cast): Route[] => [
  defineRoute({
    method: "GET",
    path: PATH,
    id: "listChannels",
    summary: "List the character's channels, each with its live state",
    access: "operator",
    response: z.object({ channels: z.array(viewSchema) }),
    handle: (call) => ({ channels: cast.channels.of(characterOf(call).id).map((each) => view(cast, each)) }),
  }),
  defineRoute({
    method: "PUT",
    path: `${PATH}/{channel}`,
    id: "connectChannel",
    summary: "Connect a channel, now and after every restart. This does not wait for the platform",
    access: "operator",
    query: z.strictObject({
      keepSecrets: z.stringbool().optional().describe("Those left out stay, unless the address has changed."),
    }),
    body: channelSchema,
    response: viewSchema,
    async handle(call) {
      const name = check(nameSchema, call.param("channel"), { what: "channel name", hint: 'Such as "qq".' });
      await cast.change(() => {
        const known = cast.channels.of(characterOf(call).id);
        const before = call.query.keepSecrets && known.find((each) => each.name === name)?.settings;
        const settings = before ? withKeptSecrets(call.body, before) : call.body;
        const prefix = createChannel(name, settings, cast.workspace.media.parts.transcriber).name;
        const rival = known.find((each) => each.name !== name && each.channel?.name === prefix);
        if (rival) {
          const message = `The channel "${rival.name}" already connects this character to ${prefix}.`;
          throw new GreenroomError("conflict", { message, hint: "Change or remove that one." });
        }
        return [put(cast, call, cast.channels.seal(name, settings))];
      });
      await cast.workspace.store.purge();
      return view(cast, channelOf(cast, call));
    },
  }),
  defineRoute({
    method: "POST",
    path: `${PATH}/{channel}/test`,
    id: "testChannel",
    summary: "Dial a channel that is down, and wait up to 15 seconds for the platform's answer",
    access: "operator",
    response: viewSchema,
    async handle(call) {
      const now = () => view(cast, channelOf(cast, call));
      if (now().status === "down") await cast.redial(channelOf(cast, call));
      const until = Date.now() + TEST_MS;
      while (now().status === "connecting" && Date.now() < until) await delay(TEST_POLL_MS);
      return now();
    },
  }),
  defineRoute({
    method: "DELETE",
    path: `${PATH}/{channel}`,
    id: "removeChannel",
    summary: "Disconnect a channel and erase its secrets. Its rooms and owners stay",
    access: "operator",
    async handle(call) {
      channelOf(cast, call);
      await cast.change(() => [put(cast, call)]);
      await cast.workspace.store.purge();
    },
  }),
];
