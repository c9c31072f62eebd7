import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Character, chatCommands, type ErrorInfo, type Model } from "greenroom";
import { defineCollection, type Write } from "greenroom/core";
import type { Server } from "greenroom/server";
import { loadSkills, type Skills } from "greenroom/workers";
import { type Workspace, wireCharacter } from "../wiring.ts";
import { Channels, type OpenChannel } from "./channels.ts";
import { logEvents } from "./log.ts";
import { grantedTools, type Link, openLinks, probe, readMcpFile, workerOf } from "./mcp.ts";
import { type Member, readMembers } from "./members.ts";
import { type ModelSettings, modelOf, otherModelsOf, readModelSettings } from "./model.ts";

const WATCH_MS = 2_000;
const PROBE_MS = 30_000;
const DRAIN_MS = 10_000;
/** A character that has been replaced is kept for as long as a call of its may take. */
const LONGEST_WORK_MS = 3_600_000;
const WORK_POLL_MS = 1_000;

/** Written with every change, so that the other servers on a store have one record to watch. */
const revisions = defineCollection<null>("console-revision");

/** The environment's model, or with `--rehearse` none. The console cannot change either. */
export type Pinned = { readonly model: Model | undefined } | undefined;

/** Keeps the characters being served in step with what the store says of them. */
export class Cast {
  readonly workspace: Workspace;
  readonly pinned: Pinned;
  readonly channels: Channels;
  settings: ModelSettings | undefined;
  model: Model | undefined;
  members: readonly Member[] = [];
  links: readonly Link[] = [];
  skills: Skills | undefined;
  skippedSkills: ErrorInfo[] = [];

  readonly #filed: ReturnType<typeof readMcpFile>;
  /** What each character was built from. It is built again only when one of these changes. */
  readonly #builtFrom = new Map<string, unknown[]>();
  readonly #retiring = new Set<Promise<unknown>>();
  #served: Server["characters"] | undefined;
  #revision: number | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #timers: NodeJS.Timeout[] = [];
  /** By the server's name. */
  readonly #probing = new Map<string, Promise<void>>();
  #isClosing = false;

  constructor(workspace: Workspace, pinned: Pinned) {
    this.workspace = workspace;
    this.pinned = pinned;
    this.channels = new Channels(workspace);
    this.#filed = readMcpFile(workspace.data);
  }

  get skillsFolder(): string {
    return join(this.workspace.data, "skills");
  }

  async start(served: Server["characters"]): Promise<void> {
    this.#served = served;
    await this.reload();
    const look = async () =>
      (await this.#readRevision()) === this.#revision ? this.#syncChannels() : this.#sync();
    this.#timers = [
      setInterval(() => this.#inTurn(look).catch(console.error), WATCH_MS),
      setInterval(() => this.probeLinks(), PROBE_MS),
    ];
  }

  /** Commits what `decide` returns and applies it. If another server wrote first, `decide` is asked again. */
  change(decide: () => Write[] | Promise<Write[]>): Promise<void> {
    return this.#inTurn(async () => {
      for (;;) {
        const bump = revisions.put("revision", null, this.#revision ?? 0);
        const { ok } = await this.workspace.store.commit([...(await decide()), bump]);
        await this.#sync();
        if (ok) return;
      }
    });
  }

