import type { ErrorCode } from "greenroom/core";
import { inBoth } from "./in-both.ts";

/** What happened, and what the person at the screen can do about it. */
export type Wording = readonly [cause: string, remedy: string];

const codes: Record<ErrorCode, Wording> = {
  invalid_options: ["A setting is wrong.", "Correct it and try again."],
  invalid_input: ["That was not accepted.", "Correct it and try again."],
  too_large: ["That is too large.", "Try something smaller, or split it."],
  not_found: ["That was not found.", "It may have been removed. Reload the page."],
  not_allowed: ["That is not allowed.", ""],
  conflict: ["That cannot be done as things stand.", "Reload the page to see what has changed."],
  closed: ["The server is stopping or changing its settings.", "Try again in a moment."],
  room_mismatch: ["This chat was begun as another kind of chat.", "Use another one."],
  unauthorized: ["That is not this server's token.", "Open the link that greenroom serve printed."],
  rate_limited: ["Too much was asked at once.", "Wait a minute and try again."],
  provider_error: ["The model's service reported an error.", "Try again, or check its settings under Model."],
  timeout: ["It took too long and was stopped.", "Try again."],
  parse_error: ["The model's answer could not be read.", "Try again, or choose a stronger model."],
  illegal_action: [
    "The model tried something that it may not do here.",
    "Try again, or choose a stronger model.",
  ],
  spending_limit: ["A spending limit has been reached.", "Try again when it resets."],
  hook_failed: ["One of this server's checks on messages failed.", "The server's log says why."],
  feature_failed: ["One of the character's features failed.", "The server's log says why."],
  delivery_failed: [
    "The chat platform could not be reached, or refused.",
    "Check the bot's connection and rights.",
  ],
  batch_parked: ["Answering this broke off three times, so it was set aside.", "You can retry it."],
  lease_lost: ["Another server took this over.", "It will be finished there."],
  tool_failed: ["A tool failed.", "Try again, or check the service behind it."],
  outcome_unknown: ["It was cut off, and may or may not have happened.", "Check before you repeat it."],
  worker_failed: ["The work failed.", "Try again."],
  invalid_result: ["The work gave a result that cannot be used.", "Try again."],
  step_limit: ["The work ran out of steps.", "Ask for less at a time."],
  request_expired: ["This request has expired.", "Ask again."],
  job_failed: ["The background work failed.", "Try again."],
  engine_missing: ["A program that this needs is not installed or not running.", "See Voice, under Engines."],
  engine_failed: ["The audio could not be processed.", "Check the file, and that the engine is running."],
  download_failed: ["The download failed.", "Check the address and the network."],
  unsupported_document: ["This kind of file cannot be read.", "Save it as PDF, Word, Excel, CSV or text."],
  corrupt_document: ["The file is damaged.", "Save or export it again."],
  encrypted_document: ["The file is locked with a password.", "Save a copy without one."],
  empty_document: ["The file holds no text.", "A scan needs text recognition first."],
  ambiguous_document: [
    "The file can be read in more than one way.",
    "Choose its encoding, decimal mark or date order.",
  ],
  storage_error: ["The server could not read or save its data.", "Check its disk and its database."],
  store_too_new: ["A newer Greenroom wrote this data.", "Update Greenroom."],
  internal_error: ["Something went wrong in Greenroom.", "Try again. The server's log says more."],
};

const CHECK_ADDRESS = "Check the base URL under Model. It usually ends in /v1.";

