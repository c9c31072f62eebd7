import type { Callers } from "./answering/callers.ts";
import type { RoomServices } from "./room-services.ts";
import type { RoomLease } from "./stored/room-lease.ts";
import type { RoomLog } from "./stored/room-log.ts";

/** One room as this process has it open. */
export interface RoomParts {
  readonly log: RoomLog;
  readonly lease: RoomLease;
  readonly callers: Callers;
  readonly services: RoomServices;
}