  /** Reads the skills again, and tries the MCP servers that were down. */
  reload(): Promise<void> {
    return this.#inTurn(async () => {
      const skipped: ErrorInfo[] = [];
      const onSkipped = ({ code, message, hint }: ErrorInfo) => skipped.push({ code, message, hint });
      this.skills = existsSync(this.skillsFolder)
        ? await loadSkills(this.skillsFolder, { onSkipped })
        : undefined;
      this.skippedSkills = skipped;
      await this.#sync(this.links.filter(({ server }) => server));
    });
  }

  /** Finds out which MCP servers are down, and reconnects those that are back. A slow one holds up nothing else. */
  async probeLinks(): Promise<void> {
    for (const link of this.#isClosing ? [] : this.links) {
      if (this.#probing.has(link.name)) continue;
      const probing = probe(link)
        .then((found) => this.#inTurn(() => this.#adopt(link, found)))
        .catch(console.error)
        .finally(() => this.#probing.delete(link.name));
      this.#probing.set(link.name, probing);
    }
    await Promise.all(this.#probing.values());
  }

  /** Connects a channel afresh, without waiting for its next try. */
  redial(channel: OpenChannel): Promise<void> {
    return this.#inTurn(() => this.channels.disconnect([channel]).then(() => this.#syncChannels()));
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    for (const timer of this.#timers) clearInterval(timer);
    await this.#queue;
    // The characters stop their channels, and would otherwise close the store before the lease is given up.
    const letGo = this.workspace.store.retain();
    await Promise.all([...this.#retiring, ...(this.#served?.list() ?? []).map((each) => each.close())]);
    await this.channels.release().catch(console.error).finally(letGo);
    await Promise.all(this.links.map(({ server }) => server?.close()));
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The server may have been removed, or reached some other way, while it was being probed. */
  async #adopt(probed: Link, found: Pick<Link, "server" | "error">): Promise<void> {
    const link = this.links.find(
      ({ options, server }) => options === probed.options && server === probed.server,
    );
    const isNew = found.server !== probed.server;
    if (!link || this.#isClosing) return isNew ? found.server?.close() : undefined;
    this.links = this.links.map((each) => (each === link ? { ...link, ...found } : each));
    if (isNew) await this.#sync();
  }

  /** Work under way is not cut off, since its outcome would be unknown. Turns then finish on what they began with. */
  async #retire(old: Character): Promise<void> {
    const running = async () =>
      (await old.runs.list({ status: "running", limit: 1_000 })).map(({ id }) => id);
    const until = Date.now() + LONGEST_WORK_MS;
    try {
      let awaited = await running();
      while (awaited.length > 0 && !this.#isClosing && Date.now() < until) {
        await delay(WORK_POLL_MS);
        awaited = (await running()).filter((id) => awaited.includes(id));
      }
    } finally {
      await old.close({ drainMs: DRAIN_MS });
    }
  }

  async #readRevision(): Promise<number | undefined> {
    return (await revisions.get(this.workspace.store, "revision"))?.version;
  }

  async #sync(known = this.links): Promise<void> {
    const { store, vault } = this.workspace;
    const revision = await this.#readRevision();
    const [settings, members] = await Promise.all([readModelSettings(store), readMembers(store)]);
    const links = await openLinks(this.workspace, this.#filed, known);
    const dropped = this.links.filter(({ server }) => !links.some((link) => link.server === server));
    await this.workspace.media.refresh();
    if (JSON.stringify(settings) !== JSON.stringify(this.settings)) {
      this.model = modelOf(vault, settings);
      this.workspace.models.others = otherModelsOf(vault, settings);
    }
    if (this.pinned) this.model = this.pinned.model;
    [this.#revision, this.settings, this.members, this.links] = [revision, settings, members, links];

    const replaced = members.flatMap((member) => this.#serve(member) ?? []);
    const retired: Promise<unknown> = Promise.all(replaced.map((old) => this.#retire(old)))
      .then(() => Promise.all(dropped.map(({ server }) => server?.close())))
      .catch(console.error)
      .finally(() => this.#retiring.delete(retired));
    this.#retiring.add(retired);
    await this.#syncChannels();
  }

  #syncChannels(): Promise<void> {
    return this.channels.sync(this.members, (id) => this.#served?.get(id));
  }

  /** Returns the character that is no longer served, if there is one. */
  #serve({ id, persona, behaviour }: Member): Character | undefined {
    if (!persona) return this.#served?.delete(id);
    const { model, skills } = this;
    const granted = this.links.flatMap((link) => {
      const tools = grantedTools(link, id);
      return link.server && tools.length > 0 ? { server: link.server, tools } : [];
    });
    const { models, media } = this.workspace;
    const parts = [
      model,
      models.others,
      media.engines,
      skills,
      JSON.stringify(behaviour),
      ...granted.flatMap(({ server, tools }) => [server, ...tools]),
    ];
    const before = this.#builtFrom.get(id);
    const isSame = before?.length === parts.length && before.every((part, at) => part === parts[at]);
    if (isSame && this.#served?.get(id)) return undefined;
    const workers = granted.map(({ server, tools }) => workerOf(server, tools));
    const character = wireCharacter(this.workspace, {
      id,
      persona,
      model,
      workers,
      behaviour,
      features: [chatCommands(), ...(skills ? [skills] : [])],
    });
    logEvents(character);
    this.#builtFrom.set(id, parts);
    // Otherwise it goes by its first name until its first turn.
    character.personas.current().catch(console.error);
    return this.#served?.set(character);
  }
}
