import type { Callers } from "./callers.ts";
import type { RoomLease } from "./room-lease.ts";
import type { RoomLog } from "./room-log.ts";
import type { RoomServices } from "./room-services.ts";

/** One room as this process has it open. */
export interface RoomParts {
  readonly log: RoomLog;
  readonly lease: RoomLease;
  readonly callers: Callers;
  readonly services: RoomServices;
}
