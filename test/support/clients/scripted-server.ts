/** The parts of a stand-in for a model's API that no provider's protocol changes. */

export interface Received {
  path: string;
  body: any;
}

/** Serves `answer` on loopback, and keeps every request. */
export function serveScripted(answer: (request: Received) => Response | Promise<Response>) {
  const received: Received[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const entry = { path: new URL(request.url).pathname, body: await request.json().catch(() => null) };
      received.push(entry);
      return answer(entry);
    },
  });
  return { origin: server.url.origin, received };
}

/** Server-sent events. One that has a `type` is named after it. */
export function eventStream(events: any[]) {
  const frames = events.map((event) => {
    const name = event.type ? `event: ${event.type}\n` : "";
    return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  });
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}
