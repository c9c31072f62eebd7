import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../../../tests/support/cli.ts";

/** A service and a proxy, both on loopback. Each notes its name and refuses the key, which ends the turn. */
async function network(host) {
  const reached = new Set();
  const named = (name) =>
    createServer((request, response) => {
      reached.add(name);
      request.resume();
      response.writeHead(401, { connection: "close" }).end("{}");
    });
  const listen = async (server, at = "127.0.0.1") => {
    await once(server.listen(0, at), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return server.address().port;
  };
  const proxy = named("proxy").on("connect", (_, socket) => {
    reached.add("proxy");
    socket.destroy();
  });
  return {
    reached,
    service: await listen(named("service"), host),
    proxy: `127.0.0.1:${await listen(proxy)}`,
  };
}

// 127.0.0.2 stands in for another machine.
test.each([
  ["HTTP_PROXY", "http://127.0.0.2", (at) => ({ HTTP_PROXY: `http://${at}`, http_proxy: "" }), "proxy"],
  ["https_proxy with no scheme", "https://127.0.0.2", (at) => ({ https_proxy: at }), "proxy"],
  ["no_proxy", "http://127.0.0.2", (at) => ({ HTTP_PROXY: at, no_proxy: "127.0.0.2" }), "service"],
  ["loopback", "http://127.0.0.1", (at) => ({ HTTP_PROXY: at }), "service"],
  ["localhost", "http://localhost", (at) => ({ HTTP_PROXY: at }), "service"],
])("%s: a model at %s is reached as the variables say", async (_, origin, variables, expected) => {
  const { reached, service, proxy } = await network(origin.endsWith(".2") ? "127.0.0.2" : undefined);
  const env = { GREENROOM_MODEL: "m", OPENAI_BASE_URL: `${origin}:${service}/v1`, ...variables(proxy) };
  await runCli(["chat", "--data", scratchFolder()], { env, input: "hello\n" });
  expect([...reached]).toEqual([expected]);
});

test("a proxy's bad address is named, and its password is not", async () => {
  const { code, stderr } = await runCli(["--version"], { env: { HTTPS_PROXY: "http://me:hunter2@:bad" } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/HTTPS_PROXY/);
  expect(stderr).not.toMatch(/hunter2/);
});
