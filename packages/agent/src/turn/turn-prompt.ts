import {
  alternateRoles,
  type Decision,
  type DecisionFrame,
  escapeText,
  type ModelImage,
  type ModelMessage,
  renderHeader,
} from "@greenroom/core";
import { asMessage, type ModelResponse } from "../models/call-model.ts";
import { describeBatch, describeChoices } from "../prompt/now.ts";
import type { Prompts } from "../prompt/prompts.ts";
import type { Form, NamedText, SystemPrompt } from "../prompt/system.ts";
import { renderReport } from "../prompt/transcript.ts";
import type { TurnInput } from "./turn-state.ts";

export interface RenderedPrompt {
  readonly form: Form;
  readonly system: SystemPrompt;
  readonly messages: readonly ModelMessage[];
}

/** Adds to the last message where it can, because some services refuse a user message after a tool's. */
function append(
  messages: readonly ModelMessage[],
  text: string,
  images?: readonly ModelImage[],
): ModelMessage[] {
  const content = text.toWellFormed();
  const last = messages.at(-1);
  if (last?.role === "tool") return messages.with(-1, { ...last, content: `${last.content}\n${content}` });
  return [...messages, images?.length ? { role: "user", content, images } : { role: "user", content }];
}

const wrapNow = (texts: readonly string[]) => `<now>\n${texts.join("\n")}\n</now>`;

/** The requests of one turn. Each round's begins with the whole of the round before. */
export class TurnPrompt {
  /** The blocks that change from turn to turn. */
  readonly now: readonly NamedText[];
  readonly #prompts: Prompts;
  readonly #input: TurnInput;
  readonly #images: readonly ModelImage[];
  /** The last deciding request, with the model's choice and what came of it. */
  #exchange: readonly ModelMessage[] | undefined;
  #asked: readonly ModelMessage[] = [];
  readonly #observations: string[];

  constructor(prompts: Prompts, input: TurnInput, now: readonly NamedText[], images: readonly ModelImage[]) {
    this.#prompts = prompts;
    this.#input = input;
    this.now = now;
    this.#images = images;
    this.#observations = input.recovered.map((report) => renderReport(report.text));
  }

  /** Asks for a decision, in a header or a function call. */
  deciding(form: "tags" | "tools", frame: DecisionFrame): RenderedPrompt {
    const choose = this.#prompts.fill("choose", {
      messages: describeBatch(this.#input.batch),
      actions: describeChoices(frame),
    });
    const system = this.#system(form);
    this.#asked = this.#exchange
      ? append(this.#exchange, wrapNow([choose]))
      : this.#opening(system, form, choose);
    return { form, system, messages: alternateRoles(this.#asked) };
  }

  /** Asks for speech alone: the replyer's request, or with no decision the plain protocol's. */
  speaking(decision?: Decision): RenderedPrompt {
    const { fill } = this.#prompts;
    const closing = decision
      ? fill("write", { decision: describeDecision(decision) })
      : fill("respond", { messages: describeBatch(this.#input.batch) });
    const system = this.#system("say");
    return { form: "say", system, messages: alternateRoles(this.#opening(system, "say", closing)) };
  }

  /** The same request, with the reason why the last response to it was rejected. The response itself is not shown. */
  corrected(prompt: RenderedPrompt, problem: string): RenderedPrompt {
    // The problem may quote the model's own words, but the tags that it asks for must read as tags.
    const escaped = escapeText(problem).replace(/&lt;(?=decision\b|say\b)/g, "<");
    const correction = wrapNow([this.#prompts.fill("correction", { problem: escaped })]);
    return { ...prompt, messages: alternateRoles(append(prompt.messages, correction)) };
  }

  /** Adds a result that the model did not ask for. */
  show(observation: string): void {
    this.#observations.push(observation);
  }

  /** Puts a lookup's or a handoff's result before the next round. */
  observe(decision: Decision, response: ModelResponse, observation: string): void {
    this.show(observation);
    const results = response.toolCalls.map(
      ({ id, name }, position): ModelMessage => ({
        role: "tool",
        toolCallId: id,
        name,
        content: position === 0 ? observation : "Not run: make one call at a time.",
      }),
    );
    this.#exchange = results.length
      ? [...this.#asked, asMessage({ ...response, text: "" }), ...results]
      : [
          ...this.#asked,
          asMessage({ ...response, text: renderHeader(decision) }),
          { role: "user", content: observation },
        ];
  }

  #system(form: Form): SystemPrompt {
    const { room, capabilities, history } = this.#input;
    return this.#prompts.system(form, room.kind, capabilities, history);
  }

  #opening(system: SystemPrompt, form: Form, closing: string): ModelMessage[] {
    const transcript = this.#prompts.transcript(this.#input.history, form, this.#input.room);
    const tail = [...this.#observations, wrapNow([...this.now.map(({ text }) => text), closing])].join("\n");
    return append([system.message, ...transcript], tail, this.#images);
  }
}

function describeDecision({ action, targets, length = "brief", mind, reference }: Decision): string {
  const what = action === "reply" ? `to reply to ${targets?.join(", ")}` : "to raise something of your own";
  return escapeText(
    [`${what} (${length}).`, mind && `Your thought: ${mind}`, reference && `Background: ${reference}`]
      .filter(Boolean)
      .join(" "),
  );
}
