import { BINARY, type Home } from "../support/home";

/** The web app of a home, on a free port. */
export async function serve(home: Home) {
  const server = Bun.spawn([...home.launcher, BINARY, "www", "--port", "0"], {
    cwd: home.project,
    env: home.env,
    stderr: "ignore",
  });
  const { value } = await server.stdout.getReader().read();
  const link = new URL(new TextDecoder().decode(value).trim());
  const post = (route: string, body: object) =>
    fetch(new URL(`/api/${route}`, link), {
      method: "POST",
      headers: { authorization: `Bearer ${link.searchParams.get("token")}` },
      body: JSON.stringify(body),
    });
  return {
    post,
    async memorize(mnemonic: string, content: string) {
      const response = await post("memories", { mnemonic, content });
      if (!response.ok) throw new Error(await response.text());
    },
    async [Symbol.asyncDispose]() {
      server.kill();
      await server.exited;
    },
  };
}
