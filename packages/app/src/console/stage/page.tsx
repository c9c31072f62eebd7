// The page for a browser source. Its token stays in its address, and it never touches the console's.
import { signal } from "@preact/signals";
import type { Cue, Person } from "greenroom/core";
import type { AvatarState, WornAvatar } from "greenroom/media";
import type { StageFrame } from "greenroom/server";
import { render } from "preact";
import { apiUrl } from "../api/request.ts";
import { connectSocket } from "../api/socket.ts";
import { Likeness } from "../ui/likeness.tsx";
import { wordingOf } from "../ui/problem.tsx";
import { OUTPUT_RATE } from "./call.ts";
import { Figure } from "./figure.tsx";
import { createPlayer } from "./player.ts";
import { words } from "./words.ts";

const RETRY_MS = 1_000;
/** How long the last caption is kept once the character has finished. */
const LINGER_MS = 2_500;

const settings = new URLSearchParams(location.hash.slice(1));
const token = (settings.get("token") ?? "").replace(/[^!-~]/g, "");

const act = { cue: signal<Cue>({ emotion: "normal" }), state: signal<AvatarState>("idle"), open: signal(0) };
const avatar = signal<WornAvatar | undefined>(undefined);
const character = signal<Person | undefined>(undefined);
/** The server has said that there is no avatar, so a likeness never flashes up before one. */
const hasNone = signal(false);
const caption = signal("");
const problem = signal("");
const status = signal<"connecting" | "live" | "refused">("connecting");
/** A browser source may play at once, and a browser's tab only after a click. */
const sound = signal<"off" | "locked" | "on">(settings.get("sound") === "off" ? "off" : "locked");
const player = createPlayer();
let fading: ReturnType<typeof setTimeout> | undefined;

const ask = (path: string) =>
  fetch(apiUrl(`stage/${path}`), { headers: { authorization: `Bearer ${token}` } });

async function getFile(path: string): Promise<Response> {
  const response = await ask(`avatar/${path}`);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${path}.`);
  return response;
}

async function readAvatar(): Promise<void> {
  const response = await ask("avatar");
  if (response.status === 401) status.value = "refused";
  if (response.ok || response.status < 429) {
    avatar.value = response.status === 200 ? await response.json() : undefined;
    hasNone.value = !avatar.value && response.status !== 401;
  }
}

async function unlock(): Promise<void> {
  if (sound.value !== "locked") return;
  await player.unlock();
  sound.value = "on";
}

function say(text: string): void {
  clearTimeout(fading);
  fading = undefined;
  caption.value = text;
}

function follow(frame: StageFrame): void {
  if (frame.type === "avatar") {
    status.value = "live";
    character.value = frame.character;
    // A drawing that failed, perhaps with the connection, is begun afresh.
    if (problem.value) [problem.value, avatar.value] = ["", undefined];
    readAvatar().catch(() => {});
  }
  if (frame.type === "mouth") act.open.value = frame.open;
  if (frame.type === "expression") act.cue.value = frame;
  if (frame.type === "caption") say(frame.text.replace(/\*{2,}|`/g, "").trim());
  if (frame.type === "state") act.state.value = frame.state;
  if (frame.type === "state" && frame.state !== "talking") fading ??= setTimeout(say, LINGER_MS, "");
  if (frame.type === "clear") {
    player.clear();
    say("");
  }
}

function connect(): void {
  const socket = connectSocket("stage", token);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") follow(JSON.parse(data));
    else if (sound.value === "on") player.playSamples(new Int16Array(data), OUTPUT_RATE);
  };
  socket.onclose = async () => {
    follow({ type: "clear" });
    [act.open.value, act.state.value, act.cue.value] = [0, "idle", { emotion: "normal" }];
    status.value = "connecting";
    // A socket is not told why its handshake failed, so a request finds out whether the token still works.
    await readAvatar().catch(() => {});
    if (status.peek() !== "refused") setTimeout(connect, RETRY_MS);
  };
}

function Page() {
  const notice = status.value === "refused" ? words.value.refused : problem.value;
  return (
    <main data-status={status.value}>
      <Figure
        avatar={avatar.value}
        act={act}
        label={words.value.avatar}
        get={getFile}
        onError={(error) => {
          problem.value = wordingOf(error).join(" ");
        }}
      >
        {hasNone.value && character.value && (
          <Likeness character={character.value} talking={act.state.value === "talking"} />
        )}
      </Figure>
      {settings.get("captions") !== "off" && caption.value && (
        <p class="caption" dir="auto">
          {caption}
        </p>
      )}
      {notice && <p class="notice">{notice}</p>}
      {!notice && sound.value === "locked" && (
        <button type="button" class="notice" onClick={unlock}>
          {words.value.unlock}
        </button>
      )}
    </main>
  );
}

addEventListener("hashchange", () => location.reload());
render(<Page />, document.body);
void unlock();
connect();
