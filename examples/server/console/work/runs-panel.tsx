import type { Room, Run } from "greenroom/core";
import { useState } from "preact/hooks";
import { characterPath, roomPath, submit } from "../api/paths.ts";
import { read } from "../api/request.ts";
import type { Session } from "../api/session.ts";
import { language } from "../i18n/index.ts";
import { Problem } from "../ui/problem.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { useReading, useTask } from "../ui/use-task.ts";
import { RunEvents, runPath, Status } from "./run-events.tsx";
import { words } from "./words.ts";

const ROOMS = 30;
const RUNS = 100;
const ENDED = ["completed", "failed", "cancelled"];

async function readRuns(id: string): Promise<Run[]> {
  const { rooms } = await read<{ rooms: Room[] }>(`${characterPath(id)}/rooms?limit=${ROOMS}`);
  const pages = await Promise.all(
    rooms.map((room) => read<{ runs: Run[] }>(`${roomPath(id, room.id)}/runs`)),
  );
  return pages
    .flatMap(({ runs }) => runs)
    .sort((a, b) => b.createdAt - a.createdAt)
    .slice(0, RUNS);
}

function RunDetails({ characterId, run, onChange }: { characterId: string; run: Run; onChange(): void }) {
  const strings = words.value.runs;
  const task = useTask();
  const cancel = () =>
    task.run(() => submit("POST", `${runPath(characterId, run.id)}/cancel`).then(onChange));
  const error = task.error ?? run.error;
  return (
    <div class="stack">
      {run.task.text && <p>{run.task.text}</p>}
      {run.effects.length > 0 && <h3>{strings.effects}</h3>}
      {run.effects.map(({ tool, status }, position) => (
        <p key={position}>
          <code>{tool}</code> <Status status={status} />
        </p>
      ))}
      <h3>{strings.events}</h3>
      <RunEvents characterId={characterId} run={run} />
      {error && <Problem error={error} />}
      {!ENDED.includes(run.status) && (
        <div class="buttons">
          <button type="button" class="button danger" disabled={task.busy} onClick={cancel}>
            {strings.cancel}
          </button>
        </div>
      )}
    </div>
  );
}

export function RunsPanel({ session: { character } }: { session: Session }) {
  const strings = words.value.runs;
  const { value: runs, error, refresh } = useReading(() => readRuns(character.id), [character.id], 3_000);
  const [openId, setOpenId] = useState<string>();
  return (
    <Sheet title={strings.title} about={strings.about(character.name)} error={error}>
      {runs?.length === 0 && <p class="nothing">{strings.none}</p>}
      {runs?.map((run) => (
        <article key={run.id} class="block run">
          <button
            type="button"
            aria-expanded={run.id === openId}
            onClick={() => setOpenId(run.id === openId ? undefined : run.id)}
          >
            <span>
              <code>{run.task.tool ?? run.task.worker}</code>
              <small>
                {[
                  run.requester.name,
                  run.roomId,
                  new Date(run.createdAt).toLocaleString(language.value),
                ].join(" · ")}
              </small>
            </span>
            <Status status={run.outcome ?? run.status} />
          </button>
          {run.id === openId && <RunDetails characterId={character.id} run={run} onChange={refresh} />}
        </article>
      ))}
    </Sheet>
  );
}
