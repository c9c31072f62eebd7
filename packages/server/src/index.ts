export type { Authenticate, Caller } from "./access/caller.ts";
export { characterOf, type Seat, seatOf } from "./access/seat.ts";
export { uiMessageResponse } from "./chat-clients/ui-stream.ts";
export { bodyChunks } from "./http/body.ts";
export { type Call, defineRoute, type Route } from "./http/route.ts";
export type { ServerOptions } from "./options.ts";
export type { Frame } from "./rooms/frames.ts";
export { createServer, type Server } from "./server.ts";
export type { VoiceFrame } from "./voice/socket.ts";
