import { computed, signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Session } from "../api/session.ts";
import { DirectChat } from "../chat/direct-chat.tsx";
import { GroupChat } from "../chat/group-chat.tsx";
import type { Strings } from "../i18n/english.ts";
import type { IconName } from "../ui/icon.tsx";

export interface Panel {
  /** Its address is `#/id`. */
  readonly id: string;
  readonly icon: IconName;
  readonly View: ComponentType<{ session: Session }>;
  title(strings: Strings): string;
}

/** The sidebar lists these in order, and the first is where the console opens. */
export const PANELS: readonly [Panel, ...Panel[]] = [
  { id: "direct", icon: "chat", View: DirectChat, title: ({ direct }) => direct.title },
  { id: "group", icon: "group", View: GroupChat, title: ({ group }) => group.title },
];

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
});

export const currentPanel = computed(() => PANELS.find(({ id }) => hash.value === `#/${id}`) ?? PANELS[0]);
