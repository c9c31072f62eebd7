import { type Signal, signal } from "@preact/signals";
import type { TurnRecord } from "greenroom";
import type { GateVerdict, RoomFile, Run } from "greenroom/core";
import type { Frame } from "greenroom/server";
import { characterPath, roomPath, saveAs, submit } from "./paths.ts";
import { infoOf, read, request } from "./request.ts";
import {
  applyFrame,
  EMPTY_ROOM,
  type Fate,
  type Message,
  type RoomState,
  stepsOf,
  type Work,
} from "./room-state.ts";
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

async function readWork(path: string): Promise<Work[]> {
  const { runs } = await read<{ runs: Run[] }>(`${path}/runs?status=paused`);
  return runs.map(({ id, task }) => ({ runId: id, name: task.tool ?? task.worker }));
}

const upload = (path: string, file: File) =>
  submit<RoomFile>("POST", `${path}/attachments?name=${encodeURIComponent(file.name)}`, file);

/** The history is read afresh and not replayed, because messages may also have been erased meanwhile. */
async function reload(path: string, state: Signal<RoomState>): Promise<void> {
  const known = new Set(state.value.messages);
  const [page, fates, work] = await Promise.all([readPage(path), readFates(path), readWork(path)]);
  const lastSeq = page.at(-1)?.seq ?? 0;
  const meanwhile = state.value.messages.filter((message) => !known.has(message) && message.seq > lastSeq);
  state.value = {
    ...state.value,
    status: "ready",
    messages: [...page, ...meanwhile],
    hasEarlier: page.length === PAGE,
    work,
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

/** A room's state, as its socket tells it. */
function follow(path: string, characterId: string) {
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

  const watchers = new Set<(frame: Frame) => void>();
  const socket = openSocket(`${path}/socket`, {
    onFrame(frame: Frame) {
      for (const watcher of watchers) watcher(frame);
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

  /** Tells of every frame. Returns its undo. */
  function watch(watcher: (frame: Frame) => void): () => void {
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  }
  return { state, change, attempt, socket, watch };
}

/** One room, kept up to date until it is closed. */
export function openRoom(characterId: string, roomId: string) {
  const path = roomPath(characterId, roomId);
  /** While the inspector is open: a message's id, or "" to follow the latest. */
  const inspected = signal<string | undefined>(undefined);
  const { state, change, attempt, socket, watch } = follow(path, characterId);

  async function say(message: object, files: readonly File[]): Promise<void> {
    const saved = await Promise.all(files.map((file) => upload(path, file)));
    await socket.send({ type: "message", ...message, attachments: saved.map(({ id }) => ({ id })) });
  }

  return {
    path,
    state,
    attempt,
    inspected,
    inspect(messageId: string | undefined): void {
      inspected.value = messageId;
    },
    say: (message: object, files: readonly File[] = []) => attempt(say(message, files)),
    upload: (file: File) => upload(path, file),
    cancel: (runId: string) =>
      attempt(submit("POST", `${characterPath(characterId)}/runs/${encodeURIComponent(runId)}/cancel`)),
    send(command: object): Promise<boolean> {
      change({ error: undefined });
      return attempt(socket.send(command));
    },
    watch,
    loadEarlier: () => attempt(loadEarlier(path, state)),
    clear: () =>
      attempt(request(`${path}/messages`, { method: "DELETE" }).then(() => change({ requests: [] }))),
    download: ({ id, name }: RoomFile) => attempt(saveAs(`${path}/attachments/${id}`, name)),
    dismissError: () => change({ error: undefined }),
    close: socket.close,
  };
}

export type Room = ReturnType<typeof openRoom>;
