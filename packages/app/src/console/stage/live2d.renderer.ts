// Bundled by itself, and loaded only for a Live2D model.
// Despite its name, this import is what lets PixiJS run where `eval` is forbidden.
import "pixi.js/unsafe-eval";
import type { Live2dModel } from "greenroom/media";
import * as pixi from "pixi.js";
import type * as Engine from "untitled-pixi-live2d-engine/cubism";
import { createAddresses, type Draw, mainFileOf, type ReadFile } from "./drawing.ts";

declare global {
  /** The engine holds Live2D's own code, so it is not bundled. Its script finds PixiJS here, and adds itself. */
  var PIXI: typeof pixi & { live2d?: typeof Engine };
}

const { Application, Assets, extensions } = pixi;
globalThis.PIXI = { ...pixi };
// PixiJS's workers and its tests of image formats would break the page's content security policy.
const assetsReady = Assets.init({ skipDetections: true, preferences: { preferWorkers: false } });

interface Settings {
  readonly FileReferences: { Moc: string; Textures: string[]; Physics?: string; Pose?: string };
}

/**
 * The model's settings with every file at an address in the page. Expressions and motions are the catalogue's,
 * which has those that the settings leave out. Each motion is a group of its own, and has no sound.
 */
async function settingsOf(model: Live2dModel, read: ReadFile, addressOf: (path: string) => Promise<string>) {
  const settings: Settings = JSON.parse(await (await read(mainFileOf(model))).text());
  const { Moc, Textures, Physics, Pose } = settings.FileReferences;
  const optional = (path?: string) => (path ? addressOf(path).catch(() => undefined) : undefined);
  const listed = (files: Readonly<Record<string, string>> = {}) =>
    Promise.all(Object.entries(files).map(async ([Name, path]) => ({ Name, File: await addressOf(path) })));
  const motions = await listed(model.motionFiles);
  return {
    ...settings,
    url: model.file,
    FileReferences: {
      Moc: await addressOf(Moc),
      Textures: await Promise.all(Textures.map(addressOf)),
      Physics: await optional(Physics),
      Pose: await optional(Pose),
      Expressions: await listed(model.expressionFiles),
      Motions: {
        ...Object.fromEntries(motions.map(({ Name, File }) => [Name, [{ File }]])),
        Idle: motions.filter(({ Name }) => /idle|待机/i.test(Name)).map(({ File }) => ({ File })),
      },
    },
  };
}

export const draw: Draw<Live2dModel> = async (host, model, read) => {
  const { Live2DModel, Live2DPlugin, MotionPriority } = PIXI.live2d as typeof Engine;
  extensions.add(Live2DPlugin);
  await assetsReady;
  const addresses = createAddresses((path) => read(path.replaceAll("\\", "/")));
  const settings = await settingsOf(model, read, addresses.of);
  const figure = await Live2DModel.from(settings, {
    autoFocus: false,
    autoHitTest: false,
    autoUpdate: false,
  });
  const rig = figure.internalModel as Engine.CubismInternalModel;
  // The Core of SDK 5-r.5 has moved these, and the renderer would fail on every frame.
  if (!rig.coreModel.getDrawableRenderOrders())
    throw new Error("This Cubism Core is newer than that of SDK 5-r.4.");

  const app = new Application();
  await app.init({
    preference: "webgl",
    backgroundAlpha: 0,
    resolution: devicePixelRatio,
    width: 1,
    height: 1,
  });
  app.stage.addChild(figure);
  app.ticker.add(({ deltaMS }) => figure.update(deltaMS));
  figure.anchor.set(0.5, 1);
  const resizing = new ResizeObserver(() => {
    const [width, height] = [host.clientWidth || 1, host.clientHeight || 1];
    app.renderer.resize(width, height);
    figure.scale.set(Math.min(width / rig.width, height / rig.height));
    figure.position.set(width / 2, height);
  });
  resizing.observe(host);
  host.append(app.canvas);

  const parameters: string[] = rig.coreModel.getModel().parameters.ids;
  const mouth = model.lipSync.map((id) => parameters.indexOf(id)).filter((index) => index >= 0);
  let open = 0;
  // After motions and expressions have had their say, so that neither holds the mouth still.
  rig.on("beforeModelUpdate", () => {
    if (open > 0) for (const index of mouth) rig.coreModel.setParameterValueByIndex(index, open);
  });
  return {
    express(expression) {
      const faces = rig.motionManager.expressionManager;
      if (expression) void figure.expression(expression);
      else if (faces) {
        faces.resetExpression();
        // Otherwise it takes the last face to be still on, and will not show it again.
        faces.currentExpression = faces.defaultExpression;
      }
    },
    play: (motion) =>
      void figure.motion(motion, 0, MotionPriority.FORCE, { loop: false, resetExpression: false }),
    openMouth(value) {
      open = value;
    },
    close() {
      resizing.disconnect();
      app.destroy(true, { children: true });
      void Assets.unload(settings.FileReferences.Textures);
      addresses.release();
    },
  };
};
