import type { Json } from "../base/json.ts";
import type { Persona } from "./persona.ts";

/** A field of a persona that can be edited. `roleplay` cannot, because it sets how much history a process holds. */
export type PersonaField = Exclude<keyof Persona, "roleplay">;

/** A change to a persona, as new values by field. `null` empties one. */
export type PersonaEdit = { readonly [Field in PersonaField]?: Persona[Field] | null };

/** One entry in a persona's edit history: who changed which fields, and when. */
export interface PersonaVersion {
  /** Version 0 is the persona in code. */
  readonly version: number;
  readonly at?: Date;
  /** The id of the person who asked for it. */
  readonly by?: string;
  /** The fields that it changed. */
  readonly changed: readonly PersonaField[];
  /** The version that it brought back. */
  readonly restores?: number;
}

/** The persona in force: the one given in code, with the stored edits applied. */
export interface CurrentPersona {
  readonly version: number;
  readonly persona: Persona;
  /** Edited fields whose value in code has changed since, and so applies again. */
  readonly outranked: readonly PersonaField[];
}

/** One field that differs between two versions of a persona. */
export interface PersonaChange {
  readonly field: PersonaField;
  readonly before?: Json;
  readonly after?: Json;
}

/** Who makes an edit to a persona, and a key that keeps a retry from applying it twice. */
export interface SaveOptions {
  readonly by?: string;
  /** A second save with the same key does nothing. */
  readonly idempotencyKey?: string;
}

/**
 * A character's stored edits to its persona. An edit that changes nothing makes no version. An edit applies at once
 * in the process that made it, and in others as messages arrive, within about a second. Right after a start, await
 * `current()` for the stored persona. The character's `id` never changes.
 */
export interface Personas {
  current(): Promise<CurrentPersona>;
  update(edit: PersonaEdit, options?: SaveOptions): Promise<CurrentPersona>;
  /** Saves an earlier version as the newest, so a rollback can be undone too. */
  rollback(version: number, options?: SaveOptions): Promise<CurrentPersona>;
  /** Erases every stored version for good, and saves the persona in code as the newest. */
  reset(): Promise<CurrentPersona>;
  /** Newest first, 20 by default. */
  list(query?: { limit?: number }): Promise<PersonaVersion[]>;
  /** `to` defaults to the current persona. */
  diff(versions: { from: number; to?: number }): Promise<PersonaChange[]>;
}
