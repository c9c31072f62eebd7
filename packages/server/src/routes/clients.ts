import * as z from "zod";
import { grantSchema } from "../access/clients.ts";
import { defineRoute } from "../http/route.ts";

const ids = z.array(z.string()).readonly().optional();
const client = z.object({
  id: z.string(),
  name: z.string(),
  characters: ids,
  rooms: ids,
  createdAt: z.number(),
});
const withToken = client.extend({ token: z.string().describe("Shown only this once.") });

export const clientRoutes = [
  defineRoute({
    method: "GET",
    path: "/api/clients",
    id: "listClients",
    summary: "List client credentials",
    access: "operator",
    response: z.object({ clients: z.array(client) }),
    handle: async ({ services }) => ({ clients: await services.clients.list() }),
  }),
  defineRoute({
    method: "POST",
    path: "/api/clients",
    id: "createClient",
    summary: "Create a credential with rooms and memory of its own",
    access: "operator",
    body: grantSchema,
    response: withToken,
    handle: ({ services, body }) => services.clients.create(body),
  }),
  defineRoute({
    method: "PUT",
    path: "/api/clients/{client}",
    id: "updateClient",
    summary: "Replace a client's name and what it may reach",
    access: "operator",
    body: grantSchema,
    response: client,
    handle: ({ services, param, body }) => services.clients.update(param("client"), body),
  }),
  defineRoute({
    method: "POST",
    path: "/api/clients/{client}/token",
    id: "rotateClientToken",
    summary: "Replace a client's token",
    access: "operator",
    response: withToken,
    handle: ({ services, param }) => services.clients.rotate(param("client")),
  }),
  defineRoute({
    method: "DELETE",
    path: "/api/clients/{client}",
    id: "revokeClient",
    summary: "Revoke a credential",
    access: "operator",
    handle: ({ services, param }) => services.clients.revoke(param("client")),
  }),
];
