import { anyOf, type ChatCues } from "./chat-cues.ts";

export const ENGLISH: ChatCues = {
  question: anyOf(
    /(?:^|[.,!] )(?:what|where|when|why|who|which|how)(?:'?s| (?:is|are|was|do|does|did|can|could|should|would|will|to|about|come|many|much))\b/,
    /(?:^|[.,!] )(?:is|are|does|did|can|could|should|would|will|has) (?:i|you|we|it|there|this|that)\b/,
    /(?:^|[.,!] )(?:do|have) (?:i|you|we)\b/,
    /\bhow (?:do|can|would|should) (?:i|we|you)\b/,
    /\b(?:any|some)(?:one|body) (?:here )?knows?\b/,
  ),
  helpRequest: anyOf(
    /\b(?:help (?:me|us|please)|(?:please|pls|plz) help|needs? (?:some |a little )?(?:help|advice|a hand))\b/,
    /\b(?:can|could) (?:you|(?:any|some) ?(?:one|body)) (?:please )?(?:help|explain|tell|show|recommend)\b/,
    /\bany (?:ideas?|advice|suggestions?|tips|recommendations?|help)\b/,
  ),
  toEveryone:
    /\b(?:any ?(?:one|body)|some(?:one|body)|every(?:one|body)|guys|folks|y'?all|(?:hi|hey|hello) all)\b/,
  stockReaction: anyOf(
    /lo+l|lmf?ao|rofl|a?(?:ha|he){2,}h?|heh|xd|omg|wow|o+h+|a+h+|hm+|u+m+|oops|yay/,
    /ok(?:ay)?|kk?|cool|nice|great|same|true|i see|got it|np|brb|thanks|thank you|thx|ty/,
  ),
  salutation: /hi|hey|hello|yo|thanks|thank you|thx|ok|okay|sorry|(?:good )?(?:morning|night)|bye/,
  thirdPerson:
    /'s\b| (?:said|says|told|thinks|wants|asked|just|and i|(?:is|was|has)(?! (?:it|that|this|there|your|the)\b))\b/,
  secondPerson: /(?:(?:can|could|would|will|do|did|are|have) )?(?:you|please)\b/,
  opener: /so|well|also|and|but|btw|anyway|actually|wait|yes|yeah|yep|no|nope|please|question|help/,
};
