import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStore } from "@greenroom/agent";
import { defineWorker } from "@greenroom/core";
import { createAvatars, createResources, createSecrets, createVault, readSecret } from "@greenroom/media";
import { expect, onTestFinished, test, vi } from "vitest";
import { MIRA, startServer } from "../../test/rig.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-parts-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

test("an install is started, cancelled and finished, by the operator only", async () => {
  const sha256 = createHash("sha256").update("hello").digest("hex");
  const files = [{ path: "model.bin", url: "https://example.com/model.bin", size: 5, sha256 }];
  const { promise: released, resolve: release } = Promise.withResolvers();
  const resources = createResources({
    directory: scratch(),
    catalogue: [{ id: "tiny", description: "A model.", version: "1", files }],
    fetch: () => released.then(() => new Response("hello")),
  });
  const worker = defineWorker({
    name: "config",
    description: "Installs.",
    jobs: [resources.installJob],
    run: async () => "",
  });
  const { operator, client } = await startServer({ resources, character: { workers: [worker] } });
  const path = `${MIRA}/resources`;
  expect((await (await client("Ann")).post(`${path}/tiny/install`)).http).toBe(403);
  expect((await operator.post(`${path}/other/install`)).http).toBe(404);
  const { id } = await operator.post(`${path}/tiny/install`);
  expect(await operator.post(`${path}/tiny/cancel`)).toMatchObject({ id, status: "cancelled" });
  release();
  await operator.post(`${path}/tiny/install`);
  await vi.waitFor(async () => expect((await operator.get(path)).resources[0].state).toBe("ready"), 10_000);
});

test("a secret is set and cleared, and never read back", async () => {
  const vault = createVault({ secret: "outside" });
  const store = memoryStore();
  const { operator, client } = await startServer({
    store,
    secrets: createSecrets({ store, vault, names: { KEY: "A key." } }),
  });
  expect((await (await client("Ann")).put("/api/secrets/KEY", { value: "x" })).http).toBe(403);
  await operator.put("/api/secrets/KEY", { value: "hunter2" });
  const { secrets } = await operator.get("/api/secrets");
  expect(secrets).toEqual([{ name: "KEY", description: "A key.", isSet: true, setAt: expect.any(Number) }]);
  expect([(await operator.get("/api/secrets/KEY")).http, await readSecret(store, vault, "KEY")]).toEqual([
    404,
    "hunter2",
  ]);
  await operator.delete("/api/secrets/KEY");
  expect(await readSecret(store, vault, "KEY")).toBeUndefined();
});

test("a Live2D model's files are served, and nothing outside its folder", async () => {
  const [directory, store] = [scratch(), memoryStore()];
  mkdirSync(join(directory, "mira/贴图"), { recursive: true });
  const files = {
    "mira/mira.model3.json": JSON.stringify({
      FileReferences: { Moc: "mira.moc3", Textures: ["贴图/0.png"] },
    }),
    "mira/mira.moc3": "MOC3",
    "mira/贴图/0.png": "picture",
    "mira/page.html": "<p>",
    "outside.json": "{}",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  symlinkSync(join(directory, "outside.json"), join(directory, "mira/link.json"));
  const { client, as } = await startServer({ store, avatars: createAvatars({ store, directory }) });
  const ann = await client("Ann");
  const path = `${MIRA}/avatar/files`;
  expect((await ann.get(`${MIRA}/avatar`)).model.file).toBe("mira/mira.model3.json");
  const picture = await ann.send("GET", `${path}/贴图/0.png`);
  expect([picture.headers.get("content-type"), await picture.text()]).toEqual(["image/png", "picture"]);
  for (const name of ["..%2Foutside.json", "link.json", "page.html", "贴图", "none.png"])
    expect([name, (await ann.get(`${path}/${name}`)).http]).toEqual([name, 404]);
  expect((await as().get(`${path}/mira.moc3`)).http).toBe(401);
});
