import type { Fate } from "../api/room-state.ts";
import { t } from "../i18n/index.ts";

/** Why a line was dropped or answered. The codes themselves are in its tooltip. */
export function FateNote({ fate: { verdict, outcome, steps }, withGate }: { fate: Fate; withGate: boolean }) {
  const strings = t.value;
  const status = outcome?.status ?? (verdict.disposition === "drop" ? "dropped" : "passed");
  const codes = [...(withGate ? verdict.reasons : []), ...(outcome?.reasons ?? [])];
  const details = [
    ...codes.map((code) => strings.reasons[code] ?? code),
    ...steps.map((step) => strings.steps[step]),
  ];
  return (
    <p class="fate" data-status={status} title={`${verdict.disposition}: ${verdict.reasons.join(", ")}`}>
      <strong>{strings.fates[status]}</strong> {[...new Set(details)].join(" · ")}
    </p>
  );
}
