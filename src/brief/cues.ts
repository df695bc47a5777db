/**
 * Wordings that tell which section a sentence belongs in. A language that is missing here loses only that:
 * its sentences are still ranked, and stay in the course of the work.
 */

function cue(spaced: string, unspaced = ""): RegExp {
  return new RegExp(`\\b(?:${spaced})(?![a-z])${unspaced && `|${unspaced}`}`, "i");
}

/** The agent gives up something that it tried. */
export const ABANDONS = cue(
  "reverted|(?:^|i'm |by )reverting|(?:let me|i'll|to) (?:just )?(?:revert|undo|roll back)|rolled back|backed out|" +
    "(?:didn't|did not) (?:work|help|fix)|(?:that|this|it|approach) (?:won't|will not|can't) work|(?:that|this|it|approach) (?:still )?(?:doesn't|does not|isn't) (?:work|help)(?:ing)?|" +
    "(?<!^let me (?:take|try|use) a )(?:different|another|wrong) approach|(?:i|we) abandoned|abandoning|dead end|i was wrong|my (?:mistake|(?:earlier|previous|last) (?:fix|change|attempt))|" +
    "(?:previous|first|earlier) (?:fix|attempt|approach) (?:was|had|only|failed|broke|did\\w*)|made (?:it|things) worse|no funcionó|não funcionou|n'a pas (?:marché|fonctionné)|nicht funktioniert|rückgängig",
  "元に戻|うまくいか|できなかった|できませんでした|別の(?:方法|アプローチ)|回滚|撤销|行不通|不起作用|换一种|되돌|не сработал|откат",
);

/** Alone this may describe the bug. Beside a change of course, it is something that was tried. */
export const DOES_NOT_WORK = cue(
  "(?:does not|doesn't|do not|don't|won't|will not|can't|cannot|isn't going to) work",
);
export const CHANGES_COURSE = cue("instead|switch(?:ing|ed)? to|fall(?:ing)? back");

/** The user reports that a change failed, or wants it gone. */
export const COMPLAINS = cue(
  "still (?:not|no|fail\\w*|broken|the same|see\\w*|get\\w*|ha[sv]e?|show\\w*|doesn'?t|can'?t|happen\\w*|wrong)|(?:doesn'?t|does not|didn'?t|did not|not) (?:seem to )?(?:work|help|fix)(?:ing|ed)?|" +
    "same (?:error|issue|problem)|revert|roll ?back|undo|(?:change|put|switch|go) (?:it )?back|worse|no funciona|sigue sin|não funciona|ne marche pas|toujours pas|funktioniert nicht|immer noch nicht",
  "元に戻|直ってい?ない|動かない|まだ.{0,12}(?:エラー|失敗)|还是(?:不|报错|失败)|回滚|撤销|여전히|не работает",
);

/** The user sets a rule or corrects the course. */
export const INSISTS = cue(
  "don'?t(?! (?:know|understand|see|think|get|remember))|do not|never|always|must|instead|rather|prefer|avoid|make sure|ensure|should(?:n'?t| not| only| always)|no need|not (?:yet|now)|" +
    "for now|keep|leave|only|stop|wait|remember|^no|^(?:please )?use|nunca|siempre|sempre|jamais|toujours|niemals|immer",
  "ないで|必ず|禁止|不要|ではなく|代わりに|必须|不能|别用|하지 마|반드시|никогда|всегда",
);

export const DECIDES = cue(
  "because|root cause|the (?:real |actual )?(?:cause|reason|issue|problem|bug) (?:is|was)|caused by|decid\\w+|chose|instead of|rather than|went with|going with|" +
    "not worth|leave it as|i'd (?:skip|keep|leave)|my (?:take|opinion)|intentional(?:ly)?|deliberate(?:ly)?|by design|trade-?off|recommend(?:ation|ed)?|porque|parce que|weil",
  "原因|理由|ため、|方針|採用|代わりに|因为|决定|때문|потому что",
);

/** Work that is put off, which stays worth knowing however early it was said. */
export const DEFERS = cue(
  "follow[- ]up|defer(?:red)?|out of scope|(?:separate|later|future) (?:pr|issue|task|ticket|change)|not (?:yet )?(?:fixed|addressed|implemented)|" +
    "still to do|known limitation|pre-?existing (?:failure|error)s?|(?:failures?|errors?) (?:is|are) pre-?existing|(?:for|until|it|that|this) later|left (?:as|for|alone)|tomorrow",
  "未対応|未実装|後で|今後|以后再|尚未|나중에",
);

/** Work that is to come, which counts only at the end of a session. */
export const LOOKS_AHEAD = cue(
  "^next(?![./])|next (?:steps?|up|task|session|time|is|we|i)|what's next|remaining (?:work|tasks?|steps?|items?|issues?)|^remaining|still (?:needs?|to|open|fail\\w*|missing)|not yet|todo|pending|you(?:'ll| will)? (?:need|should|may want)|want me to|let me know|ready (?:to|for)|siguiente|ensuite|nächste\\w*",
  "次[のには]|残り|残って|下一步|接下来|剩余|다음|далее",
);

/** The agent says what it is about to do, or only agrees. */
export const NARRATES =
  /^(?:[\w' ]{1,20}[.!,] )?(?:(?:now|first|next),? )?(?:let me|let's|i'll|i will|i need to|i'm going to|now (?:i|update|add|run|fix))\b|(?:確認|実行|修正|更新|作成)(?:します|しましょう)[。:：]?$|^(?:让我|现在我|我来)/i;

/** The user reports a failure, often by pasting it. */
export const REPORTS_FAILURE = cue(
  "fail(?:s|ed|ure|ing)?|error|exception|traceback|crash(?:es|ed)?",
  "エラー|失敗|报错|失败|오류|ошибк",
);

export const OFFERS = /[?？]$|^(?:let me know|want me to|would you like|should i|shall i)/i;

/** A go-ahead or a chore, which says nothing of what the session is about. */
export const ROUTINE =
  /^(?:(?:ok(?:ay)?|yes|yep|yeah|no|sure|please|thanks?|you|great|good|nice|cool|perfect|go|ahead|on|do|it|this|that|these|them|the|all|and|then|now|a|continue|proceed|carry|let'?s|can|commit|push|changes?|create|open|pr|hi|hello|lgtm|\d|はい|お願いします|続けて|コミット|プッシュ|して|ください|好的?|继续|提交)(?![a-z])[\s,.!?、。]*|\/[\w:-]+$){1,10}$/i;

/** Openers, lead-ins and line numbers, which take room and go stale. */
export const FILLER: RegExp =
  /^(?:Done|Perfect|Great|Excellent|Good(?: catch| point| question)?|Got it)[.!] +(?=\S)|Here's (?:a (?:quick )?summary|what (?:I |was |has )?\w+)[\w ]{0,30}:$| \((?:around )?lines? ~?\d[\d\-–, ]{0,20}\)|(?<=\.(?:[jt]sx?|go|py|rs|rb|java|cs|cpp|css)):\d{1,5}(?:[-–]\d{1,5})?(?![\w:/])/gm;

/** A line of a log, of JSON or of code, by how it starts. */
export const MACHINE_MADE: RegExp = /^(?:[[{}<$|]|"[\w-]{1,40}":|\d[\d:.\-/T]{5}|\d{1,5} \||at \S+ \()/;
