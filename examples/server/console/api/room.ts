import { type Signal, signal } from "@preact/signals";
import type { TurnRecord } from "greenroom";
import type { GateVerdict, RoomFile } from "greenroom/core";
import type { Frame } from "greenroom/server";
import { infoOf, read, request } from "./request.ts";
import { applyFrame, EMPTY_ROOM, type Fate, type Message, type RoomState, stepsOf } from "./room-state.ts";
import { loadSession } from "./session.ts";
import { openSocket } from "./socket.ts";

const PAGE = 100;

type Verdicts = { verdicts: { messageId: string; verdict: GateVerdict; turn?: TurnRecord }[] };

async function readFates(path: string): Promise<[string, Fate][]> {
  const { verdicts } = await read<Verdicts>(`${path}/verdicts?limit=${PAGE}`);
  return verdicts.map(({ messageId, verdict, turn }) => [
    messageId,
    { verdict, outcome: turn?.outcome, steps: stepsOf(turn?.rounds.map(({ action }) => action) ?? []) },
  ]);
}

async function readPage(path: string, before?: string): Promise<Message[]> {
  const query = new URLSearchParams({ limit: String(PAGE), ...(before && { before }) });
  return (await read<{ messages: Message[] }>(`${path}/messages?${query}`)).messages;
}

async function download(path: string, { id, name }: RoomFile): Promise<void> {
  const href = URL.createObjectURL(await (await request(`${path}/attachments/${id}`)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The history is read afresh and not replayed, because messages may also have been erased meanwhile. */
async function reload(path: string, state: Signal<RoomState>): Promise<void> {
  const known = new Set(state.value.messages);
  const [page, fates] = await Promise.all([readPage(path), readFates(path)]);
  const lastSeq = page.at(-1)?.seq ?? 0;
  const meanwhile = state.value.messages.filter((message) => !known.has(message) && message.seq > lastSeq);
  state.value = {
    ...state.value,
    status: "ready",
    messages: [...page, ...meanwhile],
    hasEarlier: page.length === PAGE,
    fates: new Map([...fates, ...state.value.fates]),
  };
}

async function loadEarlier(path: string, state: Signal<RoomState>): Promise<void> {
  const [first] = state.value.messages;
  const page = await readPage(path, first?.id);
  const { messages } = state.value;
  if (messages[0] !== first) return;
  state.value = { ...state.value, messages: [...page, ...messages], hasEarlier: page.length === PAGE };
}

/** One room, kept up to date until it is closed. */
export function openRoom(characterId: string, roomId: string) {
  const path = `characters/${encodeURIComponent(characterId)}/rooms/${encodeURIComponent(roomId)}`;
  const state = signal(EMPTY_ROOM);
  const change = (changes: Partial<RoomState>) => {
    state.value = { ...state.value, ...changes };
  };
  /** Resolves to whether it worked. If not, the room shows why. */
  const attempt = (work: Promise<unknown>): Promise<boolean> =>
    work.then(
      () => true,
      (thrown) => Boolean(change({ error: infoOf(thrown) })),
    );

  const socket = openSocket(`${path}/socket`, {
    onFrame(frame: Frame) {
      if (frame.type === "ready") change({ requests: frame.requests, error: undefined });
      if (frame.type === "ready" || frame.type === "history.changed") void attempt(reload(path, state));
      else state.value = applyFrame(state.value, frame, characterId);
    },
    onClose() {
      change({ status: "offline", turn: undefined });
      // A browser cannot see why a socket was refused. This finds out if the token has changed.
      void loadSession();
    },
  });

  return {
    state,
    send: (command: object) => attempt(socket.send(command)),
    loadEarlier: () => attempt(loadEarlier(path, state)),
    clear: () =>
      attempt(request(`${path}/messages`, { method: "DELETE" }).then(() => change({ requests: [] }))),
    download: (file: RoomFile) => attempt(download(path, file)),
    dismissError: () => change({ error: undefined }),
    close: socket.close,
  };
}

export type Room = ReturnType<typeof openRoom>;
