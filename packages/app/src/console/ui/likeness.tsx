// These need no session, so the stage's page can show them too.
import type { Person } from "greenroom/core";
import { MIRA } from "../../mira.ts";

export const hueOf = (id: string) =>
  [...id].reduce((hue, letter) => (hue * 31 + (letter.codePointAt(0) ?? 0) * 67) % 360, 0);

/** A person's initial, in a colour that follows from their id. */
export const Avatar = ({ person }: { person: Person }) => (
  <span class="avatar" style={{ "--hue": hueOf(person.id) }} aria-hidden="true">
    {[...person.name][0]?.toUpperCase()}
  </span>
);

export const Drawn = ({ talking }: { talking: boolean }) => (
  <svg class={talking ? "portrait talking" : "portrait"} viewBox="0 0 40 40" aria-hidden="true">
    <rect class="backdrop" width="40" height="40" />
    <path class="hair" d="M7 40V20a13 13 0 0 1 26 0v20z" />
    <path class="coat" d="M7 41a13 9 0 0 1 26 0z" />
    <ellipse class="face" cx="20" cy="22" rx="9.5" ry="10" />
    <path class="hair" d="M9 20a11 11 0 0 1 22 0c-4-.5-7-2-8.5-5C20 18 15 20 9 20z" />
    <circle class="feature" cx="16" cy="22.5" r="1.2" />
    <circle class="feature" cx="24" cy="22.5" r="1.2" />
    <path class="feature mouth" d="M17.5 26.5a2.5 2.2 0 0 0 5 0z" />
  </svg>
);

/** A character that has no picture: Mira's drawing, or else an initial. */
export const Likeness = ({ character, talking }: { character: Person; talking: boolean }) =>
  character.id === MIRA.name ? <Drawn talking={talking} /> : <Avatar person={character} />;
