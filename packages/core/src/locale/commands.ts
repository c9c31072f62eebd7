/** The names of the built-in chat commands in one language, with what `/help` says of each. */
type Named<Key extends string> = Readonly<Record<Key, readonly [name: string, description: string]>>;

/** All that the built-in chat commands say, in one language. */
export interface CommandWording {
  readonly commands: Named<"help" | "skip" | "mute" | "unmute" | "reset" | "usage" | "me" | "forget">;
  readonly ownerCommands: Named<"rooms" | "allow" | "refuse">;
  /** A chat channel takes these itself, before any feature sees them. */
  readonly requestCommands: Named<"requests" | "approve" | "deny" | "answer">;
  readonly scheduleCommands: Named<"schedules" | "unschedule">;
  readonly schedules: Readonly<Record<"none" | "howToCancel" | "notYours" | "cancelled" | "refused", string>>;
  /** The words for units of time, in lower case. */
  readonly units: Readonly<Record<"minutes" | "hours" | "days", readonly string[]>>;
  readonly confirm: string;
  readonly muted: (until: string) => string;
  readonly howToMute: string;
  readonly unmuted: string;
  readonly pausedByStaff: string;
  readonly startedAfresh: string;
  readonly used: (calls: number, tokens: number) => string;
  readonly knownHere: string;
  readonly nothingKnown: string;
  readonly askInPrivate: string;
  readonly confirmForgetting: string;
  readonly forgetting: string;
  readonly roomWaits: (roomId: string, prefix: string) => string;
  readonly noRoomWaits: string;
  readonly noSuchRoom: string;
  readonly roomsInPrivate: string;
  readonly allowed: string;
  readonly refused: string;
  readonly nowOwner: string;
}

const ENGLISH: CommandWording = {
  commands: {
    help: ["help", "Lists the commands."],
    skip: ["skip", "Cuts short what I am saying."],
    mute: ["mute", "Keeps me quiet here for an hour, or as in /mute 30m."],
    unmute: ["unmute", "Lets me speak again."],
    reset: ["reset", "Starts this conversation afresh."],
    usage: ["usage", "Shows what this room has used today."],
    me: ["me", "Shows what I know about you."],
    forget: ["forget", "Erases what you said and what I know about you."],
  },
  ownerCommands: {
    rooms: ["rooms", "Lists the rooms that wait to be allowed."],
    allow: ["allow", "Lets me speak in this room, or in the one that you name."],
    refuse: ["refuse", "Keeps me out of the room that you name."],
  },
  requestCommands: {
    requests: ["requests", "Lists what waits for an approval or an answer here."],
    approve: ["approve", "Approves one of those, by its code."],
    deny: ["deny", "Declines one of those, by its code."],
    answer: ["answer", "Answers one of those: its code, and then the answer."],
  },
  scheduleCommands: {
    schedules: ["schedules", "Lists what I am to say here later."],
    unschedule: ["unschedule", "Cancels one of those, by its code."],
  },
  schedules: {
    none: "Nothing is scheduled here.",
    howToCancel: "To cancel one, send /unschedule and the code that /schedules gives it.",
    notYours: "Only the person who asked for that, or an admin, can cancel it.",
    cancelled: "It is cancelled.",
    refused:
      "I could not schedule that after all: it repeats more than once a day, or too much is scheduled already.",
  },
  units: {
    minutes: ["", "m", "min", "mins", "minute", "minutes"],
    hours: ["h", "hr", "hrs", "hour", "hours"],
    days: ["d", "day", "days"],
  },
  confirm: "confirm",
  muted: (until) => `I will be quiet here until ${until}. Send /unmute to end that sooner.`,
  howToMute: "Say for how long, up to 30 days: /mute 30m, /mute 2h or /mute 1d.",
  unmuted: "I can speak here again.",
  pausedByStaff: "Staff have paused me here, and only they can change that.",
  startedAfresh: "We start afresh. I still have what I remember of people.",
  used: (calls, tokens) =>
    `Today in this room: ${calls} model ${calls === 1 ? "call" : "calls"}, ${tokens} tokens.`,
  knownHere: "What I know about you here:",
  nothingKnown: "I have learned no facts about you here.",
  askInPrivate: "In a group I tell only what I heard in it. Ask me in private for more.",
  confirmForgetting:
    "This erases everything that you said to me and that I know about you, in every room, for good. To go ahead, send /forget confirm within five minutes.",
  forgetting: "I am forgetting you now.",
  roomWaits: (roomId, prefix) =>
    `A new room waits for you. Send ${prefix}allow ${roomId} or ${prefix}refuse ${roomId}`,
  noRoomWaits: "No room is waiting.",
  noSuchRoom: "Name a room as /rooms lists it.",
  roomsInPrivate: "Send me /rooms in private, since the list tells who has written to me.",
  allowed: "The room is allowed.",
  refused: "The room is refused. I will neither speak there nor store anything more from it.",
  nowOwner: "You are now one of my owners.",
};

