import type { Person, Profile, Remembered } from "greenroom/core";
import { saveAs, submit } from "../api/paths.ts";
import type { Message } from "../api/room-state.ts";
import { Items, LineForm, Mark } from "../backstage/parts.tsx";
import { pathOf, useAnswer } from "../backstage/use-answer.ts";
import { words } from "../i18n/backstage.ts";
import { ask } from "../ui/ask.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Avatar } from "../ui/likeness.tsx";
import { Problem } from "../ui/problem.tsx";
import { Block } from "../ui/sheet.tsx";
import type { InRoom } from "./memories.tsx";

function Row({ session, room, person, onChange }: InRoom & { person: Person; onChange(): void }) {
  const suffix = `/people/${encodeURIComponent(person.id)}`;
  const path = pathOf(session) + suffix;
  const { value: profile, error, change } = useAnswer<Profile>(`${pathOf(session, room)}${suffix}/profile`);
  const remember = (text: string) =>
    change(() => submit("POST", `${pathOf(session)}/memories`, { text, about: person, room }));
  const say = words.value.memory;
  return (
    <li>
      <Avatar person={person} />
      <div>
        <strong dir="auto">{person.name}</strong>
        {profile?.confirmed.map(({ id, text }) => (
          <p key={id} dir="auto">
            {text}
          </p>
        ))}
        {profile?.confirmed.length === 0 && <p class="faint">{say.noFact}</p>}
        {profile?.impression && (
          <blockquote dir="auto">
            <Mark tone="warn">{say.impression}</Mark> {profile.impression.text}
          </blockquote>
        )}
        <LineForm label={say.factAbout(person.name)} action={words.value.add} onSubmit={remember} />
        <Problem error={error} />
      </div>
      <IconButton
        icon="download"
        label={say.export(person.name)}
        onClick={() => change(() => saveAs(`${path}/export`, `${person.name}.json`))}
      />
      <IconButton
        icon="erase"
        label={say.forget(person.name)}
        onClick={async () =>
          (await ask(say.confirmForget(person.name), say.forget(person.name))) &&
          change(() => submit("DELETE", path).then(onChange))
        }
      />
    </li>
  );
}

/** Those who spoke lately in a room, and those who are known there. */
export function People({ session, room }: InRoom) {
  const lines = useAnswer<{ messages: Message[] }>(`${pathOf(session, room)}/messages?limit=200`);
  const known = useAnswer<{ memories: Remembered[] }>(`${pathOf(session, room)}/memories`);
  const named = [
    ...(known.value?.memories ?? []).map(({ about }) => about),
    ...(lines.value?.messages ?? []).map(({ from }) => from),
  ];
  const people = new Map(
    named.flatMap((each) => (each ? [[each.id, { id: each.id, name: each.name ?? each.id }] as const] : [])),
  );
  people.delete(session.character.id);
  function reload(): void {
    lines.reload();
    known.reload();
  }
  const say = words.value.memory;
  return (
    <Block title={say.views.people} about={say.aboutPeople} error={lines.error ?? known.error}>
      <Items of={lines.value && [...people.values()]} empty={say.nobody}>
        {(person) => <Row key={person.id} session={session} room={room} person={person} onChange={reload} />}
      </Items>
    </Block>
  );
}
