import {
  defineTool,
  defineWorker,
  GreenroomError,
  sleep,
  systemClock,
  type WorkerSpec,
} from "@greenroom/core";
import type { Avatars, VtubeStudio } from "@greenroom/media";
import * as z from "zod";
import { needs } from "../config/needs.ts";
import { KEYWORDS } from "../keywords.ts";

/** Options of {@link live2dWorker}: the avatars that it manages. */
export interface Live2dWorkerOptions {
  readonly avatars: Avatars;
}

const modelId = z.string().describe("An id from list_avatar_models");
/** How long a connection is awaited before the tool says that VTube Studio is still asking for permission. */
const PERMISSION_WAIT_MS = 20_000;

function studioOf({ vtubeStudio }: Avatars): VtubeStudio {
  if (vtubeStudio) return vtubeStudio;
  const hint = "Pass `vtubeStudio: vtubeStudio({ store })` to createAvatars.";
  throw new GreenroomError("engine_missing", { message: "VTube Studio is not set up.", hint });
}

function describeStudio(studio: VtubeStudio) {
  const { state, model, error } = studio.status();
  return { state, modelId: model?.id, error: error && `${error.message} ${error.hint}` };
}

const listModels = (avatars: Avatars) =>
  defineTool({
    name: "list_avatar_models",
    description: "List the avatar models, the one in use, and the state of VTube Studio.",
    input: z.strictObject({}),
    mutatesData: false,
    run: async (_, { characterId }) => ({
      current: (await avatars.of(characterId))?.model.id ?? null,
      models: (await avatars.list()).map((model) => ({
        id: model.id,
        name: model.name,
        ...("problems" in model && model.problems.length > 0 && { problems: model.problems }),
      })),
      ...(avatars.vtubeStudio && { vtubeStudio: describeStudio(avatars.vtubeStudio) }),
    }),
  });

const getModel = (avatars: Avatars) =>
  defineTool({
    name: "get_avatar_model",
    description:
      "Show a model's own expressions and motions, and which of them each emotion and gesture plays.",
    input: z.strictObject({ modelId }),
    mutatesData: false,
    async run(input) {
      const { model, mapping } = await avatars.get(input.modelId);
      return { expressions: model.expressions, motions: model.motions, mapping };
    },
  });

const mapCues = (avatars: Avatars) =>
  defineTool({
    name: "map_avatar_cues",
    description:
      "Choose a model's expression for some emotions, and its motion for some gestures. A new word, such as wave, adds a cue. Null plays none.",
    input: z.strictObject({
      modelId,
      emotions: z.record(z.string(), z.string().nullable()).optional(),
      gestures: z.record(z.string(), z.string().nullable()).optional(),
    }),
    mutatesData: true,
    idempotent: true,
    run: async ({ modelId: id, ...change }) => ({ mapping: await avatars.map(id, change) }),
  });

const bindModel = (avatars: Avatars) =>
  defineTool({
    name: "bind_avatar_model",
    description: "Make a model the character's avatar. It does not change the model in VTube Studio.",
    input: z.strictObject({ modelId }),
    mutatesData: true,
    idempotent: true,
    async run(input, { characterId }) {
      await avatars.bind(characterId, input.modelId);
      return { current: input.modelId };
    },
  });

const connectStudio = (avatars: Avatars) =>
  defineTool({
    name: "connect_vtube_studio",
    description: "Connect to VTube Studio. The first time, someone has to click Allow in its window.",
    input: z.strictObject({}),
    mutatesData: true,
    requiresConfirmation: false,
    idempotent: true,
    timeoutMs: PERMISSION_WAIT_MS + 5_000,
    async run(_, { signal }) {
      const studio = studioOf(avatars);
      const settled = new AbortController();
      const patience = sleep(systemClock, PERMISSION_WAIT_MS, AbortSignal.any([signal, settled.signal]));
      await Promise.race([studio.connect(), patience]).finally(() => settled.abort());
      return describeStudio(studio);
    },
  });

const previewCue = (avatars: Avatars) =>
  defineTool({
    name: "preview_avatar_cue",
    description:
      "Show an emotion or a gesture in VTube Studio now, to check a mapping. `normal` takes it off.",
    input: z.strictObject({ emotion: z.string(), gesture: z.string().optional() }),
    mutatesData: true,
    requiresConfirmation: false,
    async run(cue) {
      const studio = studioOf(avatars);
      const { model } = studio.status();
      if (!model) {
        const hint = "Connect to VTube Studio, and load a model in it.";
        throw new GreenroomError("not_found", { message: "VTube Studio shows no model.", hint });
      }
      const { emotions, gestures } = (await avatars.get(model.id)).mapping;
      studio.show({ type: "expression", ...cue });
      return {
        expression: emotions[cue.emotion] ?? null,
        motion: (cue.gesture && gestures[cue.gesture]) ?? null,
      };
    },
  });

/** Looks after avatar models, their mappings and VTube Studio. Replies move the avatar without it. */
export function live2dWorker(options: Live2dWorkerOptions): WorkerSpec {
  needs("live2dWorker", options, { avatars: "createAvatars({ store, directory })" });
  return defineWorker({
    name: "live2d",
    keywords: KEYWORDS.live2d,
    description:
      "Lists and changes your avatar models, maps emotions and gestures to them, and connects VTube Studio.",
    /** @limit A run of the Live2D worker */
    timeoutMs: 45_000,
    tools: [listModels, getModel, mapCues, bindModel, connectStudio, previewCue].map((tool) =>
      tool(options.avatars),
    ),
  });
}