const CHINESE: CommandWording = {
  commands: {
    help: ["帮助", "列出可用的命令。"],
    skip: ["跳过", "打断我正在说的话。"],
    mute: ["静音", "让我在这里安静一小时，也可以写 /静音 30分钟。"],
    unmute: ["取消静音", "让我恢复说话。"],
    reset: ["重置", "重新开始这段对话。"],
    usage: ["用量", "查看这个房间今天的用量。"],
    me: ["关于我", "查看我对你的了解。"],
    forget: ["忘记我", "删除你说过的话和我对你的了解。"],
  },
  ownerCommands: {
    rooms: ["房间", "列出等待允许的房间。"],
    allow: ["允许", "允许我在这个房间或指定的房间说话。"],
    refuse: ["禁止", "禁止我进入指定的房间。"],
  },
  requestCommands: {
    requests: ["待办", "列出这里等待批准或回答的请求。"],
    approve: ["同意", "按编号批准其中一项。"],
    deny: ["拒绝", "按编号拒绝其中一项。"],
    answer: ["回答", "回答其中一项：先写编号，再写内容。"],
  },
  scheduleCommands: {
    schedules: ["定时", "列出我之后要在这里说的话。"],
    unschedule: ["取消定时", "按编号取消其中一项。"],
  },
  schedules: {
    none: "这里没有定时消息。",
    howToCancel: "要取消，请发送 /取消定时 和 /定时 列出的编号。",
    notYours: "只有提出的人或管理员可以取消。",
    cancelled: "已取消。",
    refused: "这条没能安排上：它一天重复不止一次，或者定时消息已经太多了。",
  },
  units: { minutes: ["分", "分钟", "分鐘"], hours: ["时", "小时", "个小时", "小時"], days: ["天"] },
  confirm: "确认",
  muted: (until) => `我会在这里保持安静，直到 ${until}。发送 /取消静音 可以提前结束。`,
  howToMute: "请写明时长，最多 30 天：/静音 30分钟、/静音 2小时 或 /静音 1天。",
  unmuted: "我又可以在这里说话了。",
  pausedByStaff: "工作人员已让我在这里暂停，只有他们可以更改。",
  startedAfresh: "我们重新开始。我对大家的记忆还在。",
  used: (calls, tokens) => `这个房间今天调用模型 ${calls} 次，用了 ${tokens} 个 token。`,
  knownHere: "在这里，我对你的了解有：",
  nothingKnown: "在这里，我还没有记下关于你的事。",
  askInPrivate: "在群里我只说在本群听到的事。想知道更多，请私聊问我。",
  confirmForgetting:
    "这会永久删除你在所有房间对我说过的话，以及我对你的全部了解。如要继续，请在五分钟内发送 /忘记我 确认",
  forgetting: "我这就忘记你。",
  roomWaits: (roomId, prefix) =>
    `有新房间在等你决定。请发送 ${prefix}允许 ${roomId} 或 ${prefix}禁止 ${roomId}`,
  noRoomWaits: "没有房间在等待。",
  noSuchRoom: "请按 /房间 列出的名称指定房间。",
  roomsInPrivate: "这份列表会显示谁给我发过消息，请私聊我发送 /房间",
  allowed: "已允许这个房间。",
  refused: "已禁止这个房间。我不会在那里说话，也不再保存那里的内容。",
  nowOwner: "你现在是我的主人之一了。",
};

/** A command answers in the language of the name that it was called by. */
export const COMMAND_WORDINGS: readonly CommandWording[] = [ENGLISH, CHINESE];

/** Writes the commands that a text names as they are typed where they begin with `prefix`. A line behind a margin is left alone. */
export const withCommandPrefix = (text: string, prefix = "/"): string =>
  text
    .split("\n")
    .map((line) =>
      line.startsWith("│") ? line : line.replace(/(?<=^|[ ：，])\/(?=\p{L}+(?![\p{L}/]))/gu, () => prefix),
    )
    .join("\n");

/** For what is said unasked: the wording for a reader who wrote this. */
export const commandWordingFor = (written: string): CommandWording =>
  /\p{Script=Han}/u.test(written) ? CHINESE : ENGLISH;
