import { createHash, createHmac } from "node:crypto";
import { brotliCompressSync, deflateSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { serve, until } from "./channel-rig.ts";

export const KEYS = {
  accessKeyId: "key",
  accessKeySecret: "secret",
  appId: "9007199254740993",
  identityCode: "CODE",
};
const md5 = (data) => createHash("md5").update(data).digest("hex");
const STEMS = ["7cd084941338484aae1ad9425b84077c", "4932caff0ff746eab6f01bf08b70ac45"];
const WBI_KEY = "ea1db124af3c7062474693fa704f4ff8";

function packet(operation, version, body) {
  const hex = (value, bytes) => value.toString(16).padStart(2 * bytes, "0");
  const header = `${hex(16 + Buffer.byteLength(body), 4)}0010${hex(version, 2)}${hex(operation, 4)}00000000`;
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.from(body)]);
}

/** Both of Bilibili's routes. Its `fetch` takes every call to loopback, so that the real hosts are never dialled. */
export async function bilibiliStandIn() {
  const nonces = new Set();
  function openPlatform({ request: { headers }, body, url }) {
    const signed = Object.keys(headers)
      .filter((name) => name.startsWith("x-bili-"))
      .sort();
    const signature = createHmac("sha256", "secret").update(
      signed.map((name) => `${name}:${headers[name]}`).join("\n"),
    );
    expect([signed.length, headers["x-bili-content-md5"], headers.accept]).toEqual([
      6,
      md5(body),
      "application/json",
    ]);
    if (headers.authorization !== signature.digest("hex")) return { code: 4002, message: "bad signature" };
    expect(nonces.size).toBeLessThan(nonces.add(headers["x-bili-signature-nonce"]).size);
    const call = url.pathname.split("/").at(-1);
    live.calls.push(call);
    if (call === "heartbeat") return { code: live.game ? 0 : 7003 };
    expect(String(body)).toContain(`"app_id":${KEYS.appId}`);
    if (call === "start" && live.game) return { code: 7002, message: "already running" };
    live.game = call === "start" ? `game${live.calls.length}` : undefined;
    const websocket_info = { auth_body: '{"key":"TOKEN"}', wss_link: [`ws://127.0.0.1:${port}/sub`] };
    return {
      code: 0,
      data: {
        game_info: { game_id: live.game },
        websocket_info,
        anchor_info: { room_id: 5, open_id: "host" },
      },
    };
  }
  function web({ request: { headers }, url }) {
    expect(headers.cookie).toBe("buvid3=B");
    live.agents.add(headers["user-agent"]);
    if (url.pathname.endsWith("/get_info")) return { code: 0, data: { room_id: 5 } };
    const [img_url, sub_url] = STEMS.map((stem) => `https://example.com/${stem}.png`);
    if (url.pathname.endsWith("/nav")) return { code: -101, data: { wbi_img: { img_url, sub_url } } };
    const [query, signature] = url.search.slice(1).split("&w_rid=");
    expect([query, signature]).toEqual([
      expect.stringMatching(/^id=5&type=0&wts=\d+$/),
      md5(query + WBI_KEY),
    ]);
    return { code: 0, data: { token: "TOKEN", host_list: [{ host: "127.0.0.1", wss_port: port }] } };
  }
  const { server, origin, port, strictly } = await serve((call) => {
    if (call.url.pathname === "/")
      return call.response.writeHead(200, { "set-cookie": "buvid3=B; Path=/" }).end();
    call.json(call.url.pathname.startsWith("/v2/app/") ? openPlatform(call) : web(call));
  });
  const sockets = new WebSocketServer({ server }).on("connection", (socket, { headers }) => {
    const onPacket = (frame) => {
      expect([frame.readUInt32BE(0), frame.toString("hex", 4, 8)]).toEqual([frame.length, "00100001"]);
      if (frame.readUInt32BE(8) === 7) {
        live.auth = JSON.parse(frame.subarray(16));
        live.agents.add(headers["user-agent"]);
        return socket.send(packet(8, 1, JSON.stringify({ code: live.refusals-- > 0 ? -101 : 0 })));
      }
      expect(frame.toString("hex")).toBe("000000120010000100000002000000017b7d");
      socket.send(Buffer.concat([packet(3, 1, Buffer.alloc(4)), Buffer.from("{}")]));
      live.socket = socket;
    };
    socket.on("message", strictly(onPacket));
  });
  onTestFinished(() => sockets.close());

  const live = {
    calls: [],
    agents: new Set(),
    refusals: 0,
    fetch: (url, init) => fetch(String(url).replace(/^https:\/\/[^/]+/, origin), init),
    online: () => until(() => expect(live.socket?.readyState).toBe(1)),
    /** In one compressed frame. */
    push(...notifications) {
      const packets = Buffer.concat(notifications.map((each) => packet(5, 0, JSON.stringify(each))));
      live.socket.send(
        live.auth.protover === 3
          ? packet(5, 3, brotliCompressSync(packets))
          : packet(5, 2, deflateSync(packets)),
      );
    },
  };
  return live;
}
