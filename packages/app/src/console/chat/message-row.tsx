import { SourceNumbers } from "greenroom/core";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Room } from "../api/room.ts";
import type { Message } from "../api/room-state.ts";
import type { Session } from "../api/session.ts";
import { language, t } from "../i18n/index.ts";
import { ask } from "../ui/ask.tsx";
import { Portrait } from "../ui/avatar.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Avatar } from "../ui/likeness.tsx";
import { Problem } from "../ui/problem.tsx";
import { useTask } from "../ui/use-task.ts";
import { Bubbles, Sources } from "./bubbles.tsx";
import { Files } from "./files.tsx";
import { MessageEditor } from "./message-editor.tsx";
import { Takes } from "./takes.tsx";
import { words } from "./words.ts";

/** What may be done to a chat's messages. */
export interface Changes {
  /** They can be edited and deleted, and their takes chosen. */
  readonly editing?: boolean;
  readonly onBranch?: (messageId: string) => Promise<void>;
}

interface Props extends Changes {
  readonly message: Message;
  readonly session: Session;
  readonly room: Room;
  /** The same person wrote the line before. */
  readonly continued: boolean;
  /** The files of a message that has yet to be sent. */
  readonly chosen?: readonly File[];
  /** A step past its last take has another written. */
  readonly mayAddTake?: boolean;
  readonly children?: ComponentChildren;
}

function Tools({
  message,
  room,
  mayAddTake = false,
  onBranch,
  onEdit,
  wasEdited,
}: Props & { onEdit(): void; wasEdited: boolean }) {
  const strings = words.value;
  const { busy, error, run } = useTask();
  const buttons = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (wasEdited && buttons.current?.querySelector("button")?.focus()), []);
  const erase = async () => (await ask(strings.confirmErase)) && run(() => room.erase(message.id));
  return (
    <>
      <div class="row-tools">
        <Takes message={message} room={room} mayAdd={mayAddTake} />
        <div class="changes" ref={buttons}>
          <IconButton icon="pencil" label={strings.edit} onClick={onEdit} />
          {onBranch && (
            <IconButton
              icon="branch"
              label={strings.branch}
              onClick={() => busy || run(() => onBranch(message.id))}
            />
          )}
          <IconButton icon="erase" label={strings.erase} onClick={erase} />
        </div>
      </div>
      <Problem error={error} />
    </>
  );
}

export function MessageRow(props: Props) {
  const { message, session, room, continued, chosen, editing, children } = props;
  const [editor, setEditor] = useState<"open" | "closed">();
  const { from, kind, text, interrupted, truncated, citations = [] } = message;
  if (!from || kind !== "message")
    return (
      <div class="event">
        <p>{[from?.name, kind === "poke" ? t.value.chat.poked : text].join(" ")}</p>
        {children}
      </div>
    );

  const side = from.id === session.character.id ? "character" : from.id === session.me.id ? "mine" : "other";
  // In a story the operator plays under a name of their choosing.
  const name = side === "mine" && from.name === session.me.name ? t.value.chat.you : from.name;
  const isEditing = editor === "open";
  const at = new Date(message.at);
  const numbers = new SourceNumbers();
  const numbered = numbers.replace(message);
  for (const citation of citations) numbers.add(citation);
  return (
    <div class={`row ${side}${continued ? " continued" : ""}${chosen ? " unsent" : ""}`}>
      {side === "character" ? <Portrait id={from.id} /> : <Avatar person={from} />}
      <div class="said">
        <div class="byline">
          <strong>{name}</strong>
          <time dateTime={at.toISOString()}>
            {at.toLocaleTimeString(language.value, { timeStyle: "short" })}
          </time>
        </div>
        {isEditing && <MessageEditor message={message} room={room} onClose={() => setEditor("closed")} />}
        {!isEditing && side === "character" && (
          <Bubbles text={numbered} isStory={session.character.persona.roleplay} />
        )}
        {!isEditing && side !== "character" && text && (
          <p class="bubble" dir="auto">
            {text}
          </p>
        )}
        {interrupted && <em class="cut">({t.value.chat.interrupted})</em>}
        {truncated && <em class="cut">({t.value.chat.truncated})</em>}
        <Files of={chosen ?? message.attachments} roomPath={room.path} />
        <Sources of={numbers.sources} />
        {editing && !isEditing && (
          <Tools {...props} wasEdited={editor === "closed"} onEdit={() => setEditor("open")} />
        )}
        {children}
      </div>
    </div>
  );
}
