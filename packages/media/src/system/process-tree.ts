import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export const HAS_GROUPS = process.platform !== "win32";

/** Linux lists them. This finds those that left the process group, while their parents live. */
function descendantsOf(pid: number): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It had already ended.
  }
}

/** Ends whatever a program that has exited left running. */
export function killGroup(leader: number): void {
  if (HAS_GROUPS) kill(-leader);
}

export function killTree(leader: number): void {
  if (HAS_GROUPS) for (const pid of [-leader, ...descendantsOf(leader)]) kill(pid);
  else spawn("taskkill", ["/pid", String(leader), "/T", "/F"], { windowsHide: true }).on("error", () => {});
}
