import { describe, expect, test } from "bun:test";

import { lintSource } from "@secretlint/core";
import { creator as preset } from "@secretlint/secretlint-rule-preset-recommend";
import * as fc from "fast-check";

import { createRedactor, hasPrivate } from "../src/redact/redact";

const redact = createRedactor([]);

// Secrets are put together here, so that no scanner takes this file for a leak.
const mixed = (length) => "x7Qk2mPz9RvB4nLc8TdW".repeat(20).slice(0, length);
const hex = (length) => "9f3a1c7e5b2d8046".repeat(8).slice(0, length);
const pemLine = (edge) => `-----${edge} RSA PRIVATE` + " KEY-----";
const keyLines = ["MIIE" + mixed(60), mixed(64), mixed(64), mixed(10) + "=="];
const pem = [pemLine("BEGIN"), ...keyLines, pemLine("END")].join("\n");

const TOKENS = [
  "ghp_" + mixed(36),
  "ghs_" + "a".repeat(36),
  "github_pat_" + mixed(22) + "_" + mixed(59),
  "glpat-" + mixed(20),
  "sk-ant-" + "api03-" + mixed(93) + "AA",
  "sk-proj-" + mixed(74) + "T3Blbk" + "FJ" + mixed(74),
  "sk-" + mixed(20) + "T3Blbk" + "FJ" + mixed(20),
  "sk-" + hex(32),
  "sk_live_" + mixed(24),
  "whsec_" + mixed(32),
  "xoxb-" + "123456789012-1234567890123-" + mixed(24),
  "AKIA" + "Q7RZ2MPX9RVB4NLC",
  "AIza" + mixed(35),
  "ya29." + mixed(80),
  "npm_" + mixed(36),
  "pypi-" + "AgEIcHlwaS5vcmc" + mixed(60),
  "hf_" + "xQkmPzRvBnLcTdWxQkmPzRvBnLcTdWxQkm",
  "gsk_" + mixed(52),
  "SG." + mixed(22) + "." + mixed(43),
  "shpat_" + hex(32),
  "lin_api_" + mixed(40),
  "dapi" + hex(32),
  "dckr_pat_" + mixed(27),
  "hvs." + mixed(95),
  "ntn_" + "12345678901" + mixed(35),
  "123456789" + ":AA" + mixed(33),
  "eyJ" + "hbGciOiJIUzI1NiJ9." + "eyJ" + "zdWIiOiIxIn0." + mixed(43),
];

/** `§` stands for the secret. */
const PLACES = [
  ["postgres://app:§@db.internal:5432/app", "p@ss/w0rd"],
  ["redis://:§@cache", "swordfish"],
  ["https://§@example.com/repo.git", hex(40)],
  ["https://example.com/?api_key=§&page=2", "abcdefgh"],
  ["https://hooks.slack.com/services/§", "T01234567/B01234567/" + mixed(24)],
  ['curl -H "Authorization: Bearer §" localhost', "abc123"],
  ["Authorization: Basic §", "dXNlcjpwYXNz"],
  ["X-Api-Key: §", hex(20)],
  ["Cookie: sid=§", mixed(20) + "; theme=dark"],
  ["curl -u admin:§ localhost", "swordfish"],
  ["mysql -u root -p§ shop", "swordfish"],
  ["docker login -u me -p § registry", "swordfish"],
  ["echo '§' | docker login -u me --password-stdin", "swordfish"],
  ["echo § | sudo -S apt-get update", "swordfish"],
  ["deploy --password § --force", "swordfish"],
  ["deploy --token=§ --force", mixed(16)],
  ["DB_PASSWORD=§ npm start", "swordfish"],
  ["DB_PASSWORD=§", "p@$$;w(0)rd!"],
  ["export API_KEY='§'", "letmein"],
  ["STRIPE_KEY=§", mixed(24)],
  ["API_KEY_PROD=§", mixed(24)],
  ["aws_secret_access_key = §", mixed(18) + "/" + mixed(10) + "+" + mixed(10)],
  ["Server=db;Password=§;Database=shop", "swordfish"],
  ["db:\n  password: §\n  port: 5432", "swordfish"],
  ["Log in with password: § please", "hunter2"],
  ["**Password:** §", "hunter2"],
  ["the password is §.", "hunter2"],
  ["connect(user=me, password=§)", "hunter2"],
  ["spring.datasource.password=§", "swordfish"],
  ['const clientSecret: string = "§";', "swordfish"],
  ['{"password": "§", "user": "me"}', 'correct \\"horse\\" battery'],
  ['{\\"access_token\\":\\"§\\",\\"expires\\":3600}', "abcdefgh"],
  ['{"token":"§"}', mixed(400)],
  ["- name: DB_PASSWORD\n  value: §\n", "swordfish"],
  ['{"name":"API_KEY","value":"§"}', "swordfish"],
  ["password: |\n  §\n", "swordfish"],
  ["POSTGRES_PASSWORD: §", "my-password"],
  ["ENV DB_PASSWORD §", "swordfish"],
  ["-H 'x-api-key: §'", "abcdefghijkl"],
  ["log in with password=§ first", "swordfish"],
  ["my API key § expired", mixed(32)],
  ["密码：§", "hunter2"],
  ["<password>§</password>", "swordfish"],
  ["CREATE USER app WITH PASSWORD '§';", "swordfish"],
  ['user.setPassword("§");', "swordfish"],
  ["set_password(user, '§')", "correct horse"],
  ['{"code":"db.SetPassword(\\"§\\")"}', "swordfish"],
  ['builder()\n  .apiKey(\n    "§"\n  )', "abcdefgh"],
  ["client.withToken(`§`)", mixed(24)],
  ["before\n§\nafter", pem],
  ['{"pem":"§\\n"}', pem.replaceAll("\n", "\\n")],
  ["cut short: §", pem.slice(0, 110)],
  ["§\nand so on", [pemLine("BEGIN"), ...keyLines.slice(0, 2)].join("\n")],
  ["tail: §", [...keyLines.slice(1), pemLine("END")].join("\n")],
];

