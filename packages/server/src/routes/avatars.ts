import { GreenroomError, idSchema, type Repertoire, readAll } from "@greenroom/core";
import type { AvatarModel, CueMapping } from "@greenroom/media";
import * as z from "zod";
import { bodyChunks } from "../http/body.ts";
import { characterOf } from "../http/params.ts";
import { partOf } from "../http/parts.ts";
import { type Call, CHARACTER_PATH, defineRoute, type Route } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";

const PATH = `${CHARACTER_PATH}/avatar`;
/**
 * Models with 4K textures are far larger than an attachment, and only the operator sends them.
 * @limit An uploaded avatar
 */
const MOST_MODEL_BYTES = 200 * 2 ** 20;

const names = z.array(z.string());
const model = schemas.outline<AvatarModel>(
  z.looseObject({ id: z.string(), name: z.string(), expressions: names, motions: names }),
);
const worn = z.object({
  model,
  mapping: schemas.outline<CueMapping>(z.looseObject({})),
  repertoire: schemas.outline<Repertoire>(z.object({ emotions: names, gestures: names })).optional(),
});

/** What a renderer reads: the avatar of the character that `whose` names, and its files. */
export const drawingRoutes = (
  { path, id, access }: Pick<Route, "path" | "id" | "access">,
  whose: (call: Call) => string,
): Route[] => [
  defineRoute({
    method: "GET",
    path,
    id,
    summary: `Read the character's avatar, and how cues map to it${access === "stage" ? ", or 204" : ""}`,
    access,
    response: worn,
    async handle(call) {
      const found = await call.services.shows.dress(whose(call));
      if (found) return found;
      // Having none is ordinary on a stage, and a browser would log a 404 as an error.
      if (access === "stage") return new Response(null, { status: 204 });
      const hint = "Give createServer `avatars`, and add a model to them.";
      throw new GreenroomError("not_found", { message: "The character has no avatar.", hint });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${path}/files/{path}`,
    rest: "path",
    id: `${id}File`,
    summary: "Download a file of that avatar, by its path from the model's folder",
    access,
    streams: "file",
    async handle(call) {
      const name = call.context.req.param("path") ?? "";
      const file = await partOf(call, "avatars").file(whose(call), name);
      if (file) return new Response(file, { headers: { "content-type": file.type } });
      const hint = "Give a path as the model's settings spell it.";
      throw new GreenroomError("not_found", { message: `The model has no file "${name}".`, hint });
    },
  }),
];

export const avatarRoutes = [
  defineRoute({
    method: "GET",
    path: "/api/avatars",
    id: "listAvatars",
    summary: "List avatar models",
    access: "operator",
    response: z.object({ models: z.array(model) }),
    handle: async (call) => ({ models: await partOf(call, "avatars").list() }),
  }),
  defineRoute({
    method: "POST",
    path: "/api/avatars",
    id: "addAvatar",
    summary: "Add the body as a model: a VRM, a picture, or a ZIP of a Live2D model or of sprites",
    access: "operator",
    upload: true,
    query: z.strictObject({ name: idSchema.describe("The file's name, with its extension.") }),
    response: model,
    handle: async (call) =>
      partOf(call, "avatars").add({
        ...call.query,
        bytes: await readAll(bodyChunks(call.request, MOST_MODEL_BYTES)),
      }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/api/avatars/{model}",
    id: "removeAvatar",
    summary: "Delete an uploaded model, and all that came in the same file",
    access: "operator",
    handle: (call) => partOf(call, "avatars").remove(call.param("model")),
  }),
  defineRoute({
    method: "PUT",
    path: PATH,
    id: "bindAvatar",
    summary: "Choose the character's avatar, or with null go back to its own pictures",
    access: "operator",
    body: z.strictObject({ modelId: idSchema.nullable() }),
    handle: (call) => partOf(call, "avatars").bind(characterOf(call).id, call.body.modelId),
  }),
  ...drawingRoutes({ path: PATH, id: "getAvatar", access: "caller" }, (call) => characterOf(call).id),
];