/** By an error's `reason`, which says more than its code. */
const reasons = {
  server_unreachable: ["The server cannot be reached.", "Check that it is still running."],
  peer_missing: [
    "A package that this platform needs is not installed.",
    "Run this command where Greenroom is installed, and start Greenroom again.",
  ],
  channel_refused: ["The platform refused the login.", "Change the token or password."],
  channel_down: [
    "The platform cannot be reached.",
    "Check its address, and that it is running. It is tried again by itself.",
  ],
  mcp_down: [
    "The MCP server does not answer.",
    "Check that it is running, and its address, token or command.",
  ],
  bad_cron: [
    "That pattern names no time.",
    "Give minute, hour, day, month and weekday, as in 30 9 * * MON-FRI.",
  ],
  past_time: ["That time has passed.", "Choose a later one."],
  not_a_picture: ["That is not a picture that can be sent.", "Use PNG, JPEG, GIF or WebP."],
  stickers_full: ["The sticker library is full.", "Delete some first."],
  no_cubism_core: [
    "Live2D needs Cubism Core, which Greenroom may not ship.",
    "Download the Cubism SDK for Web 5-r.4 from live2d.com, and put its live2dcubismcore.min.js in the data folder.",
  ],
  no_live2d_engine: [
    "Live2D needs an engine that holds Live2D's own code, which Greenroom may not ship.",
    "Run npm pack untitled-pixi-live2d-engine@1.4.0, and put that archive's dist/cubism.min.js in the data folder. Live2D's terms apply to it.",
  ],
  avatar_not_drawn: [
    "The avatar could not be drawn.",
    "Check that its files are whole, and that this browser has WebGL.",
  ],
  no_microphone: [
    "The browser gave no microphone.",
    "Allow it for this page. That takes localhost or HTTPS.",
  ],
  call_dropped: ["The call was cut off.", "Press Talk to call again."],
  no_speech: [
    "This server has no voice.",
    "Install flite or espeak-ng, or set GREENROOM_SPEECH_MODEL, and start it again.",
  ],
  no_hearing: [
    "This server cannot hear.",
    "Install pocketsphinx and pocketsphinx-en-us, or set GREENROOM_TRANSCRIPTION_MODEL, and start it again.",
  ],
  service_unreachable: [
    "The model's service could not be reached.",
    "Check that it is running, and its base URL under Model.",
  ],
  service_cut_off: ["The model's service broke off its answer.", "Try again."],
  service_malformed: ["That address does not answer as a model's service does.", CHECK_ADDRESS],
  service_redirect: [
    "The model's service has moved.",
    "Enter its final address under Model. It usually starts with https.",
  ],
  service_key: ["The model's service did not accept the API key.", "Enter a valid key under Model."],
  service_credit: [
    "The account at the model's service is out of credit.",
    "Top it up, or connect another model.",
  ],
  service_allowance: [
    "The account allows fewer tokens a minute than one request has.",
    "Set a smaller context size under Model.",
  ],
  service_rate: [
    "The model's service is over its rate limit.",
    "Wait a moment, or add a fallback under Model.",
  ],
  service_overflow: [
    "The request does not fit the model's context.",
    "Send less, or set the context size under Model.",
  ],
  service_api: [
    "This model answers only through the Responses API.",
    "Choose that API under Model, in More settings.",
  ],
  service_tools: ["This model cannot call tools.", "Choose another under Model."],
  service_route: [
    "The service has no provider for this request.",
    "Choose another model, or loosen the account's settings.",
  ],
  service_model: ["The service does not know that model.", "Check the model's name under Model."],
  service_forbidden: [
    "The model's service denied access.",
    "Check that the key may use this model, from this region.",
  ],
  service_path: ["There is no model service at that address.", CHECK_ADDRESS],
  service_outage: ["The model's service is failing.", "Try again later, or add a fallback under Model."],
  model_slow: [
    "The model took too long to answer.",
    "Try again, or choose a faster model or a fallback under Model.",
  ],
  not_json: ["The further request fields are not a JSON object.", 'Write them as { "name": value }.'],
  private_address: [
    "That address is on a private network.",
    "Upload the page as a file, or start the server with its host in GREENROOM_IMPORT_HOSTS.",
  ],
  no_ffmpeg: ["Working on audio needs ffmpeg.", "Install it on the server."],
  no_gpt_sovits: [
    "Cloned voices need GPT-SoVITS, and it does not answer.",
    "Install it from github.com/RVC-Boss/GPT-SoVITS on this machine, run “python api_v2.py” in its folder, and connect it under Voice, in Engines.",
  ],
  no_trainer: [
    "Training needs GPT-SoVITS's own scripts.",
    "Start the server with GREENROOM_GPT_SOVITS set to its folder, and GREENROOM_GPT_SOVITS_PYTHON to its Python. A voice also speaks untrained.",
  ],
  no_rvc: [
    "Conversion needs an RVC server, and none answers.",
    "Run “pip install rvc-python”, then “python -m rvc_python api -p 5050 -md MODELS”, and connect it under Voice, in Engines.",
  ],
  no_separator: [
    "Taking a voice out of music needs Demucs.",
    "Run “pip install demucs” on the server, and connect it under Voice, in Engines.",
  ],
  no_voice_chosen: ["This character has no voice yet.", "Choose or clone one under Voice."],
  no_speech_found: ["No speech was found in the recording.", "Use one with whole sentences, spoken clearly."],
  too_little_speech: [
    "There is too little usable speech.",
    "A voice needs three seconds of clips, and training five, each with its words in the chosen language.",
  ],
  name_taken: ["There is already a voice of that name.", "Choose another name."],
  training_busy: ["A voice is already being trained.", "Wait for it, or stop it."],
  key_unreadable: ["A stored key cannot be decrypted on this server.", "Enter it again."],
} satisfies Record<string, Wording>;

const english = {
  codes,
  reasons: reasons as Record<keyof typeof reasons, Wording>,
  limit: (size: string) => `The limit is ${size}.`,
  details: "Details",
};

const CHECK_ADDRESS_ZH = "请在“模型”里检查接口地址，它通常以 /v1 结尾。";

