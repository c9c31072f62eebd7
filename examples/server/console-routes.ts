import type { Model } from "greenroom";
import { defineRoute, type Route } from "greenroom/server";
import { z } from "zod";

const setupSchema = z.object({ model: z.string().nullable().describe("Null while it rehearses.") });

export type Setup = z.output<typeof setupSchema>;

/** What the console needs to know of this particular server. */
export const consoleRoutes = (model: Model | undefined): Route[] => [
  defineRoute({
    method: "GET",
    path: "/api/setup",
    id: "getSetup",
    summary: "Which model is connected",
    access: "operator",
    response: setupSchema,
    handle: () => ({ model: model?.name ?? null }),
  }),
];
