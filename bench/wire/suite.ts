import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { installPeer } from "../install-peer.ts";
import type { SuiteOptions } from "../main.ts";
import { SHAPES, type Shape } from "./shapes.ts";

type Figures = Record<string, number>;

const PEERS = ["pi", "ai", "openai-agents", "openai", "floor"];

const here = (file: string) => join(import.meta.dirname, file);

const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

async function measure(client: string, baseURL: string, shape: Shape): Promise<Figures> {
  const module =
    client === "greenroom" ? here("greenroom.mjs") : join(installPeer("wire/peers"), "clients.mjs");
  const callsSoFar = async () => Number(await (await fetch(new URL("/calls", baseURL))).text());
  const before = await callsSoFar();
  const args = [here("run.mjs"), module, client, baseURL, JSON.stringify(shape)];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  const callsPerReply = ((await callsSoFar()) - before) / (shape.warmUp + shape.replies);
  return { ...JSON.parse(stdout), callsPerReply };
}

async function compare(baseURL: string, shape: Shape, { rounds, peers }: SuiteOptions): Promise<void> {
  const clients = ["greenroom", ...PEERS.filter((peer) => peers?.includes(peer) ?? true)];
  const runs = new Map(clients.map((client) => [client, [] as Figures[]]));
  for (let round = 0; round < rounds; round++)
    for (const [client, results] of runs) results.push(await measure(client, baseURL, shape));

  const of = (client: string, key: string) =>
    median(runs.get(client)?.map((figures) => figures[key] ?? Number.NaN) ?? []);
  const keys = Object.keys(runs.get("greenroom")?.[0] ?? {});
  const row = (client: string) => ({
    ...Object.fromEntries(keys.map((key) => [key, Number(of(client, key).toPrecision(3))])),
    "CPU ÷ ours": Number((of(client, "cpuMsPerReply") / of("greenroom", "cpuMsPerReply")).toFixed(2)),
  });
  console.table(Object.fromEntries(clients.map((client) => [client, row(client)])));
}

/** Each SDK through its own HTTP client, in fresh processes, against a service in another. Prints the medians. */
export async function run(options: SuiteOptions): Promise<void> {
  const service = spawn(process.execPath, [here("service.ts")], { stdio: ["pipe", "pipe", "inherit"] });
  try {
    const port = Number(await once(service.stdout, "data"));
    for (const [name, shape] of Object.entries(SHAPES)) {
      if (options.only && options.only !== name) continue;
      console.log(`\nwire, ${name}: ${shape.title}`);
      await compare(`http://127.0.0.1:${port}/${name}/v1`, shape, options);
    }
  } finally {
    service.stdin.end();
  }
}
