import { createHmac } from "node:crypto";
import { createSlackAdapter } from "@chat-adapter/slack";
import { createMemoryState } from "@chat-adapter/state-memory";
import { ConsoleLogger } from "chat";
import { chatSdk } from "greenroom/channels";
import { expect } from "vitest";
import { brisk, serve } from "./channel-rig.ts";

/** Slack's Web API, and a channel on the real Slack adapter that knows no other address. */
export async function slackStandIn(botToken = "xoxb-sesame") {
  let count = 0;
  const stamp = () => `${Math.floor(Date.now() / 1_000)}.${String(++count).padStart(6, "0")}`;
  const { server, origin } = await serve(({ url, body, json, response, request }) => {
    const params = Object.fromEntries(new URLSearchParams(String(body)));
    const ok = (more) => json({ ok: true, ...more });
    if ((params.token ?? request.headers.authorization?.slice(7)) !== "xoxb-sesame")
      return json({ ok: false, error: "invalid_auth" });
    if (url.pathname === "/auth.test") return ok({ user_id: "UBOT", bot_id: "BBOT", user: "mira" });
    if (url.pathname === "/users.info")
      return ok({
        user: { id: params.user, name: params.user === "UBOT" ? "mira" : params.user, profile: {} },
      });
    expect(url.pathname).toBe("/chat.postMessage");
    if (params.markdown_text?.length > 12_000) return json({ ok: false, error: "msg_too_long" });
    const mishap = slack.mishaps.shift();
    if (mishap === 429) return response.writeHead(429, { "retry-after": "1" }).end();
    slack.posts.push({ ...params, ts: stamp() });
    return mishap ? response.destroy() : ok({ ts: slack.posts.at(-1).ts });
  });
  const adapter = createSlackAdapter({
    ...{ botToken, signingSecret: "secret", apiUrl: `${origin}/`, logger: new ConsoleLogger("silent") },
    webClientOptions: { logLevel: "error" },
  });
  const channel = chatSdk({ adapter, state: createMemoryState(), clock: brisk });

  function deliver(body, type, secret = "secret") {
    const time = String(Math.floor(Date.now() / 1_000));
    const signature = `v0=${createHmac("sha256", secret).update(`v0:${time}:${body}`).digest("hex")}`;
    const headers = {
      "content-type": type,
      "x-slack-request-timestamp": time,
      "x-slack-signature": signature,
    };
    return channel.webhook(new Request(origin, { method: "POST", headers, body }));
  }
  const slack = {
    server,
    channel,
    posts: [],
    mishaps: [],
    push: (event, secret) =>
      deliver(JSON.stringify({ type: "event_callback", team_id: "T1", event }), "application/json", secret),
    message: (user, text, more) => ({
      type: "message",
      channel: "C1",
      channel_type: "channel",
      user: `U${user}`,
      ts: stamp(),
      text,
      ...more,
    }),
    press(user) {
      const { blocks, ts, thread_ts } = slack.posts.findLast((post) => post.blocks);
      const actions = [JSON.parse(blocks).at(-1).elements[0]];
      const payload = {
        type: "block_actions",
        trigger_id: stamp(),
        user: { id: `U${user}` },
        channel: { id: "C1" },
        message: { ts, thread_ts },
        actions,
      };
      return deliver(
        String(new URLSearchParams({ payload: JSON.stringify(payload) })),
        "application/x-www-form-urlencoded",
      );
    },
  };
  return slack;
}
