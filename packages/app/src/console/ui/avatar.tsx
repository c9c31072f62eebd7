import { MIRA } from "../../mira.ts";
import { pictureOf } from "../api/portraits.ts";
import { session } from "../api/session.ts";
import { Avatar, Drawn } from "./likeness.tsx";

/** A character, by default the chosen one: Mira's drawing, a card's picture, or else an initial. */
export function Portrait({ id, talking = false }: { id?: string; talking?: boolean }) {
  const character = session.value?.characters.find((each) => each.id === id) ?? session.value?.character;
  if (!character || character.id === MIRA.name) return <Drawn talking={talking} />;
  const picture = pictureOf(character.id);
  return picture ? <img class="portrait" src={picture} alt="" /> : <Avatar person={character} />;
}
