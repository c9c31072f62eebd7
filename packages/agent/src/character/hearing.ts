import {
  type Clock,
  check,
  type DropReason,
  GreenroomError,
  type HearOptions,
  idSchema,
  LIMITS,
  type Line,
  type Message,
  messageTextSchema,
  type Notice,
  newId,
  RESERVED_ID_PREFIX,
  type Retraction,
  type RoomFiles,
  type RoomInput,
  roomSchema,
} from "@greenroom/core";
import * as z from "zod";
import type { Admission, Entrant } from "../admission/admission.ts";
import { codeIn } from "../admission/owners.ts";
import type { Erase } from "../erasure/erase.ts";
import type { Origins } from "../erasure/origins.ts";
import { errorInfo } from "../events.ts";
import type { Features } from "../features/features.ts";
import { editLine } from "../history/revise.ts";
import type { Heard, Hooks } from "../hooks.ts";
import { runHook } from "../hooks.ts";
import { TurnStream } from "../rooms/answering/turn-stream.ts";
import type { Arrival } from "../rooms/arriving/arrival.ts";
import { roomMismatch } from "../rooms/arriving/store-arrival.ts";
import type { OpenRoom, Preparation, Submission } from "../rooms/open-room.ts";
import type { Rooms } from "../rooms/rooms.ts";
import type { Self } from "../rooms/stored/room-state.ts";
import { readTakes } from "../rooms/stored/takes.ts";
import {
  type Recorded,
  readHearOptions,
  readInput,
  readUtterance,
  saveAttachments,
  toLine,
  type Utterance,
} from "./read-input.ts";

const noticeSchema = z.object({
  id: idSchema.refine((id) => !id.startsWith(RESERVED_ID_PREFIX), "is reserved").optional(),
  room: z.union([idSchema, roomSchema]),
  text: messageTextSchema,
});

/** Starts a turn. Whatever `begin` throws, now or later, becomes its outcome. */
export function startTurn(
  signal: unknown,
  begin: (stream: TurnStream) => Promise<unknown> | undefined,
): TurnStream {
  const stream = new TurnStream(signal instanceof AbortSignal ? signal : undefined);
  try {
    begin(stream)?.catch((error) => fail(stream, error));
  } catch (error) {
    fail(stream, error);
  }
  return stream;
}

const drop = (stream: TurnStream, reason: DropReason): undefined =>
  void stream.end({ status: "dropped", reasons: [reason] });

const fail = (stream: TurnStream, error: unknown): undefined =>
  void stream.end({ status: "failed", error: errorInfo(error) });

const isMessage = (input: RoomInput): input is Message => (input.type ?? "message") === "message";

type Origin = Omit<Arrival, "line" | "room">;

interface HearingServices {
  readonly self: Self;
  readonly owners: readonly string[];
  isOwner(personId: string): Promise<boolean>;
  readonly admission: Admission;
  readonly clock: Clock;
  readonly hooks: Hooks;
  readonly erase: Erase;
  readonly tieLine: Origins["tieLine"];
  readonly features: Pick<Features, "beforeMessage">;
  files(roomId: string): RoomFiles;
}

/** The way in: checks what the host and its channels pass, and hands it to the right room. */
export class Hearing {
  readonly #rooms: Rooms;
  readonly #services: HearingServices;

  constructor(rooms: Rooms, services: HearingServices) {
    this.#rooms = rooms;
    this.#services = services;
  }

