import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";

const refuse = (errorID, message) => {
  throw { errorID, message };
};
const isName = (name) => name?.length >= 3 && name.length <= 32;

export const HARU = {
  modelID: "aa11",
  modelName: "Haru",
  expressions: ["Happy", "exp_07", "HeartEyes"],
  hotkeys: [{ name: "Pray", type: "TriggerAnimation", file: "pray.motion3.json", hotkeyID: "h1" }],
};

const OPEN = {
  APIState: (studio, _, session) => ({
    active: studio.isOn,
    currentSessionAuthenticated: session.isAuthenticated,
  }),
  async AuthenticationToken(studio, { pluginName, pluginDeveloper }) {
    if (!isName(pluginName) || !isName(pluginDeveloper)) refuse(52, "Bad plugin name.");
    studio.prompts++;
    if (!(await studio.allows)) refuse(50, "User has denied API access for your plugin.");
    studio.token = `token-${studio.prompts}-${pluginName}`;
    return { authenticationToken: studio.token };
  },
  Authentication(studio, { authenticationToken, pluginName }, session) {
    session.isAuthenticated = authenticationToken === studio.token && studio.token.endsWith(pluginName);
    return { authenticated: session.isAuthenticated, reason: "" };
  },
};

const GUARDED = {
  EventSubscription(_, { eventName }, session) {
    return { subscribedEvents: [...session.events.add(eventName)] };
  },
  ExpressionState: ({ model }) => ({
    modelLoaded: Boolean(model),
    modelID: model?.modelID ?? "",
    modelName: model?.modelName ?? "",
    expressions: (model?.expressions ?? []).map((name) => ({
      name,
      file: `${name}.exp3.json`,
      active: false,
    })),
  }),
  HotkeysInCurrentModel: ({ model }) => ({
    modelLoaded: Boolean(model),
    availableHotkeys: model?.hotkeys ?? [],
  }),
  ExpressionActivation(studio, { expressionFile, active }) {
    const name = /^(.*)\.exp3\.json$/.exec(expressionFile)?.[1] ?? refuse(650, "Bad file name.");
    if (!studio.model?.expressions.includes(name)) refuse(651, "Expression not found.");
    studio.active[active ? "add" : "delete"](name);
    return {};
  },
  HotkeyTrigger(studio, { hotkeyID }) {
    if (!studio.model?.hotkeys.some((hotkey) => hotkey.hotkeyID === hotkeyID)) refuse(202, "Not found.");
    if (studio.triggered.includes(hotkeyID)) refuse(203, "Cooldown is not over.");
    studio.triggered.push(hotkeyID);
    return { hotkeyID };
  },
  InjectParameterData(studio, { parameterValues: [{ id, value }] }) {
    if (id !== "MouthOpen") refuse(453, "Parameter not found.");
    if (!Number.isFinite(value)) refuse(451, "Bad value.");
    studio.mouth.push(value);
    return {};
  },
};

async function answer(studio, session, { apiName, apiVersion, messageType, data }) {
  const name = messageType.replace(/Request$/, "");
  if (apiName !== "VTubeStudioPublicAPI" || apiVersion !== "1.0") refuse(3, "Bad API name or version.");
  if (!studio.isOn) refuse(1, "API access is off.");
  if (GUARDED[name] && !session.isAuthenticated) refuse(8, "Not authenticated.");
  if (GUARDED[name] && !studio.token) refuse(50, "Access was revoked.");
  const handler = OPEN[name] ?? GUARDED[name] ?? refuse(7, "Unknown request.");
  return { messageType: `${name}Response`, data: await handler(studio, data, session) };
}

/** Stands in for VTube Studio's plugin API, over a real WebSocket. */
export async function vtubeStandIn() {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const studio = {
    url: `ws://127.0.0.1:${server.address().port}`,
    isOn: true,
    allows: true,
    prompts: 0,
    model: HARU,
    active: new Set(),
    triggered: [],
    mouth: [],
    drop() {
      for (const client of server.clients) client.terminate();
    },
    load(model) {
      Object.assign(studio, { model, active: new Set() });
      const event = JSON.stringify({ messageType: "ModelLoadedEvent", requestID: "random", data: {} });
      for (const client of server.clients)
        if (client.session.events.has("ModelLoadedEvent")) client.send(event);
    },
  };
  server.on("connection", (client) => {
    client.session = { isAuthenticated: false, events: new Set() };
    client.on("message", async (text) => {
      const request = JSON.parse(text);
      const reply = await answer(studio, client.session, request).catch((data) => ({
        messageType: "APIError",
        data,
      }));
      client.send(JSON.stringify({ requestID: request.requestID, timestamp: Date.now(), ...reply }));
    });
  });
  onTestFinished(() => {
    studio.drop();
    server.close();
  });
  return studio;
}