const HARMLESS = [
  "max_tokens = 4096",
  "MAX_TOKENS=4096 TOKEN_LIMIT=100000",
  `commit ${hex(40)}`,
  "git switch sk-refactor-login",
  "git switch sk-1234-refactor-the-login-page-v2",
  "task-" + hex(32),
  "npm_config_registry_timeout and hf_hub_download_with_retries",
  "session 019e7db7-d89c-7070-b812-4435399bcd61",
  "password: string;",
  "  password: str\n",
  "const password = await prompt();",
  "const token = response.data.token2;",
  "apiKey: process.env.API_KEY,",
  "connect(password=password)",
  "connect(password=given, retries=3)",
  "password = new_password",
  'getPassword("database"); getSecret("prod-db"); resetPassword("me@example.com")',
  'setPassword(""); setPassword(event.target.value); setKey("theme"); setToken("next"); hotkey("ctrl+shift")',
  'password("Enter your password")',
  "Pass the --password flag.",
  "if (password === other) return",
  "API_KEY=$API_KEY GITHUB_TOKEN=${{ secrets.GITHUB_TOKEN }} PASSWORD=<password>",
  "The password is stored as a hash, and the token is base64.",
  "Reset password: the user gets a link.",
  '{"key": "settings.theme", "password": "Enter your password"}',
  "Authorization: Bearer $TOKEN, a bearer authentication scheme",
  "http://localhost:3000/users/@me and git@example.com:me/repo.git",
  "PWD=/home/me/shop",
  "--- PASS: TestParsesV2Headers3Ways (0.01s)",
  "docker run -p 3306:3306 mysql",
  `A key starts with ${pemLine("BEGIN")} and is secret.`,
];

describe("redaction", () => {
  test.each(TOKENS)("token %# is masked wherever it stands", (token) => {
    for (const place of [
      "§",
      "use §.",
      '"§"',
      "first\\n§\\nlast",
      "a%3D§&b",
      "\x1b[32m§\x1b[0m",
      "令牌§。",
    ]) {
      expect(redact(place.replace("§", token))).toBe(place.replace("§", "[redacted]"));
    }
  });

  test.each(PLACES)("only the secret is masked in %j", (place, secret) => {
    expect(redact(place.replace("§", () => secret))).toBe(place.replace("§", "[redacted]"));
  });

  test.each([
    "Access key ID,Secret access key\r\n¶,§\r\n",
    "¶\\n§",
    `new Credentials("§", "¶") at ${hex(40)}`,
    "s3fs ¶:§",
  ])("an AWS secret key is masked beside its id in %j", (place) => {
    const pair = place.replace("¶", TOKENS[11]).replace("§", `${mixed(13)}/${mixed(13)}+${mixed(12)}`);
    expect(redact(pair)).toBe(place.replace(/[¶§]/g, "[redacted]"));
  });

  test.each(HARMLESS)("%j survives", (text) => {
    expect(redact(text)).toBe(text);
  });

  test.each([
    ["a <private>b</private>c", "a c"],
    ["a <PRIVATE>b\n<private>c</private>d</Private>e", "a e"],
    ["a <private>b", "a "],
    ["a <pri<private>b</private>vate>c", "a "],
  ])("what is private in %j is dropped", (text, kept) => {
    expect(hasPrivate(text)).toBe(true);
    expect(redact(text)).toBe(kept);
  });

  test("the user's own patterns are masked, and leave masks alone", () => {
    const own = createRedactor(["ACME-\\d+", "(?i)red", "z*"]);
    expect(own("ACME-42 is RED")).toBe("[redacted] is [redacted]");
    expect(() => createRedactor(["("])).toThrow("not a valid regular expression");
  });

  test("redacting twice equals redacting once", () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ...TOKENS,
        ...HARMLESS,
        ...PLACES.flat(),
        "<private>",
        "</private>",
        "[redacted]",
        "\n",
      ),
      fc.string({ maxLength: 4 }),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
        const once = redact(pieces.join(""));
        expect(redact(once)).toBe(once);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  // Quadratic work on these would outlast the test runner's patience many times over.
  test.each([
    "sk-",
    "eyJ-",
    "token=",
    'password="$A',
    "://a:",
    "mysql ",
    "<private",
    "a",
    " ",
    "hvs.",
    pemLine("BEGIN"),
    pemLine("END"),
  ])("a secret is still found after a flood of %j", (unit) => {
    expect(redact(`${unit.repeat(300_000 / unit.length)}\n${TOKENS[0]}`)).not.toContain(TOKENS[0]);
  });

  test("secretlint finds nothing in what is left", async () => {
    const findings = async (content) => {
      const config = { rules: [{ id: preset.meta.id, rule: preset }] };
      const source = { content, filePath: "sample.txt", contentType: "text" };
      return (await lintSource({ source, options: { config } })).messages;
    };
    const sample = [...TOKENS, ...PLACES.map(([place, secret]) => place.replace("§", () => secret))].join(
      "\n",
    );
    expect((await findings(sample)).length).toBeGreaterThan(12);
    // It takes the mask in a URL for a password.
    expect(await findings(redact(sample).replaceAll("[redacted]", ""))).toEqual([]);
  });
});
