import { chatCommands, createCharacter, defineTool, memoryStore } from "greenroom";
import { chatChannel, type Inbox } from "greenroom/channels";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";

const room = { id: "acme:lobby", kind: "group" };
const bare = { name: "acme", maxLength: 2_000, start: async () => () => {}, text: async () => undefined };

/** A platform that has only what it must have. */
async function connect(steps, { maxLength = 2_000, language = "en", ...options } = {}) {
  const posts = [];
  let inbox: Inbox;
  let count = 0;
  const start = async (given) => {
    inbox = given;
    return () => {};
  };
  const text = async (text) => `post-${posts.push(text)}`;
  const channel = chatChannel({ ...bare, maxLength, start, text }, { language });
  const model = scriptedModel(steps);
  const mira = createCharacter({
    persona: { name: "Mira" },
    model,
    store: memoryStore(),
    owners: ["acme:7"],
    learning: false,
    ...options,
  });
  onTestFinished(() => mira.close());
  await mira.connect(channel);
  function say(user, text) {
    const from = { id: inbox.personId(user, "1"), name: `User ${user}` };
    return inbox.receive(room.id, () => ({ id: `m${++count}`, room, from, text, typed: text }));
  }
  return { posts, say, channel };
}

const until = (check) => vi.waitFor(check, { timeout: 20_000 });

test("a platform of one's own gets approval commands that only an owner can use", async () => {
  const run = vi.fn();
  const refund = defineTool({
    name: "refund",
    description: "Refund.",
    input: z.object({}),
    mutatesData: true,
    run,
  });
  const { posts, say } = await connect([callTool("refund", {}), reply("Refunded.")], { tools: [refund] });
  await say("7", "Mira, refund it");
  const command = await until(() => posts[0].match(/\/approve \w+/)[0]);

  await say("8", command);
  await until(() => expect(posts).toHaveLength(2));
  expect(run).not.toHaveBeenCalled();
  await say("7", command);
  await until(() => expect(posts).toContain("Refunded."));
  expect(run).toHaveBeenCalledOnce();
});

test.each([
  ["/help", ["/rooms", "/allow", "/refuse", "/requests", "/approve", "/deny", "/answer"]],
  ["/帮助", ["/房间", "/允许", "/禁止", "/待办", "/同意", "/拒绝", "/回答"]],
])("%s lists an owner's commands and the channel's, and each of those is answered", async (help, names) => {
  const { posts, say } = await connect([], { features: [chatCommands()], newRooms: "closed" });
  async function answerTo(user, text) {
    const before = posts.length;
    await say(user, text);
    return until(() => posts[before] ?? expect.fail(`No answer to ${text}`));
  }
  const listedFor = async (user) => (await answerTo(user, help)).match(/^\S+/gm);
  await answerTo("7", "/allow");
  expect((await listedFor("7")).slice(8)).toEqual(names);
  expect((await listedFor("8")).slice(3)).toEqual([names[3]]);
  expect(await answerTo("7", names[0])).toMatch(/in private|私聊/);
  expect(await answerTo("7", names[3])).toContain("no open requests");
  for (const [user, name] of names.slice(4).entries())
    expect(await answerTo(`2${user}`, name)).toContain("Add the request's code");
});

test("it is never given more than its longest message", async () => {
  const { posts, say } = await connect([reply("one two three four")], { maxLength: 10 });
  await say("7", "Mira, count");
  await until(() => expect(posts.join(" ").split(/\s+/)).toEqual(["one", "two", "three", "four"]));
  expect(posts.filter((post) => post.length > 10)).toEqual([]);
});

test("nothing in a reply becomes a mention, though addresses stay whole", async () => {
  const text = "@everyone and <@7> and <!here>, write to ann@example.com or https://example.com/@ann";
  const { posts, say } = await connect([reply(text)]);
  await say("7", "Mira, call them");
  await until(() => expect(posts.join(" ")).toContain("ann@example.com or https://example.com/@ann"));
  expect(posts.join(" ")).not.toMatch(/@everyone|<[@!]/);
  expect(posts.join(" ").replaceAll("\u200B", "")).toBe(text);
});

test.each([
  { type: "file", fileId: "f1" },
  { type: "reaction", messageId: "m1", reaction: "love" },
])("a $type that it has no method for is refused for good", async (content) => {
  const { channel, posts } = await connect([]);
  const sending = channel.send({ ...content, room, key: "k" }, { signal: new AbortController().signal });
  await expect(sending).rejects.toMatchObject({
    message: `acme cannot send a ${content.type}.`,
    fault: { kind: "permanent" },
  });
  expect(posts).toEqual(content.type === "file" ? [expect.stringContaining("files cannot be sent")] : []);
});

test.each([
  [/maxLength/, { maxLength: 0 }, {}],
  [/text/, { text: undefined }, {}],
  [/name/, { name: "" }, {}],
  [/react/, { capabilities: { reactions: ["love"] } }, {}],
  [/poke/, { capabilities: { poke: true } }, {}],
  [/language/, {}, { language: "xx" }],
])("a mistake in %s is refused at once", (field, change, options) => {
  expect(() => chatChannel({ ...bare, ...change }, options)).toThrow(field);
});
