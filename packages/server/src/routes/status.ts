import * as z from "zod";
import { defineRoute } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";

const ids = z.array(z.string()).readonly().optional();

export const statusRoutes = [
  defineRoute({
    method: "GET",
    path: "/api/me",
    id: "getCaller",
    summary: "Who the credentials say that the caller is",
    access: "caller",
    response: z.object({ person: schemas.person, operator: z.boolean(), characters: ids, rooms: ids }),
    handle: ({ caller: { person, operator = false, characters, rooms } }) => ({
      person,
      operator,
      characters,
      rooms,
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/api/status",
    id: "getStatus",
    summary: "What this process is doing",
    access: "operator",
    response: z.object({
      uptimeMs: z.number(),
      characters: z.int(),
      connections: z.int(),
      turns: z.int(),
      limits: z.record(z.string(), z.int()),
    }),
    handle: ({ services: { settings, startedAt, characters, connections, traffic } }) => ({
      uptimeMs: settings.clock.now() - startedAt,
      characters: characters.list().length,
      connections: connections.size,
      turns: traffic.turnCount,
      limits: settings.limits,
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/api/launcher/progress",
    id: "getLaunchProgress",
    summary: "The steps of starting up",
    access: "operator",
    response: z.object({
      status: z.enum(["starting", "ready", "failed"]),
      steps: z.array(
        z.object({
          name: z.string(),
          status: z.enum(["running", "completed", "failed"]),
          progress: schemas.progress.optional(),
          error: schemas.error.optional(),
        }),
      ),
    }),
    handle: ({ services }) => services.launcher.progress(),
  }),
];