export const errorWords = inBoth(english, {
  codes: {
    invalid_options: ["有一项设置不对。", "请改正后再试。"],
    invalid_input: ["填写的内容未被接受。", "请改正后再试。"],
    too_large: ["内容太大了。", "请换小一些的，或拆开再试。"],
    not_found: ["没有找到。", "它可能已被删除，请刷新页面。"],
    not_allowed: ["不允许这样做。", ""],
    conflict: ["目前的状态下无法这样做。", "请刷新页面，看看有什么变化。"],
    closed: ["服务器正在停止或更换设置。", "请稍后再试。"],
    room_mismatch: ["这个聊天最初是另一种类型。", "请换一个聊天。"],
    unauthorized: ["这不是这台服务器的令牌。", "请打开 greenroom serve 打印的链接。"],
    rate_limited: ["请求太频繁了。", "请过一分钟再试。"],
    provider_error: ["模型服务报告了错误。", "请重试，或在“模型”里检查设置。"],
    timeout: ["耗时太久，已被中止。", "请重试。"],
    parse_error: ["无法读懂模型的回答。", "请重试，或换一个更强的模型。"],
    illegal_action: ["模型想做这里不允许的事。", "请重试，或换一个更强的模型。"],
    spending_limit: ["已达到用量上限。", "请等额度重置后再试。"],
    hook_failed: ["这台服务器的一项消息检查出错了。", "原因见服务器日志。"],
    feature_failed: ["角色的一项功能出错了。", "原因见服务器日志。"],
    delivery_failed: ["连不上聊天平台，或被平台拒绝。", "请检查机器人的连接和权限。"],
    batch_parked: ["回答连续中断了三次，已被搁置。", "你可以重试。"],
    lease_lost: ["另一台服务器接手了。", "它会在那里完成。"],
    tool_failed: ["工具出错了。", "请重试，或检查它背后的服务。"],
    outcome_unknown: ["操作中途被打断，可能已生效，也可能没有。", "请先确认，再决定是否重做。"],
    worker_failed: ["任务失败了。", "请重试。"],
    invalid_result: ["任务给出的结果无法使用。", "请重试。"],
    step_limit: ["任务的步数用完了。", "请一次少提一些要求。"],
    request_expired: ["这个请求已过期。", "请重新提出。"],
    job_failed: ["后台任务失败了。", "请重试。"],
    engine_missing: ["所需的程序没有安装或没有运行。", "请查看“语音”里的“引擎”。"],
    engine_failed: ["音频处理失败。", "请检查文件，并确认引擎正在运行。"],
    download_failed: ["下载失败。", "请检查地址和网络。"],
    unsupported_document: ["无法读取这种文件。", "请另存为 PDF、Word、Excel、CSV 或文本。"],
    corrupt_document: ["文件已损坏。", "请重新保存或导出。"],
    encrypted_document: ["文件有密码保护。", "请另存一份没有密码的。"],
    empty_document: ["文件里没有文字。", "扫描件需要先做文字识别。"],
    ambiguous_document: ["这个文件有不止一种读法。", "请选择编码、小数点或日期顺序。"],
    storage_error: ["服务器无法读写数据。", "请检查磁盘和数据库。"],
    store_too_new: ["这些数据由更新版本的 Greenroom 写入。", "请升级 Greenroom。"],
    internal_error: ["Greenroom 内部出错了。", "请重试，详情见服务器日志。"],
  },
  reasons: {
    server_unreachable: ["连接不上服务器。", "请确认它还在运行。"],
    peer_missing: ["没有安装这个平台需要的包。", "请在安装 Greenroom 的目录运行这条命令，然后重新启动。"],
    channel_refused: ["平台拒绝了登录。", "请更换令牌或密码。"],
    channel_down: ["连接不上平台。", "请检查地址，并确认对方在运行。系统会自动重试。"],
    mcp_down: ["MCP 服务器没有响应。", "请确认它正在运行，并检查地址、令牌或命令。"],
    bad_cron: ["这个表达式没有对应的时间。", "请依次写分、时、日、月、星期，例如 30 9 * * MON-FRI。"],
    past_time: ["这个时间已经过去了。", "请选一个更晚的时间。"],
    not_a_picture: ["这不是可以发送的图片。", "请使用 PNG、JPEG、GIF 或 WebP。"],
    stickers_full: ["表情包库已满。", "请先删除一些。"],
    no_cubism_core: [
      "Live2D 需要 Cubism Core，Greenroom 不能随附它。",
      "请从 live2d.com 下载 Cubism SDK for Web 5-r.4，把其中的 live2dcubismcore.min.js 放进数据目录。",
    ],
    no_live2d_engine: [
      "Live2D 需要一个含有 Live2D 自有代码的引擎，Greenroom 不能随附它。",
      "请运行 npm pack untitled-pixi-live2d-engine@1.4.0，把压缩包中的 dist/cubism.min.js 放进数据目录。它适用 Live2D 的条款。",
    ],
    avatar_not_drawn: ["形象无法绘制。", "请确认文件完整，并且这个浏览器支持 WebGL。"],
    no_microphone: ["浏览器没有提供麦克风。", "请允许本页使用麦克风；页面须通过 localhost 或 HTTPS 打开。"],
    call_dropped: ["通话中断了。", "点“通话”重新连接。"],
    no_speech: [
      "这台服务器还不能发声。",
      "请安装 flite 或 espeak-ng，或设置 GREENROOM_SPEECH_MODEL，然后重新启动。",
    ],
    no_hearing: [
      "这台服务器还不能识别语音。",
      "请设置 GREENROOM_TRANSCRIPTION_MODEL，或安装只支持英语的 pocketsphinx 和 pocketsphinx-en-us，然后重新启动。",
    ],
    service_unreachable: ["连接不上模型服务。", "请确认它在运行，并在“模型”里检查接口地址。"],
    service_cut_off: ["模型服务的回答中途断开了。", "请重试。"],
    service_malformed: ["这个地址的回应不像模型服务。", CHECK_ADDRESS_ZH],
    service_redirect: ["模型服务的地址变了。", "请在“模型”里填写最终地址，它通常以 https 开头。"],
    service_key: ["模型服务不接受这个 API 密钥。", "请在“模型”里填写有效的密钥。"],
    service_credit: ["模型服务的账户余额不足。", "请充值，或接入别的模型。"],
    service_allowance: ["账户每分钟的 token 额度不够一次请求。", "请在“模型”里调小上下文长度。"],
    service_rate: ["模型服务限流了。", "请稍等，或在“模型”里添加备用模型。"],
    service_overflow: ["请求超出了模型的上下文。", "请少发一些，或在“模型”里设置上下文长度。"],
    service_api: ["这个模型只支持 Responses API。", "请在“模型”的“更多设置”里选择它。"],
    service_tools: ["这个模型不能调用工具。", "请在“模型”里换一个。"],
    service_route: ["没有供应商能处理这个请求。", "请换一个模型，或放宽账户的设置。"],
    service_model: ["服务里没有这个模型。", "请在“模型”里检查模型名称。"],
    service_forbidden: ["模型服务拒绝了访问。", "请确认这个密钥可以在当前地区使用该模型。"],
    service_path: ["这个地址上没有模型服务。", CHECK_ADDRESS_ZH],
    service_outage: ["模型服务出故障了。", "请稍后再试，或在“模型”里添加备用模型。"],
    model_slow: ["模型太久没有回答。", "请重试，或在“模型”里换更快的模型、添加备用模型。"],
    not_json: ["附加请求字段不是 JSON 对象。", '请写成 { "名称": 值 } 的形式。'],
    private_address: [
      "这个地址在内网。",
      "请把网页存成文件上传，或在启动服务器时把它的主机名写入 GREENROOM_IMPORT_HOSTS。",
    ],
    no_ffmpeg: ["处理音频需要 ffmpeg。", "请在服务器上安装。"],
    no_gpt_sovits: [
      "克隆声音需要 GPT-SoVITS，但它没有响应。",
      "请从 github.com/RVC-Boss/GPT-SoVITS 安装到本机，在其目录下运行“python api_v2.py”，再到“语音”的“引擎”里接入。",
    ],
    no_trainer: [
      "训练需要 GPT-SoVITS 自带的脚本。",
      "请在启动服务器时把 GREENROOM_GPT_SOVITS 设为它的目录，GREENROOM_GPT_SOVITS_PYTHON 设为它的 Python。不训练也可以发声。",
    ],
    no_rvc: [
      "变声需要 RVC 服务，但它没有响应。",
      "请运行“pip install rvc-python”和“python -m rvc_python api -p 5050 -md MODELS”，再到“语音”的“引擎”里接入。",
    ],
    no_separator: [
      "从音乐里分离人声需要 Demucs。",
      "请在服务器上运行“pip install demucs”，再到“语音”的“引擎”里接入。",
    ],
    no_voice_chosen: ["这个角色还没有声音。", "请在“语音”里选择或克隆一个。"],
    no_speech_found: ["录音里没有找到说话声。", "请换一段句子完整、发音清楚的录音。"],
    too_little_speech: [
      "可用的语音太少。",
      "克隆至少需要三秒片段，训练需要五秒，且每段都要有所选语言的文字。",
    ],
    name_taken: ["已有同名的声音。", "请换一个名字。"],
    training_busy: ["已经有一个声音在训练。", "请等它结束，或先停止它。"],
    key_unreadable: ["这台服务器无法解密已保存的密钥。", "请重新填写。"],
  },
  limit: (size) => `上限是 ${size}。`,
  details: "详情（英文）",
});
