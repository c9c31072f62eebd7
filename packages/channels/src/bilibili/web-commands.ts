import { PbfReader } from "pbf";
import * as z from "zod";
import { wireId } from "../net/json.ts";
import { giftText, guardText, type LiveEvent, md5, superChatId } from "./route.ts";

const skipped = z.unknown();

/** Comments and some gifts have no id here, so theirs is a digest of all that was sent, times included. */
const digestOf = (data: unknown) => md5(JSON.stringify(data));

const danmu = z.tuple(
  [
    z.tuple([skipped, skipped, skipped, skipped, z.number()], skipped),
    z.string(),
    z.tuple([wireId, z.string()], skipped),
  ],
  skipped,
);
const gift = z.object({
  uid: wireId,
  uname: z.string(),
  giftName: z.string(),
  num: z.number(),
  coin_type: z.string(),
  total_coin: z.number(),
  tid: wireId.optional().catch(undefined),
});
const superChat = z.object({
  id: wireId,
  uid: wireId,
  message: z.string(),
  price: z.number(),
  user_info: z.object({ uname: z.string() }),
});
const guard = z.object({
  uid: wireId,
  username: z.string(),
  guard_level: z.number(),
  num: z.number(),
  price: z.number(),
});

function giftEvent(data: z.output<typeof gift>, fallbackId: string): LiveEvent {
  const { uid: userId, uname: name, tid } = data;
  const paid = data.coin_type === "gold" ? data.total_coin / 1_000 : 0;
  return {
    comment: {
      id: tid ? `gift:${tid}` : fallbackId,
      userId,
      name,
      text: giftText(data.giftName, data.num),
      paid,
    },
  };
}

function readGiftItem(reader: PbfReader) {
  const blank = { giftName: "", num: 1, total_coin: 0, coin_type: "", tid: "" };
  return reader.readMessage((field, item) => {
    if (field === 2) item.giftName = reader.readString();
    else if (field === 3) item.num = reader.readVarint();
    else if (field === 7) item.total_coin = reader.readVarint();
    else if (field === 8) item.coin_type = reader.readString();
    else if (field === 9) item.tid = reader.readString();
  }, blank);
}

function readGifts(base64: string): LiveEvent[] {
  const reader = new PbfReader(Buffer.from(base64, "base64"));
  const sender = { uid: "0", uname: "" };
  const items: ReturnType<typeof readGiftItem>[] = [];
  reader.readFields((field) => {
    if (field === 1) sender.uid = String(reader.readVarint());
    else if (field === 2) sender.uname = reader.readString();
    else if (field === 10) items.push(readGiftItem(reader));
  }, undefined);
  return items.map((item, position) => giftEvent({ ...sender, ...item }, digestOf([base64, position])));
}

export function readWebCommand(command: string, { info, data }: Record<string, unknown>): LiveEvent[] {
  switch (command) {
    case "DANMU_MSG": {
      const [head, text, [userId, name]] = danmu.parse(info);
      // Its time, its random number and the sender's checksum.
      const id = digestOf([head.slice(4, 8), userId, name, text]);
      return [{ comment: { id, userId, name, text, atMs: head[4] } }];
    }
    case "SEND_GIFT":
      return [giftEvent(gift.parse(data), digestOf(data))];
    case "SEND_GIFT_V2":
      return readGifts(z.object({ pb: z.string() }).parse(data).pb);
    case "SUPER_CHAT_MESSAGE": {
      const { id, uid: userId, message: text, price: paid, user_info } = superChat.parse(data);
      return [{ comment: { id: superChatId(id), userId, name: user_info.uname, text, paid } }];
    }
    case "SUPER_CHAT_MESSAGE_DELETE":
      return [
        {
          removed: z
            .object({ ids: z.array(wireId) })
            .parse(data)
            .ids.map(superChatId),
        },
      ];
    case "GUARD_BUY": {
      const { uid: userId, username: name, guard_level, num, price } = guard.parse(data);
      const text = guardText(guard_level, num);
      return [{ comment: { id: digestOf(data), userId, name, text, paid: (price * num) / 1_000 } }];
    }
    default:
      return [];
  }
}
