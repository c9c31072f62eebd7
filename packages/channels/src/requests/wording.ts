export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

export const VERBS = ["approve", "deny", "answer", "list"] as const;
export type Verb = (typeof VERBS)[number];

const ENGLISH = {
  /** The first of each is the one that prompts show. */
  commands: {
    approve: ["approve"],
    deny: ["deny", "decline", "reject"],
    answer: ["answer"],
    list: ["requests"],
  },
  /** What else a reply to a request may say. */
  yes: ["yes", "y", "ok", "okay", "confirm", "approved"],
  no: ["no", "n", "cancel", "denied"],

  approval: "Approval needed",
  input: "Input needed",
  buttons: { approve: "Approve", deny: "Deny" },
  requester: "Asked by",
  repeat: "⚠ An earlier attempt at this very call may have taken effect. Approving runs it again.",
  howToApprove: "Reply yes or no to this message, or send:",
  howToAnswer: "Reply to this message, or put your answer after the first command:",
  send: "Send:",
  sendAnswer: "Put your answer after the first command:",
  onePerLine: "Write one field a line, as name: value.",
  optional: "optional",
  kinds: { text: "text", number: "a number", choice: "one of", attachment: "attach a file" },
  tooLong: "Its arguments are too long to show here, so it cannot be approved in this chat.",

  refusals: {
    not_allowed: "You are not allowed to answer this request.",
    conflict: "That request has already been answered, cancelled or has expired.",
    request_expired: "That request has expired. Ask for the work again.",
    invalid_input: "That answer does not fit:",
    rate_limited: "You have reached your limit for now. The request stays open, so answer it later.",
    other: "The answer could not be taken. Try again later.",
  },
  unknownCode: "No open request in this chat has that code. Send /requests to see them.",
  noCode: "Add the request's code, or reply to its message. Send /requests to see them.",
  wrongKind: "That is not how this request is answered. Send /requests to see it again.",
  noneOpen: "There are no open requests in this chat.",
  taken: "Your answer was taken, but the reply about it is delayed.",
  noFiles: "(There is a file with this, but files cannot be sent in this chat.)",
};

export type Wording = typeof ENGLISH;

const CHINESE: Wording = {
  commands: {
    approve: ["同意", "批准"],
    deny: ["拒绝", "拒絕"],
    answer: ["回答"],
    list: ["待办", "待辦"],
  },
  yes: ["是", "是的", "好", "好的", "可以", "确认", "確認"],
  no: ["否", "不", "不行", "不要", "不同意", "取消"],

  approval: "需要批准",
  input: "需要补充信息",
  buttons: { approve: "同意", deny: "拒绝" },
  requester: "发起人",
  repeat: "⚠ 同一操作此前的一次尝试可能已经生效。同意后会再执行一次。",
  howToApprove: "引用本消息回复“同意”或“拒绝”，或发送：",
  howToAnswer: "引用本消息回复，或把答案写在第一条命令之后：",
  send: "发送：",
  sendAnswer: "把答案写在第一条命令之后：",
  onePerLine: "每行一项，格式为 名称: 值。",
  optional: "可选",
  kinds: { text: "文字", number: "数字", choice: "任选其一", attachment: "附上文件" },
  tooLong: "参数太长，无法在此完整显示，因此不能在聊天中批准。",

  refusals: {
    not_allowed: "你无权答复这个请求。",
    conflict: "这个请求已被答复、取消或已过期。",
    request_expired: "这个请求已过期，请重新发起。",
    invalid_input: "答案不符合要求：",
    rate_limited: "你暂时达到了使用上限。请求仍然有效，请稍后再答复。",
    other: "暂时无法接受答复，请稍后再试。",
  },
  unknownCode: "本聊天中没有这个编号的待处理请求。发送 /待办 查看。",
  noCode: "请加上请求编号，或引用那条请求回复。发送 /待办 查看。",
  wrongKind: "这个请求不能这样答复。发送 /待办 重新查看。",
  noneOpen: "本聊天中没有待处理的请求。",
  taken: "已收到你的答复，但后续回复会晚一些。",
  noFiles: "（这条回复附有文件，但本聊天无法发送文件。）",
};

export const WORDING: Record<Language, Wording> = { en: ENGLISH, zh: CHINESE };
