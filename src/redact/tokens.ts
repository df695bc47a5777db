/** Keys and tokens that their own shape gives away, wherever they stand. */
import { endOfMatch, type Rule, type Span } from "./spans";
import { looksRandom } from "./values";

/** No word begins like these, so any long tail is a token. */
const SURE_PREFIXES = [
  "gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas|agent|soat|ft|imt)-", // GitHub, GitLab
  "sk-(?:ant|proj|svcacct|admin|or-v1)-", // Anthropic, OpenAI, OpenRouter
  "[sr]k_(?:live|test|prod)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_", // Stripe, Square, Shopify
  "xox[abeoprs]-|xapp-\\d-|xkeysib-", // Slack, Brevo
  "AIza|GOCSPX-|ya29\\.", // Google
  "pypi-Ag|rubygems_|dckr_(?:pat|oat)_|do[opr]_v1_|tskey-|nvapi-|cf(?:k|ut|at)_", // registries and hosts
  "lin_(?:api|oauth)_|sntry[su]_|glsa_|glc_|PMAK-|NRAK-|ATATT3|ATBB|figd_|CCIPAT_|lsv2_(?:pt|sk)_", // work tools
  "sb_secret_|pscale_(?:tkn|pw|oauth)_|AGE-SECRET-KEY-1|hv[sbr]\\.|dp\\.(?:pt|st|sa|ct)\\.|ops_ey", // stores
];

/** These also begin ordinary names, such as `sk-refactor-login` or `npm_config_cache`. */
const LIKELY_PREFIXES = [
  "sk[-_]|hf_|gsk_|xai-|pplx-|r8_|tvly-|pcsk_|fw_|csk-", // model providers
  "npm_|sbp_|nfp_|rnd_|vc[pciark]_|fo1_|fm2_|dapi|pul-|HRKU-", // registries and hosts
  "ntn_|secret_|re_|key-|phx_|pat-(?:na|eu)1-|SG\\.", // work tools and mail
];

export const AWS_KEY_ID = "(?:AKIA|ASIA|ABIA|ACCA)[A-Z\\d]{16}\\b";

const WHOLE_SHAPES = [
  AWS_KEY_ID,
  "SK[a-f\\d]{32}\\b", // Twilio
  "[a-f\\d]{32}-us\\d\\d?\\b", // Mailchimp
  "[MNO][A-Za-z\\d]{23,25}\\.[\\w-]{6}\\.[\\w-]{27,38}", // Discord
  "(?:bot)?\\d{8,10}:AA[\\w-]{32,34}", // Telegram
  "[\\w.~-]{3}\\dQ~[\\w.~-]{31,34}", // Microsoft Entra
];

const MIN_TAIL_CHARS = 12;
const MIN_LIKELY_TAIL_CHARS = 16;
/** Enough of a tail to judge it by, which keeps a long run of prefixes from taking quadratic time. */
const JUDGED_TAIL_CHARS = 120;

let starts: RegExp | undefined;

function tokenStarts(): RegExp {
  return (starts ??= new RegExp(
    `(?:\\b|_)(?:(${SURE_PREFIXES.join("|")})|(${LIKELY_PREFIXES.join("|")})|(eyJ)|(${WHOLE_SHAPES.join("|")}))`,
    "g",
  ));
}

function isLikelyToken(prefix: string, tail: string): boolean {
  if (tail.length < MIN_LIKELY_TAIL_CHARS) return false;
  if (/^[A-Za-z\d]{32}/.test(tail) || (prefix === "sk-" && /^[A-Za-z\d]+$/.test(tail))) return true;
  return (
    looksRandom(tail) && (/[A-Za-z\d]{20}/.test(tail) || (/[A-Z]/.test(tail) && /[A-Za-z\d]{10}/.test(tail)))
  );
}

function findInWord(word: string, offset: number, spans: Span[]): void {
  const pattern = tokenStarts();
  pattern.lastIndex = 0;
  for (let match = pattern.exec(word); match; match = pattern.exec(word)) {
    const [whole, sure, likely, jwt, shape] = match;
    const start = match.index + (whole.startsWith("_") ? 1 : 0);
    let end = pattern.lastIndex;
    if (!shape) {
      const tail = /^[\w-]*/.exec(word.slice(end, end + JUDGED_TAIL_CHARS))![0];
      const dotted = jwt !== undefined || whole.endsWith(".");
      if (sure && !dotted && (tail.length < MIN_TAIL_CHARS || /^(?:[a-z]{1,12}[_-])+[a-z]{1,12}$/.test(tail)))
        continue;
      if (sure && dotted && !looksRandom(word.slice(end, end + JUDGED_TAIL_CHARS))) continue;
      if (likely && !isLikelyToken(likely, tail)) continue;
      if (jwt && tail.length < MIN_TAIL_CHARS) continue;
      end = endOfMatch(dotted ? /[\w.-]*[\w-]/y : /[\w-]+/y, word, end);
    }
    spans.push([offset + start, offset + end]);
    pattern.lastIndex = end;
  }
}

export const tokens: Rule = {
  cues: [""],
  find(text) {
    const spans: Span[] = [];
    // Few words are this long, so the large pattern sees little text and is often never compiled.
    for (const { 0: word, index } of text.matchAll(/[\w.:~-]{16,}/g)) {
      if (word.length < 32 && !word.startsWith("sk-") && !/[\dA-Z]/.test(word)) continue;
      findInWord(word, index, spans);
      // What precedes a token may be glued to it: an escaped line end, a URL escape or a colour code.
      const before = text[index - 1];
      const gluedChars = before === "\\" ? 1 : before === "%" ? 2 : (/^\d{1,2}m/.exec(word)?.[0].length ?? 0);
      if (gluedChars > 0) findInWord(word.slice(gluedChars), index + gluedChars, spans);
    }
    return spans;
  },
};
