import { CONVERSATION } from "./conversation-situations.ts";
import { DELEGATION } from "./delegation-situations.ts";
import { LOOKUPS } from "./lookup-situations.ts";

/** By the folder that holds their exchanges. */
export const SITUATIONS = { conversation: CONVERSATION, delegation: DELEGATION, lookups: LOOKUPS };
