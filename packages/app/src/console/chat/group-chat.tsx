import type { Person } from "greenroom/core";
import { useState } from "preact/hooks";
import type { Session } from "../api/session.ts";
import { t } from "../i18n/index.ts";
import { standingOf } from "../inspector/standing.ts";
import { Avatar } from "../ui/likeness.tsx";
import { ChatFrame } from "./chat-frame.tsx";
import { Composer, isSendKey, Prompts } from "./composer.tsx";
import { useRoom } from "./use-room.ts";

/** Made-up people get ids of their own, so that no typed name can make one an owner. */
const played = (name: string): Person => ({ id: `played:${name.toLowerCase()}`, name });

/** As a chat platform would report them. `@Bo` does not mention Bob, nor `@Bob` Bo. */
function mentionsIn(text: string, people: readonly Person[]): string[] {
  const tails = text
    .toLowerCase()
    .split(/(?<![a-z\d])@/)
    .slice(1);
  const opens = (tail: string, name: string) =>
    tail.startsWith(name) && !/^[a-z\d]/.test(tail.slice(name.length));
  return people
    .filter(({ name }) => tails.some((tail) => opens(tail, name.toLowerCase())))
    .map(({ id }) => id);
}

interface SpeakersProps {
  readonly people: readonly Person[];
  readonly speaker: Person;
  onChoose(person: Person): void;
}

function Speakers({ people, speaker, onChoose }: SpeakersProps) {
  const { speakAs, addPerson } = t.value.group;
  function add(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    if (!isSendKey(event)) return;
    event.preventDefault();
    const field = event.currentTarget;
    if (field.value.trim()) onChoose(played(field.value.trim()));
    field.value = "";
    field.form?.querySelector("textarea")?.focus();
  }
  return (
    <div class="speakers" role="radiogroup" aria-label={speakAs}>
      {people.map((person) => (
        <label key={person.id}>
          <input
            type="radio"
            name="speaker"
            checked={person.id === speaker.id}
            onChange={() => onChoose(person)}
          />
          <Avatar person={person} />
          {person.name}
        </label>
      ))}
      <input
        class="add"
        maxLength={40}
        placeholder={`+ ${addPerson}`}
        aria-label={addPerson}
        onKeyDown={add}
      />
    </div>
  );
}

export function GroupChat({ session }: { session: Session }) {
  const { character, me } = session;
  const room = useRoom(character.id, "group");
  const [chosen, choose] = useState<Person>();
  const { group, chat } = t.value;
  const { messages, fates } = room.state.value;

  const regulars = group.people.map(played);
  const speaker = chosen ?? regulars[0] ?? me;
  const everyone = [...regulars, ...messages.flatMap(({ from }) => from ?? []), speaker];
  const people = [...new Map(everyone.map((person) => [person.id, person])).values()].filter(
    ({ id }) => id !== character.id,
  );
  const say = (from: Person, text: string, files?: readonly File[]) =>
    room.say(
      { room: { kind: "group" }, from, text, mentions: mentionsIn(text, [character, ...people]) },
      files,
    );
  const prompts = group.prompts(character.name).map(([who, text]) => {
    const from = regulars[who] ?? speaker;
    return { text, label: from.name, send: () => say(from, text) };
  });
  const judged = messages.flatMap(({ id }) => fates.get(id) ?? []).filter(standingOf);
  const passed = judged.filter(({ turn }) => turn?.rounds.length);

  return (
    <ChatFrame
      editing
      session={session}
      room={room}
      strings={group}
      explains
      aside={judged.length > 0 && group.tally(passed.length, judged.length)}
    >
      <Prompts room={room} prompts={prompts} />
      <Composer
        room={room}
        placeholder={chat.placeholderAs(speaker.name)}
        onSend={(text, files) => say(speaker, text, files)}
      >
        <Speakers people={people} speaker={speaker} onChoose={choose} />
      </Composer>
    </ChatFrame>
  );
}
