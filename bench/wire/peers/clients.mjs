// Each client loads only its own packages, and gives `reply(chat, onText)`. None keeps anything between replies.
const apiKey = "unused";

async function openaiClient(baseURL) {
  const { OpenAI } = await import("openai");
  return new OpenAI({ baseURL, apiKey });
}

export const clients = {
  /** `textStream` is its leanest way to read, and its telemetry is off unless asked for. */
  async ai({ baseURL, system, messages }) {
    const { streamText } = await import("ai");
    const { createOpenAI } = await import("@ai-sdk/openai");
    const model = createOpenAI({ baseURL, apiKey }).chat("m");
    return {
      async reply(_, onText) {
        for await (const text of streamText({ model, system, messages }).textStream) onText(text);
      },
    };
  },

  async "openai-agents"({ baseURL, system, messages }) {
    const agents = await import("@openai/agents");
    agents.setTracingDisabled(true);
    const model = new agents.OpenAIChatCompletionsModel(await openaiClient(baseURL), "m");
    const agent = new agents.Agent({ name: "Mira", instructions: system, model });
    const runner = new agents.Runner({ tracingDisabled: true });
    const input = messages.map(({ role, content }) => agents[role](content));
    return {
      async reply(_, onText) {
        for await (const text of (await runner.run(agent, input, { stream: true })).toTextStream())
          onText(text);
      },
    };
  },

  /** Calls its API module directly, which skips the provider registry and its search for credentials. */
  async pi({ baseURL, system, messages }) {
    const { Agent } = await import("@earendil-works/pi-agent-core");
    const { streamSimple } = await import("@earendil-works/pi-ai/api/openai-completions");
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    const from = { api: "openai-completions", provider: "local" };
    const sizes = { contextWindow: 128_000, maxTokens: 32_000 };
    const model = { ...from, ...sizes, id: "m", name: "m", baseUrl: baseURL, input: ["text"], cost };
    const answered = { ...from, model: "m", stopReason: "stop", usage: { ...cost, totalTokens: 0, cost } };
    const history = messages.slice(0, -1).map(({ role, content: text }) => ({
      ...(role === "assistant" && answered),
      role,
      content: [{ type: "text", text }],
      timestamp: 0,
    }));
    return {
      async reply(_, onText) {
        const initialState = { systemPrompt: system, model, messages: history };
        const agent = new Agent({ initialState, streamFn: streamSimple, getApiKey: () => apiKey });
        agent.subscribe(({ assistantMessageEvent: event }) => {
          if (event?.type === "text_delta") onText(event.delta);
        });
        await agent.prompt(messages.at(-1).content);
      },
    };
  },

  /** The service's own client, with no agent around it. */
  async openai({ baseURL, system, messages }) {
    const client = await openaiClient(baseURL);
    const request = {
      model: "m",
      stream: true,
      messages: [{ role: "system", content: system }, ...messages],
    };
    return {
      async reply(_, onText) {
        for await (const { choices } of await client.chat.completions.create(request))
          onText(choices[0]?.delta.content ?? "");
      },
    };
  },

  /** `fetch` and `JSON.parse`, with no handling of errors or of other services' dialects. */
  floor: ({ baseURL, system, messages }) => ({
    async reply(_, onText) {
      const body = JSON.stringify({
        stream: true,
        messages: [{ role: "system", content: system }, ...messages],
      });
      const response = await fetch(`${baseURL}/chat/completions`, { method: "POST", body });
      const decoder = new TextDecoder();
      let rest = "";
      for await (const bytes of response.body) {
        const events = (rest + decoder.decode(bytes, { stream: true })).split("\n\n");
        rest = events.pop();
        for (const event of events)
          if (event !== "data: [DONE]") onText(JSON.parse(event.slice(6)).choices[0].delta.content ?? "");
      }
    },
  }),
};
