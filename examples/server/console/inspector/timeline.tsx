import type { TurnRecord } from "greenroom";
import type { ActionEvent } from "greenroom/core";
import { duration } from "../ui/duration.ts";
import { words } from "./words.ts";

/** A turn's rounds, each as a bar of the model's time. What was asked and found is known only for a turn seen live. */
export function Timeline({ turn, live }: { turn: TurnRecord; live: readonly ActionEvent[] }) {
  const spans = turn.rounds.map(({ latencyMs = 0 }) => latencyMs);
  const sum = (count: number) => spans.slice(0, count).reduce((total, ms) => total + ms, 0);
  const percent = (ms: number) => `${(100 * ms) / (sum(spans.length) || 1)}%`;
  return (
    <ol class="timeline">
      {turn.rounds.map(({ action, status, latencyMs = 0 }, position) => {
        const { decision, observation, detail } = live[position] ?? {};
        const asked = decision?.query ?? decision?.tool ?? decision?.worker;
        return (
          <li key={position} data-status={status}>
            <p>
              <strong>{action ? (words.value.actions[action] ?? action) : status}</strong>
              {asked && <code>{asked}</code>}
              <small>{duration(latencyMs)}</small>
            </p>
            <div class="track">
              <i style={{ left: percent(sum(position)), width: percent(latencyMs) }} />
            </div>
            {decision?.mind && <em>{decision.mind}</em>}
            {detail && <em>{detail}</em>}
            {observation && (
              <details>
                <summary>{words.value.found}</summary>
                <blockquote>{observation}</blockquote>
              </details>
            )}
          </li>
        );
      })}
    </ol>
  );
}
