import { t } from "../i18n/index.ts";

const VARIABLES =
  "GREENROOM_MODEL=your-model\nOPENAI_BASE_URL=https://api.openai.com/v1\nOPENAI_API_KEY=your-key";

export function RehearsalNotice() {
  const { rehearsal, notice, how, steps } = t.value.model;
  return (
    <details class="rehearsal">
      <summary>
        <strong>{rehearsal}</strong> {notice} <span class="link">{how}</span>
      </summary>
      <p>{steps}</p>
      <pre>{VARIABLES}</pre>
    </details>
  );
}
