// Installs a resource from a catalogue. `fetch` is replaced so that it runs offline.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStore } from "greenroom";
import { createResources, createSecrets, createVault } from "greenroom/media";
import { configWorker } from "greenroom/workers";

const store = memoryStore();
// A store that lasts needs a secret that lasts, such as one from the environment.
const secret = crypto.randomUUID();
const directory = await mkdtemp(join(tmpdir(), "greenroom-example-"));

const resources = createResources({
  directory,
  catalogue: [
    {
      id: "greeting",
      description: "A very small model.",
      version: "1",
      files: [
        {
          path: "model.bin",
          url: "https://example.com/model.bin",
          size: 5,
          sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        },
      ],
    },
  ],
  fetch: async () => new Response("hello"),
});
const vault = createVault({ secret });
const secrets = createSecrets({ store, vault, names: { SPEECH_KEY: "The key of the speech service." } });
const worker = configWorker({ store, resources, secrets });

await resources.install("greeting");
console.log(await resources.status("greeting"), await resources.clean("greeting"));
console.log(worker.tools.map(({ name }) => name).join(" "));
await rm(directory, { recursive: true });
