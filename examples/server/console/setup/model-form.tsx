import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { submit } from "../api/paths.ts";
import { loadSession, type Session } from "../api/session.ts";
import { duration } from "../ui/duration.ts";
import { Problem } from "../ui/problem.tsx";
import { Labelled } from "../ui/sheet.tsx";
import { useTask } from "../ui/use-task.ts";
import { words } from "./words.ts";

const SERVICES = {
  OpenAI: "https://api.openai.com/v1",
  DeepSeek: "https://api.deepseek.com/v1",
  OpenRouter: "https://openrouter.ai/api/v1",
  Ollama: "http://localhost:11434/v1",
  "LM Studio": "http://localhost:1234/v1",
  "llama.cpp": "http://localhost:8080/v1",
};

export interface Trial {
  readonly text: string;
  readonly durationMs: number;
}

type Typed = Record<"baseURL" | "model" | "apiKey", string>;

export const TrialResult = ({ trial }: { trial: Trial }) => (
  <p class="success" role="status">
    <strong>{words.value.model.works(duration(trial.durationMs))}</strong> {trial.text}
  </p>
);

function Fields({
  typed,
  isKept,
  onChange,
}: {
  typed: Typed;
  isKept: boolean;
  onChange(typed: Typed): void;
}) {
  const strings = words.value.model;
  const bound = (name: keyof Typed) => ({
    value: typed[name],
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      onChange({ ...typed, [name]: currentTarget.value }),
  });
  return (
    <>
      <div class="buttons">
        {Object.entries(SERVICES).map(([name, baseURL]) => (
          <button
            key={name}
            type="button"
            class="chip"
            aria-pressed={typed.baseURL === baseURL}
            // A key that was typed for one service must not be sent to the next.
            onClick={() => onChange({ ...typed, baseURL, apiKey: "" })}
          >
            {name}
          </button>
        ))}
      </div>
      <Labelled label={strings.baseURL}>
        <input type="url" required placeholder="https://…/v1" {...bound("baseURL")} />
      </Labelled>
      <div class="pair">
        <Labelled label={strings.name}>
          <input required autocapitalize="none" {...bound("model")} />
        </Labelled>
        <Labelled label={strings.key}>
          <input
            type="password"
            autocomplete="new-password"
            placeholder={isKept ? strings.keyKept : strings.keyOptional}
            {...bound("apiKey")}
          />
        </Labelled>
      </div>
      <small>{strings.keyNote}</small>
    </>
  );
}

interface Props {
  readonly session: Session;
  onSaved?(): void;
  /** Further buttons. */
  readonly children?: ComponentChildren;
}

export function ModelForm({ session, onSaved, children }: Props) {
  const strings = words.value.model;
  const stored = session.setup.connection;
  const [typed, setTyped] = useState({
    baseURL: stored?.baseURL ?? "",
    model: stored?.model ?? "",
    apiKey: "",
  });
  const [trial, setTrial] = useState<Trial>();
  const task = useTask();
  const connection = { ...typed, apiKey: typed.apiKey || undefined };

  async function act(event: SubmitEvent): Promise<void> {
    setTrial(undefined);
    if (event.submitter?.id === "test")
      return setTrial(await submit("POST", "settings/model/test", { connection }));
    await submit("PUT", "settings/model", connection);
    setTyped({ ...typed, apiKey: "" });
    await loadSession();
    onSaved?.();
  }
  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    void task.run(() => act(event));
  }
  function onChange(next: Typed): void {
    setTyped(next);
    setTrial(undefined);
  }

  return (
    <form class="stack" onSubmit={onSubmit}>
      <Fields
        typed={typed}
        isKept={stored?.hasKey === true && stored.baseURL === typed.baseURL}
        onChange={onChange}
      />
      {task.error && <Problem error={task.error} />}
      {trial && <TrialResult trial={trial} />}
      <fieldset class="buttons" disabled={task.busy} aria-busy={task.busy}>
        <button type="submit" id="test" class="button">
          {task.busy ? strings.testing : strings.test}
        </button>
        <button type="submit" class="button primary">
          {strings.save}
        </button>
        {children}
      </fieldset>
    </form>
  );
}
