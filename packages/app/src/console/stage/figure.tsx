import { effect, type ReadonlySignal } from "@preact/signals";
import type { Cue, ErrorInfo } from "greenroom/core";
import type { AvatarState, DrawnModel, WornAvatar } from "greenroom/media";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { pageError, Refusal } from "../api/request.ts";
import type { Draw, Drawing, ReadFile } from "./drawing.ts";
import { draw as drawSprites } from "./sprites.ts";

/** What a figure follows. */
export interface Act {
  readonly cue: ReadonlySignal<Cue>;
  readonly state: ReadonlySignal<AvatarState>;
  /** The mouth, from 0 to 1. */
  readonly open: ReadonlySignal<number>;
}

/** The prompt's example is a smile, which models copy even where the avatar has none. */
const NEAREST: Record<string, string> = { smile: "happy", happy: "smile", cry: "sad", pout: "angry" };

/** The server has Live2D's scripts only if its operator has put them there. */
function loadScript(src: string, ifMissing: Parameters<typeof pageError>[0]): Promise<unknown> {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Refusal(pageError(ifMissing)));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

async function draw(host: HTMLElement, model: DrawnModel, read: ReadFile): Promise<Drawing> {
  if (model.kind === "sprites") return drawSprites(host, model, read);
  if (model.kind === "live2d" && !("Live2DCubismCore" in globalThis))
    await loadScript("live2dcubismcore.min.js", "no_cubism_core");
  const renderer: { draw: Draw<DrawnModel> } = await import(
    new URL(`${model.kind}.js`, document.baseURI).href
  );
  // The engine builds on the PixiJS that the renderer has just put in the page.
  if (model.kind === "live2d" && !globalThis.PIXI.live2d)
    await loadScript("cubism.min.js", "no_live2d_engine");
  return renderer.draw(host, model, read);
}

function follow(
  drawing: Drawing,
  { cue, open }: Act,
  { emotions, gestures }: WornAvatar["mapping"],
): () => void {
  const undos = [
    effect(() => {
      const { emotion, gesture } = cue.value;
      const motion = gesture && gestures[gesture];
      drawing.express(emotions[emotion] ?? emotions[NEAREST[emotion] ?? "normal"]);
      if (motion) drawing.play(motion);
    }),
    effect(() => drawing.openMouth(open.value)),
  ];
  return () => {
    for (const undo of undos) undo();
    drawing.close();
  };
}

interface Props {
  readonly avatar: WornAvatar | undefined;
  readonly act: Act;
  readonly label: string;
  /** Fetches `files/…`, under the route that gave the avatar. */
  get(path: string): Promise<Response>;
  onError(error: ErrorInfo): void;
  /** Shown while there is no avatar to draw. */
  readonly children?: ComponentChildren;
}

/** A character's avatar, of any kind. The stage and the console both show this. */
export function Figure({ avatar, act, label, get, onError, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<DrawnModel["kind"]>();
  useEffect(() => effect(() => frame.current?.style.setProperty("--open", String(act.open.value))), [act]);
  useEffect(() => {
    if (!avatar) return undefined;
    const host = Object.assign(document.createElement("div"), { className: "drawing" });
    frame.current?.append(host);
    const read: ReadFile = async (path) =>
      (await get(`files/${path.split("/").map(encodeURIComponent).join("/")}`)).blob();
    const stopping = draw(host, avatar.model, read).then(
      (drawing) => {
        if (host.isConnected) setDrawn(avatar.model.kind);
        return follow(drawing, act, avatar.mapping);
      },
      (thrown) => {
        const error =
          thrown instanceof Refusal
            ? thrown.info
            : { ...pageError("avatar_not_drawn"), message: String(thrown) };
        if (host.isConnected) onError(error);
      },
    );
    return () => {
      host.remove();
      setDrawn(undefined);
      void stopping.then((stop) => stop?.());
    };
    // The same avatar, fetched again after a lost connection, stays as it is drawn.
  }, [JSON.stringify(avatar), act]);
  return (
    <div
      ref={frame}
      class="figure"
      role="img"
      aria-label={label}
      data-drawn={drawn}
      data-state={act.state.value}
    >
      {!drawn && children}
    </div>
  );
}
