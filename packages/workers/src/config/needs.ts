import { GreenroomError } from "@greenroom/core";

/** Throws unless each named option is given. `wanted` says what to pass for it. */
export function needs(worker: string, options: object | undefined, wanted: Record<string, string>): void {
  for (const [name, example] of Object.entries(wanted)) {
    if (Object(options)[name]) continue;
    const hint = `Pass \`${name}: ${example}\`.`;
    throw new GreenroomError("invalid_options", { message: `${worker} needs \`${name}\`.`, hint });
  }
}
