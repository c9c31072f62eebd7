import { buffer } from "node:stream/consumers";
import { type Character, GreenroomError, type Persona } from "greenroom";
import { type Card, readCard, writeCard } from "greenroom/cards";
import { personaSchema } from "greenroom/core";
import { bodyChunks, characterOf, defineRoute, type Route, type Server } from "greenroom/server";
import { z } from "zod";
import { cards } from "../cards.ts";
import { stickersOf } from "../stickers.ts";
import type { Cast } from "./cast.ts";
import { freeId, members } from "./members.ts";

const PATH = "/api/characters/{character}";
const created = z.object({ id: z.string(), warnings: z.array(z.string()).readonly().optional() });

async function add(cast: Cast, persona: Persona, card?: Card["card"]): Promise<string> {
  let id = "";
  await cast.change(() => {
    id = freeId(persona.name, cast.members);
    return [members.put(id, { id, persona, createdAt: Date.now() }), ...(card ? [cards.put(id, card)] : [])];
  });
  return id;
}

function refuseIfLast({ members }: Cast, { id, name }: Character): void {
  if (members.some((member) => member.persona && member.id !== id)) return;
  throw new GreenroomError("conflict", {
    message: `${name} is the only character.`,
    hint: "Add another first.",
  });
}

/** Once it is gone, nobody could ask it to forget what was added by hand. What it shared with the workspace stays. */
async function eraseAll(character: Character): Promise<void> {
  const { history, memory, personas, owners } = character;
  await history.remove({ everything: true });
  const stickers = stickersOf(character);
  for (const { id } of (await stickers?.list()) ?? []) await stickers?.remove(id);
  for (const { id, since } of await owners.list()) if (since) await owners.remove(id);
  for (let before: string | undefined; ; ) {
    const listed = await memory.list({ limit: 1_000, before });
    if (listed.length === 0) break;
    for (const { id, audience } of listed) {
      if (audience.includes("workspace")) before = id;
      else if (await memory.get({ id })) await memory.remove({ id });
    }
  }
  // With the rooms' own terms gone, any room lists those that were defined for all.
  const listTerms = () => memory.jargon.list({ room: "any" });
  for (let terms = await listTerms(); terms.length > 0; terms = await listTerms())
    for (const { id } of terms) await memory.remove({ id });
  await personas.reset();
}

/** It is served no longer while it is erased, so nothing new is left behind. If that fails, it is served again. */
async function erase(served: Server["characters"], id: string): Promise<void> {
  const character = served.delete(id);
  if (!character) return;
  await eraseAll(character).catch((error) => {
    served.set(character);
    throw error;
  });
  await character.close();
}

export const characterRoutes = (cast: Cast): Route[] => [
  defineRoute({
    method: "POST",
    path: "/api/characters",
    id: "createCharacter",
    summary: "Create a character",
    access: "operator",
    body: z.strictObject({ persona: z.strictObject(personaSchema.shape) }),
    response: created,
    handle: async ({ body }) => ({ id: await add(cast, body.persona as Persona) }),
  }),
  defineRoute({
    method: "POST",
    path: "/api/cards",
    id: "importCard",
    summary: "Create a character from the body: a JSON, PNG or CHARX card",
    access: "operator",
    upload: true,
    response: created,
    async handle({ request, services }) {
      const bytes = await buffer(bodyChunks(request, services.settings.limits.uploadBytes));
      const { card, warnings, ...persona } = readCard(bytes);
      return { id: await add(cast, persona, card), warnings };
    },
  }),
  defineRoute({
    method: "GET",
    path: `${PATH}/card`,
    id: "exportCard",
    summary: "Download the character as a card, with its edits",
    access: "operator",
    query: z.strictObject({ format: z.enum(["json", "png", "charx"]).default("json") }),
    streams: "file",
    async handle(call) {
      const { id, personas } = characterOf(call);
      const card = (await cards.get(cast.workspace.store, id))?.value;
      const bytes = writeCard({ ...(await personas.current()).persona, ...(card && { card }) }, call.query);
      const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(id)}.${call.query.format}`;
      const headers = { "content-type": "application/octet-stream", "content-disposition": disposition };
      return new Response(new Uint8Array(bytes), { headers });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${PATH}/portrait`,
    id: "getPortrait",
    summary: "The picture that the character's card came in, or 204",
    access: "operator",
    streams: "file",
    async handle(call) {
      const image = (await cards.get(cast.workspace.store, characterOf(call).id))?.value.image;
      if (image)
        return new Response(Buffer.from(image, "base64"), { headers: { "content-type": "image/png" } });
    },
  }),
  defineRoute({
    method: "DELETE",
    path: PATH,
    id: "removeCharacter",
    summary: "Remove a character, and erase its chats, memories and persona",
    access: "operator",
    async handle(call) {
      const character = characterOf(call);
      const { id } = character;
      await cast.change(async () => {
        refuseIfLast(cast, character);
        await cast.channels.disconnect(cast.channels.of(id));
        await erase(call.services.characters, id);
        return [members.put(id, { id, createdAt: 0 }), cards.delete(id)];
      });
      await cast.workspace.store.purge();
    },
  }),
];
