import type { Room } from "../api/room.ts";
import type { Message } from "../api/room-state.ts";
import type { Session } from "../api/session.ts";
import { t } from "../i18n/index.ts";
import { Portrait } from "../ui/avatar.tsx";
import { FateNote } from "./fate-note.tsx";
import { MessageRow } from "./message-row.tsx";
import { RequestCard } from "./request-card.tsx";

const PAUSE_MS = 5 * 60_000;

const continues = (message: Message, previous: Message | undefined) =>
  previous?.from?.id === message.from?.id &&
  Number(new Date(message.at)) - Number(new Date(previous?.at ?? 0)) < PAUSE_MS;

/** The reply as it is being written. A screen reader gets it once, when it is whole. */
const Draft = ({ name, text }: { name: string; text: string }) => (
  <div class="row character draft" aria-hidden="true">
    <Portrait talking={text !== ""} />
    <div class="said">
      <div class="byline">
        <strong>{name}</strong>
      </div>
      {text ? (
        <p class="bubble">{text}</p>
      ) : (
        <p class="bubble dots" title={t.value.chat.thinking(name)}>
          <i />
          <i />
          <i />
        </p>
      )}
    </div>
  </div>
);

export function Transcript({ session, room, explains }: { session: Session; room: Room; explains: boolean }) {
  const { messages, fates, requests, turn, hasEarlier } = room.state.value;
  return (
    <div class="scroller">
      <div class="transcript" role="log" aria-label={t.value.chat.messages}>
        {hasEarlier && (
          <button type="button" class="chip earlier" onClick={room.loadEarlier}>
            {t.value.chat.earlier}
          </button>
        )}
        {messages.map((message, position) => {
          const fate = fates.get(message.id);
          const isPlain = fate?.outcome?.status === "replied" && fate.steps.length === 0;
          return (
            <MessageRow
              key={message.id}
              message={message}
              session={session}
              room={room}
              continued={continues(message, messages[position - 1])}
            >
              {fate && (explains || !isPlain) && <FateNote fate={fate} withGate={explains} />}
            </MessageRow>
          );
        })}
        {turn?.text !== undefined && <Draft name={session.character.name} text={turn.text} />}
        {requests.map((request) => (
          <RequestCard key={request.id} request={request} session={session} room={room} />
        ))}
      </div>
    </div>
  );
}
