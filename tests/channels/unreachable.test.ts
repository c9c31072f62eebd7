// Channels whose server is not what their settings say, or says nothing at all.
import { once } from "node:events";
import { createServer } from "node:net";
import { discord, irc, oneBot, satori, telegram, twitch } from "greenroom/channels";
import { manualClock } from "greenroom/testing";
import { expect, onTestFinished, test } from "vitest";
import { stage, until } from "../support/channel-rig.ts";

const host = "127.0.0.1";

/** Does only what `onData` does, and never closes a socket by itself. */
async function rawServer(onData = (_socket) => {}) {
  const [sockets, spoken] = [[], Promise.withResolvers()];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.push(socket.on("error", () => {}));
    socket.once("data", () => spoken.resolve(onData(socket)));
  }).listen(0, host);
  await once(server, "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { port: server.address().port, spoken: spoken.promise };
}

const onTwitch = (port, more) =>
  twitch({ username: "mira", token: "t", channels: ["pier"], server: { host, port, tls: true }, ...more });

const CHANNELS = {
  "IRC with TLS": (port) => irc({ host, port, nick: "Mira" }),
  "IRC without TLS": (port) => irc({ host, port, tls: false, nick: "Mira" }),
  Twitch: (port) => onTwitch(port),
  OneBot: (port) => oneBot({ url: `ws://${host}:${port}` }),
  Satori: (port) => satori({ url: `http://${host}:${port}`, platform: "lark" }),
  Telegram: (port) => telegram({ token: "1:token", api: `http://${host}:${port}` }),
  Discord: (port) => discord({ token: "token", api: `http://${host}:${port}` }),
};

// A channel that does not stop is given up on, which is reported as a problem.
test.each(Object.keys(CHANNELS))("%s stops while its server says nothing", async (name) => {
  const [{ port, spoken }, { mira, problems }] = [await rawServer(), stage([])];
  await mira.connect(CHANNELS[name](port));
  await spoken;
  await mira.close();
  expect(problems).toEqual([]);
});

test.each(Object.keys(CHANNELS))("%s stops before it has dialled", async (name) => {
  const [{ port }, { mira, problems }] = [await rawServer(), stage([])];
  await Promise.all([mira.connect(CHANNELS[name](port)), mira.close()]);
  expect(problems).toEqual([]);
});

test("Twitch stops while it waits for a token", async () => {
  const [{ port }, { mira, problems }] = [await rawServer(), stage([])];
  await mira.connect(onTwitch(port, { token: () => new Promise(() => {}) }));
  await mira.close();
  expect(problems).toEqual([]);
});

test.each([
  ["ignores TLS", true, undefined, 5_000, /did not answer with TLS.*`tls: false`/],
  ["answers TLS in plain text", true, (socket) => socket.write("NOTICE * :Hi\r\n"), 0, /`tls: false`/],
  ["hangs up on TLS", true, (socket) => socket.destroy(), 0, /`tls: false`/],
  ["hangs up on plain text", false, (socket) => socket.end(), 0, /did not finish the login.*`tls: true`/],
  ["never welcomes the bot", false, undefined, 60_000, /did not finish the login/],
])("an IRC server that %s is named as the cause", async (_, tls, onData, waitMs, cause) => {
  const [{ port, spoken }, { mira, problems }, clock] = [await rawServer(onData), stage([]), manualClock()];
  const channel = irc({ host, port, tls, nick: "Mira", clock });
  await mira.connect(channel);
  await spoken;
  await clock.advance(waitMs);
  await until(() => expect(problems).toHaveLength(1));
  const [{ message, hint }] = problems.splice(0);
  expect(`${message} ${hint}`).toMatch(cause);
  expect(channel.connection.state).toMatchObject({ status: "down", error: { message } });
});
