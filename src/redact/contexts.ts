/** Secrets that are known by where they stand: in a URL, a header, a command or a sentence. */
import type { Rule, Span } from "./spans";
import { isPlaceholder, looksRandom } from "./values";

/** The pattern ends with its one group, which is the secret. Every repeat before that group is bounded. */
function rule(cues: string[], pattern: () => RegExp, accepts = (_value: string): boolean => true): Rule {
  return {
    cues,
    find(text) {
      const spans: Span[] = [];
      for (const { 0: whole, 1: value = "", index } of text.matchAll(pattern())) {
        const end = index + whole.length;
        if (!isPlaceholder(value) && accepts(value)) spans.push([end - value.length, end]);
      }
      return spans;
    },
  };
}

const isNoWord = (value: string): boolean => looksRandom(value) || /[A-Za-z]\d|\d[A-Za-z]|=$/.test(value);

export const contexts: Rule[] = [
  // A password may hold an `@`, so it runs to the last one. Digits and then a slash are a port.
  rule(["://"], () => /:\/\/[^\s:/?#"'<>[\]]{0,100}:(?!\d{1,5}[/?#,])([^\s"'<>\\]{1,200})(?=@[\w[${])/g),
  rule(["://"], () => /:\/\/([\w-]{20,200})(?=(?::[\w-]{0,20})?@\w)/g, looksRandom),
  rule(["@tcp("], () => /\w:([^\s:"']{1,100})(?=@tcp\()/g),
  rule(["hooks.slack.com"], () => /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/g),
  rule(["/api/webhooks/"], () => /discord(?:app)?\.com\/api\/webhooks\/\d{1,25}\/([\w-]{20,})/g),
  rule(["sig=", "signature="], () => /[?&;](?:sig|(?:x-(?:amz|goog)-)?signature)=([\w%+/=-]{20,})/gi),

  rule(
    ["authorization"],
    () =>
      /authorization[\\"'\]]{0,5} ?[:=,] ?[\\"'`]{0,5}(?:bearer|basic|token|bot|api-?key|digest) ([\w.~+/=:|-]+)/gi,
    (value) => isNoWord(value) || value.length >= 12,
  ),
  rule(["bearer "], () => /\bbearer ([\w.~+/=|-]{12,})/gi, isNoWord),
  rule(["cookie"], () => /\bcookie[\\"']{0,5}: ?[\\"']{0,5}[\w.-]{1,60}=([^\r\n"'`\\]{8,})/gi, isNoWord),

  rule(
    ["curl "],
    () => /\s(?:-u ?|--user[ =])[\\"']{0,2}[\w.@$-]{0,80}:([^\s"'\\]+)/g,
    (value) => !/^\d+$|^\$/.test(value),
  ),
  rule(
    ["mysql", "mariadb"],
    () => /\b(?:mysql|mariadb)[^\n|;&]{0,200}? -p["']?([^\s"']+)/g,
    (value) => !/^\d+:\d+$/.test(value),
  ),
  rule(
    ["sshpass", " login ", "mongo"],
    () =>
      /\b(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?(?= ))[^\n|;&]{0,200}? -p ?["']?([^\s"']+)/g,
    (value) => !/^\d+:\d+$/.test(value),
  ),
  rule(
    ["--password-stdin", "--with-token", "sudo -s"],
    () =>
      /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ["']?([^\s"'|]{1,500})(?=["']? ?\|[^\n|;&]{0,200}?(?:--password-stdin|--with-token|sudo -S))/g,
    (value) => !value.startsWith("$"),
  ),
  rule(["redis-cli"], () => /redis-cli[^\n|;&]{0,200}? -a ["']?([^\s"']+)/g),
  rule(
    ["identified ", "password '"],
    () => /\b(?:identified (?:with \w{1,40} )?by|(?:with|login|encrypted) password) '([^'\n]{1,200})/gi,
  ),
  rule(["machine "], () => /\blogin \S{1,100}\s{1,20}password (\S+)/g),
  rule(["</"], () => /<(?:password|passphrase|secret|api_?key|token)>([^<\s]{1,500})(?=<\/)/gi),
  rule(
    ["password", "passphrase", "key is", "token is", "secret is"],
    () =>
      /\b(?:password|passphrase|key|token|secret) (?:for [\w.@-]{1,40} )?(?:is|was|to):? ["'`]?([^\s"'`]{5,200}[^\s"'`.,;:)])/gi,
    (value) =>
      /^[\w!@#$%^&*+-]+$/.test(value) &&
      /[A-Za-z]{3}/.test(value) &&
      /[A-Za-z!@#$%]\d/.test(value) &&
      !/^(?:sha|base|utf|md|ed|argon|u?int)\d/i.test(value),
  ),
  rule(
    ["password ", "api key ", "token ", "secret "],
    () => /\b(?:password|api key|token|secret)(?: \|)? ["'`]?([\w!@#$%^&*+/=-]{6,})/gi,
    (value) =>
      value.length >= 20 &&
      looksRandom(value) &&
      /[A-Za-z\d]{16}/.test(value) &&
      !/^[a-f\d]{40}$/.test(value),
  ),
  rule(
    ["password "],
    () => /\bpassword(?: \|)? ["'`]?([a-z!@#$%]{4,40}\d[\w!@#$%]*)/gi,
    (value) => !/^(?:argon|base)\d/i.test(value),
  ),
  rule(
    ["密码", "密碼", "パスワード", "пароль", "passwort", "contraseña"],
    () => /(?:密[码碼]|パスワード|пароль|passwort|contraseña) ?[:：=是は] ?([!-~]{4,})/gi,
    isNoWord,
  ),

  // The name and the value stand apart: in a list of variables, a Dockerfile or a YAML block.
  rule(
    ["value"],
    () =>
      /(?:PASSWORD|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_KEY)[\\"',]{0,5}(?:\s|\\n){0,40}[\\"']{0,4}[Vv]alue[\\"']{0,4}: ?[\\"']{0,4}([^\s"'\\]+)/g,
  ),
  rule(["env "], () => /\bENV \w{0,60}(?:PASSWORD|SECRET|TOKEN|_KEY) ["']?([^\s"']+)/g),
  rule(
    [": |", ": >"],
    () => /(?:password|secret|token|api_?key): [|>][+-]?\r?\n[ \t]{1,40}(\S+)(?![^\r\n])/gi,
  ),
];