  /** A bare string is the owner speaking in the desktop room. */
  expand(input: RoomInput | string): RoomInput {
    if (typeof input !== "string") return input;
    return {
      room: { id: "desktop", kind: "desktop" },
      from: { id: this.#services.owners[0] ?? "owner", name: "User" },
      text: input,
    };
  }

  hear(
    stream: TurnStream,
    given: RoomInput | string,
    options: HearOptions | undefined,
    channel?: string,
  ): Promise<void> | undefined {
    const { self, clock, hooks, features, admission } = this.#services;
    const input = readInput(this.expand(given));
    const asked = readHearOptions(options);
    const origin = { ...asked, channel, limited: channel !== undefined || asked.limited };
    if (channel) refuseDesktop(input.room);
    // Platforms echo the character's own messages, and nobody else may speak as it.
    if (input.from.id === self.id) return drop(stream, "self_message");

    return this.#rooms.use(input.room.id, async (room) => {
      if (input.type === "typing" || input.type === "activity")
        return this.#notePresence(room, input, stream);
      if (input.type === "retraction") return this.#retract(room, input, stream);
      const secret = isMessage(input) && codeIn(input.text);
      if (secret) {
        await admission.claim(room, input, secret, channel);
        return drop(stream, "owner_code");
      }
      if (admission.mustCheck(room, channel)) {
        const entrant = { room: input.room, line: toLine(input, self.id, clock.now()), channel };
        return this.#submitIfAdmitted(room, entrant, stream, async () => {
          if (isMessage(input)) await features.beforeMessage(input.room.id);
          return this.#throughHook(input, origin, stream);
        });
      }
      // A room stores its arrivals in order, so the message waits behind this.
      const preparing = isMessage(input) && features.beforeMessage(input.room.id);
      if (preparing) room.submit(preparing);
      if (hooks.beforeHear) room.submitAfterHook(() => this.#throughHook(input, origin, stream));
      else room.submit(this.#prepare(input, origin, stream));
    });
  }

  record(stream: TurnStream, given: Recorded): Promise<void> {
    const input = readUtterance(given);
    const takes = "text" in input ? readTakes(given, input.text) : undefined;
    return this.#rooms.use(input.room.id, (room) =>
      room.submit(this.#prepare(input, { respond: "never" }, stream, takes)),
    );
  }

  /** A sender's own edit. New words pass the same checks as a new message, and get no turn. */
  edit(
    stream: TurnStream,
    given: Message,
    channel: string,
    mayStore: (text: string) => Promise<boolean>,
  ): Promise<void> {
    const input = readUtterance(given) as Message;
    return this.#rooms.use(input.room.id, async (room) => {
      await room.stored();
      const state = await room.log.refresh();
      if (!state || !this.#services.admission.isOpen(state, channel)) return drop(stream, "room_closed");
      if (input.from.id === this.#services.self.id) return drop(stream, "self_message");
      if (codeIn(input.text)) return drop(stream, "owner_code");
      const [line] = await room.log.byId([input.id ?? ""]);
      const isTheirs = line?.kind === "message" && !line.erased && line.from?.id === input.from.id;
      if (!isTheirs || line.text === input.text) return drop(stream, "duplicate");
      const passed = await this.#askHook(input, stream);
      if (!passed) return;
      const { text } = readUtterance({ ...input, text: passed.text }) as Message;
      if (!(await mayStore(text))) return drop(stream, "rate_limited");
      await editLine(room, line.id, text);
      stream.accept(true);
      drop(stream, "not_a_message");
    });
  }

  notify(
    stream: TurnStream,
    given: Notice,
    options: HearOptions | undefined,
    channel?: string,
  ): Promise<void> {
    const hint = `Pass { room, text }, with at most ${LIMITS.messageLength} characters of text.`;
    const { id = newId(), room, text } = check(noticeSchema, given, { what: "notice", hint });
    const ref = typeof room === "string" ? undefined : room;
    if (channel && ref) refuseDesktop(ref);
    const line = { id, at: this.#services.clock.now(), kind: "notice", text } as const;
    const arrival = { ...readHearOptions(options), room: ref, line, channel: ref && channel };
    const roomId = typeof room === "string" ? room : room.id;
    const submit = () =>
      this.#rooms.use(roomId, (open) => {
        const { admission } = this.#services;
        if (!ref && channel && admission.mustCheck(open, channel))
          return open.submit(this.#unlessClosed(open, { arrival, stream }, channel));
        if (!channel || !ref) return open.submit({ arrival, stream });
        const heard = { type: "notice", id, room: ref, from: { id: "", name: "" }, text } as const;
        const prepare = async () => (await this.#askHook(heard, stream)) && { arrival, stream };
        if (!admission.mustCheck(open, channel)) return open.submitAfterHook(prepare);
        return this.#submitIfAdmitted(open, { room: ref, line, channel }, stream, prepare);
      });
    if (!given.origin) return submit();
    return this.#services
      .tieLine({ roomId, messageId: id }, given.origin, () => submit().then(() => stream.accepted))
      .then((accepted) => (accepted === undefined ? drop(stream, "retracted") : undefined));
  }

  #prepare(
    input: Utterance,
    origin: Origin,
    stream: TurnStream,
    takes?: Partial<Line>,
  ): Submission | Preparation {
    const { self, clock, files } = this.#services;
    const line = Object.assign(toLine(input, self.id, clock.now()), takes);
    const arrival = { ...origin, room: input.room, line, voice: "voice" in input && input.voice };
    if (!("attachments" in input && input.attachments?.length)) return { arrival, stream };
    return saveAttachments(input.attachments, files(input.room.id).as(input.from.id), line.id).then(
      ({ saved, discard, fileBytes }) => ({
        arrival: { ...arrival, line: { ...line, attachments: saved }, discard, fileBytes },
        stream,
      }),
      (error) => fail(stream, error),
    );
  }

  /** For what names its room by id alone, and so can neither create it nor list it as waiting. */
  async #unlessClosed({ log }: OpenRoom, submission: Submission, channel: string): Preparation {
    try {
      const state = await log.refresh();
      const isClosed = state && !this.#services.admission.isOpen(state, channel);
      return isClosed ? drop(submission.stream, "room_closed") : submission;
    } catch (error) {
      return fail(submission.stream, error);
    }
  }

  /** It keeps its place in the room's order while the store is asked. */
  #submitIfAdmitted(
    room: OpenRoom,
    entrant: Entrant,
    stream: TurnStream,
    prepare: () => Preparation,
  ): undefined {
    room.submitAfterHook(async () => {
      try {
        return (await this.#services.admission.admits(room, entrant))
          ? await prepare()
          : drop(stream, "room_closed");
      } catch (error) {
        return fail(stream, error);
      }
    });
  }

  /** What the hook lets through. Undefined if it blocked it or failed, which ends the turn. */
  async #askHook(heard: Heard, stream: TurnStream): Promise<Heard | undefined> {
    const { clock, hooks } = this.#services;
    if (!hooks.beforeHear) return heard;
    return runHook({ name: "beforeHear", clock }, heard, (given) => hooks.beforeHear?.(given)).then(
      (passed) => passed ?? drop(stream, "blocked_by_hook"),
      (error) => fail(stream, error),
    );
  }

  /** The hook may change what a message says, but not where or by whom. */
  async #throughHook(input: Utterance, origin: Origin, stream: TurnStream): Preparation {
    const heard = isMessage(input)
      ? input
      : { ...input, text: input.type === "reaction" ? input.reaction : "" };
    const passed = await this.#askHook(heard, stream);
    if (!passed) return undefined;
    try {
      const { id, room, from } = input;
      const said = isMessage(input) ? readUtterance({ ...passed, type: "message", id, room, from }) : input;
      return await this.#prepare(said, origin, stream);
    } catch (error) {
      return fail(stream, error);
    }
  }

  #notePresence(
    { log, driver }: OpenRoom,
    input: Extract<RoomInput, { type: "typing" | "activity" }>,
    stream: TurnStream,
  ): undefined {
    const now = this.#services.clock.now();
    if (input.type === "activity") {
      if (input.room.kind !== "desktop") {
        throw new GreenroomError("invalid_input", {
          message: "Activity is private to the owner.",
          hint: "Send it to a desktop room.",
        });
      }
      driver.activity = { text: input.text, at: now };
    } else if (
      log.state?.pending.some(({ seq }) =>
        log.lines.some((line) => line.seq === seq && line.from?.id === input.from.id),
      )
    ) {
      driver.typingAt = now;
    }
    return drop(stream, "not_a_message");
  }

  async #retract(
    room: OpenRoom,
    { messageId, from, moderator, room: named }: Retraction,
    stream: TurnStream,
  ): Promise<void> {
    await room.stored();
    const state = await room.log.refresh();
    const mismatch = state && roomMismatch(state, named);
    if (mismatch) throw mismatch;
    const line =
      room.log.lines.findLast(({ sentAs }) => sentAs?.includes(messageId)) ??
      (await room.log.byId([messageId]))[0];
    if (line && !line.erased) {
      if (
        !(
          moderator ||
          line.from?.id === from.id ||
          named.kind === "desktop" ||
          (await this.#services.isOwner(from.id))
        )
      ) {
        throw new GreenroomError("not_allowed", {
          message: `"${from.id}" did not send the message "${messageId}".`,
          hint: "Set `moderator: true` if the platform let them remove it.",
        });
      }
      await this.#services.erase({ roomId: named.id, seq: line.seq });
    }
    stream.accept(true);
    drop(stream, "retracted");
  }
}

function refuseDesktop({ kind }: { kind: string }): void {
  if (kind !== "desktop") return;
  throw new GreenroomError("not_allowed", {
    message: "A channel cannot use a desktop room, because whoever speaks there is an owner.",
    hint: 'Use the kind "direct".',
  });
}
