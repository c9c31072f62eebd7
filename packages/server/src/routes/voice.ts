import { meteredTranscriber, meteredVoice, type OnUsage } from "@greenroom/core";
import { AUDIO_FORMATS, type AudioFormat, synthesize, transcribe } from "@greenroom/media";
import { upgradeWebSocket } from "@hono/node-server";
import * as z from "zod";
import { charge, chargedTranscriber } from "../access/allowances.ts";
import { characterOf, seatOf } from "../http/params.ts";
import { partOf, voiceOf } from "../http/parts.ts";
import { type Call, CHARACTER_PATH, defineRoute, ROOM_PATH } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { uploadOf } from "../http/upload.ts";
import { checkHandshake } from "../streams/socket.ts";
import { voiceSocket } from "../voice/socket.ts";

/** @limit Characters read aloud for one request */
const SPOKEN_LENGTH = 4_000;

const rate = schemas.count.min(8_000).max(192_000);

const usageOf =
  (call: Call): OnUsage =>
  (usage) =>
    characterOf(call).usage.record({ ...usage, person: call.caller.person.id });

export const voiceRoutes = [
  defineRoute({
    method: "GET",
    path: "/api/voice",
    id: "getVoice",
    summary: "Whether this server can speak and listen",
    access: "caller",
    response: z.object({ speaks: z.boolean(), listens: z.boolean() }),
    handle: ({ services: { settings, characters } }) => ({
      speaks: characters.list().some(({ id }) => settings.voice?.(id)),
      listens: settings.transcriber !== undefined,
    }),
  }),
  defineRoute({
    method: "POST",
    path: `${CHARACTER_PATH}/speech`,
    id: "synthesize",
    summary: "Read a text aloud in the character's voice",
    access: "caller",
    costly: true,
    body: z.strictObject({
      text: z.string().min(1).max(SPOKEN_LENGTH),
      format: z.enum(Object.keys(AUDIO_FORMATS) as AudioFormat[]).default("wav"),
    }),
    streams: "file",
    async handle(call) {
      const { text, format } = call.body;
      const character = characterOf(call);
      const voice = meteredVoice(voiceOf(call, character.id), usageOf(call));
      await charge({ character, caller: call.caller }, { text, characters: text.length });
      const bytes = await synthesize(voice, text, { format, signal: call.request.signal });
      const headers = { "content-type": AUDIO_FORMATS[format].mediaType };
      return new Response(bytes as Uint8Array<ArrayBuffer>, { headers });
    },
  }),
  defineRoute({
    method: "POST",
    path: `${CHARACTER_PATH}/transcriptions`,
    id: "transcribe",
    summary: "Write down the words in the body, an audio or video file",
    access: "caller",
    costly: true,
    upload: true,
    response: z.object({ text: z.string() }),
    async handle(call) {
      const asker = { character: characterOf(call), caller: call.caller };
      const transcriber = chargedTranscriber(
        asker,
        meteredTranscriber(partOf(call, "transcriber"), usageOf(call)),
      );
      return { text: await transcribe(transcriber, uploadOf(call), { signal: call.request.signal }) };
    },
  }),
  defineRoute({
    method: "GET",
    path: `${ROOM_PATH}/voice`,
    id: "openVoiceSocket",
    summary: "Talk with the character aloud, over a WebSocket",
    access: "caller",
    query: z.strictObject({
      inputRate: rate.default(16_000).describe("Of the mono 16-bit audio that is sent."),
      outputRate: rate.default(24_000).describe("Of the audio that comes back."),
    }),
    async handle(call) {
      const seat = await seatOf(call);
      checkHandshake(call);
      return upgradeWebSocket(call.context, await voiceSocket(call, seat, call.query));
    },
  }),
];
